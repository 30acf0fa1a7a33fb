"""What each column of a class sheet holds, told from its heading."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from probwork.checking.ids import Ids

_WHOLE_NAME = r"(?:(?:student|pupil|full|your)(?:'s)? ?)*name(?: of student)?|student|pupil|learner"
_FIRST_NAME = r"(?:first|given|fore) ?name|vorname|prénom|nombre"
_LAST_NAME = r"(?:last|family|sur) ?name|nachname|nom|apellidos?"
_ANY_NAME = r".*\b(?:name|naam|nome)\b.*"
_IDENTITY = r"(?:.* )?(?:e-?mail(?: address)?|username|id(?: number)?|(?:student|roll) n\w*\.?)"
_NO_NAME = r"timestamp|date|time|(?:total )?score"
_AFTER_ID = re.compile(r"$|\)|\s*[:(\[–—-]|\.?\s|\.\D")
# What a site puts beside a response: the points for it, or feedback on it.
_BESIDE = re.compile(
    r"\s*/\s*\d+[.,]\d\d$|.*\[(?:score|feedback)\]$|\W*(?:score|marks?|points|feedback|comments?)\W*$",
    re.IGNORECASE,
)
_SAYS_RESPONSE = re.compile(r"\b(?:response|answer|ans)\W*(?:q?\d|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Headings:
    """Each property gives the places of some columns."""

    texts: Sequence[str]
    ids: Ids

    @cached_property
    def in_turn(self) -> dict[str, list[int]]:
        """Moodle knows no parts: for a key with 1, 2a, 2b and 3, its `Response 3` is 2b."""
        places = [place for place, text in enumerate(self.texts) if re.fullmatch(r"Response \d+", text)]
        counted = [f"Response {number}" for number, _ in enumerate(self.ids, 1)]
        if [self.texts[place] for place in places] != counted or all(map(str.isdecimal, self.ids)):
            return {}
        return {id: [place] for id, place in zip(self.ids, places, strict=True)}

    @cached_property
    def questions(self) -> dict[str, list[int]]:
        """`Response 1` is taken before `Question 1`, which holds its text, and `Q1` before `Q1 working`."""
        found: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for place, text in enumerate(self.texts):
            id, rest = self.ids.at_start(text) or ("", "")
            if id and _AFTER_ID.match(rest) and not _BESIDE.match(rest):
                says_response = _SAYS_RESPONSE.search(text) and len(rest) < 12
                found[id][2 if says_response else not rest.strip(" .:)")].append(place)
        return self.in_turn or {id: ranked[max(ranked)] for id, ranked in found.items()}

    @cached_property
    def own_names(self) -> list[int]:
        """Those whose headings say that they hold names."""
        whole, first, last = map(self._matching, (_WHOLE_NAME, _FIRST_NAME, _LAST_NAME))
        if first or last:
            return (first or whole)[:1] + (last or whole)[:1]
        return whole or self._matching(_ANY_NAME)[:1]

    @cached_property
    def names(self) -> list[int]:
        leading = [place for place in self._matching(".*") if place not in self._matching(_NO_NAME)][:1]
        is_before_answers = leading and all(leading < places for places in self.questions.values())
        return self.own_names or self._matching(_IDENTITY)[:1] or (leading if is_before_answers else [])

    @cached_property
    def identity(self) -> list[int]:
        """Addresses and numbers, which tell two students of one name apart."""
        return [place for place in self._matching(_IDENTITY) if place not in self.names]

    @cached_property
    def unused(self) -> list[int]:
        return [place for place in self._matching(".*") if place not in self.names + self.identity]

    def _matching(self, pattern: str) -> list[int]:
        taken = {place for places in self.questions.values() for place in places}
        plain = (
            re.sub(r"[\s_]+", " ", text.casefold().replace("’", "'")).strip(" :*?") for text in self.texts
        )
        return [
            place for place, text in enumerate(plain) if place not in taken and re.fullmatch(pattern, text)
        ]
