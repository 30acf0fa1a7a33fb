"""Writing a site into a folder, whole or not at all, and beside whatever else the folder holds.

A record lists the files with their fingerprints. A later build replaces or removes only those that still match it.
"""

import json
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from probwork.base.errors import ProbworkError, listing
from probwork.frontends.web.packing import Files, fingerprint

RECORD = "probwork-site.json"


def write_site(site: Files, folder: Path) -> None:
    record = json.dumps({name: fingerprint(contents) for name, contents in site.items()}, indent=2)
    files = site | {RECORD: record.encode()}
    try:
        earlier = _earlier_files(folder)
        _require_room(files, folder, earlier)
        with ExitStack() as undo:
            _replace(earlier, files, folder, undo)
            undo.pop_all()
    except OSError as error:
        raise ProbworkError(
            f"`{folder}` cannot be written: {error.strerror or error}.", mend="Nothing was changed."
        ) from None


def _earlier_files(folder: Path) -> set[str]:
    """Those of an earlier build that nobody has changed since."""
    try:
        record = dict(json.loads((folder / RECORD).read_bytes()))
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return set()
    return {RECORD} | {name for name, mark in record.items() if _fingerprint(folder, name) == mark}


def _fingerprint(folder: Path, name: str) -> str | None:
    path = folder / name
    is_inside = folder.resolve() in path.resolve().parents
    return fingerprint(path.read_bytes()) if is_inside and path.is_file() else None


def _require_room(files: Files, folder: Path, earlier: set[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise ProbworkError(f"`{folder}` is a file, and a site is a folder.", mend="Choose another name.")
    in_the_way = [
        f"`{name}`"
        for name, contents in files.items()
        if name not in earlier
        and (folder / name).exists()
        and _fingerprint(folder, name) != fingerprint(contents)
    ]
    if in_the_way:
        raise ProbworkError(
            f"The site would overwrite {listing(in_the_way)} in `{folder}`, which probwork did not write as it is.",
            mend="Nothing was changed. Move what is in the way, or choose another folder.",
        )


def _replace(earlier: set[str], files: Files, folder: Path, undo: ExitStack) -> None:
    """Write everything aside first. Only renames then touch the site, and each can be undone."""
    _make_folder(folder, undo)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".probwork-") as scratch, ExitStack() as undo_renames:
        written = {name: Path(scratch, f"new-{place}") for place, name in enumerate(files)}
        for name, path in written.items():
            path.write_bytes(files[name])
            _make_folder((folder / name).parent, undo)
        moves = [(folder / name, Path(scratch, f"old-{place}")) for place, name in enumerate(earlier)]
        moves += [
            (path, folder / name)
            for name, path in written.items()
            if name in earlier or not (folder / name).exists()
        ]
        for source, target in moves:
            source.replace(target)
            undo_renames.callback(target.replace, source)
        undo_renames.pop_all()
    for emptied in {(folder / name).parent for name in earlier}:
        with suppress(OSError):  # It holds something still.
            emptied.rmdir()


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
        missing.mkdir(exist_ok=True)
        undo.callback(missing.rmdir)
