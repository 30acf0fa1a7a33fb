"""Each mend is read from the message, as a user would read it, and is then applied and run."""

import re
from textwrap import dedent

import pytest

import probwork
from probwork.advice.examples import EXAMPLES, nearest
from tests.helpers import last

BINOMIAL = "X ~ Binomial(4, 1/2)"
EVENTS = "P(A) = 0.5; P(B) = 0.4"


def offered(answer):
    """The indented lines of its mend or its notes."""
    said = "\n".join([answer.message, *answer.notes])
    return dedent("\n".join(line for line in said.split("\n") if line.startswith("  ")))


def result(*lines):
    answer = last("\n".join(lines))
    assert answer.status in ("exact", "table"), str(answer)
    return str(answer.value if answer.status == "exact" else len(answer.entries))


@pytest.mark.parametrize(
    ("above", "typed", "below", "expected"),
    [
        ("", "10 choose 3", "", "120"),
        ("", "choose(5, 2)", "", "10"),
        ("", "permutations(5, 2)", "", "20"),
        ("", "5 nPr 2", "", "20"),
        ("", "binomial(10, 3)", "", "120"),
        ("", "what is 5 factorial?", "", "120"),
        ("", "3/8 x 2/7", "", "3/28"),
        ("", "20 percent of 150", "", "30"),
        ("", "3 out of 12", "", "1/4"),
        ("", "square root of 49", "", "7"),
        ("", "sum from k=1 to 10 of k^2", "", "385"),
        ("", "solve 0.1 + 2k + 0.3 = 1", "", "3/10"),
        ("", "solve a + 2 = 5 for a", "", "3"),
        ("", "mean of 2, 4, 9", "", "5"),
        ("", "=BINOM.DIST(1,4,0.5,FALSE)", "", "1/4"),
        ("", "=BINOM.DIST(1, 4, 0.5, TRUE)", "", "5/16"),
        ("", "=POISSON.DIST(0, 2, FALSE)", "", "exp(-2)"),
        ("", "=NORM.DIST(5, 5, 2, TRUE)", "", "1/2"),
        ("", "=NORM.INV(0.5, 5, 2)", "", "5"),
        ("", "P(sum of two dice = 7)", "", "1/6"),
        ("", "P(dice = 6)", "", "1/6"),
        ("", "P(rolling a 6)", "", "1/6"),
        ("", "a) P(A) = 0.3", "P(not A)", "7/10"),
        ("", "the probability of rain is 0.3", "P(not rain)", "7/10"),
        ("", "X is Poisson(3)", "E(X)", "3"),
        ("", "f(x) = kx^2 for 0 < x < 3", "k", "1/9"),
        ("", "P(Z < 0)", "P(Z < 0)", "1/2"),
        ("n = 4; p = 1/2", "P(X = 1)", "P(X = 1)", "1/4"),
        (EVENTS, "A and B are independent", "P(A and B)", "1/5"),
        (EVENTS, "A is independent of B", "P(A and B)", "1/5"),
        (EVENTS, "A and B are mutually exclusive", "P(A or B)", "9/10"),
        (EVENTS, "P(A complement)", "", "1/2"),
        (f"{EVENTS}; P(A and B) = 0.2", "are A and B independent?", "", "True"),
        (f"{EVENTS}; P(A and B) = 0.2", "P(A \\ B)", "", "3/10"),
        (f"{EVENTS}; P(A and B) = 0.2", "P(B only)", "", "1/5"),
        (f"{EVENTS}; P(A and B) = 0.2", "P(A union B)", "", "7/10"),
        ("", "If P(A) = 0.4 and P(B | A) = 0.5, find P(A and B)", "", "1/5"),
        ("", "Given P(A) = 0.6, P(B | A) = 0.5, find P(A and B)", "", "3/10"),
        ("", "8 P 2", "", "56"),
        ("", "1 in 4", "", "1/4"),
        ("", "0.375 as a fraction", "", "3/8"),
        ("", "=COMBIN(5,2)", "", "10"),
        ("", "binom.cdf(1, 4, 0.5)", "", "5/16"),
        ("", "poisson.pmf(0, 2)", "", "exp(-2)"),
        ("", "norm.cdf(0)", "", "1/2"),
        ("", "=NORM.S.DIST(0,TRUE)", "", "1/2"),
        ("", "X ~ binomial with n = 10 and p = 0.5", "E(X)", "5"),
        ("", "X ~ Poisson 4", "E(X)", "4"),
        ("", "X - B(10, 0.5)", "E(X)", "5"),
        ("2x + 3 = 7", "solve for x", "", "2"),
        ("P(X = 1) = k; P(X = 2) = 2k", "k", "k", "1/3"),
        ("z = 0", "P(Z < z)", "P(Z < z)", "1/2"),
        ("mean = 50; sd = 4", "P(X < 50)", "P(X < 50)", "1/2"),
        ("X ~ Normal(50, sd = 4)", "z score of 58", "", "2"),
        ("X ~ Normal(50, sd = 4)", "50th percentile", "", "50"),
        ("x ~ die", "P(x is even or greater than 4)", "", "2/3"),
        (EVENTS, "independent", "P(A and B)", "1/5"),
        (f"{EVENTS}; P(A and B) = 0.2", "P(neither)", "", "3/10"),
        (f"{EVENTS}; P(A and B) = 0.2", "P(exactly one)", "", "1/2"),
        (f"{EVENTS}; P(A and B) = 0.1", "P(A if B)", "", "1/4"),
        (f"{EVENTS}; P(A and B) = 0.1", "P(A) or P(B)", "", "4/5"),
        (BINOMIAL, "sigma", "", "1"),
        (BINOMIAL, "P(no more than 1)", "", "5/16"),
        (BINOMIAL, "P(X = 0, 1)", "", "5/16"),
        ("P(rain) = 0.3", "P(doesn't rain)", "", "7/10"),
        (BINOMIAL, "P(x = 4)", "", "1/16"),
        (BINOMIAL, "P(at least 3)", "", "5/16"),
        (BINOMIAL, "P(1 or fewer)", "", "5/16"),
        (BINOMIAL, "P(X => 4)", "", "1/16"),
        (BINOMIAL, "P(X = 4) =", "", "1/16"),
        (BINOMIAL, "mean", "", "2"),
        (BINOMIAL, "what is the standard deviation of X?", "", "1"),
        (BINOMIAL, "variance of 2X", "", "4"),
        (BINOMIAL, "table", "", "5"),
    ],
)
def test_an_offered_line_answers_what_was_meant(above, typed, below, expected):
    line = offered(last(f"{above}\n{typed}"))
    assert line
    assert result(above, line, below) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqr(49)", "7"),
        (f"{BINOMIAL}; stdev(X)", "1"),
        ("E(Poison(3))", "3"),
        ("twice(x) = 2x; twise(4)", "8"),
        ("n = 2; p = 3; ask np", "6"),
        ("total = 12; ask totl / 4", "3"),
        ("E(Normal(100, 15))", "100"),
        ("1,5 + 1", "5/2"),
        ("P(A): 0.3; ask P(not A)", "7/10"),
        ("P(A) = 0.3 P(B) = 0.2; ask P(A) + P(B)", "1/2"),
        ("P(not 6)", "5/6"),
        ("red = 3; blue = 5; P(red)", "3/8"),
        ("S = {1, 2, 3, 4}; A = {2, 4}; P(A)", "1/2"),
        ("X = [1, 2, 6]; E(X)", "3"),
    ],
)
def test_a_quoted_mend_works_in_the_place_that_is_marked(text, expected):
    error = probwork.solve(text)[0].error
    mended = text[: error.span.start] + re.search("`(.+?)`", error.mend)[1] + text[error.span.end :]
    assert result(mended) == expected


