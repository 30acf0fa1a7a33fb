"""Each known mistake, against its value worked out with plain fractions."""

import random
from fractions import Fraction

import pytest

from probwork.checking.mistakes import MISTAKES
from tests.checking.marking import mark, warnings
from tests.helpers import ROOT, last

EITHER = "P(A) = 0.4; P(B) = 0.3; P(A and B) = 0.1; ask "
WEATHER = """table
  Sky, Wind, Walk
  sun, calm, yes
  sun, calm, yes
  sun, gale, yes
  rain, calm, yes
  rain, gale, no
  rain, gale, no
  sun, calm, no
end
"""
HEIGHTS = "table\n x, Kind\n 1, low\n 3, low\n 2, high\n 6, high\nend\n"
POINTS = "table\n x, y, z\n 3, 3, 10\n 0, 5, 20\n 90, 9, 30\nend\n"
CASES = [
    (EITHER + "P(A or B)", "0.7", "overlap_counted_twice"),
    (EITHER + "P(A or B)", "0.58", "assumed_independence"),
    (EITHER + "P(neither A nor B)", "0.3", "overlap_counted_twice"),
    (EITHER + "P(not A and not B)", "0.42", "assumed_independence"),
    (EITHER + "odds(A)", "0.4", "probability_for_odds"),
    (EITHER + "1000 P(A | B)", "250", "swapped_conditional"),
    ("n(all) = 60; n(A) = 30; n(B) = 20; n(A and B) = 5; ask n(A or B)", "50", "overlap_counted_twice"),
    ("ask P(any(dice(4) = 6))", "4/6", "overlap_counted_twice"),
    ("h ~ draw(5, deck); ask P(count(h is ace) >= 1)", "1 - (12/13)^5", "with_replacement"),
    ("bag = {r: 3, g: 4}; a ~ pick(bag); b ~ pick(bag - a); ask P(a = b)", "25/49", "with_replacement"),
    ("X ~ Hypergeometric(20, 5, 4); ask P(X = 1)", "0.422", "with_replacement"),
    ("m ~ draw(2, {r: 3, g: 2}, replace = true); ask P(all(m = r))", "3/10", "without_replacement"),
    ("s ~ selection(3, 1..7); ask n(all)", "210", "order_counted"),
    ("g ~ groups(1..6, [3, 3], named = false); ask n(all)", "20", "order_counted"),
    ("r ~ arrangement(3, 1..7); ask n(all)", "35", "order_ignored"),
    ("t ~ arrangement(1..5, circular = true); ask n(all)", "120", "turnings_counted"),
    ('w ~ arrangement(letters("LEVEL")); ask n(all)', "120", "alike_as_different"),
    ("s ~ selection(2, {r: 4, g: 3}, alike = false); ask n(all)", "3", "different_as_alike"),
    ("X ~ Binomial(3, 1/3); ask P(X > 1)", "19/27", "wrong_boundary"),
    ("X ~ Binomial(3, p); ask P(X = 0)", "1 - (1-p)^3", "complement"),
    (
        "x ~ die; P(says | x = 6) = 3/4; P(says | x != 6) = 1/5; ask P(x = 6 | says)",
        "15/19",
        "base_rate_ignored",
    ),
    ("X ~ die; ask SD(X)", "35/12", "variance_for_sd"),
    ("X ~ die; ask Var(X)", "1.71", "sd_for_variance"),
    ("X ~ die; ask Var(X)", "91/6", "mean_not_subtracted"),
    ("(X, Y) ~ Normal([0, 0], sd = [2, 3], corr = 1/2); ask Var(X + Y)", "13", "assumed_independence"),
    ("X ~ Poisson(7); Y ~ Poisson(2); ask Var(X - Y)", "5", "variances_subtracted"),
    ("x ~ shuffle(1..5); X = count(x[i] > x[i + 1] for i in 1..4); ask Var(X)", "1", "covariances_left_out"),
    (
        "x ~ shuffle(1..n); ask Var(count(x[i] > x[i + 1] for i in 1..n - 1))",
        "(n - 1)/4",
        "covariances_left_out",
    ),
    ("x ~ dice(n); ask Var(sum(x))", "35n^2/12", "total_as_multiple"),
    ("M ~ Uniform(0, 6); X ~ Normal(M, sd = 2); ask Var(X)", "4", "part_of_total_variance"),
    ("X ~ die; ask E(X * X)", "49/4", "assumed_independence"),
    ("X ~ die; ask E(X | X > 4)", "3.5", "prior_only"),
    ("x ~ die(20); given x > 5; ask P(x > 16 | x is even)", "2/4", "swapped_conditional"),
    ("n ~ pick({1: 7, 2: 2, 3: 1}); f ~ coins(n); ask P(n = 1 | all(f = H))", "4/7", "base_rate_ignored"),
    (WEATHER + "naive_bayes(Walk); ask P(yes | sun, calm)", "9/28", "not_normalised"),
    (WEATHER + "naive_bayes(Walk); ask P(yes | sun, calm)", "3/4", "evidence_ignored"),
    (WEATHER + "naive_bayes(Walk); ask P(yes | sun, calm)", "100/127", "other_smoothing"),
    (WEATHER + "naive_bayes(Walk, smoothing = 1); ask P(yes | sun, calm)", "27/31", "other_smoothing"),
    (HEIGHTS + "naive_bayes(Kind); ask P(low | x = 2)", "1 / (1 + exp(-1/2)/2)", "other_variance"),
    (POINTS + "knn_regression(z, k = 1); ask predict(x = 0, y = 0)", "20", "other_distance"),
    (POINTS + "knn_regression(z, k = 1, scale = minmax); ask predict(x = 0, y = 3.9)", "20", "other_scale"),
    ("X ~ markov([[0.9, 0.1], [0.4, 0.6]], start = 1); ask P(X[2] = 2)", "0.6", "rows_for_columns"),
    ("X ~ markov([[0.9, 0.1], [0.4, 0.6]]); ask P(X[5] = 2 | X[3] = 1)", "0.6", "rows_for_columns"),
    ("X ~ markov([[0.9, 0.1], [0.4, 0.6]]); ask stationary(X, 1)", "1/2", "rows_for_columns"),
    ("X ~ markov([[0.9, 0.1], [0.4, 0.6]], start = 2); ask E(returning(X, 2))", "4", "first_step_left_out"),
    ("repeat\n r ~ die\nuntil r = 6\nask E(rounds)", "5", "first_step_left_out"),
    ("x = 1\nrepeat\n x = x + pick({1: 3, -1: 1})\nuntil x = 0\nask P(rounds < inf)", "1", "wrong_root"),
    ("ask distance([1, 2], [4, 6])", "7", "other_distance"),
]


