"""Small worked problems, and the one that shares most words with a text."""

import re
from collections import Counter
from textwrap import indent
from typing import NamedTuple


class Example(NamedTuple):
    title: str
    words: str
    program: str

    def __str__(self) -> str:
        return offer(f"# {self.title}\n{self.program}")


# Of two that are equally near, the earlier is shown.
EXAMPLES = {
    "dice": Example(
        "Two dice: a total of 7, and two sixes",
        "dice die roll throw thrown six sixes double total sum score face even",
        "rolls ~ dice(2)\nask P(sum(rolls) = 7)\nask P(count(rolls = 6) = 2)",
    ),
    "coins": Example(
        "Exactly 2 heads in 4 tosses of a coin",
        "coin flip flipped flipping toss head tail hh ht th tt hhh",
        "tosses ~ coins(4)\nask P(count(tosses is heads) = 2)",
    ),
    "bag": Example(
        "Two balls from 4 red and 6 blue, not put back: both are red",
        "bag urn box jar ball marble counter sock sweet red blue green white replacement draw drawn both",
        "balls ~ draw(2, {red: 4, blue: 6})\nask P(all(balls is red))",
    ),
    "cards": Example(
        "One card is a queen or a heart; a hand of 5 holds 2 aces",
        "card cards deck pack hand poker ace king queen jack heart spade club diamond red black face dealt suit "
        "flush draw drawn",
        "card ~ pick(deck)\nask P(card is queen or card is heart)\n"
        "hand ~ draw(5, deck)\nask P(count(hand is ace) = 2)",
    ),
    "repeats": Example(
        "Three tries, each with chance 0.4: all succeed, and at least one does",
        "twice thrice row then consecutive again times day independently",
        "tries ~ trials(3, chance(0.4))\nask P(all(tries))\nask P(any(tries))",
    ),
    "binomial": Example(
        "At least 3 successes in 12 trials, each with chance 0.2",
        "binomial binom trial success defective faulty shot throw guess exactly least",
        "X ~ Binomial(12, 0.2)\nask P(X >= 3)",
    ),
    "normal": Example(
        "Normal, with mean 170 and sd 8: above 180, and the 90th percentile",
        "normal norm normally gaussian bell height weight iq percentile deviation sd z",
        "X ~ Normal(170, sd = 8)\nask P(X > 180)\nask quantile(X, 90%)",
    ),
    "poisson": Example(
        "Calls come at 4 an hour on average: at most 2 in an hour",
        "poisson rate per hour minute call arrive arrival average accident customer",
        "X ~ Poisson(4)\nask P(X <= 2)",
    ),
    "waiting": Example(
        "The first success comes on trial 3, each with chance 1/4",
        "geometric until wait attempt tries",
        "X ~ Geometric(1/4)\nask P(X = 3)\nask E(X)",
    ),
    "lifetime": Example(
        "An exponential lifetime with mean 5 is longer than 8",
        "exponential exponentially lifetime last bulb wait",
        "T ~ Exponential(mean = 5)\nask P(T > 8)",
    ),
    "bayes": Example(
        "Bayes' rule: the chance of a disease, given a positive test",
        "bayes test disease positive negative sensitivity specificity accurate patient conditional given tree",
        "P(ill) = 2%; P(positive | ill) = 0.9; P(positive | not ill) = 0.1\nask P(ill | positive)",
    ),
    "events": Example(
        "60% like tea, 50% coffee and 30% both: either, and neither",
        "event both either neither union intersection venn student like play study independent exclusive",
        "P(tea) = 0.6; P(coffee) = 0.5; P(tea and coffee) = 0.3\n"
        "ask P(tea or coffee)\nask P(neither tea nor coffee)",
    ),
    "choices": Example(
        "The ways to choose 3 of 10 people, and to rank 3 of them",
        "way many choose chosen committee team select combination permutation lottery",
        "ask C(10, 3)\nask perm(10, 3)",
    ),
    "arrangements": Example(
        "The ways to put 5 people in a row, and to arrange the letters of BANANA",
        "way many arrange arranged arrangement letter word anagram order row line seat sit",
        'ask 5!\nword ~ arrangement(letters("BANANA"))\nask n(all)',
    ),
    "table": Example(
        "A variable from a table of its values and their probabilities",
        "table pmf discrete distribution expected expectation value mean variance game prize spinner",
        "X ~ pmf({1: 0.2, 2: 0.5, 3: 0.3})\nask E(X)\nask Var(X)",
    ),
    "density": Example(
        "The density k*x^2 between 0 and 2",
        "density pdf continuous uniform",
        "X ~ density(k*x^2, x, 0, 2)\nask k\nask P(X < 1)",
    ),
    "approximation": Example(
        "The normal approximation to a binomial",
        "approximation approximate approx continuity correction clt central normal",
        "X ~ Binomial(80, 0.4)\nask approx(P(X <= 30), normal)",
    ),
    "birthdays": Example(
        "Two of 23 people share a birthday",
        "birthday share same people room",
        "ask 1 - perm(365, 23) / 365^23",
    ),
}
_SHARED_BY = Counter(word for example in EXAMPLES.values() for word in example.words.split())


def offer(program: str) -> str:
    """Lines to be typed as they stand, to follow a sentence."""
    return "\n" + indent(program, "  ")


def nearest(text: str) -> Example | None:
    """The example with most of the text's words. A word that several examples share is split among them."""
    words = set(re.findall(r"\w+", text.casefold()))
    words |= {word.removesuffix(ending) for word in words for ending in ("s", "es", "ed", "ing")}

    def overlap(example: Example) -> float:
        return sum(1 / _SHARED_BY[word] for word in example.words.split() if word in words)

    best = max(EXAMPLES.values(), key=overlap)
    return best if overlap(best) else None
