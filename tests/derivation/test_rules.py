"""The whole sequence of rules for each kind of textbook problem."""

import pytest

from tests.helpers import last

APPLICANTS = """partition(A, B, C); P(A) : P(B) : P(C) = 1 : 2 : 4
P(change | A) = 0.8; P(change | B) = 0.5; P(change | C) = 0.3"""
TEST = "P(D) = 1%; P(pos | D) = 0.9; P(pos | not D) = 0.05"
TWICE = "P(D) = 1%; P(S | D) = P(T | D) = 0.9; P(S | D') = P(T | D') = 0.05; independent(S, T | D)"
PAIR = "P(A) = 0.3; P(B) = 0.5; P(A and B) = 0.1"
THREE = "independent(A, B, C); P(A) = 1/2; P(B) = 1/3; P(C) = 1/4"
ALIKE = "independent(A, B); P(A) = P(B) = p"
SHARES = "X in 0..2; P(X = 0) = k; P(X = 1) = 2k; P(X = 2) = 3k"

SEQUENCES = [
    ("P(A) = 0.3", "P(A)", "given"),
    ("P(A) = 2/11", "P(not A)", "complement"),
    (PAIR, "P(A or B)", "addition"),
    (PAIR, "P(A but not B)", "difference"),
    (PAIR, "P(A | B)", "conditional"),
    (PAIR, "P(A' and B')", "addition de_morgan"),
    (PAIR, "P(not (A or B))", "addition complement"),
    (PAIR, "P(A | B) - P(A)", "conditional arithmetic"),
    (PAIR, "P(A | B) < P(A)", "conditional comparison"),
    (PAIR, "independent(A, B)", "independence_test"),
    (PAIR, "exclusive(A, B)", "exclusion_test"),
    (PAIR, "P(A and not A)", "impossible"),
    (PAIR, "P(A | A and B)", "certain"),
    ("P(A) = 0.35; P(A and B) = 0.25; P(A or B) = 0.6", "P(B)", "addition"),
    ("exclusive(A, B); P(A) = 3/5; P(B) = 1/5", "P(A or B)", "exclusive_addition"),
    ("exclusive(A, B); P(A) = 3/5; P(B) = 1/5", "P(B and not A)", "same_event"),
    (
        "P(A) = P(B) = P(C) = 1/4; P(A, B) = P(B, C) = 0; P(A, C) = 1/8",
        "P(A or B or C)",
        "inside_impossible addition",
    ),
    ("A implies B; P(A) = 1/3; P(B) = 1/2", "P(A | B)", "implication conditional"),
    ("P(A) = 0.6; P(B | A) = 0.5; P(C | A, B) = 0.2", "P(A, B, C)", "multiplication"),
    (APPLICANTS, "P(A | no change)", "ratio complement total_probability bayes"),
    (APPLICANTS, "P(change)", "ratio total_probability"),
    (TEST, "P(D | pos)", "complement total_probability bayes"),
    (TEST, "P(D and pos)", "multiplication"),
    (TWICE, "P(D | S, T)", "complement conditional_independence total_probability bayes"),
    ("P(A) = a; P(B) = b; P(A | B) = c", "P(B | A)", "bayes"),
    ("partition(A, B, C); equally_likely(A, B, C)", "P(A or B)", "equally_likely complement"),
    ("W in {a, b, c}; P(a) = 1/2; P(b) = 1/5", "P(c)", "partition"),
    (THREE, "P(A | B)", "independence"),
    (THREE, "P(any(A, B, C))", "complement independence de_morgan"),
    (THREE, "P(count(A, B, C) = 1)", "complement independence exclusive_addition"),
    (THREE, "independent(A or B, C)", "independence"),
    ("independent(A, B, C, D); P(A) = P(B) = P(C) = P(D) = 0.9", "P(count(A, B, C, D) = 3)", "binomial"),
    ("odds(not A) = 8 : 5", "P(A)", "from_odds complement"),
    ("n(all) = 50; n(A) = 30; n(B) = 20; n(A, B) = 5", "P(A or B)", "addition favourable_over_total"),
    ("P(T > 10) = 0.4; P(T > 20) = 0.1", "P(T > 20 | T > 10)", "conditional"),
    ("2P(A) = P(B) = 5/13; P(A | B) = 2/5", "P(A or B)", "stated_equation multiplication addition"),
    (f"{ALIKE}; P(A or B) = 1/2", "p", "independence addition solve"),
    (f"{ALIKE}; P(A and B) = 1/9", "P(not A)", "independence solve substitute complement"),
    (
        "P(E) = 0.3; P(E | A) = 0.8; P(E | A') = 0.1",
        "P(A)",
        "unknown complement total_probability solve substitute",
    ),
    (
        "P(S) = 14%; P(ill | S) = 25 P(ill | not S)",
        "P(S | ill)",
        "unknown stated_equation complement total_probability bayes",
    ),
    ("independent(A, B)", "P(A or B) = 1 - P(A')P(B')", "unknown independence de_morgan comparison"),
    (SHARES, "E(X)", "solve substitute mean"),
    ("P(X = 1) = 0.2; P(X = 2) = 0.8", "Var(3X + 1)", "mean variance variance_of_multiple"),
    ("E(X) = 2; E(X^2) = 7", "E((X - 1)^2)", "linearity"),
    (
        "SD(X) = 3; SD(Y) = 4; independent(X, Y)",
        "SD(X - Y)",
        "from_standard_deviation independent_variances standard_deviation",
    ),
    ("Var(X) = 1; Var(Y) = 4; Cov(X, Y) = 1", "Corr(X, Y)", "standard_deviation correlation"),
    ("Var(X) = 1; Var(Y) = 4", "Cov(X + Y, X - Y)", "bilinearity"),
    ("P(A) = 0.3; E(X | A) = 10; E(X | not A) = 20", "E(X)", "complement total_expectation"),
    (PAIR, "E(count(A, B))", "indicator linearity"),
    (
        "P(A) = 0.3; x ~ if A then die(4) else die",
        "P(A | x = 1)",
        "cases likelihoods total_probability bayes",
    ),
    ("X ~ Normal(mu, sd = 2); P(X < 10) = 0.975", "mu", "family standardise solve"),
    ("P(A)^2 = 1/4", "P(A)", "unknown solve substitute"),
    ("P(A) : P(B) = 0 : 1; P(B) = 0.2", "P(A)", "ratio"),
    (PAIR, "P(A) : P(B) = 3 : 5", "comparison"),
    (PAIR, "P(A) > 0.2 or P(C) > 0.5", "comparison"),
    (PAIR, "A implies B", "difference comparison"),
    ("X ~ Poisson(m); P(X = 1) = P(X = 2); m > 0", "m", "family probability_at solve"),
]


@pytest.mark.parametrize(("facts", "question", "sequence"), SEQUENCES)
def test_the_rules_in_order(facts, question, sequence):
    answer = last(f"{facts}\nask {question}")
    assert answer.status == "exact"
    assert [step.rule for step in answer.steps] == sequence.split()


def test_an_experiment_gives_the_prior_with_its_own_steps():
    answer = last("x ~ die; P(says six | x = 6) = 3/4; P(says six | x != 6) = 1/4; ask P(x = 6 | says six)")
    prior = last("x ~ die; ask P(x = 6)").steps
    assert answer.steps[: len(prior)] == prior
    assert [step.rule for step in answer.steps[len(prior) :]] == ["complement", "total_probability", "bayes"]


def test_a_density_serves_as_a_likelihood():
    facts = """D ~ chance(3/10); X ~ if D then Normal(0, sd = 1) else Normal(1, sd = 1)
    P(S | D) = 0.1; P(S | not D) = 0.4; independent(S, X | D)"""
    rules = [step.rule for step in last(f"{facts}; ask P(D | S, X = 1)").steps]
    assert "density_at" in rules
    assert rules[-3:] == ["conditional_independence", "total_probability", "bayes"]
