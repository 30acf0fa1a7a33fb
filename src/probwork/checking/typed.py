"""The mark for what a student typed. It is read with no model, so that copying the question earns nothing."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from probwork import exact
from probwork.checking import limits
from probwork.checking.dates import date_readings, serial_readings
from probwork.checking.marks import Mark, Response, Verdict
from probwork.checking.readings import Reading, precision_of, read_label, recurring_value
from probwork.checking.spellings import Spelling, plain_text, spellings, without_words
from probwork.checking.standard import Standard
from probwork.checking.targets import Target
from probwork.checking.working import Working
from probwork.errors import LimitError, ProbworkError, listing
from probwork.model.evaluate import evaluate
from probwork.model.model import Model
from probwork.model.resolving import resolve_question
from probwork.model.values import Value
from probwork.syntax import parse_expression, tree

_PLAIN = re.compile(r"-?[0-9]*\.?[0-9]+%?|-?[0-9]+/[0-9]+")
_RESTATED = re.compile(r"(.*?)([\d./]+ ?%?)(?: ?\(≈? ?([\d./]+ ?%?)\)|,? or ([\d./]+ ?%?))")
_HEDGE = re.compile(r"[,;<>≤≥≠!]|\b(?:or|not|and)\b", re.IGNORECASE)
_ARITHMETIC = (tree.Numeral, tree.Name, tree.Unary, tree.Binary, tree.Group, tree.Call, tree.Ratio)
# A workbook keeps a float, and shows no more than this of it.
_STORED_FIGURES = 15


def mark_response(standard: Standard, response: Response) -> Mark:
    try:
        limits.ANSWER.check(len(response.text), "This answer")
        mark = _mark(standard, response)
    except ProbworkError as error:
        return _unreadable(error)
    is_unexplained = mark.verdict is Verdict.WRONG and not mark.feedback
    return replace(mark, feedback=(standard.method,)) if is_unexplained else mark


def _unreadable(error: ProbworkError) -> Mark:
    return Mark(Verdict.UNREADABLE, feedback=(str(error),))


def _mark(standard: Standard, response: Response) -> Mark:
    text = plain_text(response.text)
    if standard.is_label and (label := _label(standard, text)):
        return replace(standard.mark(label), read=label.text)
    if not text.strip("-_= "):
        return Mark(Verdict.BLANK)
    if meant := date_readings(text):
        return _date(standard, text, meant)
    if standard.is_label or isinstance(standard.target.value, tuple):
        return _mark_other(standard, without_words(text))
    if (
        response.is_stored_number
        and (precision := precision_of(text))
        and precision.figures >= _STORED_FIGURES
    ):
        return _mark_stored_float(standard, text)
    ways = [Spelling(text)] if _PLAIN.fullmatch(text) else spellings(text, standard.unknowns)
    mark = _mark_spellings(standard, ways)
    return _second_thoughts(standard, response, mark) if mark.verdict is Verdict.WRONG else mark


def _mark_spellings(standard: Standard, ways: list[Spelling]) -> Mark:
    """Two readings need a person only where one is accepted and the other is not."""
    first = _mark_chain(standard, ways[0].text)
    for way in ways[1:]:
        try:
            other = _mark_chain(standard, way.text)
        except ProbworkError:
            continue
        if other.verdict.is_accepted != first.verdict.is_accepted and (
            way.is_likely or other.verdict.is_accepted
        ):
            return _two_readings(ways[0].text, way.text)
    return first


def _two_readings(first: str, second: str) -> Mark:
    return Mark(Verdict.REVIEW, f"{first} or {second}", (f"This may mean `{first}` or `{second}`.",))


def _second_thoughts(standard: Standard, response: Response, wrong: Mark) -> Mark:
    """A plain number that a spreadsheet, or another country's habit, may have made out of a right one."""
    text = response.text
    if not _PLAIN.fullmatch(text) or "/" in text:
        return wrong
    if any(map(partial(_is_right, standard), meant := serial_readings(text))):
        return _date(standard, text, meant)
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text) and _is_right(standard, text.replace(".", "")):
        return _two_readings(text, text.replace(".", ""))
    padded = f"{text}0" if "." in text else f"{text}.0"
    if response.is_stored_number and not standard.rules.exact and _is_right(standard, padded):
        said = f"A workbook drops a final zero, so `{padded}` may have been typed."
        return replace(_two_readings(text, padded), feedback=(said,))
    return wrong


def _is_right(standard: Standard, text: str) -> bool:
    value = exact.read_number(text.replace(":", "/"))
    return value is not None and standard.target.is_met_by(Reading(text, value))


def _date(standard: Standard, text: str, meant: list[str]) -> Mark:
    choices = listing((f"`{each}`" for each in meant), "or")
    right = [f"`{each}` would be right." for each in meant if _is_right(standard, each)]
    said = f"A spreadsheet may have made `{text}` out of {choices}."
    return Mark(Verdict.REVIEW, listing(meant, "or"), (said,), for_teacher=tuple(right))


