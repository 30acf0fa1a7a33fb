// Runs the browser's Python under Node.js, to compile the sources that packing.py has laid out in a scratch folder.
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

const [scratch, wheels] = process.argv.slice(2);

const COMPILE = `
import json, os, py_compile, re, sys
from pathlib import Path

sys.dont_write_bytecode = True
packs = Path("/cache", scratch, "packs")
if (engine := packs / "probwork").exists():
    # Parsing anything leaves the grammar's tables in the cache, and building them takes seconds.
    os.environ["XDG_CACHE_HOME"] = str(engine / "probwork/shipped/cache")
    sys.path += [str(engine), *(f"/cache/{wheel}" for wheel in json.loads(wheels))]
    from probwork.syntax.parser import parse

    parse("1")
for source in list(packs.rglob("*.py")):
    pack, *parts = source.relative_to(packs).parts
    name = "/".join(parts)
    # Level 2 drops docstrings, which are a third of sympy. It would drop assertions too, and those must stay.
    is_wordy = pack in ("sympy", "mpmath", "python_stdlib.zip")
    level = 2 if is_wordy and not re.search(rb"(?m)^ *assert\\b|__debug__", source.read_bytes()) else 0
    timeless = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(source, f"{source}c", name, doraise=True, optimize=level, invalidation_mode=timeless)
    source.unlink()
    print(name, flush=True)
`;

try {
  const { loadPyodide } = await import(pathToFileURL(join(scratch, "pyodide", "pyodide.mjs")));
  // The columns of a traceback are a quarter of the bytecode.
  const python = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
  python.mountNodeFS("/cache", dirname(scratch));
  python.runPython(COMPILE, { globals: python.toPy({ scratch: basename(scratch), wheels }) });
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
