"""The mark for what a student typed. It is read with no model, so that copying the question earns nothing."""

import re
from functools import partial

from probwork import limits
from probwork.checking.chains import is_name, lines_of, read_chain, read_term, terms_of, value_without_model
from probwork.checking.marks import Mark, Response, Verdict
from probwork.checking.readings import Reading, read_label
from probwork.checking.spellings import plain_text, spellings, without_words
from probwork.checking.spreadsheets import as_shown, mangled_mark, second_look
from probwork.checking.standard import Standard
from probwork.checking.working import Working
from probwork.errors import ProbworkError, TwoReadings


def mark_response(standard: Standard, response: Response) -> Mark:
    try:
        limits.ANSWER.check(len(response.text), "This answer")
        mark = _mark(standard, text := as_shown(response))
    except ProbworkError as error:
        return Mark(
            Verdict.REVIEW if isinstance(error, TwoReadings) else Verdict.UNREADABLE, "", (str(error),)
        )
    if mark.verdict is not Verdict.WRONG:
        return mark
    doubt = second_look(standard, text, response.is_stored_number)
    return doubt or (mark if mark.feedback else mark._replace(feedback=(standard.method,)))


def _mark(standard: Standard, typed: str) -> Mark:
    text = plain_text(typed)
    if standard.is_label and (label := _label(standard, text)):
        return _mark_reading(standard, label)
    if not text.strip("-_= "):
        return Mark(Verdict.BLANK)
    if mark := mangled_mark(standard, text):
        return mark
    if standard.is_label:
        raise ProbworkError("This is none of the answers that the question can have.")
    if isinstance(standard.target.value, tuple):
        return _mark_reading(standard, _list(standard, text))
    is_one_line = ";" not in text and typed.isprintable()
    return _mark_line(standard, text) if is_one_line else _mark_lines(standard, lines_of(typed))


def _mark_reading(standard: Standard, reading: Reading) -> Mark:
    return standard.mark(reading)._replace(read=reading.text)


def _label(standard: Standard, text: str) -> Reading | None:
    """A label may hold signs of its own, as `<=50K` does, so the whole text is tried first."""
    bare = without_words(text).rstrip(".!")
    *names, last = terms_of(bare) or [""]
    tries = (text, bare, last) if all(map(is_name, names)) else (text, bare)
    return next(filter(None, map(standard.label, tries)), None)


def _list(standard: Standard, text: str) -> Reading:
    labels = [item for item in standard.target.value if isinstance(item, str | bool)]

    def read(item: str) -> Reading:
        label = read_label(item, labels[0], standard.term.kind.item) if labels else None
        return label or read_term(item.strip(), standard.unknowns)

    items = list(map(read, re.split("[,;]", without_words(text).rpartition("=")[2].strip(" []()"))))
    return Reading(f"[{', '.join(item.text for item in items)}]", tuple(item.value for item in items))


def _mark_lines(standard: Standard, lines: list[str]) -> Mark:
    """The lines above the last may find other things on the way, each under a name of its own."""
    *above, last = [plain_text(line) for line in lines] or [""]
    names = [(terms_of(line) or [""])[0] for line in (*above, last)]
    if not all(
        name != line and name != names[-1] and is_name(name) for name, line in zip(names, above, strict=False)
    ):
        raise ProbworkError("This holds several answers.", mend="Give one, or join the steps with `=`.")
    mark = _mark_line(standard, last)
    if mark.verdict is Verdict.WRONG and any(_is_accepted(standard, line) for line in above):
        return Mark(Verdict.REVIEW, mark.read, ("It is not clear which of its lines is the answer.",))
    return mark


def _is_accepted(standard: Standard, text: str) -> bool:
    try:
        return _mark_line(standard, text).verdict.is_accepted
    except ProbworkError:
        return False


def _mark_line(standard: Standard, text: str) -> Mark:
    """Two readings need a person only where one is accepted and the other is not."""
    first, *others = spellings(text, standard.unknowns)
    mark = _mark_chain(standard, first.text)
    for other in others:
        is_accepted = _mark_chain(standard, other.text).verdict.is_accepted
        if is_accepted != mark.verdict.is_accepted and (is_accepted or other.is_likely):
            said = f"This may mean `{first.text}` or `{other.text}`."
            return Mark(Verdict.REVIEW, f"{first.text} or {other.text}", (said,))
    return mark


def _mark_chain(standard: Standard, text: str) -> Mark:
    if not (readings := read_chain(text, standard.unknowns)):
        return Mark(Verdict.BLANK)
    working = Working(standard, partial(value_without_model, standard.unknowns))
    return working.mark(working.findings(readings))._replace(read=readings[max(readings)].shown)
