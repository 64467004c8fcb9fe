// Builds the page into ../static, which the command embeds. With --check, it fails if what is there is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";

const bundled = ["preact", "@preact/signals", "@preact/signals-core", "uplot"];

const { outputFiles } = await build({
  entryPoints: { page: "src/main.tsx" },
  outdir: "../static",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  lineLimit: 500,
  write: false,
  banner: { js: "// Built from ../web. The licences of the bundled libraries are in licences.txt." },
});
const files = new Map(outputFiles.map((file) => [basename(file.path), file.text]));
const licences = bundled.map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8").trim()}\n`);
files.set("licences.txt", licences.join("\n\n").replaceAll("\r\n", "\n"));

for (const [name, text] of files) {
  const path = `../static/${name}`;
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (readFileSync(path, "utf8") !== text) {
    console.error(`${path} is out of date; run npm run build, and commit the result`);
    process.exitCode = 1;
  }
}
