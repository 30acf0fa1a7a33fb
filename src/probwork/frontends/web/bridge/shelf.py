"""The files that the user has added to a text. They are all that the text can read, since it may come from a link."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from pathlib import Path, PureWindowsPath

from probwork.base.errors import ProbworkError, did_you_mean
from probwork.files.reading import finding_files, read_bytes
from probwork.files.text import decode


def reading_only(names: Collection[str]) -> AbstractContextManager[None]:
    def find(path: Path) -> Path:
        # A page has no folders, so `data/golf.csv` is the `golf.csv` that was added.
        name = PureWindowsPath(path).name
        if name not in names:
            mend = did_you_mean(name, names) or "Drop it on the page, or choose Open in the File menu."
            raise ProbworkError(f"No file `{name}` has been added to this text.", mend=mend)
        return Path(name)

    return finding_files(find)


def read(path: str, name: str) -> dict[str, object]:
    """The text of a `.prob` file that the user opens, however it was saved."""
    return decode(read_bytes(Path(path)), name)._asdict()
