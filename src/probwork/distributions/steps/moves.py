"""The steps for single moves: naming a distribution, an area under it, a sum of results, an integral."""

from collections.abc import Iterable
from dataclasses import replace

import sympy
from sympy import S, oo

from probwork import exact
from probwork.answers import Chain, Line, Note, Step, maths
from probwork.answers.maths import Approximate, Call, Math, Text
from probwork.distributions.calculus.symbols import Expr, Result, is_endless, results_in
from probwork.distributions.calculus.tidying import has_high_power, neat
from probwork.distributions.eliminating import Move
from probwork.distributions.laws.combined import BetaBinomial, Convolution, Square, Summed, UniformSum
from probwork.distributions.laws.continuous import Density, Flat, Normal, standard_below
from probwork.distributions.laws.law import Law, named, shown, spelt, worth
from probwork.distributions.merging import Merger
from probwork.distributions.population import Population
from probwork.distributions.steps.lines import equation, in_words, known, letter, plain, series
from probwork.errors import listing
from probwork.model.describe import describe
from probwork.steps import rules

MOST_SHOWN = 6
_METHODS: dict[type[Law], str] = {
    Convolution: "For each total, multiply the chances of each pair of counts that makes it, and add.",
    BetaBinomial: "Averaged over a Beta(a, b) chance, of which Uniform(0, 1) is Beta(1, 1), a binomial count has "
    "P(k) = C(n, k) B(a + k, b + n − k) / B(a, b).",
    UniformSum: "The results are a point in a box, and a bound on their sum is a plane that cuts the box. For n "
    "results on (0, 1), the part below s has volume Σ (−1)^k C(n, k) (s − k)^n / n!, over whole k below s.",
}
_POOLED = {
    "mean": "It has the same mean as one result, and the standard deviation of one divided by √n.",
    "sum": "Their means add, and so do their variances.",
}


def introductions(population: Population) -> list[Step]:
    """Each distribution by name, with its convention and its formula."""
    laws: dict[Result, dict[Law, str]] = {}
    for case in population.cases:
        for x, law in case.mass.laws.items():
            if not isinstance(law, Flat):
                laws.setdefault(x, {}).setdefault(law, case.label)
    steps, seen = [], set()
    for x, labels in laws.items():
        source = population.sources[x]
        if (place := (source.trial.span, source.trial)) in seen and len(labels) == 1:
            continue
        seen.add(place)
        alike = [
            y
            for y in laws
            if laws[y].keys() == labels.keys() and population.sources[y].trial.span == place[0]
        ]
        name = f"each of {alike[0]}, …, {alike[-1]}" if len(alike) > 1 else str(x)
        step = introduction(name, x, labels, describe(source.trial))
        if source.trial.name in _POOLED and source.family.span:
            what = f"The {source.trial.name} of {describe(source.trial.operands[0])} independent results"
            note = Note(f"{what} of {describe(source.family)}. {_POOLED[source.trial.name]}")
            step = replace(step, lines=(note, *step.lines))
        steps.append(step)
    return steps[:MOST_SHOWN]


def introduction(name: str, x: Result, labels: dict[Law, str], typed: str = "") -> Step:
    laws = list(labels)
    is_own = isinstance(laws[0], Density)
    if is_own and len(laws) > 1:
        return rules.FAMILY.step(title=f"{name} ~ {typed}")
    title = f"{name} has its own density" if is_own else f"{name} ~ {laws[0] if len(laws) == 1 else typed}"
    lines: list[Line] = []
    if 1 < len(laws) <= MOST_SHOWN:
        title = f"The distribution of {name} in each case"
        lines += (Note(f"{f'If {label}, ' * bool(label)}{name} ~ {law}.") for law, label in labels.items())
    for law in {type(law): law for law in laws}.values():
        at = letter(x, *law.symbols - set(results_in(sympy.Tuple(*law.symbols))))
        heading = maths.chance_of(f"{x} = {at}") if x.is_integer else Call("f", (plain(at),))
        lines += [Note(law.convention)] if law.convention else []
        where = reach(at, *law.ends) if len(laws) == 1 else ""
        lines += [] if isinstance(law, Summed) else [Chain((heading, law.formula(plain(at))), remark=where)]
    return rules.FAMILY.step(*lines, title=title)


def reach(at: Expr, low: Expr, high: Expr) -> str:
    """Where a formula holds."""
    if low == high:
        return f"for {at} = {spelt(low)}"
    if at.is_integer and low != -oo:
        return f"for {at} = {spelt(low)}, {spelt(low + 1)}, …{f', {spelt(high)}' * (high != oo)}"
    if low == -oo:
        return f"for every {at}" if high == oo else f"for {at} ≤ {spelt(high)}"
    return f"for {at} ≥ {spelt(low)}" if high == oo else f"for {spelt(low)} ≤ {at} ≤ {spelt(high)}"


