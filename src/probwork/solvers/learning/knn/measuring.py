"""The distance between two points, worked by its formula."""

from collections.abc import Sequence
from fractions import Fraction

from probwork import exact
from probwork.answers import Chain, Worked, maths
from probwork.answers.maths import Call, Math, Num, Text
from probwork.base.errors import ProbworkError
from probwork.exact import Number
from probwork.exact.lazy import sympy
from probwork.model.evaluate import evaluate
from probwork.model.operations import OPERATIONS
from probwork.model.terms import Measure
from probwork.model.values import Value, as_list, as_number, matches, spell
from probwork.solvers.learning.knn.distances import Distance, no_direction
from probwork.solvers.learning.wording import cell
from probwork.steps import rules


def work(measure: Measure) -> Worked:
    first, second, *named = (as_list(evaluate(operand)) for operand in measure.operands)
    distance = Distance.named(*named[0]) if named else Distance()
    if len(first) != len(second) or not first:
        message = f"These points have {len(first)} and {len(second)} coordinates."
        raise ProbworkError(message, mend="Give both the same number, one or more.")
    if distance.name != "hamming":
        first, second = (tuple(map(OPERATIONS["number"], point)) for point in (first, second))
    forms = formula(distance, first, second)
    value = exact.simplest(forms[-1].value)
    line = Chain((Text("d"), *forms, Num(value)))
    return Worked(value, (rules.DISTANCE.step(line, title=f"{str(distance).capitalize()} distance"),))


def formula(distance: Distance, first: Sequence[Value], second: Sequence[Value]) -> list[Math]:
    """The distance with the coordinates put in, and then with each feature's term worked out."""
    pairs = list(zip(first, second, strict=True))
    if distance.name == "hamming":
        tests = [(f"[{spell(a)} ≠ {spell(b)}]", int(not matches(a, b))) for a, b in pairs]
        return [count := maths.plus(*(maths.known(*test) for test in tests)), count.with_numbers()]
    numbers = [(as_number(a), as_number(b)) for a, b in pairs]
    if distance.name == "cosine":
        return _cosine(numbers)
    gaps = [maths.minus(cell(b), cell(a)) for a, b in numbers]
    sizes = [Call("abs", (gap,), result=exact.absolute(gap.value)) for gap in gaps]
    if distance.power is None:
        greatest = exact.tidy(sympy.Max(*(exact.to_sympy(size.value) for size in sizes)))
        return [
            Call("max", terms, result=greatest)
            for terms in (tuple(sizes), tuple(cell(s.value) for s in sizes))
        ]
    power = distance.power if len(pairs) > 1 else 1  # On a line, every power gives the plain gap.
    terms = sizes if power == 1 else [maths.power(base, power) for base in (gaps if power == 2 else sizes)]
    sums = [maths.plus(*terms), maths.plus(*(cell(term.value) for term in terms))]
    sums.append(cell(sums[-1].value))
    if power == 1:
        return sums
    return [
        maths.Root(each) if power == 2 else maths.power(each, exact.tidy(Fraction(1) / power))
        for each in sums
    ]


def _cosine(pairs: list[tuple[Number, Number]]) -> list[Math]:
    dot = maths.plus(*(maths.times(cell(a), cell(b)) for a, b in pairs))
    squares = [maths.plus(*(maths.power(cell(pair[side]), 2) for pair in pairs)) for side in (0, 1)]
    if any(square.value == 0 for square in squares):
        raise no_direction()
    return [
        maths.minus(1, maths.over(top, maths.times(*map(maths.Root, bottoms))))
        for top, *bottoms in ((dot, *squares), [cell(each.value) for each in (dot, *squares)])
    ]
