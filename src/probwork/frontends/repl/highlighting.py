"""Colours for what is being typed, from the language's own lexer."""

from collections.abc import Iterator

from probwork.base.source import Source
from probwork.syntax.parser import lex
from probwork.syntax.tokens import Token, type_at
from probwork.syntax.words import STATEMENT_WORDS

_STYLES = {
    **dict.fromkeys(("NUMBER", "DICE", "COMBINATION"), "number"),
    **dict.fromkeys(("PROBLEM", "PART", "SHEET_TITLE"), "heading"),
    **dict.fromkeys(("AND", "OR", "NOT", "NEITHER", "NOR", "IMPLIES", "GIVEN", "BAR", "IF"), "keyword"),
    **dict.fromkeys(("THEN", "ELSE", "FOR", "IN", "IS", "MOD", "WHERE"), "keyword"),
    **dict.fromkeys(("QUOTED", "TEXT"), "quoted"),
    "COMMENT": "comment",
    "STRAY": "stray",
}


def highlighted(text: str) -> Iterator[tuple[str, str]]:
    """The whole text, in pieces that each have a style or none."""
    if text.lstrip().startswith(":"):
        end = len(text) - len(text.lstrip()) + len(text.split()[0])
        yield from (("keyword", text[:end]), ("", text[end:]))
        return
    tokens, end = lex(Source(text)), 0
    for place, token in enumerate(tokens):
        yield from (("", text[end : token.span.start]), (_style(tokens, place), token.span.typed))
        end = token.span.end
    yield "", text[end:]


def _style(tokens: list[Token], place: int) -> str:
    token = tokens[place]
    if token.type != "WORD":
        return _STYLES.get(token.type, "")
    starts_statement = type_at(tokens, place - 1) in ("", "NEWLINE", "SEMICOLON")
    if starts_statement and token.text.casefold() in (*STATEMENT_WORDS, "vary"):
        return "keyword"
    return "function" if type_at(tokens, place + 1) == "LPAR" and token.touches(tokens[place + 1]) else ""
