"""The runtime as the browser downloads it: bytecode, since compiling is half of a start, and gzipped.

Only the browser's own Python can write its bytecode, so `compile.mjs` runs that under Node.js. Each pack is made once,
and kept in the cache under a name that depends on what went into it.
"""

import gzip
import io
import json
import re
import subprocess
import tarfile
import time
import zipfile
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, TypeAlias

from probwork.base import resources
from probwork.base.errors import ProbworkError
from probwork.base.progress import tracked
from probwork.frontends.web import fetching, pins

Files: TypeAlias = dict[str, bytes]

_HERE = Path(__file__).parent
_COMPILER = _HERE / "compile.mjs"
_SECONDS_SPARED = 24 * 3600
_UNUSED = re.compile(
    r"""(^|/)(tests|benchmarks|include|_examples)/ | \.(pyi|pxd|pyx|c|h|a)$
    | \.dist-info/(?!METADATA)  # latex2mathml reads its version there.
    | libz3\.so\.  # A second copy.
    | ^sympy/((physics|parsing)/(?!units/)\w+/|(stats|categories|crypto|diffgeom|holonomic|liealgebras)/)""",
    re.VERBOSE,
)


class _Pack(NamedTuple):
    path: Path
    sources: Callable[[], Files]
    archive: Callable[[Files], bytes]


def packs() -> Files:
    """Python itself, its standard library, and each package by the name that imports it, all gzipped."""
    engine = _engine()
    wanted = {
        "pyodide.asm.wasm": _Pack(_cached("wasm"), _interpreter, lambda files: files["wasm"]),
        "python_stdlib.zip": _Pack(_cached("stdlib"), _standard_library, _zip),
        "probwork": _Pack(_cached("probwork", _tar(engine)), lambda: engine, _tar),
    }
    for package in pins.PACKAGES:
        wheel = fetching.wheel(package)
        wanted[package.module] = _Pack(_cached(wheel.stem), partial(_unzipped, wheel), _tar)
    if missing := {name: pack for name, pack in wanted.items() if not pack.path.exists()}:
        _make(missing)
        _drop_outdated({pack.path for pack in wanted.values()})
    return {name: pack.path.read_bytes() for name, pack in wanted.items()}


def pyodide_files() -> Files:
    with tarfile.open(fetching.pyodide_archive()) as archive:
        return {Path(part.name).name: file.read() for part in archive if (file := archive.extractfile(part))}


def files_under(folder: Path, prefix: str = "") -> Files:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {prefix + path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def fingerprint(contents: bytes) -> str:
    return sha256(contents).hexdigest()[:16]


def _cached(name: str, contents: bytes = b"") -> Path:
    recipe = Path(__file__).read_bytes() + _COMPILER.read_bytes()
    return fetching.cache_folder() / f"{name}-{fingerprint(recipe + contents)}.gz"


def _engine() -> Files:
    """This package, laid out as in its wheel."""
    code = files_under(_HERE.parents[1], "probwork/")
    return (
        {name: contents for name, contents in code.items() if name.endswith(".py")}
        | files_under(resources.GRAMMAR.parent, "probwork/shipped/grammar/")
        | files_under(resources.PROBLEMS, "probwork/shipped/problems/")
    )


def _interpreter() -> Files:
    return {"wasm": pyodide_files()["pyodide.asm.wasm"]}


def _standard_library() -> Files:
    return _unzipped(io.BytesIO(pyodide_files()["python_stdlib.zip"]))


def _unzipped(source: Path | io.BytesIO) -> Files:
    with zipfile.ZipFile(source) as archive:
        names = (name for name in archive.namelist() if not name.endswith("/") and not _UNUSED.search(name))
        return {name: archive.read(name) for name in names}


def _make(missing: dict[str, _Pack]) -> None:
    with fetching.scratch_folder() as scratch:
        _write(pyodide_files(), scratch / "pyodide")
        for name, pack in missing.items():
            _write(pack.sources(), scratch / "packs" / name)
        _compile(scratch)
        for name in tracked(list(missing), "Compressing"):
            pack, files = missing[name], files_under(scratch / "packs" / name)
            (scratch / name).write_bytes(gzip.compress(pack.archive(files), mtime=0))
            (scratch / name).replace(pack.path)


def _drop_outdated(in_use: set[Path]) -> None:
    """Recent packs are spared, since another copy of probwork may be using them."""
    for path in set(fetching.cache_folder().glob("*.gz")) - in_use:
        if time.time() - path.stat().st_mtime > _SECONDS_SPARED:
            path.unlink(missing_ok=True)


def _write(files: Files, folder: Path) -> None:
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)


def _compile(scratch: Path) -> None:
    """Put bytecode in the place of each source under `packs`. The compiler prints a line for each."""
    sources = list((scratch / "packs").rglob("*.py"))
    wheels = [fetching.wheel(package).name for package in pins.PACKAGES]
    command = [fetching.node_tool("node"), str(_COMPILER), str(scratch), json.dumps(wheels)]
    log = scratch / "errors.log"
    with log.open("wb") as errors, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as node:
        assert node.stdout
        for _ in tracked(sources, "Compiling for the browser"):
            node.stdout.readline()
    if node.returncode:
        raise ProbworkError(
            f"Node.js could not compile the runtime.\n{fetching.last_words(log.read_text(errors='replace'))}\n",
            mend=f"It needs Node.js 20 or later. If it has that, delete `{fetching.cache_folder()}` and try again.",
        )


def _tar(files: Files) -> bytes:
    with tarfile.open(fileobj=(saved := io.BytesIO()), mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, contents in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(contents)
            archive.addfile(entry, io.BytesIO(contents))
    return saved.getvalue()


def _zip(files: Files) -> bytes:
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, contents in files.items():
            archive.writestr(zipfile.ZipInfo(name), contents)
    return saved.getvalue()
