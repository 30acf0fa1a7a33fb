// Starting Pyodide with probwork's packages, in a worker.
import { untarred, unzipped, unzippedNow } from "./packs.js";
import runtime from "./runtime.js";

const LOADER = new URL(runtime.loader, import.meta.url);
const PACKAGES = "/packages";

/** Python, ready to import probwork. `onDownload` hears the name of a late package, and then null. */
export async function startPython(onDownload) {
  const [python, ...archives] = await Promise.all([
    startInterpreter(),
    ...runtime.atStart.map(unzipped),
  ]);
  for (const archive of archives) install(python, archive);

  const installLate = (name) => {
    onDownload(name);
    const archive = unzippedNow(name, (pack) => gunzipped(python, pack));
    if (archive) install(python, archive);
    onDownload(null);
    return Boolean(archive);
  };
  python.pyimport("sys").path.append(PACKAGES);
  python.pyimport("probwork.frontends.web.starting").prepare(runtime.onDemand, installLate);
  return python;
}

async function startInterpreter() {
  // Pyodide fetches its two large files itself, and has no setting for gzipped ones. Nor would it report their loss.
  const [{ loadPyodide }, { default: createPyodideModule }, wasm, library] = await Promise.all([
    import(new URL("pyodide.js", LOADER)),
    import(new URL("pyodide.asm.js", LOADER)),
    unzipped("pyodide.asm.wasm"),
    unzipped("python_stdlib.zip"),
  ]);
  const ready = {
    [`${LOADER}pyodide.asm.wasm`]: new Response(wasm, { headers: { "Content-Type": "application/wasm" } }),
    [`${LOADER}python_stdlib.zip`]: new Response(library),
  };
  const ordinaryFetch = fetch;
  globalThis.fetch = async (url, options) => ready[url] ?? ordinaryFetch(url, options);
  return loadPyodide({
    createPyodideModule,
    indexURL: LOADER.href,
    packageBaseUrl: LOADER.href,
    lockFileContents: runtime.lock,
    env: { XDG_CACHE_HOME: `${PACKAGES}/probwork/shipped/cache` },
  });
}

function install({ FS }, archive) {
  for (const [name, bytes] of untarred(archive)) {
    const path = `${PACKAGES}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes, { canOwn: true });
  }
}

function gunzipped(python, pack) {
  const packed = python.toPy(pack);
  const contents = python.pyimport("gzip").decompress(packed);
  const bytes = contents.toJs();
  packed.destroy();
  contents.destroy();
  return bytes;
}
