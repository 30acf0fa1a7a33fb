"""Help for the editor: what may be typed next, and where an error is, with the mends that one click can make."""

import re
from collections.abc import Iterator, Mapping
from textwrap import dedent

from probwork.base.errors import ProbworkError, TwoReadings
from probwork.base.source import Span
from probwork.frontends.repl.completion import suggestions
from probwork.frontends.repl.messages import Contents
from probwork.frontends.web.bridge.words import completion
from probwork.syntax.words import look_alike


def complete(
    before: str, nouns: Mapping[str, str], values: Mapping[str, list[str]]
) -> list[dict[str, object]]:
    """The prompt's suggestions, but for those of its commands and of the paths on a disk."""
    if before.lstrip().startswith(":") or before.rpartition("\n")[2].count('"') % 2:
        return []
    found = suggestions(before, Contents(nouns=nouns, values=values))
    return [completion(text, note) | {"replaces": replaces} for text, replaces, note in found]


def underlined(error: ProbworkError, statement: Span) -> dict[str, object]:
    span = error.span if error.span and error.span.source is statement.source else statement
    mends = [_ends(place) | {"insert": text} for place, text in _replacements(error, span, statement)]
    return _ends(span) | {"message": error.message, "mend": error.mend, "replacements": mends}


def _replacements(error: ProbworkError, span: Span, statement: Span) -> Iterator[tuple[Span, str]]:
    """The mends that say both what to write and what it takes the place of."""
    said, _, offered = error.mend.partition("\n")
    quoted = re.findall("`([^`]+)`", said)
    if said == "Did you mean this?":
        yield statement, dedent(offered)
    elif isinstance(error, TwoReadings) and said.startswith("Write") and f"`{span.text}`" in error.message:
        yield from ((span, reading) for reading in quoted)
    elif said.startswith("Did you mean `") and look_alike(span.text, quoted[0]):
        yield span, quoted[0]


def _ends(span: Span) -> dict[str, object]:
    return {"from": _position(span), "to": _position(Span(span.source, span.end, span.end))}


def _position(span: Span) -> tuple[int, int]:
    """The line, and the length before the span on it, in the UTF-16 units that a browser counts."""
    before = span.source.line_text(span.line)[: span.column - 1]
    return span.line, len(before.encode("utf-16-le", "surrogatepass")) // 2
