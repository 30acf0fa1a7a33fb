"""The files that are written into a site for its page to fetch."""

import json
from base64 import b64encode
from pathlib import Path

from probwork import solve
from probwork.files.reading import finding_files, read_bytes
from probwork.files.text import read_text
from probwork.frontends import gallery
from probwork.frontends.web.bridge import manual, words
from probwork.render.documents.html import STYLE
from probwork.syntax import parse, tree


def files(practice_files: list[Path]) -> dict[str, str]:
    data = {
        "language": words.language(),
        "manual": list(manual.pages()),
        "examples": [_example(path) for path in gallery.examples().values()],
    }
    texts = {f"data/{name}.json": json.dumps(held, ensure_ascii=False) for name, held in data.items()}
    return texts | {"data/solutions.css": STYLE}


def _example(path: Path) -> dict[str, object]:
    text = read_text(path)
    return {
        "name": path.stem,
        "summary": gallery.summary(path),
        "text": text,
        "files": _read_by(text, path.parent),
    }


def _read_by(text: str, folder: Path) -> dict[str, str]:
    """Each file that the text reads, in base 64, by its name."""
    paths: list[Path] = []

    def note(path: Path) -> Path:
        paths.append(path)
        return path

    with finding_files(note):
        for statement in parse(text):
            if isinstance(statement, tree.Directive):
                solve(statement.span.typed, folder)
    return {path.name: b64encode(read_bytes(path)).decode() for path in paths if path.is_file()}
