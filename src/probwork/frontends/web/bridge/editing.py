"""Help for the editor: what may be typed next, and where an error is, with the mends that one click can make."""

import re
from collections.abc import Mapping
from textwrap import dedent

from probwork.base.errors import ProbworkError
from probwork.base.source import Span
from probwork.frontends.repl.completion import suggestions
from probwork.frontends.repl.messages import Contents
from probwork.frontends.web.bridge.words import completion
from probwork.syntax.words import look_alike

_READINGS = re.compile(r"Write `([^`]+)` or `([^`]+)`\.")
_MEANT = re.compile(r"Did you mean `([^`]+)`\?")


def complete(
    before: str, nouns: Mapping[str, str], values: Mapping[str, list[str]]
) -> list[dict[str, object]]:
    """The prompt's suggestions, but for those of its commands and of the paths on a disk."""
    if before.lstrip().startswith(":") or before.rpartition("\n")[2].count('"') % 2:
        return []
    found = suggestions(before, Contents(nouns=nouns, values=values))
    return [completion(text, note) | {"replaces": replaces} for text, replaces, note in found]


def underlined(error: ProbworkError, statement: Span) -> dict[str, object]:
    # An error in a line that has a variant's values filled in has no place in what was typed.
    span = error.span if error.span and error.span.source is statement.source else None
    mends = [_ends(place) | {"insert": text} for place, text in _replacements(error, span, statement)]
    return _ends(span or statement) | {"message": error.message, "mend": error.mend, "replacements": mends}


def _replacements(error: ProbworkError, span: Span | None, statement: Span) -> list[tuple[Span, str]]:
    """The mends that say both what to write and what it takes the place of."""
    said, _, offered = error.mend.partition("\n")
    if said == "Did you mean this?":
        return [(statement, dedent(offered))]
    if span and (readings := _READINGS.match(said)) and f"`{span.text}`" in error.message:
        return [(span, reading) for reading in readings.groups()]
    if span and (meant := _MEANT.match(said)) and look_alike(span.text, meant[1]):
        return [(span, meant[1])]
    return []


def _ends(span: Span) -> dict[str, object]:
    return {"from": _position(span), "to": _position(Span(span.source, span.end, span.end))}


def _position(span: Span) -> tuple[int, int]:
    """The line, and the length before the span on it, in the UTF-16 units that a browser counts."""
    before = span.source.line_text(span.line)[: span.column - 1]
    return span.line, len(before.encode("utf-16-le", "surrogatepass")) // 2
