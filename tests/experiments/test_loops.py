"""Loops are solved exactly, however long they may run."""

import random
from fractions import Fraction

import pytest
import sympy

from probwork import Session
from probwork.solvers.experiments.budget import Budget
from probwork.solvers.experiments.engine import Engine
from probwork.solvers.experiments.loops.chains import State
from probwork.solvers.markov.absorbing import AbsorbingChain
from probwork.solvers.markov.vectors import Field
from tests.helpers import last, value

SIX = "repeat\n roll ~ die\nuntil roll = 6\n"
TWO_WAITS = SIX + "first = rounds\nrepeat\n flip ~ coin\nuntil flip = H\n"


def ruin(start, goal, step="pick({1, -1})"):
    return f"money = {start}\nwhile 0 < money < {goal}\n money = money + {step}\nend\n"


def test_ruin():
    ratio = Fraction(20, 18)
    assert value(ruin(120, 300, "pick({1: 18, -1: 20})") + "ask P(money = 300)") == (ratio**120 - 1) / (
        ratio**300 - 1
    )
    assert value(ruin(30, 100) + "ask E(rounds)") == 30 * 70
    assert value(ruin(3, 10) + "ask Var(rounds)") == Fraction(3 * 7 * (3**2 + 7**2 - 2), 3)
    assert value(ruin(3, 10) + "ask E(rounds | money = 10)") == Fraction(10**2 - 3**2, 3)
    assert value(ruin("die", 7) + "ask P(money = 7)") == Fraction(1, 2)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("P(rounds mod 3 = 1)", Fraction(36, 91)),
        ("P(rounds in {2, 4})", Fraction(5, 36) + Fraction(125, 1296)),
        ("P(2 rounds - 3 > 10)", Fraction(5, 6) ** 6),
        ("P(rounds > die)", sum(Fraction(5, 6) ** k for k in range(1, 7)) / 6),
        ("E(rounds | rounds is even)", Fraction(72, 11)),
        ("E(rounds^3)", 1086),
        ("E(min(rounds, 3))", Fraction(91, 36)),
        ("E(max(rounds, 3))", 9 - Fraction(91, 36)),
        ("E(if rounds > 2 then rounds else 0)", Fraction(50, 9)),
        ("Var(sum(dice(rounds)))", 385),
        ("median(rounds)", 4),
        ("quantile(rounds, 99%)", 26),
        ("mode(rounds)", 1),
    ],
)
def test_rounds_with_endless_values(question, expected):
    assert value(f"{SIX}ask {question}") == expected


def test_two_loops():
    assert value(TWO_WAITS + "ask Var(first + rounds)") == 32
    assert value(TWO_WAITS + "ask E(first * rounds)") == 12
    assert value(TWO_WAITS + "ask P(first + rounds = 3)") == Fraction(1, 24) + Fraction(5, 72)


def test_an_endless_distribution_ends_with_what_is_left():
    *rows, (rest, chance) = last(SIX + "ask dist(rounds)").entries.items()
    assert rows[2] == (3, sympy.Rational(25, 216))
    assert (rest, chance) == (f"{len(rows) + 1} or more", sympy.Rational(5, 6) ** len(rows))


def test_a_loop_may_take_turns_by_its_own_rounds():
    text = "repeat\n won ~ if rounds is odd then chance(1/3) else chance(1/2)\nuntil won\n"
    assert value(text + "ask P(rounds is odd)") == Fraction(1, 2)
    assert value(text + "ask E(rounds)") == Fraction(5, 2)


def test_a_loop_inside_a_branch():
    craps = """
    point ~ 2d6
    if point in {2, 3, 7, 11, 12}
      wins = (point in {7, 11})
    else
      repeat
        roll ~ 2d6
      until roll = point or roll = 7
      wins = (roll = point)
    end
    ask P(wins)"""
    assert value(craps) == Fraction(244, 495)


def test_a_bag_may_change_in_a_loop():
    text = "urn = {red: 2, blue: 1}\nrepeat 20\n ball ~ pick(urn)\n urn = urn + ball\nend\nask P(ball is red)"
    assert value(text) == Fraction(2, 3)


