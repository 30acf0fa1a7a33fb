"""Gathering the site's files."""

import json
from pathlib import Path

from probwork.base.errors import ProbworkError
from probwork.frontends.web import bridge, fetching, packing, pins
from probwork.frontends.web.licences import licences
from probwork.frontends.web.packing import Files, fingerprint

_PAGE = Path(__file__).with_name("site")
_SERVICE_WORKER = "offline.js"


def build_site(practice_files: list[Path]) -> Files:
    """Each file by its path. The teacher's files are read first, so that a fault in them is told at once."""
    data = {name: text.encode() for name, text in bridge.site_data(practice_files).items()}
    try:
        fetching.fetch_runtime()
        site = packing.files_under(_PAGE) | data | _runtime() | {"LICENSES.txt": licences().encode()}
    except OSError as error:
        raise ProbworkError(
            f"The site cannot be built in `{fetching.cache_folder()}`: {error.strerror or error}."
        ) from None
    listed = {name: fingerprint(contents) for name, contents in site.items() if name != _SERVICE_WORKER}
    site[_SERVICE_WORKER] = (
        f"const FILES = {json.dumps(listed, indent=2)};\n\n".encode() + site[_SERVICE_WORKER]
    )
    return site


def _runtime() -> Files:
    """Under `runtime/`, a name stands for the same bytes for ever, so a browser need never ask again."""
    packs, pyodide = packing.packs(), packing.pyodide_files()
    # A host that sees `.gz` may or may not unpack it on the way.
    paths = {name: f"runtime/{name}-{fingerprint(pack)}.pack" for name, pack in packs.items()}
    loader = f"runtime/pyodide-{pins.PYODIDE}/"
    contents = {
        "loader": loader,
        "lock": {"info": json.loads(pyodide["pyodide-lock.json"])["info"], "packages": {}},
        "paths": paths,
        "atStart": ["probwork", *(package.module for package in pins.PACKAGES if not package.is_on_demand)],
        "onDemand": [package.module for package in pins.PACKAGES if package.is_on_demand],
    }
    return {
        **{paths[name]: pack for name, pack in packs.items()},
        **{
            loader + name.replace(".mjs", ".js"): pyodide[name] for name in ("pyodide.mjs", "pyodide.asm.mjs")
        },
        "runtime.js": f"export default {json.dumps(contents, indent=2)};\n".encode(),
    }
