"""The terms for coins, dice and the other ways to pick at random."""

from probwork.model.kinds import NUMBER, TRUTH, Kind, bag_of, list_of
from probwork.model.resolving.scope import apply
from probwork.model.terms import Repeat, Term, Trial, const
from probwork.model.values import HEADS, TAILS, Bag

_SIDES = Kind(labels=frozenset({HEADS, TAILS}))


def pick(bag: Term) -> Term:
    return Trial("pick", (bag,), kind=bag.kind.item)


def repeat(times: Term, trial: Term) -> Repeat:
    return Repeat(times, trial, kind=list_of(trial.kind))


def plain_coin() -> Term:
    return pick(const(Bag({HEADS: 1, TAILS: 1})))


def plain_die() -> Term:
    return die(const(6))


def coin(heads: Term) -> Term:
    return pick(apply("coin", heads, kind=bag_of(_SIDES), span=heads.span))


def die(sides: Term) -> Term:
    return pick(apply("faces", sides, kind=bag_of(NUMBER), span=sides.span))


def chance(p: Term) -> Term:
    return pick(apply("chance", p, kind=bag_of(TRUTH), span=p.span))