def test_the_chain_of_a_loop():
    session = Session()
    session.run(ruin(1, 3))
    model, half = session.state.model, Fraction(1, 2)
    chain = Engine(model).chain(model.program[-1], (model.names["money"],))
    assert chain.start == {State((1,)): 1}
    assert chain.moves == {
        State((1,)): {State((2,)): half, State((0,), is_end=True): half},
        State((2,)): {State((3,), is_end=True): half, State((1,)): half},
    }


@pytest.mark.parametrize("seed", range(20))
def test_visits_against_a_matrix_inverse(seed):
    chooser, size, field = random.Random(seed), 9, Field.holding([])
    reach, matrix, moves = chooser.choice([1, 2, size]), sympy.eye(size), {}
    for state in range(size):
        targets = sorted({(state + chooser.randint(-reach, reach)) % size for _ in range(2)})
        moves[state] = dict.fromkeys([*targets, "end"], field.of(Fraction(1, len(targets) + 1)))
        for target in targets:
            matrix[state, target] -= sympy.Rational(1, len(targets) + 1)
    visits, ends = AbsorbingChain(moves, Budget().spend).visits({0: field.of(1)})
    assert [field.number(visits.get(state, 0)) for state in range(size)] == list(matrix.inv().row(0))
    assert ends == {"end": 1}


DEAL = "pile = deck\nrepeat\n card ~ pick(pile)\n pile = pile - card\n"


def test_dealing_from_a_pile():
    assert value(DEAL + "until card is ace\nask E(rounds)") == Fraction(53, 5)
    assert value(DEAL + "until card is face\nask P(card = king of hearts)") == Fraction(1, 12)
    assert value(DEAL + "until card is red\nask P(len(pile) = 50)") == Fraction(13, 51)


def test_cards_are_pooled_only_where_one_can_stand_for_another():
    replaced = "pile = deck\nrepeat 2\n card ~ pick(deck)\n pile = pile - card\nend\n"
    assert value(replaced + "ask P(len(pile) = 51 and card is red)") == Fraction(1, 104)
    first = "first ~ pick(deck)\nrepeat\n card ~ pick(deck)\nuntil card is red\n"
    assert value(first + "ask P(card = first)") == Fraction(1, 52)


@pytest.mark.parametrize(("sign", "chance"), [("<", "1/7"), ("=", "1/7"), (">=", "6/7"), ("!=", "6/7")])
def test_which_of_two_waits_ends_first(sign, chance):
    loops = "repeat\n a ~ die\nuntil a = 6\nfirst = rounds\nrepeat\n b ~ coin\nuntil b = H\n"
    assert value(f"{loops}ask P(first {sign} rounds)") == Fraction(chance)


def test_two_walks_side_by_side_agree_with_one_loop_that_plays_both():
    start = "a = die(3) - 1; b = 1\n"
    walk_a, walk_b = "a = a + pick({1, -1})\n", "b = b + pick({1: 1, -1: 2})\n"
    apart = (
        f"while 0 < a < 4\n{walk_a}end\nfirst = rounds\nwhile 0 < b < 3\n{walk_b}end\nask P(first < rounds)"
    )
    together = f"while 0 < a < 4 and 0 < b < 3\n{walk_a}{walk_b}end\nask P(0 < b < 3)"
    assert value(start + apart) == value(start + together)


def test_two_waits_that_share_a_result_are_not_taken_as_independent():
    loops = "s ~ die\nrepeat\n a ~ die\nuntil a <= s\nfirst = rounds\nrepeat\n b ~ die\nuntil b <= s\n"
    assert "play both in one loop" in str(last(f"{loops}ask P(first < rounds)"))


def test_a_wait_that_rests_on_how_another_loop_ended_is_not_taken_as_independent():
    loops = (
        "a = 1\nwhile 0 < a < 3\n a = a + pick({1, -1})\nend\nfirst = rounds\nrepeat\n b ~ die\nuntil b > a\n"
    )
    assert last(f"{loops}ask P(first < rounds)").status == "error"


def test_two_results_of_one_long_loop_are_not_taken_as_independent():
    rounds = "c ~ chance(1/2)\n a = a + (if c then 1 else 0)\n b = b + (if c then 0 else 1)"
    text = f"a = 0; b = 0\nrepeat 120\n {rounds}\nend\n"
    assert value(text + "ask Var(a + b)") == 0
    assert value(text + "ask Cov(a, b)") == -30
