"""A user's file as bytes. What has no end, such as a device or a file packed to a speck, is refused."""

import io
import os
import select
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from pathlib import Path

from probwork.base import limits
from probwork.base.errors import ProbworkError, did_you_mean

MEGABYTE = 10**6
_GZIP_SIGNATURE = b"\x1f\x8b\x08"
# Up to this size, a file may have been packed as tightly as it likes.
_SMALL = 2 * MEGABYTE
_finder: ContextVar[Callable[[Path], Path]] = ContextVar("finder", default=Path)


@contextmanager
def finding_files(find: Callable[[Path], Path]) -> Iterator[None]:
    """Inside, `find` says which file a path stands for, or refuses it with an error."""
    token = _finder.set(find)
    try:
        yield
    finally:
        _finder.reset(token)


def read_bytes(path: Path) -> bytes:
    """The bytes of a file or a pipe, unpacked if they are gzipped."""
    try:
        saved = _contents(_finder.get()(path), f"`{path}`")
    except FileNotFoundError:
        nearby = (entry.name for entry in path.parent.iterdir()) if path.parent.is_dir() else ()
        raise ProbworkError(
            f"There is no file `{path}`.",
            mend=did_you_mean(path.name, nearby) or "Check its name and folder.",
        ) from None
    except OSError as error:
        raise ProbworkError(f"`{path}` cannot be read: {error.strerror}.") from None
    return _gunzipped(saved, f"`{path}`") if saved.startswith(_GZIP_SIGNATURE) else saved


def read_stream(read: Callable[[int], bytes], name: str) -> bytes:
    """All that `read` gives, where its size is not known beforehand."""
    # Closing the buffer frees it, where an error's traceback would keep it.
    with io.BytesIO() as gathered:
        while piece := read(MEGABYTE):
            gathered.write(piece)
            limits.STREAM.check(gathered.tell() / MEGABYTE, name)
        return gathered.getvalue()


def check_unpacked(size: int, packed_size: int, name: str) -> None:
    if size > _SMALL:
        limits.PACKING.check(size / packed_size, name)
        limits.STREAM.check(size / MEGABYTE, name)


def _contents(path: Path, name: str) -> bytes:
    status = path.stat()
    if stat.S_ISCHR(status.st_mode) or stat.S_ISBLK(status.st_mode):
        raise ProbworkError(f"{name} is a device, not a file.", mend="Name a file.")
    if stat.S_ISFIFO(status.st_mode):
        return _piped(path, name)
    limits.FILE.check(status.st_size / MEGABYTE, name)
    with path.open("rb") as file:
        # The system's own files have a size of 0, whatever they hold.
        return file.read() if status.st_size else read_stream(file.read, name)


def _piped(path: Path, name: str) -> bytes:
    deadline = time.monotonic() + limits.PIPE_TIME.most

    def read(pipe: int, size: int) -> bytes:
        left = deadline - time.monotonic()
        if left < 0 or not select.select([pipe], [], [], left)[0]:
            raise limits.PIPE_TIME.passed(name)
        return os.read(pipe, size)

    # Opened in the usual way, a pipe that nobody writes to would never return.
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        return read_stream(partial(read, pipe.fileno()), name)


def _gunzipped(saved: bytes, name: str) -> bytes:
    import gzip
    import zlib

    def read(size: int) -> bytes:
        check_unpacked(packed.tell(), len(saved), name)
        return packed.read(size)

    try:
        with gzip.GzipFile(fileobj=io.BytesIO(saved)) as packed:
            return read_stream(read, name)
    except (OSError, EOFError, zlib.error):
        raise ProbworkError(f"{name} is a damaged gzip file.", mend="Download or pack it again.") from None
