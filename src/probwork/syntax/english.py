"""Telling an English sentence from a statement, whose names may be several words too."""

import re
from collections.abc import Collection
from itertools import pairwise

from probwork.syntax.tokens import OPENERS, Token
from probwork.syntax.words import fold

# The words of a sentence that are seldom in a name.
_GLUE = (
    "a an the of to is are was were be do does did can i me my you we it this that there what whats how why which "
    "when who with from by on at has have get please find give tell"
)
GLUE = frozenset(_GLUE.split())
_KEYWORDS = "ask check show plot given and but or not neither nor implies if then else for in mod"
_NOT_WORDS = re.compile(r'"[^"]*"|\w*[(\[{][^()\[\]{}]*[)\]}]')
_DEEPEST = 8
_ASKING = frozenset({"what", "whats", "how", "find", "calculate"})


def loose_words(text: str, names: Collection[str]) -> list[str]:
    """The words outside brackets and quotes that the text does not define, and that are in none of these names."""
    for _ in range(_DEEPEST):
        text = _NOT_WORDS.sub(" ", text)
    text = re.sub(r"^[\w ]+[~=]", "", text) if len(re.split("[~=]", text)[0].split()) < 5 else text
    known = {fold(word) for name in (*names, _KEYWORDS) for word in name.split()}
    words = re.findall(r"(?<!\w)[^\W\d]+(?!\w)", text)
    return [word.casefold() for word in words if fold(word) not in known and (len(word) > 1 or word in "aI")]


def is_english(words: list[str]) -> bool:
    return len(words) >= (5 if GLUE.isdisjoint(words) else 3)


def is_sentence(clause: list[Token]) -> bool:
    """Whether it can only be English, so that its commas part no statements and its `if` opens no block."""
    if any(token.type == "STRAY" and token.text in ".?" for token in clause[:-1]):
        return True
    after_commas = {word.text.casefold() for comma, word in pairwise(clause) if comma.type == "COMMA"}
    if clause[0].type == "IF" and not _ASKING.isdisjoint(after_commas):
        return True
    if clause[0].type == "ASK" or any(t.type in (*OPENERS, "COMPARE", "TILDE", "IMPLIES") for t in clause):
        return False
    words = [token.text.casefold() for token in clause if token.type == "WORD"]
    is_of_numbers = "of" in words and [token.type for token in clause[-2:]] == ["COMMA", "NUMBER"]
    return is_of_numbers or (not _ASKING.isdisjoint(words) and len(words) >= 5)
