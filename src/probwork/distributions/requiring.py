"""What new trials require: of numbers, which is checked at once, and of unknowns, which becomes facts."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from probwork import exact
from probwork.distributions.calculus.regions import Region
from probwork.distributions.calculus.signs import SignNeeded
from probwork.distributions.calculus.symbols import Expr, is_endless, is_zero, results_in
from probwork.distributions.calculus.tidying import neat, piecewise
from probwork.distributions.eliminating import Elimination
from probwork.distributions.errors import Unsolved
from probwork.distributions.laws import FAMILIES, broken
from probwork.distributions.laws.continuous import Density, Flat
from probwork.distributions.laws.law import spelt
from probwork.distributions.mass import Mass
from probwork.distributions.population import Reader
from probwork.distributions.reading.scripts import Script, is_named
from probwork.errors import LimitError, NeedsValue, ProbworkError, located
from probwork.model.evaluate import evaluate, folded
from probwork.model.kinds import NUMBER
from probwork.model.model import Fact
from probwork.model.program import Branch, Program, terms_of
from probwork.model.resolving.trials import pick
from probwork.model.terms import FALSE, TRUE, Apply, Const, For, If, Let, Term, Trial, both, const, negation
from probwork.model.values import as_bag
from probwork.source import Span


class _WrongTotal(ProbworkError):
    pass


def required(reader: Reader, added: Program) -> Iterator[Fact]:
    for term, guard, span in _reached(added, TRUE):
        for trial, closed, reached in _trials(term, guard):
            with located(trial.span):
                yield from (
                    Fact(fact, trial.span or span) for fact in _of_trial(reader, trial, closed, reached)
                )


def _of_trial(reader: Reader, trial: Trial, closed: Term, guard: Term) -> Iterator[Term]:
    if trial.name != "pmf":
        yield from _of_parameters(trial)
    parts = list(Script.of(reader.model.program, (closed,)).walk())
    # A measure among the parameters has no value until a question is asked.
    if any(part.measures for part in parts):
        return
    if trial.name in ("pmf", "density"):
        yield from (_of_pmf if trial.name == "pmf" else _of_density)(reader, closed, guard)
    elif any(part.unknowns for part in parts):
        yield from _at_extremes(reader, trial, guard)


def _reached(program: Program, guard: Term) -> Iterator[tuple[Term, Term, Span]]:
    """Each term, with the condition for its being evaluated as far as that is plain."""
    for step in program:
        if isinstance(step, Branch) and not step.condition.has_trial:
            yield from _reached(step.then, both(guard, step.condition))
            yield from _reached(step.otherwise, both(guard, negation(step.condition)))
        else:
            yield from ((term, guard, step.span) for term in terms_of((step,)))


def _trials(term: Term, guard: Term) -> Iterator[tuple[Trial, Term, Term]]:
    """Each named trial; the same inside whatever gives its locals their values; and when it is reached."""
    if isinstance(term, Trial) and is_named(term):
        yield term, term, guard
    guards = [guard] * len(term.parts)
    if isinstance(term, If) and not (term.condition.has_trial or term.condition.free_locals):
        guards[1:] = both(guard, term.condition), both(guard, negation(term.condition))
    for part, reached in zip(term.parts, guards, strict=True):
        for trial, closed, when in _trials(part, reached) if part.has_trial else ():
            if isinstance(term, Let | For) and term.local in closed.free_locals:
                closed = Let(term.local, term.source if isinstance(term, Let) else pick(term.source), closed)
            yield trial, closed, when


def _of_parameters(trial: Trial) -> Iterator[Term]:
    """Random parameters are checked case by case, when a question needs them."""
    for need in FAMILIES[trial.name].needs:
        bound = const(need.bound) if need.other is None else trial.operands[need.other]
        sides = (trial.operands[need.place], bound)[: 1 if need.sign == "whole" else 2]
        if any(side.is_random or side.measures or side.free_locals for side in sides):
            continue
        values = [exact.to_sympy(evaluate(side)) for side in sides]
        if any(is_endless(value) for value in values):
            if trial.name != "density":
                raise ProbworkError(f"The parameters of `{trial.name.split()[0]}` must be finite.")
            continue
        # An unknown mean of 0 would be no Poisson distribution at all, though a random one may be 0.
        sign = ">" if trial.name == "Poisson" and sides[0].unknowns else need.sign
        if (fact := folded(Apply(sign, sides))) == FALSE:
            raise broken(trial.name, need, values[0])
        if fact != TRUE:
            yield fact


def _at_extremes(reader: Reader, trial: Trial, guard: Term) -> Iterator[Term]:
    """A random parameter that holds unknowns must be in range at its extremes: `Binomial(4, k*die)` needs 6k ≤ 1."""
    for need in FAMILIES[trial.name].needs:
        parameter = trial.operands[need.place]
        if need.sign == "whole" or need.other is not None or not parameter.is_random or parameter.free_locals:
            continue
        with suppress(Unsolved, NeedsValue, LimitError):
            for case in reader.population(guard, (parameter,)).cases:
                value = exact.to_sympy(case.values[0])
                # A continuous result only comes near its ends.
                sign = need.sign[0] + "=" if results_in(value) else need.sign
                is_sure = (
                    not case.mass.region.bounds and not case.mass.points and not case.chance.free_symbols
                )
                corners = _corners(value, case.mass) if is_sure else []
                yield from (Apply(sign, (const(at), const(need.bound))) for at in corners if at.free_symbols)


def _corners(formula: Expr, mass: Mass) -> list[Expr]:
    """Its values with each result at an end of its range, if it is a straight line in each."""
    x = next((x for x in reversed(list(mass.laws)) if x in formula.free_symbols), None)
    if x is None:
        return [formula]
    law = mass.laws[x]
    if x in formula.diff(x).free_symbols or (x.is_integer and law.symbols) or isinstance(law, Density):
        return []
    return [
        at for end in law.ends if not is_endless(end) for at in _corners(formula.xreplace({x: end}), mass)
    ]


def _inside(closed: Term) -> Term:
    """A pmf's bag, in place of the pmf."""
    return replace(closed, body=_inside(closed.body)) if isinstance(closed, Let) else closed.parts[0]


