// Writes the page's libraries, its font for mathematics and their licences into the package, so that users need no bundler.
import { copyFile, readdir, readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const vendor = "../src/probwork/frontends/web/site/vendor";
const font = "node_modules/@fontsource/stix-two-math";

await build({
  entryPoints: ["libraries.js"],
  outdir: vendor,
  bundle: true,
  format: "esm",
  minify: true,
  target: "es2022",
  banner: { js: "// Built by `npm ci && npm run build` in editor/. See LICENSES.txt." },
});
await copyFile(`${font}/files/stix-two-math-latin-400-normal.woff2`, `${vendor}/stix-two-math.woff2`);

const { packages } = JSON.parse(await readFile("package-lock.json", "utf8"));
const shipped = Object.keys(packages).filter((folder) => folder && !packages[folder].dev);

async function notice(folder) {
  const licence = (await readdir(folder)).find((name) => /^LICEN[CS]E/.test(name));
  const text = await readFile(`${folder}/${licence}`, "utf8");
  return `== ${folder.replace("node_modules/", "")} ${packages[folder].version} ==\n\n${text}`;
}

await writeFile(`${vendor}/LICENSES.txt`, (await Promise.all(shipped.map(notice))).join("\n"));
