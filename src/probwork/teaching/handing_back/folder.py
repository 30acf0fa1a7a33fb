"""A folder with a page for each student, and with no other page that could be handed out by mistake."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path

from probwork.base.errors import ProbworkError, listing
from probwork.base.progress import tracked
from probwork.checking.results import Student
from probwork.files.text import writing

_LONGEST_PART = 80
# Windows keeps these for its devices, whatever their ending.
_DEVICE = re.compile(r"(?i)con|prn|aux|nul|(?:com|lpt)[\d¹²³]")
_SEAL = b"<!-- probwork feedback %s -->\n"


def file_names(students: Sequence[Student]) -> list[str]:
    """Each student's name. Those who share one get their address or number too, and failing that their row."""
    stems = [_slug(student.name) for student in students]
    for mark_of in (_identity, _row):
        alike = Counter(map(_folded, stems))
        stems = [
            f"{stem}_{mark}"
            if (alike[_folded(stem)] > 1 or _DEVICE.fullmatch(stem)) and (mark := mark_of(student))
            else stem
            for stem, student in zip(stems, students, strict=True)
        ]
    return [f"{stem}.html" for stem in stems]


def _identity(student: Student) -> str:
    return _slug(" ".join(student.identity), otherwise="")


def _row(student: Student) -> str:
    """A slug has no underscore, so no name can pass for another's with this after it."""
    return f"row_{student.counted.row}"


def _slug(text: str, otherwise: str = "student") -> str:
    """Letters and digits of any script, with hyphens between the words."""
    kept = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in text)
    return "-".join(kept.split()).encode()[:_LONGEST_PART].decode(errors="ignore") or otherwise


def _folded(name: str) -> str:
    """Equal for two names that some file system takes for one."""
    return unicodedata.normalize("NFKD", name.upper().casefold())


class Folder:
    """Each page ends with a seal of its name, its text and the key's title. Only a sealed page is ever removed."""

    def __init__(self, path: Path, title: str) -> None:
        """Refuses a folder that holds any other page."""
        self._path, self._title = path, title
        try:
            found = sorted(each for each in path.iterdir() if each.suffix.casefold() == ".html")
            others = [each.name for each in found if not self._is_sealed(each)]
        except FileNotFoundError:
            found, others = [], []
        except OSError as error:
            raise self._unusable(error) from None
        if others:
            raise ProbworkError(
                f"`{path}` holds pages that were edited, renamed, or not written as feedback on this key: "
                f"{listing(f'`{name}`' for name in others)}.",
                mend="Move them away, or give `--feedback` a folder of its own. Nothing was changed.",
            )
        self._earlier = found

    def fill(self, names: Sequence[str], pages: Iterable[str]) -> list[str]:
        """Write the pages in place of an earlier run's. The result names those that no new page replaces."""
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            # They all go first, so that a run that is cut short leaves no old page among the new.
            for page in self._earlier:
                page.unlink()
        except OSError as error:
            raise self._unusable(error) from None
        for name, text in zip(tracked(names, "Saving the pages"), pages, strict=True):
            with writing(self._path / name) as scratch:
                scratch.write_bytes(self._sealed(name, text.encode()))
        return sorted({page.name for page in self._earlier}.difference(names))

    def _sealed(self, name: str, content: bytes) -> bytes:
        digest = sha256(f"{self._title}\n{_folded(name)}\n".encode(errors="replace") + content)
        return content + _SEAL % digest.hexdigest().encode()

    def _is_sealed(self, page: Path) -> bool:
        if page.is_symlink() or not page.is_file():
            return False
        saved = page.read_bytes()
        return saved == self._sealed(page.name, saved.rpartition(_SEAL.partition(b"%")[0])[0])

    def _unusable(self, error: OSError) -> ProbworkError:
        return ProbworkError(
            f"`{self._path}` cannot hold the feedback: {error.strerror}.", mend="Name another folder."
        )