def _of_pmf(reader: Reader, closed: Term, guard: Term) -> Iterator[Term]:
    bag = If(guard, _inside(closed), const((0,))) if guard != TRUE else _inside(closed)
    if isinstance(bag, Const):
        counts = as_bag(bag.value).counts.values()
        yield from (Apply(">=", (const(p), const(0))) for p in counts if exact.unknowns_in(p))
    for total in dict.fromkeys(case.values[0] for case in reader.population(TRUE, (_sized(bag),)).cases):
        yield from _is_one(
            exact.to_sympy(total), "The probabilities of a `pmf` must add up to 1, and these add up to"
        )


def _sized(bag: Term) -> Term:
    """The total of a bag's counts, as arithmetic where it is written out."""
    if isinstance(bag, Let):
        return replace(bag, body=_sized(bag.body), kind=NUMBER)
    if isinstance(bag, If):
        return replace(bag, then=_sized(bag.then), otherwise=_sized(bag.otherwise), kind=NUMBER)
    if isinstance(bag, Apply) and bag.operation == "bag":
        return Apply("+", bag.operands[1::2], kind=NUMBER)
    return folded(Apply("len", (bag,), kind=NUMBER))


def _is_one(total: Expr, complaint: str) -> Iterator[Term]:
    total = neat(total)
    if results_in(total) or is_endless(total) or not (total.free_symbols or is_zero(total - 1)):
        raise _WrongTotal(
            f"{complaint} {spelt(total)}.", mend="To scale it, put an unknown such as `k` in front."
        )
    if total.free_symbols:
        yield Apply("=", (const(total), const(1)))


def _of_density(reader: Reader, closed: Term, guard: Term) -> list[Term]:
    try:
        return list(_of_area(reader, closed, guard))
    except SignNeeded as doubt:
        if results_in(doubt.formula):
            raise
        # The area under r e^(-r x) is finite for one sign of r only, so being a density says which.
        possible = []
        for sign in "<>":
            fact = Fact(Apply(sign, (const(doubt.formula), const(0))), closed.span)  # type: ignore[arg-type]
            with suppress(_WrongTotal):
                supposing = replace(reader, model=reader.model.with_facts([fact]))
                possible.append([fact.term, *_of_density(supposing, closed, guard)])
        if not possible:
            raise _WrongTotal("The area under this density cannot be 1.") from doubt
        if len(possible) > 1:
            raise
        return possible[0]


def _of_area(reader: Reader, closed: Term, guard: Term) -> Iterator[Term]:
    areas: dict[str, list[tuple[Region, Expr]]] = defaultdict(list)
    heights = []
    chances: dict[str, Expr] = {}
    population = reader.population(guard, (closed,))
    for case in population.cases:
        x = case.values[0]
        law = case.mass.laws[x]
        assert isinstance(law, Density)
        flat = replace(
            case.mass, laws={**case.mass.laws, x: Flat()}, weight=case.mass.weight * law.density(x)
        )
        # The ends go in as conditions, which they are not for a law whose support they are.
        region = flat.region.meet(law.support.conditions(x))
        parts = (
            Elimination().run(replace(flat, region=region, known=flat.known.split(x)[1])) if region else []
        )
        areas[case.label] += [(part.region, part.weight) for part in parts]
        chances[case.label] = case.chance
        if not case.mass.region.bounds:
            heights += [law.density(at) for at in _samples(*law.ends)]
    is_plain = not any(map(results_in, chances.values())) and (guard == TRUE or all(chances))
    for label, pieces in areas.items() if is_plain else ():
        area = piecewise(pieces, population.known) / chances[label]
        yield from _is_one(area, "The area under a density must be 1, and this one is")
    for height in dict.fromkeys(heights):
        if height.free_symbols and not results_in(height) and height.is_polynomial():
            yield Apply(">=", (const(height), const(0)))


def _samples(low: Expr, high: Expr) -> list[Expr]:
    ends = [end for end in (low, high) if not is_endless(end)]
    return [*ends, (low + high) / 2] if len(ends) == 2 else ends
