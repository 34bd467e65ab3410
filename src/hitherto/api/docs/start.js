// Without `validatorUrl: null`, the page would send the description to an outside service.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#docs", deepLinking: true, validatorUrl: null });
