"""Answering a question: each measure goes to its source, and whatever is still open goes to the facts."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeGuard

from probwork import exact
from probwork.answers import Answer, Status, Step
from probwork.base.clock import working_seconds
from probwork.base.errors import LimitError, NeedsValue, ProbworkError, Undefined, Unsolved, located
from probwork.exact.lazy import sympy
from probwork.model.cancelling import unseen_divisors
from probwork.model.describe import describe
from probwork.model.evaluate import settled
from probwork.model.kinds import Kind
from probwork.model.model import Fact, Model
from probwork.model.program import Program, needed_for, terms_of, with_terms, written_by
from probwork.model.provisos import as_term, in_words
from probwork.model.resolving import Scope, resolve_question
from probwork.model.resolving.samples import BY_MOMENTS
from probwork.model.resolving.simulations import SIMULATE, can_be_estimated, is_simulation
from probwork.model.terms import Calculation, Conditioned, If, Measure, Term, Trial, conditioned_in
from probwork.model.values import Bag, Value
from probwork.questions.counting import counting_steps
from probwork.questions.cumulative import asks_for_cdf, cumulative
from probwork.questions.equations import solve
from probwork.questions.outright import answer_outright
from probwork.questions.searching import tabulate
from probwork.questions.sources import Sources, requirements
from probwork.syntax import tree

if TYPE_CHECKING:
    from probwork.questions.estimating import Estimator


def answer_question(model: Model, question: tree.Ask | tree.Least) -> Answer:
    """The answer to an `ask`. A faulty one raises ProbworkError."""
    with located(question.span):
        if isinstance(question, tree.Least):
            return _least_or_greatest(model, question)
        if question.clauses:
            return tabulate(model, question, answer_term)
        if is_simulation(question.expression, model):
            return _estimator().estimate(model, question.expression)
        found = _answer_or_offer(model, question.expression)
        if found.status is Status.EXACT and model.wants_steps and not found.steps:
            return found.but(steps=_plain_working(model, question.expression, found))
        return found


def _plain_working(model: Model, question: tree.Node, found: Answer) -> tuple[Step, ...]:
    """The steps for an answer that no source had to find."""
    if isinstance(found.plain.value, exact.Matrix) or any(
        isinstance(part, tree.Index) and part.column for part in question.walk()
    ):
        from probwork.questions.matrix_steps import matrix_steps

        return tuple(matrix_steps(Scope(model, is_question=True), question))
    return counting_steps(model, question, found)


def _least_or_greatest(model: Model, question: tree.Least) -> Answer:
    from probwork.questions.least import search_for

    search = search_for(model, question, answer_term)
    if question.is_greatest:
        from probwork.questions.greatest import greatest

        word, found = "greatest", greatest(search)
    else:
        word, found = "least", search.least()
    return found.but(question=f"{word} {search.symbol} where {describe(search.test)}")


def _answer_or_offer(model: Model, question: tree.Node) -> Answer:
    """The exact answer, or a refusal that offers a simulation if one would work."""
    model, term = resolve_question(model, question)
    start = working_seconds()
    try:
        if isinstance(term, Measure) and asks_for_cdf(model, question):
            return cumulative(model, term, answer_term)
        return _with_notes(_with_divisors(answer_term(model, term), model, term), model)
    except ProbworkError as refusal:
        if can_be_estimated(term) and SIMULATE not in model.functions and _is_past_method(refusal):
            _estimator().offer(refusal, model, term, working_seconds() - start)
        raise


def _is_past_method(refusal: ProbworkError) -> bool:
    """Asked before the simulation is imported, which in a browser is a download of numpy."""
    from probwork.solvers.experiments.loops.looping import EndlessRounds

    return isinstance(refusal, LimitError | NeedsValue | Unsolved | EndlessRounds)


def _with_divisors(found: Answer, model: Model, term: Term) -> Answer:
    """Plain arithmetic holds only where it divides by no 0, which the facts may have settled."""
    if found.status is not Status.EXACT or not term.unknowns or term.kind.truth:
        return found
    needs = unseen_divisors(term, found.value)
    unsettled = (
        need for need in needs if answer_term(model.without_steps(), as_term(need)).value is not True
    )
    return found.but(where=tuple(dict.fromkeys((*found.where, *map(in_words, unsettled)))))


def _with_notes(found: Answer, model: Model) -> Answer:
    """With the notes on how the question was read and, if it is open, the line that a `for` may have taken as said."""
    found = found.but(notes=(*found.notes, *model.notes))
    for name, values in model.listed_by_for.items() if found.status is Status.RANGE else ():
        variable = model.names.get(name)
        if variable and Scope(model).is_open(variable):
            line = f"If {name} takes no other values, add the line `{name} in {values}`."
            found = replace(found, needs=(), notes=(*found.notes, line))
    return found


def _estimator() -> "Estimator":
    from probwork.questions.estimating import Estimator

    return Estimator(answer_term, with_numbers)


def answer_term(model: Model, term: Term) -> Answer:
    if _is_solving(term):
        return solve(model, term, answer_term)
    if _is_approximation(term):
        from probwork.questions.approximating import approximate

        return approximate(model, term, answer_term)
    try:
        if isinstance(term, Conditioned):
            from probwork.questions.conditionals import answer_alone

            found = answer_alone(model, term, answer_term)
            return found.but(question=found.question or describe(term))
        model, inner, groundwork = with_numbers(model, term)
        found = groundwork.before(_answer_or_bounds(model, inner))
    except Undefined as reason:
        found = Answer(Status.UNDEFINED, message=str(reason))
    return found.but(question=found.question or describe(term))


@dataclass
class Groundwork:
    """The working of the questions inside a question, and where their formulas hold."""

    steps: list[Step] = field(default_factory=list)
    where: list[str] = field(default_factory=list)

    def add(self, answers: Iterable[Answer]) -> None:
        for found in answers:
            self.steps += found.steps
            self.where += found.where

    def before(self, found: Answer) -> Answer:
        where = tuple(dict.fromkeys((*self.where, *found.where)))
        return found.but(steps=(*self.steps, *found.steps), where=where)


def with_numbers(model: Model, term: Term) -> tuple[Model, Term, Groundwork]:
    """The model and the question, with values for the measures that trials and other measures hold."""
    groundwork = Groundwork()
    if any(map(conditioned_in, (term, *terms_of(model.program), *(fact.term for fact in model.facts)))):
        from probwork.questions.conditionals import without_conditionals

        model, term = without_conditionals(model, term, answer_term, groundwork)
    model = _with_numbers_in_facts(_with_numbers_in_program(model, term, groundwork))
    return model, _with_inner_numbers(model, _with_choices_made(model, term), groundwork), groundwork


def _is_solving(term: Term) -> TypeGuard[Measure]:
    return isinstance(term, Measure) and term.name == "solve"


def _is_approximation(term: Term) -> TypeGuard[Measure]:
    return isinstance(term, Measure) and term.name == "approx"


def _answer_or_bounds(model: Model, term: Term) -> Answer:
    """A sample that is known only by its moments has no exact probabilities, but it has Chebyshev's bounds."""
    try:
        return _answer(Sources(model), term)
    except Unsolved:
        if not (
            isinstance(term, Measure)
            and term.name == "P"
            and _moments_in(needed_for(model.program, term.parts))
        ):
            raise
        from probwork.questions.approximating import by_chebyshev

        if bounds := by_chebyshev(model, term, answer_term):
            return bounds
        raise


