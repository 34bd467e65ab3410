"""Requests made from the OpenAPI description, right and wrong, never get a 5xx."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from hitherto.api.app import openapi
from tests.support.server import claim

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 6))
OPERATIONS = [(p, method) for p, methods in openapi()["paths"].items() for method in methods]
CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]


@pytest.fixture(scope="module")
def target(server):
    key = server.key("admin", ["fuzz*"])
    return schemathesis.openapi.from_dict(openapi()), key, server.client(key)


def test_the_description_is_valid(target):
    target[0].validate()


@pytest.mark.parametrize(("path", "method"), OPERATIONS)
def test_no_server_error(server, target, path, method):
    schema, key, client = target
    client.space("fuzz").add_facts([claim(id="always there")])
    operation = schema[path][method]
    modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

    @settings(
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=EXAMPLES,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of(modes))
    def check(case):
        keep_to_the_keys_space(case)
        headers = {"Authorization": f"Bearer {key}"}
        case.call_and_validate(server.url, headers=headers, checks=CHECKS, timeout=60)

    check()


def keep_to_the_keys_space(case):
    """Or nearly every request would stop at 403."""
    if "space" in (case.path_parameters or {}):
        case.path_parameters["space"] = "fuzz"
    if isinstance(case.body, dict) and "group_id" in case.body:
        case.body["group_id"] = "fuzz"
    if case.operation.path.endswith("/events"):
        case.query = {**(case.query or {}), "follow": "false"}
