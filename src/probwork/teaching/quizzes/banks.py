"""A key as banks of questions. A quiz takes one question at random from each bank."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import TypeAlias

from probwork.answers.prose import Prose
from probwork.base.errors import ProbworkError, listing
from probwork.base.progress import tracked
from probwork.checking.mistakes import Mistaken
from probwork.exact import Rational
from probwork.render.documents.lms import LmsHtml
from probwork.render.phrases import DIGITS
from probwork.teaching.key import Asked, Key, Outline
from probwork.teaching.paragraphs import Paragraph, marks_words, paragraphs_of
from probwork.teaching.quizzes.answering import BY_HAND, Answering, Form, answering
from probwork.teaching.sheets import problem_name
from probwork.teaching.variants import cases

# The known mistakes of each question, by its id and its variant.
Mistakes: TypeAlias = Mapping[tuple[str, int], Sequence[Mistaken]]
HTML = LmsHtml(DIGITS)
_OTHER_FORM = re.compile(r"\bas an? (?:\w+ )?(fraction|percentage|percent)\b", re.IGNORECASE)


@dataclass(frozen=True)
class System:
    """Moodle or Canvas. It keeps `most_places` of a typed decimal, and may take several answers to one question."""

    most_places: int
    joins_parts: bool
    write: Callable[["Quiz"], bytes]
    # What the teacher should do with the file, a line each.
    advise: Callable[["Quiz"], list[str]]


@dataclass(frozen=True)
class Box:
    """A place to answer, with the HTML that leads up to it and that of its worked solution."""

    text: str
    asked: Asked
    answering: Answering
    solution: str

    @property
    def instruction(self) -> str:
        return HTML.title(HTML.phrase((said,))) if (said := self.answering.instruction) else ""


@dataclass(frozen=True)
class Question:
    """One variant. `closing` is the HTML of any text that follows its last box."""

    name: str
    boxes: tuple[Box, ...]
    closing: str

    @property
    def solution(self) -> str:
        if not self.boxes[1:]:
            return self.boxes[0].solution
        return "\n".join(
            HTML.question("", HTML.text(box.asked.entry.id)) + box.solution for box in self.boxes
        )


@dataclass(frozen=True)
class Bank:
    name: str
    questions: tuple[Question, ...]

    @property
    def marks(self) -> Rational:
        return sum(box.asked.marks for box in self.questions[0].boxes)

    def __str__(self) -> str:
        count = len(self.questions)
        return f"{self.name} ({marks_words(self.marks)}, {count} variant{'s' if count > 1 else ''})"


@dataclass
class Quiz:
    """`preamble` is the HTML of a text that stands above the first problem. `notes` are for the teacher."""

    title: str
    preamble: str = ""
    banks: list[Bank] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Variant:
    """One problem in one variant, with the answering of each paragraph that asks something."""

    number: int
    paragraphs: list[Paragraph]
    answerings: dict[int, Answering]


def quiz_of(key: Key, variants: Sequence[int], title: str, system: System, mistakes: Mistakes) -> Quiz:
    quiz, general, different = Quiz(title), Prose(), cases(key, variants)
    for place, outline in enumerate(tracked(key.outlines, "Setting the questions")):
        texts = {n: paragraphs_of(outline, key.problem(place, n)) for at, n in different if at == place}
        first = texts[variants[0]]
        if outline.ids:
            found = [_variant(n, text, general, system, mistakes) for n, text in texts.items()]
            quiz.banks += (_bank(outline, found, places) for places in _grouped(found, system))
            quiz.notes += _cautions(found)
        elif outline.label:
            quiz.notes.append(f"{problem_name(outline)} asks nothing, so the quiz leaves it out.")
        else:
            general = _prose(first)
            quiz.preamble = _html(first)
        if asks_for := _OTHER_FORM.search(str(_prose(first))):
            where = f"The text of problem {outline.label}" if outline.label else "The opening text"
            quiz.notes.append(
                f"{where} asks for a {asks_for[1]}, but a quiz reads only decimals. Each box says so."
            )
    quiz.banks = list(_named_apart(quiz.banks))
    return quiz


def _variant(
    number: int, paragraphs: list[Paragraph], general: Prose, system: System, mistakes: Mistakes
) -> _Variant:
    answerings = {}
    for at, paragraph in enumerate(paragraphs):
        if asked := paragraph.asked:
            own = Prose(asked.wording.paragraphs + _prose(_closing(paragraphs, at)).paragraphs)
            stem = _prose(
                [each for each in paragraphs[:at] if each.part in (0, paragraph.part) and not each.asked]
            )
            wrong = [each for each in mistakes[asked.entry.id, number] if not each.is_harmless]
            answerings[at] = answering(asked, wrong, (own, stem, general), system.most_places)
    return _Variant(number, paragraphs, answerings)


def _closing(paragraphs: list[Paragraph], at: int) -> list[Paragraph]:
    """What follows the last question of a part, such as a hint."""
    rest = list(takewhile(lambda each: each.part == paragraphs[at].part, paragraphs[at + 1 :]))
    return [] if any(each.asked for each in rest) else rest


def _grouped(variants: list[_Variant], system: System) -> list[list[int]]:
    """The paragraphs whose questions stay together. An essay cannot share a question with others."""
    places = list(variants[0].answerings)
    apart = [
        at for at in places if not system.joins_parts or any(v.answerings[at] is BY_HAND for v in variants)
    ]
    return sorted(filter(None, [[at for at in places if at not in apart], *([at] for at in apart)]))


def _bank(outline: Outline, variants: list[_Variant], places: list[int]) -> Bank:
    """Variants that read alike are one question, so they must have one answer."""
    ids = [asked.entry.id for at in places if (asked := variants[0].paragraphs[at].asked)]
    is_whole = len(ids) == len(outline.ids)
    name = f"Question{'s' if ids[1:] else ''} {listing(ids)}" + (
        f": {outline.title}" if outline.title else ""
    )
    name = problem_name(outline) if is_whole and outline.label else name
    kept: dict[tuple[str, ...], tuple[int, Question]] = {}
    for variant in variants:
        own = f"{name}, variant {variant.number}" if outline.count > 1 else name
        question = _question(own, variant, places, is_alone=not is_whole and outline.count > 1)
        wording = (*(box.text for box in question.boxes), question.closing)
        earlier, same = kept.setdefault(wording, (variant.number, question))
        for box, other in zip(question.boxes, same.boxes, strict=True):
            if (box.asked.answer.value, box.asked.answer.entries) != (
                other.asked.answer.value,
                other.asked.answer.entries,
            ):
                raise ProbworkError(
                    f"Variants {earlier} and {variant.number} of question {box.asked.entry.id} read alike, and have "
                    "different answers.",
                    box.asked.entry.statement.span,
                    "Give each varied value in the text above it, as `{p}`, outside any `$…$`.",
                )
    return Bank(name, tuple(question for _, question in kept.values()))


def _question(name: str, variant: _Variant, places: list[int], is_alone: bool) -> Question:
    """It restates all the text above its last box, since a part may build on those before it."""
    paragraphs = variant.paragraphs
    boxes: list[Box] = []
    for start, at in zip([0, *(at + 1 for at in places)], places, strict=False):
        *before, last = paragraphs[start : at + 1]
        assert last.asked
        text = _html(before) + last.marked_up(HTML, with_marks=len(places) > 1)
        if any(each.asked for each in before):
            text += HTML.paragraph(HTML.text("Answer only the last of these here."))
        if is_alone and not boxes:
            text = (
                HTML.title("Use the numbers given here. Other questions on this problem may have others.")
                + text
            )
        boxes.append(
            Box(text, last.asked, variant.answerings[at], "\n".join(HTML.working(last.asked.answer)))
        )
    is_last = places[-1] == max(variant.answerings)
    closing = paragraphs[places[-1] + 1 :] if is_last else _closing(paragraphs, places[-1])
    return Question(name, tuple(boxes), _html(closing))


def _cautions(variants: list[_Variant]) -> Iterator[str]:
    for at, first in ((at, variants[0].paragraphs[at].asked) for at in variants[0].answerings):
        assert first
        if any(variant.answerings[at].form is Form.ESSAY for variant in variants):
            yield f"A quiz cannot mark the answer to question {first.entry.id}, so it is an essay, to mark by hand."
        if passing := {v.number: v.answerings[at].passing[0] for v in variants if v.answerings[at].passing}:
            yield (
                f"In variant{'s' if len(passing) > 1 else ''} {listing(passing)}, the tolerance of question "
                f"{first.entry.id} also lets a mistake pass: {next(iter(passing.values()))}."
            )


def _named_apart(banks: list[Bank]) -> Iterator[Bank]:
    """Moodle would merge two categories of one name."""
    seen = Counter[str]()
    for bank in banks:
        seen[bank.name] += 1
        yield replace(bank, name=f"{bank.name} ({seen[bank.name]})") if seen[bank.name] > 1 else bank


def _prose(paragraphs: Sequence[Paragraph]) -> Prose:
    return Prose(tuple(each.runs for each in paragraphs))


def _html(paragraphs: Sequence[Paragraph]) -> str:
    return "".join(each.marked_up(HTML, with_marks=False) for each in paragraphs)
