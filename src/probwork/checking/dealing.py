"""Which variant of each question a student had: the one stated, or the only one that fits what the export shows."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from probwork.base.errors import listing
from probwork.checking.class_sheet import Submission
from probwork.checking.columns import Shown
from probwork.checking.marks import Question, Verdict, stated_variant
from probwork.checking.question_texts import variants_shown
from probwork.checking.solved_key import SolvedKey

_SPARE_PLACES = 3


class Deal(NamedTuple):
    """One student's questions. `fault` says why the variant of some is not known."""

    variant: int | None
    questions: Sequence[Question]
    fault: str = ""


class Dealer:
    """`otherwise` is the variant of a student who states none."""

    def __init__(self, key: SolvedKey, otherwise: int | None, submissions: Sequence[Submission]) -> None:
        self._key, self._otherwise = key, otherwise
        self._by_text = cache(lambda id, text: _numbers(variants_shown(key, key.question(id, 1), text)))
        self._fitting = cache(self._by_text_and_answer)
        rights = (each.right.text for submission in submissions for each in submission.shown.values())
        self._most_places = max(map(_places, rights), default=0)
        self._varied = [each for each in key.questions() if key.count(each) > 1]
        self._unknown = {each.id: each._replace(value="", exactly="", variant=None) for each in self._varied}

    def deal(self, submission: Submission) -> Deal:
        stated = stated_variant(submission.variant, self._otherwise)
        if not self._varied:
            return Deal(stated or 1, self._key.questions())
        if stated:
            return self._as_stated(stated, submission)
        if submission.variant:
            return self._without(
                {}, f"The variant is given as `{submission.variant[:40]}`, which is not a number from 1 up."
            )
        return self._as_drawn(submission)

    def _as_stated(self, variant: int, submission: Submission) -> Deal:
        for id, (text, _) in submission.shown.items():
            if id in self._unknown and (shown := self._by_text(id, text)):
                settings = (self._key.question(id, each).setting for each in shown)
                if self._key.question(id, variant).setting not in settings:
                    said = f"The variant is given as {variant}, but question {id} has the text of variant {min(shown)}."
                    return self._without({}, said)
        return Deal(variant, self._key.questions(variant))

    def _as_drawn(self, submission: Submission) -> Deal:
        """A problem's parts are taken to share a variant where they can. Canvas draws each by itself."""
        found = {}
        for _, parts in groupby(self._varied, lambda question: question.problem):
            fitting = {each.id: self._fitting(each.id, submission.shown.get(each.id)) for each in parts}
            told = [each for each in fitting.values() if each is not None]
            shared = frozenset.intersection(*told) if told else None
            for id, own in fitting.items():
                variants = [self._key.question(id, variant) for variant in sorted(shared or own or ())]
                if len({each.exactly for each in variants}) == 1:
                    found[id] = variants[0]
        answered = (
            id for id in self._unknown if not all(each.is_blank for each in submission.given.get(id, ()))
        )
        lost = [id for id in answered if id not in found]
        said = f"No variant is given, and nothing shows which was set for {listing(lost)}."
        return self._without(found, said if lost else "")

    def _by_text_and_answer(self, id: str, shown: Shown | None) -> frozenset[int] | None:
        """The variants that fit, or None if nothing is shown. A right answer decides what the text leaves open."""
        key, by_text = self._key, shown and self._by_text(id, shown.text)
        if shown is None or shown.right.is_blank or len(by_text or ()) == 1:
            return by_text
        *_, variants = (
            [[key.question(id, each) for each in by_text]] if by_text else key.ever_more(key.question(id, 1))
        )
        verdicts = {each: key.plain_mark(each, shown.right).verdict for each in variants}
        # Among right answers that run to eight figures, `0.48` is no rounding of 0.4812.
        is_unrounded = _places(shown.right.text) + _SPARE_PLACES <= self._most_places
        equal = [each for each in variants if is_unrounded and verdicts[each] is Verdict.CORRECT]
        return _numbers(equal or [each for each in variants if verdicts[each].is_right])

    def _without(self, found: dict[str, Question], fault: str) -> Deal:
        """The questions, with no value for those that vary and were not found."""
        questions = [found.get(each.id) or self._unknown.get(each.id, each) for each in self._key.questions()]
        variants = {each.variant for each in found.values()}
        return Deal(variants.pop() if len(variants) == 1 and not fault else None, questions, fault)


def _places(text: str) -> int:
    return len(decimal[1]) if (decimal := re.fullmatch(r"-?\d*[.,](\d+)", text)) else 0


def _numbers(questions: Sequence[Question] | None) -> frozenset[int] | None:
    return None if questions is None else frozenset(each.variant or 0 for each in questions)
