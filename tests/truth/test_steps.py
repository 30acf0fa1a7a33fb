"""No printed step is false, and the checker notices the faults that it is there for."""

from dataclasses import replace

import pytest
import sympy

import probwork
from probwork.answers import Chain, Note, maths
from probwork.steps import rules
from tests.expected import FILES, program_in
from tests.helpers import PROBLEMS
from tests.truth.checking import checked, report_on
from tests.truth.programs import generated, problems_in

# Each source of programs, with the largest share of its labels that the solver may be unable to give.
SOURCES = {
    "expected": (lambda: map(program_in, FILES), 0.2),
    "problems": (
        lambda: (text for path in sorted(PROBLEMS.glob("*.prob")) for text in problems_in(path)),
        0.22,
    ),
    "generated": (lambda: map(generated, range(20)), 0.27),
}


@pytest.mark.parametrize("source", SOURCES)
def test_every_step_is_true(source):
    programs, most_unasked = SOURCES[source]
    reports = [(text, report) for text in programs() for _, report in checked(text, PROBLEMS)]
    assert not [f"{text}\n{line}" for text, report in reports for line in report.false]
    asked = sum(report.asked for _, report in reports)
    unasked = sum(len(report.unasked) for _, report in reports)
    assert unasked <= most_unasked * (asked + unasked)


def _false_lines(*lines):
    text = "p ~ Uniform(0, 1); c ~ coin(p); X ~ Poisson(m); ask P(c = H)"
    session = probwork.Session()
    answer = replace(session.run(text)[0], steps=(rules.TOTAL.step(*lines),))
    return report_on(answer, session, text).false


half, (x, m), k = sympy.S.Half, sympy.symbols("x m"), sympy.Symbol("k", integer=True)
_poisson = sympy.exp(-m) * m**k / sympy.factorial(k)


def _equal(*sides):
    return Chain(tuple(side if isinstance(side, maths.Math) else maths.Num(side) for side in sides))


def _series(sign, high, body, told):
    return maths.Series(sign, "x", maths.Num(0), maths.Num(high), maths.Num(body), told)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (_equal(maths.plus(1, 2), 3), _equal(maths.plus(1, 2), 4)),
        (_equal(maths.chance_of("p", name="E"), half), _equal(maths.chance_of("p", "c = H", "E"), half)),
        (
            _equal(maths.chance_of("c = H", "p"), sympy.Symbol("p")),
            _equal(maths.chance_of("c = T", "p"), sympy.Symbol("p")),
        ),
        (_equal(maths.chance_of("X = k"), _poisson), _equal(maths.chance_of("X = k"), _poisson * m)),
        (_equal(_series("∫", 1, x, half), half), _equal(_series("∫", 2, x, half), half)),
        (_equal(_series("Σ", 3, x, 6), 6), _equal(_series("Σ", 4, x, 6), 6)),
        (
            _equal(maths.known(maths.chance_of("c = T"), half), half),
            _equal(maths.known(maths.chance_of("p > 1"), half), half),
        ),
        (_equal(maths.known("m", m), m), _equal(maths.known("m", 2 * m), 2 * m)),
        (Chain((maths.Num(1), maths.Num(2)), "<"), Chain((maths.Num(2), maths.Num(2)), "<")),
        (
            _equal(maths.minus(1, maths.Approximate(1 - sympy.exp(-2))), sympy.exp(-2)),
            _equal(maths.minus(1, maths.Approximate(1 - sympy.exp(-20))), sympy.exp(-20)),
        ),
        (Note("where n = 1"), Note("where Eq(n, 1)")),
    ],
)
def test_a_planted_fault_is_found(true, false):
    assert not _false_lines(true)
    assert _false_lines(false)
