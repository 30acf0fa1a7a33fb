"""Reading a text file however it was saved, and writing a file whole or not at all."""

import math
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from probwork import limits
from probwork.errors import ProbworkError, did_you_mean

# In order of preference: any bytes are valid cp1252, so it comes last.
_ENCODINGS = ["utf_16", "utf_8", "ascii", "cp1252"]


def read_bytes(path: Path) -> bytes:
    try:
        limits.FILE.check(path.stat().st_size / 10**6, f"`{path}`")
        return path.read_bytes()
    except FileNotFoundError:
        nearby = (entry.name for entry in path.parent.iterdir()) if path.parent.is_dir() else ()
        raise ProbworkError(
            f"There is no file `{path}`.",
            mend=did_you_mean(path.name, nearby) or "Check its name and folder.",
        ) from None
    except OSError as error:
        raise ProbworkError(f"`{path}` cannot be read: {error.strerror}.") from None


def decode(saved: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    readings = from_bytes(saved, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    reading = min(readings, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if reading is None or "\0" in str(reading):
        raise ProbworkError(f"`{name}` is not a text file.", mend="Save it as plain text, in UTF-8.")
    return str(reading)


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


@contextmanager
def writing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """A scratch path to write to, which takes the place of `path` only once the writing has succeeded."""
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise ProbworkError(
            f"`{path}` is one of the inputs, and would be overwritten.", mend="Choose another name."
        )
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".probwork-") as folder:
            yield (scratch := Path(folder) / path.name)
            scratch.replace(path)
    except OSError as error:
        raise ProbworkError(
            f"`{path}` cannot be written: {error.strerror or error}.", mend="Nothing was changed."
        ) from None
