"""Numbers in cells, written with a decimal point or a decimal comma, and perhaps in groups of thousands."""

import re
from collections.abc import Sequence
from enum import StrEnum

from probwork import exact
from probwork.exact import Rational
from probwork.solvers.learning.tables.arrays import ratio

_GAPS = " '’\u00a0\u202f\u2009"
_PLAIN = re.compile(r"(-?[0-9]{1,30})(?:\.([0-9]{1,30}))?")
_ANY_MARK = re.compile(r"[-+−]?(?:[0-9]+(?:[eE][-+]?[0-9]{1,3})? ?%?|(?:[0-9]+ )?[0-9]+/0*[1-9][0-9]*)")


class Mark(StrEnum):
    POINT = "point"
    COMMA = "comma"


def _numeral(mark: str, other: str) -> re.Pattern[str]:
    thousands = rf"[1-9][0-9]{{0,2}}(?:[{other}{_GAPS}][0-9]{{3}})+"
    lakhs = "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if other == "," else ""
    digits = rf"(?:{thousands}{lakhs}|[0-9]+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+"
    return re.compile(rf"[-+−]?(?:{digits})(?:[eE][-+]?[0-9]{{1,3}})?\s?%?")


_NUMERALS = {Mark.POINT: _numeral(".", ","), Mark.COMMA: _numeral(",", ".")}
_AS_PLAIN = {
    Mark.POINT: str.maketrans("", "", "," + _GAPS),
    Mark.COMMA: str.maketrans(",", ".", "." + _GAPS),
}


def marks_of(text: str) -> tuple[Mark, ...]:
    """The decimal marks under which the text is a number: `1,5` has one, `1,500` both, and `15_35` none."""
    if _ANY_MARK.fullmatch(text):
        return tuple(Mark)
    return tuple(mark for mark, numeral in _NUMERALS.items() if numeral.fullmatch(text))


def read_numeral(text: str, mark: Mark) -> Rational:
    if mark is Mark.POINT and (plain := _PLAIN.fullmatch(text)):
        whole, decimals = plain.groups("")
        return ratio(int(whole + decimals), 10 ** len(decimals)) if decimals else int(whole)
    number = exact.read_number(text if "/" in text else text.translate(_AS_PLAIN[mark]))
    assert number is not None
    return number


def is_two_faced(text: str, marks: Sequence[Mark]) -> bool:
    """Whether the text is a different number under each mark, as `1,234` is."""
    return len(marks) > 1 and ("," in text or "." in text)
