"""The answer inside a short sentence, or before a unit. Words that could change its meaning are never dropped."""

import re
from typing import NamedTuple

_LONGEST = 300
_MEASURES = (
    r"(?:[cmkµμn]?m|ft|feet|foot|in|inch|yd|mi)[²³]?|[kmµμ]?g|kilo|lb|oz|m?l|m?s|sec|min|h|hr|yr|mph|kph"
    r"|°[cf]?|kwh|(?:(?:kilo|centi|milli)?(?:met(?:re|er)|gram|lit(?:re|er)|second))|minute|hour|day|week|month"
    r"|year|mile|dollar|euro|pound|usd|eur|gbp"
)
_MEASURE = re.compile(rf"(?:{_MEASURES})(?:e?s)?(?![^\W\d])", re.IGNORECASE)
# Words that end like the plural of a thing counted, and scale a number or cast doubt on it.
_NO_THINGS = (
    r"(?:ten|dozen|hundred|thousand|\w*illion|lakh|crore|halve|third|quarter|(?!(?:bir|dea|pa|leng|mon)th)\w+th|(?:per)?cent\w*|odd|logs?"
    r"|sigma|square|plu|minu|les|unles|gues|perhap|versu|wa|i|thi|ye)s"
)
_THINGS = rf"people|children|(?:wo)?men|dice|(?!{_NO_THINGS}\b)[a-z]{{3,}}s"
_RATE = r"(?:/| per | an? )(?!cent|mil|hundred|thousand|half|third|quarter)[a-z]+"
_UNIT = (
    rf"(?: ?{_MEASURE.pattern}(?:\^[23])?| (?:different |possible )?(?:{_THINGS}))(?:{_RATE})?"
    rf"| \({_MEASURE.pattern}\)| per (?:game|play|round|roll|day|hour|minute)|(?<=%) of (?:the )?[a-z]+"
)
_VERB = r"(?:is|are|be|was|were|equals?(?: to)?|gets?|got|needs?|expect|predict|choose|it's|that's|they're)"
_REST = r" (?:(?:chance|probability)(?: (?:of|that) .*)?|on average|in total|is (?:the|my) answer)"
_SENTENCE = re.compile(
    rf"(?:(?:so|therefore|hence|thus|on average),? )?(?:(?P<subject>(?:.* )?){_VERB}:? (?!the |my ))?(?:an? |exactly )?"
    rf"(?P<value>.+?)(?P<unit>{_UNIT})?(?P<rest>{_REST})?[.!]?",
    re.IGNORECASE,
)
# In `the chance that no die shows a 6`, the `no` and the 6 belong to the event.
_EVENT = re.compile(
    r"\b(?:chance|probability|number|value|mean|variance|deviation) (?:of|that) "
    rf"(?:(?!\b(?:but|maybe)\b|\b{_VERB} \d+ \S)(?:[a-z' -]|\b\d+ ))*$",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"[\d<>≤≥≠?,;]|n['’]t\b|\b(?:not?|never|neither|nor|cannot|or|but|maybe|if|unless|doubt|wrong|incorrect|false"
    r"|half|twice|double|minus|plus|complement|opposite|than|more|less|least|most|bound|limit)\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"[,;:.](?: |$)| - | (?=(?:because|since|as) )|(?:(?<=^no)|(?<=^yes)) (?=they|it|\()", re.IGNORECASE
)
_REASON = re.compile(
    r"(?:because|since|as) (?!.*\b(?:but|maybe)\b)|\(?(?:P\(|[\d./]+ ?[=≠<>×*])", re.IGNORECASE
)
_SPELT_OUT = (
    (r"\b(is|are)n['’]t\b", r"\1 not"),
    (r"\b(they are|it is) not\.?$", r"\1 false"),
    (r"\b(they are|it is)\.?$", r"\1 true"),
    (r"(?<=dependent) events\b", ""),
)


class Said(NamedTuple):
    value: str
    unit: str

    @property
    def is_measured(self) -> bool:
        """Whether its unit measures, as `cm` does, and does not count, as `people` does."""
        return _MEASURE.match(self.unit.lstrip("(")) is not None


def said_in(sentence: str) -> Said | None:
    """What `The mean is 179 cm.` gives. None if its other words deny, hedge or hold a second answer."""
    if len(sentence) > _LONGEST or not (match := _SENTENCE.fullmatch(sentence)):
        return None
    around = (match["subject"] or "", f"{match['rest'] or ''} ")
    if any(_DOUBT.search(_EVENT.sub("", words)) for words in around):
        return None
    unit = (match["unit"] or "").strip()
    is_millions = unit.casefold() == "m" and re.search(r"[$£€]\d", sentence)
    return None if is_millions else Said(match["value"], unit)


def clauses_of(sentence: str) -> list[str]:
    """`No, they aren't independent` has two, of which the second ends in `not independent`."""
    for pattern, replacement in _SPELT_OUT:
        sentence = re.sub(pattern, replacement, sentence, flags=re.IGNORECASE)
    return [clause.strip() for clause in _CLAUSE_END.split(sentence) if clause.strip()]


def is_reason(clause: str) -> bool:
    return _REASON.match(clause) is not None