@pytest.mark.parametrize(("key", "typed", "name"), CASES, ids=[name for *_, name in CASES])
def test_a_mistake_is_named(key, typed, name):
    found = mark(key, typed)
    assert (found.verdict, set(found.mistakes)) == ("wrong", {name})
    assert found.feedback[0].startswith("This matches ")


@pytest.mark.parametrize("seed", range(8))
def test_the_mistakes_of_any_bayes_problem(seed):
    dice = random.Random(seed)
    weights = dice.sample(range(1, 30), dice.randint(2, 4))
    priors = [Fraction(weight, sum(weights)) for weight in weights]
    likelihoods = [Fraction(chance, 101) for chance in dice.sample(range(1, 101), len(priors))]
    key = f"partition({', '.join(f'H{n}' for n in range(len(priors)))})\n"
    for n, (prior, likelihood) in enumerate(zip(priors, likelihoods, strict=True)):
        key += f"P(H{n}) = {prior}; P(seen | H{n}) = {likelihood}\n"
    joint = priors[0] * likelihoods[0]
    evidence = sum(prior * likelihood for prior, likelihood in zip(priors, likelihoods, strict=True))
    values = {
        "swapped_conditional": likelihoods[0],
        "joint_for_conditional": joint,
        "prior_only": priors[0],
        "base_rate_ignored": likelihoods[0] / sum(likelihoods),
        "evidence_only": evidence,
        "complement": 1 - joint / evidence,
        "odds_for_probability": joint / (evidence - joint),
        "missing_brackets": 1 + evidence - joint,
    }
    for name, value in values.items():
        for typed in (str(value), f"{float(value):.6f}"):
            assert mark(key + "ask P(H0 | seen)", typed).mistakes == (name,)
    assert mark(key + "ask P(H0 | seen)", "1/9973").mistakes == ()


def test_every_match_is_listed():
    key = "m ~ draw(2, {r: 3, g: 2}); ask P(m[1] = r and m[2] = r)"
    assert mark(key, "9/25").mistakes == ("assumed_independence", "with_replacement")


def test_a_label_gets_a_remark_but_names_no_mistake():
    found = mark(
        POINTS.replace("10", "near").replace("20", "far").replace("30", "far")
        + "knn(z, k = 1); ask predict(x = 0, y = 0)",
        "far",
    )
    assert (found.verdict, found.mistakes, found.feedback) == (
        "wrong",
        (),
        ("This matches the Manhattan distance.",),
    )


def test_a_mistake_that_gives_the_right_answer_is_told():
    key = "P(A) = 0.3; P(B) = 0.3; P(A and B) = 0.2; ask P(A | B)"
    assert [said[:31] for said in warnings(key)] == ["A mistake (swapped_conditional)"]
    assert mark(key, "2/3").mistakes == ()


def test_a_sound_method_is_no_mistake():
    assert warnings("independent(A, B); P(A) = 0.3; P(B) = 0.4; ask P(A and B)") == []


def test_a_check_gives_up_a_mistake_that_never_ends(monkeypatch):
    def endless(model, measure):
        while True:
            abs(0)

    monkeypatch.setitem(MISTAKES, "swapped_conditional", endless)
    answer = last("P(A) = 0.2; check P(A) = 0.8")
    assert (answer.verdict, answer.mistakes) == ("wrong", ("complement",))
    assert answer.notes == ("Too slow to work, and so never named: swapped_conditional.",)


def test_the_guide_lists_every_name():
    guide = (ROOT / "docs" / "marking.md").read_text("utf-8")
    assert [name for name in MISTAKES if f"`{name}`" not in guide] == []