def _mark_stored_float(standard: Standard, text: str) -> Mark:
    """A cell that holds `=2/3` is saved as a float, whose last figures nobody typed."""
    shown = str(exact.significant(exact.read_number(text), _STORED_FIGURES))
    if (
        standard.rules.exact
        and _is_right(standard, shown)
        and not standard.target.equals(exact.read_number(shown))
    ):
        return Mark(Verdict.REVIEW, shown, ("A workbook may have made this decimal out of an exact answer.",))
    return _mark_chain(standard, shown)


def _label(standard: Standard, text: str) -> Reading | None:
    """A label may hold signs of its own, as `<=50K` does, so the whole text is tried first."""
    bare = without_words(text).rstrip(".!")
    *named, last = list(_terms(bare)) or [""]
    tries = (text, bare, last) if all(map(_is_name, named)) else (text, bare)
    return next(
        filter(None, (read_label(each, standard.target.value, standard.kind) for each in tries)), None
    )


def _mark_other(standard: Standard, text: str) -> Mark:
    """A list, or words that are none of the question's labels."""
    right = standard.target.value
    if not isinstance(right, tuple):
        raise ProbworkError("This is none of the answers that the question can have.")
    items = (item.strip() for item in re.split("[,;]", text.rpartition("=")[2].strip(" []()")))
    labels = [item for item in right if isinstance(item, str | bool)]
    values = tuple(
        (read_label(item, labels[0], standard.kind.item) if labels else None) or _reading(standard, item)
        for item in items
    )
    reading = Reading(f"[{', '.join(each.text for each in values)}]", tuple(each.value for each in values))
    return replace(standard.mark(reading), read=reading.text)


def _mark_chain(standard: Standard, text: str) -> Mark:
    *earlier, last = terms = list(_terms(_without_restatement(text))) or [""]
    if not last or (_is_name(last) and text.endswith("=")):
        return Mark(Verdict.BLANK)
    readings = {}
    for place, term in enumerate(terms, 1):
        try:
            readings[place] = _reading(standard, term)
        except ProbworkError as error:
            if isinstance(error, LimitError) or place > len(earlier) or not _is_name(term):
                raise
    # In `x = 2x - 1` the first x only names the answer.
    if earlier and 1 in readings and isinstance(readings[1].node, tree.Name):
        del readings[1]
    working = Working(standard, partial(_value, standard))
    return replace(working.mark(working.findings(readings)), read=readings[len(terms)].shown)


def _without_restatement(text: str) -> str:
    """`7/10 (70%)` and `0.43 or 43%` give one value twice. Neither is a product or a hedge."""
    if not (match := _RESTATED.fullmatch(text)) or match[1].strip()[-1:] not in ("", "=", "≈"):
        return text
    first, second = (Reading(each, exact.read_number(each)) for each in (match[2], match[3] or match[4]))
    if first.text.strip() == second.text.strip() or first.value is None or second.value is None:
        return text
    for fine, coarse in ((first, second), (second, first)):
        if Target(fine.value).verdict(coarse).is_accepted:
            return match[1] + fine.text
    return text


def _terms(text: str) -> Iterator[str]:
    """The pieces between the equals signs that lie outside brackets."""
    depth = start = 0
    for sign in re.finditer(r"[()]|(?<![<>!])[=≈]|$", text):
        depth += (sign[0] == "(") - (sign[0] == ")")
        if sign[0] == "" or (depth == 0 and sign[0] in "=≈"):
            if term := text[start : sign.start()].strip():
                yield term
            start = sign.end()


def _is_name(term: str) -> bool:
    """Whether a term only says what is being found, as `x` and `P(A) P(B | A) / P(B)` do."""
    outside, count = term, 1
    while count:
        outside, count = re.subn(r"\([^()]*\)", "", outside)
    return any(map(str.isalpha, term)) and not _HEDGE.search(outside)


def _reading(standard: Standard, term: str) -> Reading:
    digits = term.replace("…", "")
    if (_PLAIN.fullmatch(digits) or "…" not in term) and (value := exact.read_number(digits)) is not None:
        return Reading(digits, value, recurring=recurring_value(digits) if digits != term else None)
    node = parse_expression(digits if re.search(r"\.\d+…", term) else term)
    return Reading(digits, _value(standard, node), node)


def _value(standard: Standard, node: tree.Node) -> Value:
    no_value = ProbworkError(
        f"`{node.span.text[:60]}` is not a {'formula' if standard.unknowns else 'number'}."
    )
    if not all(isinstance(part, _ARITHMETIC) for part in node.walk()):
        raise no_value
    try:
        _, term = resolve_question(Model(unknowns=standard.unknowns), node)
    except ProbworkError:
        raise no_value from None
    if term.measures:
        raise ProbworkError(f"`{node.span.text[:60]}` has still to be worked out.", mend="Give its value.")
    if strays := sorted({str(unknown) for unknown in term.unknowns} - standard.unknowns):
        raise ProbworkError(f"The problem has no unknown `{strays[0]}`.") if standard.unknowns else no_value
    if not exact.is_number(value := evaluate(term)):
        raise no_value
    return exact.tidy(value)
