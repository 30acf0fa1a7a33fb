"""The browser's runtime gives the same JSON as native Python, steps and all."""

import pytest

from tests.expected import FILES, program_in
from tests.helpers import PROBLEMS
from tests.web.parity import comparing

# A browser's sizes, ranges and default integers have 32 bits.
BEYOND_32_BITS = [
    "ask least n where (1 - 1/10^10)^n < 1/2",
    "X ~ Geometric(1/10^12); ask median(X), P(X > 10^11), E(X)",
    "X ~ Poisson(10^10); ask mode(X), E(X^2)",
    "X ~ Binomial(10^10, 1/2); ask E(X), Var(X)",
    "x ~ pick(1..10^10); ask P(x > 3 * 10^9), E(x)",
    "ask C(10^10, 3), P(10^10, 2), sum(k for k in 1..10^10)",
    "hand ~ draw(3, {red: 10^10, blue: 10^11}); ask P(count(red in hand) = 1)",
    "x ~ pick({10^10: 1, 10^11: 1}); ask simulate(E(x), runs = 500)",
    "X ~ Binomial(10^10, 1/2); ask simulate(E(X), runs = 500)",
]


@pytest.fixture(scope="module")
def agreed(site, browser):
    """The answers to a program, once both sides are seen to give them."""

    def answers(text, folder=PROBLEMS):
        native, found = both(text, folder)
        assert found == native
        return native

    with comparing(site, browser) as both:
        yield answers


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_an_expected_output(agreed, path):
    agreed(program_in(path))


@pytest.mark.parametrize("path", sorted(PROBLEMS.rglob("*.prob")), ids=lambda path: path.stem)
def test_a_shipped_file(agreed, path):
    agreed(path.read_text("utf-8"), path.parent)


@pytest.mark.parametrize("text", BEYOND_32_BITS)
def test_numbers_beyond_32_bits(agreed, text):
    assert all(answer["status"] != "error" for answer in agreed(text))
