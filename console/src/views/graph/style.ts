import type { StylesheetJson } from "cytoscape";

const TYPE_COLORS = 5;
const USUAL_TYPES = ["person", "organization", "place", "product"];

/** The name of the CSS variable that colours an entity of this type. */
export function typeColor(type: string | null): string {
  if (!type) return "--node";
  const usual = USUAL_TYPES.indexOf(type.toLowerCase());
  const hash = [...type].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  return `--type-${usual >= 0 ? usual : hash % TYPE_COLORS}`;
}

/** The canvas takes its colours from the page's theme. */
export function stylesheet(): StylesheetJson {
  const theme = getComputedStyle(document.documentElement);
  const color = (name: string) => theme.getPropertyValue(name).trim();
  const line = (name: string) => ({
    "line-color": color(name),
    "target-arrow-color": color(name),

    color: color(name),
  });
  const text = {
    "font-family": "Inter, system-ui, sans-serif",
    "min-zoomed-font-size": 4,
    "z-index-compare": "manual",
  } as const;
  const colors = ["--node", ...Array.from({ length: TYPE_COLORS }, (_, n) => `--type-${n}`)];
  return [
    {
      selector: "node",
      style: {
        ...text,
        label: "data(name)",
        width: "data(size)",
        height: "data(size)",
        color: color("--ink"),
        "font-size": 13,
        "font-weight": 500,
        "text-valign": "bottom",
        "text-margin-y": 5,
        "text-wrap": "wrap",
        "text-max-width": "112px",
        "text-outline-color": color("--paper"),
        "text-outline-width": 2.5,
        "text-events": "yes",
        "z-index": 3,
        "border-width": 3,
        "border-color": color("--paper"),
        "overlay-opacity": 0,
      },
    },
    ...colors.map((name) => ({
      selector: `node[color = "${name}"]`,
      style: { "background-color": color(name) },
    })),
    {
      selector: "node.off",
      style: {
        "background-color": color("--line"),
        width: 14,
        height: 14,
        "font-size": 11,
        "text-margin-y": 2,
        "text-opacity": 0.35,
        "z-index": 0,
      },
    },
    { selector: "node.dim", style: { "background-opacity": 0.45, "text-opacity": 0.55 } },
    {
      selector: "node.lit",
      style: { "outline-width": 1.5, "outline-color": color("--quiet"), "font-weight": 700 },
    },
    {
      selector: "node.chosen",
      style: { "outline-width": 2, "outline-color": color("--accent"), "font-weight": 700 },
    },
    {
      selector: "edge",
      style: {
        ...text,
        ...line("--edge"),
        color: color("--quiet"),
        width: 1.4,
        "z-index": 1,
        "curve-style": "bezier",
        "control-point-step-size": 44,
        "target-arrow-shape": "vee",
        "arrow-scale": 0.95,
        "font-size": 11,
        "text-rotation": "autorotate",
        "text-background-color": color("--paper"),
        "text-background-opacity": 1,
        "text-background-padding": "2px",
        "text-events": "yes",
        "overlay-opacity": 0,
      },
    },
    { selector: "edge[?symmetric]", style: { "target-arrow-shape": "none" } },
    { selector: "edge.named, edge.lit, edge.hovered", style: { label: "data(phrase)" } },
    { selector: "edge.began, edge.lit", style: { ...line("--accent"), width: 2.4 } },
    { selector: "edge.ended", style: { "line-opacity": 0.5, "text-opacity": 0.75 } },
    { selector: "edge.uncertain, edge.planned, edge.learned", style: { "line-style": "dashed" } },
    { selector: "edge.planned", style: { ...line("--plan"), width: 2 } },
    {
      selector: "edge.learned",
      style: { ...line("--accent"), "line-dash-pattern": [2, 4], width: 2 },
    },
    { selector: "edge.conflict", style: { ...line("--conflict"), width: 2 } },
    { selector: "edge.corrected", style: { ...line("--past"), width: 2.6 } },
    { selector: "edge.lit, edge.hovered", style: { width: 3, "font-weight": 600, "z-index": 2 } },
    { selector: "edge.lit", style: { width: 3.5, "font-size": 12 } },
    { selector: "edge.dim", style: { "line-opacity": 0.45, label: "" } },
    // Hidden rather than removed, so that the edges beside it keep their curves.
    { selector: "edge.off", style: { visibility: "hidden", label: "" } },
  ];
}
