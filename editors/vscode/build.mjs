// Builds spicy-lsp.vsix: the bundled extension, the server's wheel, and their licences.
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
rmSync("dist", { recursive: true, force: true });

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  platform: "node",
  target: "node20",
  external: ["vscode"],
  bundle: true,
  minify: true,
  metafile: true,
});

const packages = Object.keys(metafile.inputs).flatMap(
  (file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
);
const notices = [...new Set(packages)].sort().map((folder) => {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${licence}`, "utf8")}`;
});
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", notices.join("\n\n"));
copyFileSync("../../LICENSE", "dist/LICENSE.txt");

const python = process.env.PYTHON || (process.platform === "win32" ? "python" : "python3");
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "dist", "../.."], {
  stdio: "inherit",
});

await createVSIX({
  packagePath: "spicy-lsp.vsix",
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
