"""The files that ship with the package: the grammar, the example problems and the manual."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package; a checkout keeps them at its top level.
_ROOT = _PACKAGE.parents[1] if _PACKAGE.parent.name == "src" else _PACKAGE / "shipped"

GRAMMAR = _ROOT / "grammar" / "probwork.lark"
PROBLEMS = _ROOT / "problems"
DOCS = _ROOT / "docs"