def _moments_in(program: Program) -> list[Trial]:
    parts = (part for term in terms_of(program) if term.has_trial for part in term.walk())
    return [part for part in parts if isinstance(part, Trial) and part.name == BY_MOMENTS]


def _answer(sources: Sources, term: Term) -> Answer:
    if not sources.model.facts and all(map(sources.can_work, term.measures)):
        # Only a comparison of formulas needs the algebra of the facts, which takes time to load.
        with suppress(NeedsValue):
            return answer_outright(sources, term)
    from probwork.questions.stated import answer_with_facts

    return answer_with_facts(sources, term, answer_term)


def _with_choices_made(model: Model, term: Term) -> Term:
    """A question in a branch that is not taken is not asked, as it may well be undefined."""
    if isinstance(term, Measure) or not term.measures:
        return term
    if isinstance(term, If) and not term.condition.free_locals:
        found = answer_term(model.without_steps(), term.condition)
        if found.status is Status.EXACT:
            return _with_choices_made(model, term.then if found.value else term.otherwise)
    return term.with_parts(partial(_with_choices_made, model))


def _with_numbers_in_program(model: Model, question: Term, groundwork: Groundwork) -> Model:
    """`Normal(E(X), sd = 1)` needs E(X), which is a question about the instructions above it."""
    for place, instruction in enumerate(model.program):
        if measures := [measure for term in terms_of((instruction,)) for measure in term.measures]:
            above = replace(model, program=model.program[:place], facts=_facts_above(model, place))
            asked = tuple(part for measure in question.measures for part in measure.parts)
            is_shown = model.program[place] in needed_for(model.program, asked)
            may_be_open = [measure for trial in _moments_in((instruction,)) for measure in trial.measures]
            above = above if is_shown else above.without_steps()
            answers = _forced(above, measures, "The experiment", may_be_open)
            groundwork.add(answers.values() if is_shown else ())
            known = _numbers(answers)
            model = replace(model, program=with_terms(model.program, partial(settled, known=known)))
            model = model.with_facts(requirements(model, (model.program[place],)))
    return model