def merger_step(merger: Merger) -> Step:
    law, lines = merger.law, list[Line]()
    if method := _METHODS.get(type(law)):
        return rules.CONVOLUTION.step(Note(method), title=f"The distribution of {merger.total}")
    if isinstance(law, Normal) and len(merger.parts) <= MOST_SHOWN:
        means = [_multiple(by, f"E({x})", worth(own.mean)) for by, x, own in merger.parts if own.mean]
        spreads = [
            _multiple(by**2, f"Var({x})", worth(own.variance)) for by, x, own in merger.parts if own.variance
        ]
        lines.append(equation(Text(f"E({merger.total})"), maths.plus(*means), law.mu))
        lines.append(equation(Text(f"Var({merger.total})"), maths.plus(*spreads), law.sigma**2))
    families = dict.fromkeys(type(own).__name__ for *_, own in merger.parts)
    title = f"A sum of independent {listing(families)} results is {type(law).__name__}"
    if isinstance(merger.parts[0][2], Square):
        title = "A sum of squared normals is chi-squared"
        lines.append(Note(Square.convention))
    return rules.SUM_OF_INDEPENDENT.step(*lines, Note(f"{merger.total} ~ {law}"), title=title)


def _multiple(by: Expr, name: str, value: Expr) -> Math:
    if by.could_extract_minus_sign():
        return maths.Minus(_multiple(-by, name, value))
    return named(name, value) if by == 1 else maths.times(shown(by), named(name, value))


def is_plain(move: Move) -> bool:
    """Whether it is a probability or a density of one result, with no other result in it."""
    inside = sympy.Tuple(move.low, move.high, *move.law.symbols)
    return move.factor == 1 and not results_in(inside) and not isinstance(move.law, Flat)


def name_of(move: Move, label: str) -> Math:
    words = in_words(move.x, move.law, move.low, move.high, bool(move.x.is_integer))
    return maths.chance_of(words, label, "f" if move.low == move.high and not move.x.is_integer else "P")


def steps_of(moves: Iterable[Move | Merger], label: str = "") -> list[Step]:
    steps = []
    for move in moves:
        if isinstance(move, Merger):
            steps.append(merger_step(move))
        elif not is_plain(move):
            steps.append(_general(move, label=label))
        elif (move.low, move.high) != move.law.ends or isinstance(move.law, Density):
            steps.append(_plain(move, name_of(move, label)))
    return steps


def _plain(move: Move, name: Math) -> Step:
    law, low, high = move.law, move.low, move.high
    if type(law) in _METHODS:
        return rules.PROBABILITY_AT.step(Chain((name, shown(move.value))))
    if low == high:
        line = equation(name, law.formula(named("k" if move.x.is_integer else "x", low)), move.value)
        if move.x.is_integer:
            return rules.PROBABILITY_AT.step(line)
        return rules.DENSITY_AT.step(line)
    if isinstance(law, Normal):
        return _standardised(move, law, name)
    first, last = law.ends
    if formula := law.area(None if low == first else shown(low), None if high == last else shown(high)):
        return rules.DISTRIBUTION_FUNCTION.step(equation(name, formula, neat(move.value)))
    return _added_up(move, name) if move.x.is_integer else _general(move, name)


def _standardised(move: Move, law: Normal, name: Math) -> Step:
    ends = [end for end in (move.low, move.high) if not is_endless(end)]
    scores = [neat((end - law.mu) / law.sigma) for end in ends]
    lines: list[Line] = []
    for end, z, index in zip(ends, scores, ["₁", "₂"] if len(ends) > 1 else [""], strict=True):
        formula = law.standardised(named("x", end))
        sides = (Text(f"z{index}"), formula, formula.with_numbers(), shown(z), _decimal(z))
        lines += [Chain(tuple(dict.fromkeys(sides)))] * ((law.mu, law.sigma) != (0, 1))
    areas: list[Math] = [known(Call("Φ", (_decimal(z),)), standard_below(z)) for z in scores]
    formula = maths.minus(1 if move.high == oo else areas[-1], *areas[: move.low != -oo])
    lines.append(equation(name, formula, move.value, "Φ(z) is the area to the left of z"))
    return (rules.STANDARDISE if len(lines) > 1 else rules.NORMAL_AREAS).step(*lines)


