"""Cells that a spreadsheet took for a date or a time, and what may have been typed in them."""

import datetime
import re

# English, German, French, Spanish, Portuguese, Italian and Dutch.
_MONTHS = (
    "jan|ene|gen|jän",
    "feb|fév|fev",
    "mar|mär|mrz|mrt|maa",
    "apr|avr|abr",
    "may|mai|mag|mei",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|aoû|ago",
    "sep|set",
    "oct|okt|out|ott",
    "nov",
    "dec|dez|déc|dic",
)
_MONTH = rf"(?:{'|'.join(_MONTHS)})(?:r?uary|ch|il|ust|t?ember|ober|[eilrstvyz])?\.?"
_MIDNIGHT = r"(?:[ T]0?0:00(?::00)?| 12:00(?::00)? AM)?"
_NAMED = re.compile(rf"(?:(\d\d?)\.?[- /]?)?({_MONTH})(?:[- /](\d{{1,4}}))?(?:,? \d{{4}})?{_MIDNIGHT}", re.I)
_YEAR_FIRST = re.compile(rf"((?:19|20)\d\d)([-/.])(\d\d?)\2(\d\d?){_MIDNIGHT}")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2((?:19|20)?\d\d){_MIDNIGHT}")
_ASIAN = re.compile(r"(\d\d?)[月월] ?(\d\d?)[日일]")
_TIME = re.compile(r"(\d\d?):(\d\d):00(?: [AP]M)?")
_DAY_ZERO = datetime.date(1899, 12, 30)
_RECENT_DAYS = range(43_000, 55_000)


def date_readings(text: str) -> list[str]:
    """The fractions or ratios that a spreadsheet shows this way. There are none if it is no date or time."""
    if (match := _NAMED.fullmatch(text)) and (match[1] or match[3]):
        month = next(place for place, names in enumerate(_MONTHS, 1) if re.match(names, match[2], re.I))
        return _fractions(month, int(match[1]), match[3]) if match[1] else _either(month, int(match[3]))
    if match := _YEAR_FIRST.fullmatch(text):
        return _fractions(int(match[3]), int(match[4]), match[1])
    if match := _YEAR_LAST.fullmatch(text):
        first, second = int(match[1]), int(match[3])
        return (
            _fractions(max(first, second), 1, match[4]) if 1 in (first, second) else _fractions(first, second)
        )
    if match := _ASIAN.fullmatch(text):
        return _fractions(int(match[1]), int(match[2]))
    return [f"{int(match[1])}:{int(match[2])}"] if (match := _TIME.fullmatch(text)) else []


def serial_readings(text: str) -> list[str]:
    """The same for a whole number, which is how a date shows once its format is cleared."""
    if not (len(text) == 5 and text.isdecimal() and int(text) in _RECENT_DAYS):
        return []
    day = _DAY_ZERO + datetime.timedelta(int(text))
    return _fractions(day.month, day.day)


def _fractions(month: int, day: int, year: str | None = None) -> list[str]:
    """`3/5` becomes a day of this year, and `5/36` the first of May 1936."""
    if not (0 < month <= 31 and 0 < day <= 31):
        return []
    return _either(month, day) + ([f"{month}/{int(year) % 100}"] if year and day == 1 else [])


def _either(month: int, other: int) -> list[str]:
    if other > 31:
        return [f"{month}/{other % 100}"]
    return list(dict.fromkeys((f"{month}/{other}", f"{other}/{month}")))