def _facts_above(model: Model, place: int) -> tuple[Fact, ...]:
    later = set(written_by(model.program[place:]))
    return tuple(fact for fact in model.facts if later.isdisjoint(fact.term.walk()))


def _with_numbers_in_facts(model: Model) -> Model:
    """`P(X > E(X)) = 1/2` needs E(X), which the other facts must force."""
    if not any(_inner_measures(fact.term) for fact in model.facts):
        return model
    plain = replace(model, facts=tuple(fact for fact in model.facts if not _inner_measures(fact.term)))
    facts = (
        replace(f, term=_with_inner_numbers(plain.without_steps(), f.term, Groundwork())) for f in model.facts
    )
    return replace(model, facts=tuple(facts))


def _with_inner_numbers(model: Model, term: Term, groundwork: Groundwork) -> Term:
    """`P(X > E(X))` with the value of E(X) in it."""
    if not (inner := _inner_measures(term)):
        return term
    answers = _forced(model, inner, f"`{describe(term)}`")
    groundwork.add(answers.values())
    return settled(term, _numbers(answers))


def _inner_measures(term: Term) -> list[Measure]:
    """Those that must be found first. A `solve` or an `approx` is a question of its own."""
    outer = (measure for measure in term.measures if not isinstance(measure, Calculation))
    return [
        inner
        for each in outer
        for inner in (
            [each] if each.name in ("solve", "approx") else (m for p in each.parts for m in p.measures)
        )
    ]


def _forced(
    model: Model, measures: Iterable[Measure], user: str, may_be_open: Collection[Measure] = ()
) -> dict[Measure, Answer]:
    """A measure that `may_be_open` stands for itself if it is: a sample's mean needs no variance."""
    answers = {measure: answer_term(model, measure) for measure in dict.fromkeys(measures)}
    for measure in (measure for measure in may_be_open if answers[measure].status is Status.RANGE):
        answers[measure] = Answer(Status.EXACT, value=sympy.Symbol(describe(measure)))
    for measure, found in answers.items():
        if found.status is not (Status.TABLE if measure.kind.bag else Status.EXACT):
            why = "the facts clash" if found.status is Status.CONTRADICTION else "it has no one value"
            raise ProbworkError(f"{user} needs `{describe(measure)}`, but {why}.", measure.span)
    return answers


def _own(public: Any, kind: Kind) -> Any:
    """An answer holds a label, such as the value of `mode(X)`, as its text."""
    if isinstance(public, tuple):
        return tuple(_own(item, kind.item) for item in public)
    return kind.own_value(public) if isinstance(public, str) else exact.tidy(public)


def _numbers(answers: dict[Measure, Answer]) -> dict[Term, Value]:
    values: dict[Term, Value] = {}
    for measure, found in answers.items():
        if found.status is Status.TABLE:
            values[measure] = Bag.of(
                (_own(key, measure.kind.item), exact.tidy(p)) for key, p in found.entries.items()
            )
            continue
        value = _own(found.value, measure.kind)
        if value is None or isinstance(found.value, tuple):
            raise ProbworkError(
                f"`{describe(measure)}` cannot stand here.", measure.span, "Ask for it on its own."
            )
        values[measure] = value
    return values
