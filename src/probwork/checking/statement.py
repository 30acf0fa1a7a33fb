"""The `check` statement: each term against the first, all of them read with the model."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from probwork import exact
from probwork.answers import Answer, Grid, Status, maths
from probwork.base.errors import LimitError, ProbworkError
from probwork.checking.marks import Mark, Rules, Verdict, too_slow
from probwork.checking.mistakes import Misworking
from probwork.checking.readings import Reading
from probwork.checking.standard import Standard
from probwork.checking.targets import Target, value_of
from probwork.checking.working import MISSING_BRACKETS, Finding, Standing, Working
from probwork.model.model import Model
from probwork.model.resolving import resolve_question
from probwork.model.values import Value, spell
from probwork.questions import answer_term
from probwork.steps import rules
from probwork.steps.finishing import finished
from probwork.syntax import tree

_HAS_VALUE = (Status.EXACT, Status.ASSUMED)
_ASSUMED = "It is right only on an assumption that the facts do not state."


def checked(model: Model, statement: tree.Check) -> Answer:
    first, *later = statement.terms
    model, term = resolve_question(model, first)
    right = answer_term(model, term)
    if right.status not in _HAS_VALUE:
        return right.but(notes=(*right.notes, f"`{first.span.text}` has no one value to check against."))
    misworking = Misworking(model, term, right)
    mistaken = cache(misworking.within_reach)
    provisos = list(right.proviso)
    working = Working(Standard(model, term, right, mistaken, Rules()), partial(_value, model, provisos))
    opening = Finding(1, Reading(first.span.text, value_of(right), first), Standing.EQUAL)
    readings, faults = _read(working, later)
    # Taken now, before other brackets are tried in the terms.
    assumptions = tuple(dict.fromkeys(provisos))
    findings = [opening, *working.findings(readings)]
    mark = _mark(working, findings, faults, statement)
    if assumptions and mark.verdict.is_accepted:
        mark = mark._replace(verdict=Verdict.REVIEW, feedback=(_ASSUMED, *mark.feedback))
    table = rules.CHECK.step(_grid(statement, findings, mark))
    return Answer(
        Status.CHECKED,
        question=first.span.to(statement.span).text,
        verdict=str(mark.verdict),
        slips=mark.slips,
        mistakes=mark.mistakes,
        message=" ".join(mark.feedback),
        notes=(*assumptions, *right.notes, *too_slow(misworking.given_up)),
        steps=(
            *(finished(right, model).steps if mark.verdict is Verdict.WRONG and term.measures else ()),
            table,
        ),
    )


def _value(model: Model, provisos: list[str], node: tree.Node) -> Value:
    """Whatever the value assumes is added to `provisos`."""
    answer = answer_term(*resolve_question(model, node))
    if answer.status not in _HAS_VALUE:
        raise ProbworkError(answer.message or "The facts do not give it one value.")
    provisos += answer.proviso
    return value_of(answer)


def _read(working: Working, nodes: Sequence[tree.Node]) -> tuple[dict[int, Reading], dict[int, str]]:
    """By their places, the terms that have a value, and why each of the others has none."""
    standard, readings, faults = working.standard, {}, {}
    for place, node in enumerate(nodes, 2):
        try:
            readings[place] = standard.label(node.span.text) or Reading(
                node.span.text, working.valuer(node), node
            )
        except LimitError:
            raise
        except ProbworkError as error:
            faults[place] = f"Term {place} cannot be read: {error}"
    return readings, faults


def _mark(working: Working, findings: list[Finding], faults: dict[int, str], statement: tree.Check) -> Mark:
    mark = working.mark(findings[1:]) if findings[1:] else Mark(Verdict.BLANK)
    feedback, mistakes = (*faults.values(), *mark.feedback), mark.mistakes
    if findings[1:] and findings[1].standing is Standing.SLIP and not findings[1].mended:
        second = findings[1].reading
        if mended := working.mended(findings[0].reading, Target(second.value)):
            feedback += (f"With brackets the first term would equal `{second.text}`: `{mended}`.",)
            mistakes = tuple(dict.fromkeys((*mistakes, MISSING_BRACKETS)))
    verdict = Verdict.UNREADABLE if len(statement.terms) in faults else mark.verdict
    slips = tuple(sorted((*mark.slips, *faults)))
    return Mark(Verdict.BLANK if statement.blank else verdict, "", feedback, mistakes, slips)


def _grid(statement: tree.Check, findings: list[Finding], mark: Mark) -> Grid:
    found = {each.place: each for each in findings}
    typed = (each.reading.precision for each in findings)
    figures = max([4, *(min(precision.figures + 1, 40) for precision in typed if precision)])

    def rows() -> Iterator[tuple[str | maths.Math, ...]]:
        for place, node in enumerate(statement.terms, 1):
            if place not in found:
                yield str(place), node.span.text, "", "", "cannot be read"
                continue
            said = found[place].standing.value if place > 1 else "sets the standard"
            is_last = place == len(statement.terms) and mark.verdict not in (Verdict.WRONG, Verdict.BLANK)
            cells = _value_cells(found[place].reading.value, figures)
            yield str(place), node.span.text, *cells, str(mark.verdict) if is_last else said

    return Grid(("", "term", "value", "decimal", "verdict"), tuple(rows()))


def _value_cells(value: Value, figures: int) -> tuple[str | maths.Math, str | maths.Math]:
    if not exact.is_number(value):
        return spell(value), ""
    return maths.Num(value), maths.Approximate(value, figures) if Target(value).is_finite_number else ""