def _decimal(z: Expr) -> Math:
    if z.is_Rational and 1000 % z.q == 0:
        return maths.as_decimal(exact.tidy(z), 3)
    return plain(z) if z.free_symbols else Approximate(exact.tidy(z))


def _added_up(move: Move, name: Math) -> Step:
    law, x, low, high, value = move.law, move.x, move.low, move.high, move.value
    first, last = law.ends
    is_complement = (
        high == last and low.is_Integer and (last == oo or bool((last - low - (low - first)).is_positive))
    )
    low, high, value = (first, low - 1, 1 - value) if is_complement else (low, high, value)
    lines: list[Line] = []
    if (high - low).is_Integer and high - low < MOST_SHOWN:
        terms = []
        for k in (low + step for step in range(high - low + 1)):
            heading = maths.chance_of(f"{x} = {spelt(k)}")
            lines.append(equation(heading, law.formula(shown(k)).with_numbers(), law.density(k)))
            terms.append(known(heading, law.density(k)))
        total = maths.plus(*terms)
    else:
        k = letter(x, low, high, *law.symbols)
        total = series(k, low, high, law.formula(plain(k)).with_numbers(), value)
    lines.append(equation(name, maths.minus(1, total) if is_complement else total, neat(move.value)))
    if is_complement:
        return rules.COMPLEMENT.step(*lines)
    return rules.EXCLUSIVE_ADDITION.step(*lines)


def _general(move: Move, name: Math | None = None, label: str = "") -> Step:
    x, law = move.x, move.law
    remark = " and ".join(exact.spell(condition.relation) for condition in move.where)
    remark = f"where {remark}" if remark else ""
    # A probability of x alone has a name. Anything else carries along what was found before it.
    is_own = move.factor == 1 and not isinstance(law, Flat) and not move.is_density
    scale = S.One if is_own else move.scale
    value, factor = neat(scale * move.value), scale * move.factor
    result = plain(value) if value.free_symbols else shown(value)
    others = results_in(sympy.Tuple(move.low, move.high, factor, *law.symbols).xreplace({x: S.One}))
    given = ", ".join([label] * bool(label) + [str(other) for other in others])
    name = name or (name_of(move, given) if is_own else None)
    if move.low == move.high:
        heading = name_of(move, given)
        weighted = heading if factor == 1 else maths.times(plain(factor.xreplace({x: move.low})), heading)
        filled = [law.formula(plain(move.low)).with_numbers()] if factor == 1 else []
        sides = tuple(dict.fromkeys((weighted, *filled, result)))
        return rules.SUBSTITUTE.step(Chain(sides, remark=remark), title=f"Put in the value of {x}")
    is_moment = (
        (move.low, move.high) == law.ends
        and law.mean
        and not has_high_power(factor)
        and factor.is_polynomial(x)
    )
    if is_moment and (given or isinstance(law, Summed) or sympy.degree(factor, x) == 1):
        heading = Call("E", (plain(factor),), Text(given) if given else None)
        return rules.MEAN.step(Chain((heading, result), remark=remark), title=f"Average over {x}")
    at = letter(x, move.low, move.high, factor, *law.symbols)
    factors = [factor.xreplace({x: at}), S.One if isinstance(law, Flat) else law.density(at)]
    body = maths.times(*(plain(each) for each in factors if each != 1))
    sides = (*([name] if name else []), series(at, move.low, move.high, body, value), result)
    rule, verb = (rules.SUM, "Sum") if x.is_integer else (rules.INTEGRATE, "Integrate")
    is_tail = x.is_integer and value.has(sympy.uppergamma) and value.free_symbols
    notes = [Note("Γ(n, λ)/Γ(n) is the chance that a Poisson(λ) count is below n.")] * bool(is_tail)
    return rule.step(Chain(sides, remark=remark), *notes, title=f"{verb} over {x}")


def joined(steps: Iterable[Step]) -> tuple[Step, ...]:
    """Each step and each convention once, with neighbours that have one title run together."""
    kept: list[Step] = []
    said: set[Line] = set()
    for step in dict.fromkeys(steps):
        if step.rule == rules.FAMILY.name:
            notes = [line for line in step.lines if isinstance(line, Note)]
            if notes and notes[-1] in said and step.lines[-1] is not notes[-1]:
                step = replace(step, lines=tuple(notes[:-1]))
            said.update(notes)
        if kept and (kept[-1].rule, kept[-1].title) == (step.rule, step.title):
            kept[-1] = replace(kept[-1], lines=tuple(dict.fromkeys(kept[-1].lines + step.lines)))
        else:
            kept.append(step)
    return tuple(kept)
