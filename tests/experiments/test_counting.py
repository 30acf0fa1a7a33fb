"""Experiments far too large to list, against formulas that are known for them."""

from fractions import Fraction
from math import comb, factorial, perm

import pytest

from tests.helpers import last, value

BRIDGE = """
north ~ draw(13, deck)
east ~ draw(13, deck - north)
south ~ draw(13, deck - north - east)
"""


def derangements(n):
    return sum((-1) ** k * factorial(n) // factorial(k) for k in range(n + 1))


def dice_total(dice, total):
    ways = sum(
        (-1) ** k * comb(dice, k) * comb(total - 6 * k - 1, dice - 1) for k in range((total - dice) // 6 + 1)
    )
    return Fraction(ways, 6**dice)


def no_run(flips, run):
    """Lists of flips with no run of heads this long, by where their first tail comes."""
    ways = [2**n for n in range(run)]
    for _ in range(flips - run + 1):
        ways.append(sum(ways[-run:]))
    return Fraction(ways[flips], 2**flips)


def test_totals_of_many_dice():
    assert value("ask P(sum(dice(400)) = 1390)") == dice_total(400, 1390)
    assert value("ask P(sum(dice(150)) + sum(dice(250)) = 1390)") == dice_total(400, 1390)
    assert value("ask P(sum(dice(100)) > sum(dice(100)))") == (1 - dice_total(200, 700)) / 2
    assert value("ask P(sum(trials(100, pick({-1/2, 3/2}))) = 30)") == Fraction(comb(100, 40), 2**100)


def test_a_counted_loop_agrees_with_a_total():
    assert value("t = 0\nrepeat 40\n t = t + die\nend\nask P(t = 140)") == dice_total(40, 140)


def test_the_best_of_a_large_pool():
    few = sum(comb(80, k) * 19 ** (80 - k) for k in range(6))
    assert value("ask P(sum(highest(dice(80, 20), 6)) = 120)") == 1 - Fraction(few, 20**80)
    assert value("ask E(sort(draw(6, 1..49))[2])") == Fraction(2 * 50, 7)


@pytest.mark.parametrize(
    "event",
    [
        "distinct(days) = 30",
        "max(pattern(days)) = 1",
        "pattern(days)[1] < 2",
        "all(pattern(days) = 1)",
        "not any(days[i] = days[j] for i in 1..29 for j in i + 1..30)",
    ],
)
def test_birthdays_however_they_are_asked(event):
    assert value(f"days ~ dice(30, 365); ask P({event})") == Fraction(perm(365, 30), 365**30)


def test_one_shared_birthday():
    expected = Fraction(comb(20, 2) * perm(365, 19), 365**20)
    assert last("ask dist(pattern(dice(20, 365)))").entries[(2, *[1] * 18)] == expected
    assert (
        value("days ~ dice(20, 365); ask P(count(pattern(days) = 2) = 1 and distinct(days) = 19)") == expected
    )


def test_poker_hands():
    hand = "hand ~ draw(5, deck); ranks = rank(hand)\n"
    assert last(hand + "ask dist(pattern(ranks))").entries[2, 2, 1] == Fraction(123_552, comb(52, 5))
    in_a_row = "distinct(suit(hand)) = 1 and max(ranks) - min(ranks) = 4"
    assert value(hand + f"ask P({in_a_row})") == Fraction(36, comb(52, 5))


def test_hands_from_one_deck():
    one_each = " and ".join(f"count({hand} is ace) = 1" for hand in ("north", "east", "south"))
    assert value(f"{BRIDGE}ask P({one_each})") == Fraction(13**4, comb(52, 4))
    split = "P(count(east is spade) = 3 | count(north is spade) + count(south is spade) = 8)"
    assert value(f"{BRIDGE}ask {split}") == Fraction(comb(5, 3) * comb(21, 10), comb(26, 13))


def test_each_face_equally_often():
    text = "rolls ~ dice(30); ask P(all(count(rolls = face) = 5 for face in 1..6))"
    assert value(text) == Fraction(factorial(30), factorial(5) ** 6 * 6**30)


def test_runs():
    assert value("ask P(longest_run(coins(300), H) < 6)") == no_run(300, 6)
    text = "flips ~ coins(60); ask P(any(flips[i..i + 2] = [H, H, H] for i in 1..58))"
    assert value(text) == 1 - no_run(60, 3)
    text = "flips ~ coins(60); ask P(count(flips[i] != flips[i + 1] for i in 1..59) = 25)"
    assert value(text) == Fraction(comb(59, 25), 2**59)


def test_matches():
    none = Fraction(derangements(52), factorial(52))
    assert value("order ~ shuffle(1..52); ask P(all(order[i] != i for i in 1..52))") == none
    assert value("a ~ shuffle(deck); b ~ shuffle(deck); ask P(any(a[i] = b[i] for i in 1..52))") == 1 - none
    couples = "seat ~ shuffle(1..10); ask P(all(seat[i] != i and seat[i] != i mod 10 + 1 for i in 1..10))"
    assert value(couples) == Fraction(439_792, factorial(10))
    assert value("x ~ shuffle(1..30); ask P(all(x[i] <= i + 1 for i in 1..30))") == Fraction(
        2**29, factorial(30)
    )


def test_two_draws_from_alike_items():
    lottery = "ticket ~ draw(6, 1..49); winning ~ draw(6, 1..49)\n"
    expected = Fraction(comb(6, 4) * comb(43, 2), comb(49, 6))
    assert value(lottery + "ask P(count(x in winning for x in ticket) = 4)") == expected
    assert value(lottery + "ask P(sort(ticket) = sort(winning))") == Fraction(1, comb(49, 6))
    # Here the numbers themselves matter, so neither draw may be fixed.
    assert value(lottery + "ask P(ticket[1] < winning[1])") == Fraction(24, 49)


def test_the_remainder_of_a_product():
    assert value("ask P(product(dice(200)) mod 5 = 0)") == 1 - Fraction(5, 6) ** 200


def test_means_and_variances_need_no_distribution():
    assert value("ask Var(sum(dice(1000000)))") == Fraction(35_000_000, 12)
    assert value("ask Var(sum(draw(500, 1..1000)))") == Fraction(500 * 500 * 1001, 12)
    assert value("x ~ shuffle(1..12); ask Var(count(x[i] < x[i + 1] for i in 1..11))") == Fraction(13, 12)
    assert value("c ~ shuffle(deck); ask E(count(rank(c[i]) = rank(c[i + 1]) for i in 1..51))") == 3


def test_an_equation_is_met_not_searched_for():
    text = "a ~ die(3000); b ~ die(3000); c ~ die(4); ask E(a | a + b + c = 100)"
    assert value(text) == Fraction(
        sum(comb(100 - c, 2) for c in range(1, 5)), sum(99 - c for c in range(1, 5))
    )
    assert value("a ~ die(3000); b ~ die(3000); ask independent(a > 1500, a + b = 3001)") is True


def test_only_the_branch_taken_is_carried_out():
    assert value("x ~ pick(0..3); ask P(x != 0 and 6/x > die)") == Fraction(1, 3)
    assert value("n ~ pick(0..2); rolls ~ dice(n); ask E(if n > 0 then max(rolls) else 0)") == Fraction(
        287, 108
    )


def test_the_mean_longest_run_in_many_flips():
    assert value("ask E(longest_run(coins(300), H))") == sum(1 - no_run(300, run) for run in range(1, 301))


@pytest.mark.parametrize(
    "event",
    ["any(sort(balls)[i + 1] - sort(balls)[i] = 1 for i in 1..5)", "any(k + 1 in balls for k in balls)"],
)
def test_consecutive_lottery_numbers(event):
    assert value(f"balls ~ draw(6, 1..49); ask P({event})") == 1 - Fraction(comb(44, 6), comb(49, 6))


def test_birthdays_on_neighbouring_days():
    # Choose k days with no two together, and then map the 6 people onto them.
    onto = [sum((-1) ** j * comb(k, j) * (k - j) ** 6 for j in range(k)) for k in range(7)]
    apart = Fraction(sum(comb(101 - k, k) * onto[k] for k in range(7)), 100**6)
    assert value("days ~ dice(6, 100); ask P(any(d + 1 in days for d in days))") == 1 - apart


def test_rank_matches_between_two_shuffled_decks():
    text = "a ~ shuffle(deck); b ~ shuffle(deck); ask P(all(rank(a[i]) != rank(b[i]) for i in 1..52))"
    assert value(text) == Fraction(
        4610507544750288132457667562311567997623087869, 284025438982318025793544200005777916187500000000
    )


def test_the_last_hand_may_be_what_is_left_of_the_deck():
    text = BRIDGE + "west = deck - north - east - south\nask P(distinct(suit(west)) < 4)"
    voids = 4 * comb(39, 13) - 6 * comb(26, 13) + 4
    assert value(text) == Fraction(voids, comb(52, 13))


def test_a_long_run_of_either_side():
    text = "x ~ coins(200); ask P(max(longest_run(x, H), longest_run(x, T)) >= 7)"
    assert value(text) == 1 - no_run(199, 6)


def test_an_empty_draw_adds_nothing_to_a_mean_that_is_taken_by_parts():
    assert value("x ~ draw(0, {a}); y ~ dice(6000); ask E(count(x = a) + sum(y))") == 21000
