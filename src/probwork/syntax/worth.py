"""What a question is worth, and how near is near enough: `[2 marks, within 0.005]`."""

import re

from probwork.base.errors import ProbworkError
from probwork.syntax import tree
from probwork.syntax.tokens import OPERAND_ENDS, Token

_MARKS = "(?:marks?|points?|pts?)"
# The shape of a bracket's tokens, with `#` for a number.
_ATTEMPT = re.compile(rf"[-−]?[#/ ,]*# {_MARKS}\b.*|within #.*|{_MARKS} : #.*")
_SETTING = re.compile(rf"# (?P<marks>{_MARKS})|(?P<within>within) (?:± )?#")
_EXAMPLE = "Write `[2 marks]`, `[within 0.005]` or `[2 marks, within 0.005]`, with plain numbers."


def split_worth(clause: list[Token]) -> tuple[list[Token], dict[str, tree.Numeral]]:
    """The clause without its last bracket, if that gives `marks` or `within`, and those numbers."""
    start = max((place for place, token in enumerate(clause) if token.type == "LSQB"), default=0)
    end = len(clause) - 1 - (clause[-1].text == ".")
    if not start or clause[end].type != "RSQB":
        return clause, {}
    before, inside = clause[start - 1], clause[start + 1 : end]
    follows_question = before.type in OPERAND_ENDS or before.text in ("?", ".")
    if not (follows_question and _ATTEMPT.fullmatch(_shape(inside))) or _is_index(before, clause[start:]):
        return clause, {}
    settings: dict[str, tree.Numeral] = {}
    numbers = (tree.Numeral(token.span, token.text) for token in inside if token.type == "NUMBER")
    for said in _shape(inside).split(" , "):
        if not (found := _SETTING.fullmatch(said)) or found.lastgroup in settings:
            bracket = clause[start].span.to(clause[end].span)
            raise ProbworkError(f"`{bracket.text}` cannot be read.", bracket, _EXAMPLE)
        settings[str(found.lastgroup)] = next(numbers)
    return clause[:start], settings


def _shape(tokens: list[Token]) -> str:
    return " ".join("#" if token.type == "NUMBER" else token.text.casefold() for token in tokens)


def _is_index(before: Token, bracket: list[Token]) -> bool:
    """In `xs[2 marks]`, `marks` may be the user's own number."""
    above = before.span.source.text[: before.span.start]
    is_defined = re.search(rf"(?i)\b{re.escape(bracket[2].text)}\s*(?:[=~]|in\b)", above)
    return before.touches(bracket[0]) and before.type != "RPAR" and bool(is_defined)
