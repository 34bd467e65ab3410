// Builds the console into the folder given. Libraries go in vendor.js, and our code stays
// readable in app.js, so that a change to the source is a small change to the build.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const out = process.argv[2];
const FONTS = {
  "@fontsource-variable/inter": "inter-latin-wght-normal.woff2",
  "@fontsource/newsreader": "newsreader-latin-500-normal.woff2",
};
const common = { bundle: true, format: "esm", target: "es2022", logLevel: "warning" };

const librariesFromVendor = {
  name: "libraries-from-vendor",
  setup(builder) {
    builder.onResolve({ filter: /^(preact|cytoscape|d3-force)/ }, () => ({
      path: "./vendor.js",
      external: true,
    }));
  },
};

function licence(name) {
  const folder = join("node_modules", name);
  const { version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((one) => /^licen[cs]e/i.test(one));
  return `${name} ${version}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
}

rmSync(out, { recursive: true, force: true });
mkdirSync(out, { recursive: true });
cpSync("static", out, { recursive: true });
for (const [name, file] of Object.entries(FONTS)) {
  cpSync(join("node_modules", name, "files", file), join(out, file));
}
const vendor = await build({
  ...common,
  entryPoints: ["src/vendor.ts"],
  outfile: join(out, "vendor.js"),
  minify: true,
  lineLimit: 500,
  legalComments: "eof",
  metafile: true,
});
await build({
  ...common,
  entryPoints: ["src/main.tsx"],
  outfile: join(out, "app.js"),
  plugins: [librariesFromVendor],
});
await build({
  ...common,
  entryPoints: ["src/styles/index.css"],
  outfile: join(out, "app.css"),
  external: ["*.woff2"],
});
const bundled = Object.keys(vendor.metafile.inputs).flatMap(
  (path) => path.match(/node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? [],
);
const names = [...new Set([...bundled, ...Object.keys(FONTS)])].sort();
writeFileSync(join(out, "LICENSES.txt"), names.map(licence).join(`\n${"-".repeat(72)}\n\n`));
