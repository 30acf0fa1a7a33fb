"""Keys to publish, and readers that mark a response as Moodle and Canvas do."""

import html
import io
import re
import zipfile
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from probwork.teaching.publishing import Publisher

SCREENING = r"""title: Homework 3
problem 1: Screening
vary p in [1%, 2%, 4%]
vary s in [0.8, 0.95]
> A disease affects {p} of people. A test finds {s} of the cases, and flags 10% of the rest.
P(ill) = p; P(flagged | ill) = s; P(flagged | not ill) = 10%   # a private remark
part a
> Find the chance of a positive test.
ask P(flagged) [2 marks]
part b
> Hence find $P(D \mid T)$.
ask P(ill | flagged) [3 marks, within 0.002]
show tree
problem 2: A die
> A die is rolled. Find the chance of more than 4, given that it is over 1.
x ~ die
ask P(x > 4 | x > 1)
"""


def publish(text, suffix, variants=(1,), solutions=False, shares=1):
    publisher = Publisher(text, "key.prob", Path(), variants, suffix, solutions)
    return publisher.published([list(publisher.work(first, shares))[-1] for first in range(shares)])


class Known(NamedTuple):
    is_right: bool
    text: str
    tolerance: Decimal | None
    feedback: str = ""

    def fits(self, typed):
        if self.tolerance is None:
            return self.text in ("*", typed)
        return abs(Decimal(typed) - Decimal(self.text)) <= self.tolerance


class Box(NamedTuple):
    kind: str
    marks: Decimal
    known: list[Known]

    def mark(self, typed):
        return next((each for each in self.known if each.fits(typed)), Known(False, "", None))


class Question(NamedTuple):
    text: str
    boxes: list[Box]
    solution: str


_GAP = re.compile(r"\{(\d*):([A-Z]+):(.*?)(?<!\\)\}", re.S)
_ALTERNATIVE = re.compile(r"(=|%0%)(.+?)(?::([\d.]+))?(?:(?<!&)#(.*))?")


def _gap(weight, kind, alternatives):
    found = (_ALTERNATIVE.fullmatch(each).groups() for each in alternatives.split("~"))
    known = [
        Known(sign == "=", html.unescape(text), near and Decimal(near), html.unescape(said or ""))
        for sign, text, near, said in found
    ]
    return Box(kind.lower(), Decimal(weight), known)


def moodle(content):
    """The questions in each category."""
    categories = {}
    for entry in ElementTree.fromstring(content):
        kind, text = entry.get("type"), entry.findtext("questiontext/text")
        if kind == "category":
            questions = categories.setdefault(entry.findtext("category/text"), [])
            continue
        known = [
            Known(
                answer.get("fraction") == "100",
                answer.findtext("text"),
                answer.findtext("tolerance") and Decimal(answer.findtext("tolerance")),
                answer.findtext("feedback/text"),
            )
            for answer in entry.findall("answer")
        ]
        whole = Box(kind, Decimal(entry.findtext("defaultgrade", "0")), known)
        boxes = [_gap(*gap) for gap in _GAP.findall(text)] if kind == "cloze" else [whole]
        questions.append(Question(text, boxes, entry.findtext("generalfeedback/text")))
    return categories


def assessment(content):
    """The quiz that a package's manifest leads to."""
    package = zipfile.ZipFile(io.BytesIO(content))
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    quiz, settings = (file.get("href") for file in manifest.iterfind(".//{*}file"))
    return [ElementTree.fromstring(package.read(name)) for name in (quiz, settings)]


def canvas(content):
    """The questions in each group. Whatever a question lists is right."""
    groups = assessment(content)[0].iterfind(".//{*}section/{*}section")
    return {group.get("title"): list(map(_item, group.iterfind("{*}item"))) for group in groups}


def _item(item):
    kind, points = (entry.text for entry in item.iterfind(".//{*}fieldentry"))
    labels = {
        each.get("ident"): each.findtext(".//{*}mattext") for each in item.iterfind(".//{*}response_label")
    }
    known = []
    for condition in item.iterfind(".//{*}conditionvar"):
        low, centre, high = (condition.findtext(f".//{{*}}var{test}") for test in ("gte", "equal", "lte"))
        if high:
            assert Decimal(high) - Decimal(centre) == Decimal(centre) - Decimal(low)
            known.append(Known(True, centre, Decimal(high) - Decimal(centre)))
        elif centre:
            known.append(Known(True, labels.get(centre) or centre, None))
    text, solution = (
        item.findtext(f"{{*}}{part}//{{*}}mattext") for part in ("presentation", "itemfeedback")
    )
    return Question(text, [Box(kind, Decimal(points), known)], solution)


def quiz(text, suffix, variants=(1,)):
    return {".xml": moodle, ".zip": canvas}[suffix](publish(text, suffix, variants).content)


def only_question(text, suffix):
    ((question,),) = quiz(text, suffix).values()
    return question
