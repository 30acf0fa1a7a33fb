"""Reading a text file however it was saved, and writing a file whole or not at all."""

import math
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from probwork.base.errors import ProbworkError
from probwork.files.reading import read_bytes

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

_UNICODE = ["utf_16", "utf_8", "ascii"]
# Windows' code pages. Almost any bytes are valid in each, so the earlier wins a tie.
_CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
}
_ENCODINGS = [*_UNICODE, *_CODE_PAGES]
# A few signs such as ½ and × look as messy as a wrong alphabet does, and are no reason to leave cp1252.
_WESTERN_HEAD_START = 2.5
_WORD_BEYOND_ASCII = re.compile(r"[A-Za-z]{0,12}[^\x00-\x7f][^\x00-@]{0,12}")


class Decoded(NamedTuple):
    """A text, and a note that names its code page if it was not saved in Unicode."""

    text: str
    notes: tuple[str, ...]


def decode(saved: bytes, name: str) -> Decoded:
    from charset_normalizer import from_bytes

    not_text = ProbworkError(f"`{name}` is not a text file.", mend="Save it as plain text, in UTF-8.")
    # No encoding makes text of these, and trying each on a vast file would take all the memory.
    if b"\0\0\0\0" in saved:
        raise not_text
    readings = from_bytes(saved, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    reading = min(readings, key=_doubt, default=None)
    if reading is None or "\0" in (text := str(reading)):
        raise not_text
    if (encoding := _encoding(reading)) in _UNICODE or not (word := _WORD_BEYOND_ASCII.search(text)):
        return Decoded(text, ())
    note = (
        f"`{name}` is not in UTF-8, and was read as Windows-{encoding[2:]} ({_CODE_PAGES[encoding]}). "
        f"If `{word[0]}` looks wrong, save it as UTF-8."
    )
    return Decoded(text, (note,))


def _encoding(reading: "CharsetMatch") -> str:
    return min(reading.could_be_from_charset, key=_ENCODINGS.index)


def _doubt(reading: "CharsetMatch") -> tuple[float, int]:
    """Unicode is sure. A code page is doubted by its mess, the more so the more characters bear on it."""
    place = _ENCODINGS.index(encoding := _encoding(reading))
    if encoding in _UNICODE:
        return -math.inf, place
    mess = reading.chaos * sum(byte in reading.raw for byte in range(128, 256))
    return mess - _WESTERN_HEAD_START if encoding == "cp1252" else mess, place


def read_decoded(path: Path) -> Decoded:
    return decode(read_bytes(path), str(path))


def read_text(path: Path) -> str:
    return read_decoded(path).text


@contextmanager
def writing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """A scratch path to write to, which takes the place of `path` only once the writing has succeeded.

    A link stays a link, and the file that is replaced hands on its permissions.
    """
    try:
        if path.exists():
            _require_replaceable(path, inputs)
        target = Path(os.path.realpath(path))
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".probwork-") as folder:
            yield (scratch := Path(folder) / path.name)
            with suppress(FileNotFoundError):
                _copy_permissions(target, scratch)
            scratch.replace(target)
    except OSError as error:
        raise ProbworkError(
            f"`{path}` cannot be written: {error.strerror or error}.", mend="Nothing was changed."
        ) from None


def _require_replaceable(path: Path, inputs: Iterable[Path]) -> None:
    if any(source.exists() and path.samefile(source) for source in inputs):
        why = "is one of the inputs, and would be overwritten"
    elif not path.is_file():
        why = "cannot be written: it is a folder, a device or a pipe"
    elif not os.access(path, os.W_OK):
        why = "cannot be written: it is read-only"
    else:
        return
    raise ProbworkError(f"`{path}` {why}.", mend="Choose another name.")


def _copy_permissions(old: Path, new: Path) -> None:
    status = old.stat()
    if hasattr(os, "chown"):
        # Only the administrator may give a file away, but any member of a group may keep it in that group.
        with suppress(PermissionError):
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    shutil.copymode(old, new)
