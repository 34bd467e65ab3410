// Every library, bundled apart from our own code.
export { default } from "cytoscape";
export { forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
export { createContext, Fragment, render } from "preact";
export * from "preact/hooks";
export { jsx, jsxs } from "preact/jsx-runtime";
