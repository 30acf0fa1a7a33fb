"""The notices that must go with what a site hands out."""

import re
import sys
import sysconfig
import zipfile
from collections.abc import Iterator
from pathlib import Path

from probwork.frontends.web import fetching, pins

_NOTICE = re.compile(r"\.dist-info/(licenses/|LICENSE).*(?<!/)$")
_PREFACE = f"""\
This site runs on the works below. Their Python is compiled to bytecode, and parts that are never used are left out.
The libraries of the page itself are in vendor/LICENSES.txt.

Pyodide {pins.PYODIDE} is under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source is at https://github.com/pyodide/pyodide

It holds CPython {pins.PYTHON}, copyright the Python Software Foundation: https://docs.python.org/3/license.html

These come with no notice of their own. They are under the MIT License, whose terms are given below under lark:
  Emscripten, in Pyodide: copyright the Emscripten authors
  musl, in Pyodide: copyright Rich Felker and others
  latex2mathml: copyright Ronie Martinez
  z3-solver: copyright Microsoft Corporation

FLINT, GMP and MPFR are under the GNU Lesser General Public License, version 3 or later. Their sources are at
https://flintlib.org, https://gmplib.org and https://www.mpfr.org. They are shared libraries that may be replaced,
in runtime/flint-*.pack, which is a gzipped tar archive.
"""


def licences() -> str:
    notices = [*_of_python(), *(notice for package in pins.PACKAGES for notice in _of_package(package))]
    return _PREFACE + "".join(f"\n{'=' * 80}\n{title}\n\n{text.strip()}\n" for title, text in notices)


def _of_python() -> Iterator[tuple[str, str]]:
    """Pyodide's archive has no copy of Python's terms, but the Python that builds the site has."""
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (path := Path(folder, "LICENSE.txt")).is_file():
            yield "CPython", path.read_text("utf-8", "replace")


def _of_package(package: pins.Package) -> Iterator[tuple[str, str]]:
    with zipfile.ZipFile(fetching.wheel(package)) as wheel:
        for name in filter(_NOTICE.search, wheel.namelist()):
            title = f"{package.name} {package.version}: {name.partition('/')[2].removeprefix('licenses/')}"
            yield title, wheel.read(name).decode(errors="replace")
