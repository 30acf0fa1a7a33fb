"""How people write a question's id: `4a`, `Q4 (a)`, `Response 4`, `4. What is the chance…?`."""

import re
from collections.abc import Iterable, Iterator

from probwork.base.errors import ProbworkError

# Moodle's word in English, German, French, Spanish, Portuguese, Italian and Dutch.
RESPONSE = "response|antwort|réponse|respuesta|resposta|risposta|antwoord"
_LEADS = f"q|qn|ques|question|problem|prob|ex|exercise|task|answer|ans|no|nr|{RESPONSE}"
_PREFIX = rf"(?:(?:{_LEADS})(?![^\W\d_])[ ._:#-]*){{0,2}}"
_WORD = re.compile(r"\d+|[^\W\d_]+")


class Ids:
    """The ids of a key, found at the start of a line or a heading."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._patterns: dict[str, re.Pattern[str]] = {}
        spelt: dict[str, str] = {}
        for id in ids:
            pattern = _pattern(id)
            if (twin := spelt.setdefault(pattern, id)) != id or id in self._patterns:
                mend = "Give their problems or parts different labels."
                raise ProbworkError(
                    f"The key's questions `{twin}` and `{id}` cannot be told apart.", mend=mend
                )
            self._patterns[id] = re.compile(rf"[\s#(*•]*{_PREFIX}{pattern}", re.IGNORECASE)

    def __iter__(self) -> Iterator[str]:
        return iter(self._patterns)

    def __len__(self) -> int:
        return len(self._patterns)

    def at_start(self, text: str) -> tuple[str, str] | None:
        """The longest id that the text starts with, and what follows it."""
        found = (
            (match.end(), id) for id, pattern in self._patterns.items() if (match := pattern.match(text))
        )
        end, id = max(found, default=(0, ""))
        return (id, text[end:]) if id else None


def _pattern(id: str) -> str:
    """Numbers need a sign between them, so that `4.1` is not `41`. A letter may touch its number."""
    pattern, before = "", ""
    for word in _WORD.findall(id.casefold()):
        gap = "[._(-]" if word.isdecimal() and before.isdecimal() else r"[ ._)-]?\s?(?:part )?\(?"
        pattern += (gap if before else "") + (f"0*{int(word)}" if word.isdecimal() else re.escape(word))
        before = word
    return rf"{pattern}(?![^\W_])"
