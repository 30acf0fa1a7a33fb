"""The files that were added to a text. They are all that the text can read, since it may come from a link.

A page has no folders, so `data/golf.csv` is the `golf.csv` that was added. Its contents lie in the working folder
under a stamp, which changes whenever they do.
"""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from probwork.base.errors import ProbworkError, did_you_mean, listing
from probwork.files.reading import finding_files, read_bytes
from probwork.files.text import decode
from probwork.syntax import tree


class Shelf(NamedTuple):
    """Each file's stamp by its name, and the paths that the whole text names."""

    stamps: Mapping[str, str]
    paths: tuple[str, ...] = ()

    def in_use(self) -> AbstractContextManager[None]:
        return finding_files(self._find)

    def _find(self, path: Path) -> Path:
        name = name_in(path, self.paths)
        if name not in self.stamps:
            mend = did_you_mean(name, self.stamps) or "Drop it on the page, or choose Open in the File menu."
            raise ProbworkError(f"No file `{name}` has been added to this text.", mend=mend)
        return Path(self.stamps[name])


def paths_in(statements: Iterable[tree.Statement]) -> tuple[str, ...]:
    """What stands in quotes in each `data("…")` and `network("…")`."""
    calls = (statement.call for statement in statements if isinstance(statement, tree.Directive))
    firsts = (
        node for c in calls if c.function.text.casefold() in ("data", "network") for node in c.arguments[:1]
    )
    return tuple(
        sorted({node.span.typed[1:-1] for node in firsts if isinstance(node, tree.Name) and node.quoted})
    )


def name_in(path: Path | str, paths: Iterable[str]) -> str:
    """The file's own name, which none of the text's other paths may share."""
    name = PureWindowsPath(path).name
    alike = {other: typed for typed in paths if (other := PureWindowsPath(typed)).name == name}
    if len(alike) > 1:
        said = listing(f"`{typed}`" for typed in alike.values())
        raise ProbworkError(
            f"A page has no folders, so it cannot tell {said} apart.", mend="Rename one of the files."
        )
    return name


def read(stamp: str, name: str) -> dict[str, object]:
    """The text of a `.prob` file that the user opens, however it was saved."""
    with Shelf({name: stamp}).in_use():
        return decode(read_bytes(Path(name)), name)._asdict()