@pytest.mark.parametrize(
    ("sentence", "name"),
    [
        ("what is the probability of rolling two sixes", "dice"),
        ("a die is rolled twice", "dice"),
        ("If a coin is tossed 5 times, what is the chance of 3 heads?", "coins"),
        (
            "An urn has 3 red, 2 white and 4 blue marbles. Two are drawn. Find the chance that they match.",
            "bag",
        ),
        ("how many ways to arrange LETTERS", "arrangements"),
        ("X is normally distributed with mean 10", "normal"),
        ("A test is 95% accurate, and 1% have the disease. What if I test positive?", "bayes"),
    ],
)
def test_a_sentence_is_told_so_once_and_nothing_is_stored(sentence, name):
    session = probwork.Session()
    (answer,) = session.run(sentence)
    assert "reads as English" in answer.message
    assert offered(answer).endswith(EXAMPLES[name].program)
    assert not session.state.model.names


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_runs_and_is_nearest_to_its_own_words(name):
    example = EXAMPLES[name]
    assert {answer.status for answer in probwork.solve(str(example))} == {"exact"}
    assert nearest(example.words) is example


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("P(what the witness says is true) = 0.8; P(not what the witness says is true)", "1/5"),
        ("it is raining\nP(wet | it is raining) = 0.9\nask P(wet)", "9/10"),
        ("the ball is red implies it is large; P(the ball is red) = 1; P(it is large)", "1"),
        ("the number of heads = 3\nthe number of heads", "3"),
    ],
)
def test_names_of_several_words_are_no_sentences(text, expected):
    assert result(text) == expected


@pytest.mark.parametrize("text", ["hint", "roll 2 dice", "foo(3, 4)", "2 + the", "normal approximation"])
def test_an_unlikely_mend_is_not_offered(text):
    assert "For a product" not in last(text).message
    assert "unknown(" not in last(text).message


def test_a_word_in_a_formula_may_be_an_unknown():
    assert "`unknown(rate)`" in last("2 * rate").message
    assert result("unknown(rate)", "2 * rate") == "2*rate"


@pytest.mark.parametrize(
    ("text", "name"), [("P(Z < 1.96)", "Z"), ("x ~ die; P(X = 4)", "X"), ("P(ace)", "ace")]
)
def test_what_was_never_defined_is_said_first_with_no_steps(text, name):
    answer = last(text)
    assert str(answer).startswith(f"`{name}` is not defined")
    assert (answer.status, answer.steps) == ("range", ())


def test_bounds_that_the_facts_narrow_keep_their_working():
    answer = last("P(A) = 0.3; P(A and B)")
    assert answer.steps
    assert not answer.undefined


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("P(red) = 3/8; P(red and red)", "Two trials need two names"),
        ("P(six) = 1/6; P(six, six)", "Two trials need two names"),
        ("P(A) = 0.5; P(A and not A)", ""),
        ("log(100)", "`log(100, 10)`"),
        ("log(8) / log(2)", ""),
        ("ln(100)", ""),
    ],
)
def test_a_likely_misreading_is_noted(text, note):
    answer = last(text)
    assert answer.status == "exact"
    assert [note in said for said in answer.notes] == ([True] if note else [])


def test_a_formula_for_one_unknown_value_leads_to_one_for_each():
    assert result(offered(last("P(X = x) = x/10; P(X = 2)")), "P(X = 2)") == "1/5"


def test_the_example_of_two_trials_runs():
    assert result(offered(last("P(red) = 3/8; P(red and red)"))) == "2/15"
