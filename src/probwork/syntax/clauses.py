"""Cutting a stream of tokens into statements, so that a slip in one does not hide the next."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from probwork.syntax.english import is_sentence
from probwork.syntax.tokens import CLOSERS, OPENERS, OPERAND_ENDS, Token, at_top_level, type_at
from probwork.syntax.words import STATEMENT_WORDS, built_in_named

_HEADINGS = ("PROBLEM", "PART")
_BLOCK_STARTS = ("REPEAT", "WHILE", "IF_BLOCK")
_ARITHMETIC = re.compile(r"//\s*(?=[\w(.])(?:[0-9\s.+\-*/^()%!]|(?<![^\W\d])[^\W\d](?![^\W\d]))+(?:#.*)?")


@dataclass
class Passage:
    """One statement: a single clause, or the clauses of a block. It is open if its block never ends."""

    clauses: list[list[Token]]
    is_open: bool = False


def passages(tokens: list[Token]) -> Iterator[Passage]:
    block: list[list[Token]] = []
    depth = 0
    for clause in _clauses(_without_comments(tokens)):
        first = clause[0].type
        if block and first in (*_HEADINGS, "ASK", "CHECK", "VARY", "TEXT", "SHEET_TITLE"):
            yield Passage(block, is_open=True)
            block, depth = [], 0
        block.append(clause)
        depth += (first in _BLOCK_STARTS) - (first in ("END", "UNTIL"))
        if depth <= 0:
            yield Passage(block)
            block, depth = [], 0
    if block:
        yield Passage(block, is_open=True)


def _without_comments(tokens: list[Token]) -> list[Token]:
    """Drop the comments. A `//` that may be meant as division stays, to be refused."""
    return [
        token
        for place, token in enumerate(tokens)
        if token.type != "COMMENT"
        or (type_at(tokens, place - 1) in OPERAND_ENDS and _ARITHMETIC.fullmatch(token.text))
    ]


def unclosed_brackets(tokens: list[Token]) -> list[int]:
    """The places of the brackets that are still open at the next heading, `ask` or the end."""
    unclosed: list[int] = []
    stack: list[int] = []
    for place, token in enumerate(tokens):
        if token.type in OPENERS:
            stack.append(place)
        elif token.type in CLOSERS:
            del stack[-1:]
        elif token.type in _HEADINGS or _starts_question(tokens, place):
            unclosed += stack
            stack = []
    return unclosed + stack


def _starts_question(tokens: list[Token], place: int) -> bool:
    return (
        tokens[place].text.casefold() in ("ask", "check")
        and type_at(tokens, place - 1) in ("NEWLINE", "SEMICOLON")
        and type_at(tokens, place + 1) in ("WORD", "NUMBER", "LPAR")
    )


def _clauses(tokens: list[Token]) -> Iterator[list[Token]]:
    # A bracket that never closes continues nothing, so the lines after it are still read.
    unclosed = set(unclosed_brackets(tokens))
    clause: list[Token] = []
    depth = 0
    for place, token in enumerate(tokens):
        if token.type in ("NEWLINE", "SEMICOLON") and depth == 0:
            if token.type == "SEMICOLON" or not _is_continued(tokens, place):
                yield from _split_at_commas(_with_statement_word(clause))
                clause = []
        elif token.type != "NEWLINE":
            clause.append(token)
            depth += token.type in OPENERS and place not in unclosed
            depth -= token.type in CLOSERS and depth > 0
    yield from _split_at_commas(_with_statement_word(clause))


def _is_continued(tokens: list[Token], place: int) -> bool:
    return place + 1 < len(tokens) and (tokens[place + 1].is_equals or tokens[place + 1].type == "ABOUT")


def _with_statement_word(clause: list[Token]) -> list[Token]:
    """Mark a statement word, which counts only at the start and when it is not being defined."""
    if not clause:
        return clause
    first, *rest = clause
    if first.text.casefold() == "let" and _starts_with_letter(rest):
        return rest
    if (
        first.text.casefold() == "find"
        and type_at(rest, 1) in ("LPAR", "LSQB")
        and built_in_named(rest[0].text)
    ):
        return [first.as_("ASK"), *rest]
    if first.type == "WORD" and first.text.casefold() in STATEMENT_WORDS and not _is_defining(rest):
        word = STATEMENT_WORDS[first.text.casefold()]
        if word == "END" and len(rest) == 1 and rest[0].text.casefold() in ("if", "while", "repeat"):
            rest = []
        if word in ("ASK", "CHECK") and type_at(rest, 0) == "COLON":
            rest = rest[1:]
        return [first.as_(word), *rest]
    if first.text.casefold() == "vary" and _is_name_then_in(rest):
        return [first.as_("VARY"), *rest]
    if first.type == "ELSE":
        return [first.as_("ELSE_BLOCK"), *_with_statement_word(rest)]
    if first.type == "IF" and all(token.type != "THEN" for token in rest[:-1]) and not is_sentence(clause):
        return [first.as_("IF_BLOCK"), *(rest[:-1] if type_at(rest, len(rest) - 1) == "THEN" else rest)]
    return clause


def _starts_with_letter(rest: list[Token]) -> bool:
    """`X ~ …`, `p = …` or `(X, Y) ~ …`, where a longer word would make `let` the start of a name."""
    if type_at(rest, 0) == "LPAR":
        return any(token.type == "TILDE" for token in rest)
    return (
        type_at(rest, 0) == "WORD"
        and len(rest[0].text) <= 2
        and type_at(rest, 1) not in ("WORD", "NUMBER", "")
    )


def _is_name_then_in(rest: list[Token]) -> bool:
    """Unless `P(vary speed = low)` shows that `vary speed in {low, high}` lists the values of a two-word name."""
    name = list(takewhile(lambda token: token.type in ("WORD", "NUMBER"), rest))
    if type_at(name, 0) != "WORD" or type_at(rest, len(name)) != "IN":
        return False
    words = re.escape(name[0].span.to(name[-1].span).typed)
    return not re.search(rf"(?i)\w\(vary {words}\b", rest[0].span.source.text)


def _is_defining(rest: list[Token]) -> bool:
    return bool(rest) and (
        rest[0].is_equals
        or rest[0].type == "IMPLIES"
        or (rest[0].type == "TILDE" and not rest[0].touches(rest[-1]))
    )


def _split_at_commas(clause: list[Token]) -> Iterator[list[Token]]:
    """`P(A) = 0.3, P(B) = 0.5` is two facts, and `ask P(A), P(B)` is two questions."""
    if not clause:
        return
    top = list(at_top_level(clause))
    commas = [place for place in top if clause[place].type == "COMMA" and not splits_number(clause, place)]
    if clause[0].type not in ("ASK", "WORD", "NUMBER") or any(
        clause[p].type in ("FOR", "IMPLIES", "TILDE") for p in top
    ):
        commas = []
    commas = [] if commas and is_sentence(clause) else commas
    is_question = clause[0].type == "ASK"
    for start, end in zip([-1, *commas], [*commas, len(clause)], strict=True):
        piece = _with_statement_word(clause[start + 1 : end]) if start >= 0 else clause[:end]
        if piece:
            needs_ask = is_question and piece[0].type != "ASK"
            yield [Token("ASK", "ask", piece[0].span), *piece] if needs_ask else piece


def splits_number(tokens: list[Token], comma: int) -> bool:
    """Whether this comma has digits hard against both its sides, as in `1,000`."""
    return (
        type_at(tokens, comma - 1) == type_at(tokens, comma + 1) == "NUMBER"
        and tokens[comma - 1].touches(tokens[comma])
        and tokens[comma].touches(tokens[comma + 1])
    )
