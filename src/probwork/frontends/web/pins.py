"""What runs in the browser, at exact versions. A wheel of native code must be built for Pyodide's own platform."""

from typing import NamedTuple

PYODIDE = "314.0.8"
PYTHON = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"


class Package(NamedTuple):
    name: str
    version: str
    module: str
    # Most are fetched while Python starts. The large wait until they are imported, and so are not always there offline.
    is_on_demand: bool = False


PACKAGES = (
    Package("lark", "1.3.1", "lark"),
    Package("mpmath", "1.3.0", "mpmath"),
    Package("platformdirs", "4.16.0", "platformdirs"),
    Package("python-flint", "0.9.0", "flint"),
    Package("rich", "15.0.0", "rich"),
    Package("sympy", "1.14.0", "sympy"),
    Package("charset-normalizer", "3.5.3", "charset_normalizer"),
    Package("latex2mathml", "3.81.1", "latex2mathml"),
    Package("numpy", "2.6.0", "numpy", is_on_demand=True),
    Package("python-calamine", "0.12.0", "python_calamine", is_on_demand=True),
    Package("z3-solver", "5.3.3.0", "z3", is_on_demand=True),
)
