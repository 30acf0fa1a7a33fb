"""A game that never comes back to a state, such as a best of seven, by its sequences of rounds."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from probwork import exact
from probwork.answers import Grid, Note, maths
from probwork.answers.maths import Math
from probwork.base.errors import listing
from probwork.exact import Number
from probwork.model.evaluate import evaluate
from probwork.model.terms import Variable
from probwork.model.values import as_number, spell
from probwork.solvers.experiments.loops.chains import State
from probwork.solvers.experiments.steps.counts import orders
from probwork.solvers.experiments.steps.first_steps import Game
from probwork.solvers.experiments.steps.markov import MOST_ROUNDS
from probwork.steps import rules
from probwork.steps.shorten import Row
from probwork.steps.working import Working, raised

_MOST_KINDS = 100
_MOST_ENDINGS = 8
_LETTERS = "ABCD"


class Move(NamedTuple):
    """A kind of round. `effect` is what it does, in words, if rounds are told apart by that."""

    effect: str
    chance: Number


class Ending(NamedTuple):
    """A kind of sequence: how many rounds of each kind come before the last, and the chance of the last."""

    earlier: frozenset[tuple[Move, int]]
    last: Number

    @property
    def rounds(self) -> int:
        return sum(n for _, n in self.earlier) + 1

    def chance(self) -> Math:
        powers = Counter({self.last: 1} if self.last != 1 else {})
        for move, n in sorted(self.earlier, key=str):
            powers[move.chance] += n
        return maths.times(*(raised(maths.Num(chance), n) for chance, n in powers.items()))


def by_ways_to_end(game: Game, rounds: Variable) -> Working | None:
    """The chance of an ending or of a length, or the mean length."""
    is_chance = game.question.measure == "P"
    if len(game.states) < 2 or len(game.chain.start) != 1:
        return None
    if not is_chance and not (game.per_round and len(game.varying) > 1):
        return None
    return _in_any_order(game, rounds) or (_by_length(game, rounds) if is_chance else None)


def _last_chance(game: Game, rounds: Variable, state: State, played: int) -> Number:
    """The chance that this round ends the game in a way that counts."""
    ends = {end: chance for end, chance in game.chain.moves[state].items() if end.is_end}
    if game.question.term.variables != (rounds,):
        return exact.total(chance for end, chance in ends.items() if game.payoff(end))
    return exact.total(ends.values()) if evaluate(game.question.term, {rounds: played}) else 0


def _endings(game: Game, rounds: Variable, effect: Callable[[State, State], str]) -> Counter[Ending]:
    """How many favourable sequences there are of each kind, or none if there are many kinds."""
    playing = Counter({(game.states[0], frozenset[tuple[Move, int]]()): 1})
    favourable: Counter[Ending] = Counter()
    for played in range(1, min(len(game.states), MOST_ROUNDS) + 1):
        before, playing = playing, Counter()
        for (state, moves), paths in before.items():
            for after, chance in game.chain.moves[state].items():
                if not after.is_end:
                    longer = Counter(dict(moves)) + Counter([Move(effect(state, after), chance)])
                    playing[after, frozenset(longer.items())] += paths
            if (last := _last_chance(game, rounds, state, played)) != 0:
                favourable[Ending(moves, last)] += paths
        if not playing or len(playing) > _MOST_KINDS or len(favourable) > _MOST_ENDINGS:
            break
    return Counter() if playing or len(favourable) > _MOST_ENDINGS else favourable


def _in_any_order(game: Game, rounds: Variable) -> Working | None:
    """The rounds before the last can come in any order, so their sequences are counted by a formula."""
    if not all(type(state.values[at]) is int for state in game.states for at in game.varying):
        return None
    endings = _endings(game, rounds, lambda state, after: _change(game, state, after))
    moves = sorted({move for each in endings for move, _ in each.earlier}, key=str)
    if not 0 < len(moves) <= len(_LETTERS):
        return None
    rows: list[Row] = []
    for ending, paths in endings.items():
        counts = {
            letter: n
            for letter, move in zip(_LETTERS, moves, strict=False)
            if (n := dict(ending.earlier).get(move))
        }
        if (ways := maths.times(*orders(list(counts.values())))).value != paths:
            return None
        rows.append(
            (", ".join(f"{n} {letter}" for letter, n in counts.items()) or "none", ways, ending.chance())
        )
    kinds = (
        f"{letter} if it {move.effect} (chance {spell(move.chance)})"
        for letter, move in zip(_LETTERS, moves, strict=False)
    )
    aim = "" if game.per_round else f" with {game.question.words}"
    note = Note(
        f"Call a round {listing(kinds)}. The last round must end the game{aim}, "
        "and those before it can come in any order."
    )
    return _added_up(game, note, ("Before the last", "Orders"), rows, endings)


def _change(game: Game, state: State, after: State) -> str:
    changes = {
        game.name_at(at): as_number(after.values[at]) - as_number(state.values[at]) for at in game.varying
    }
    said = (f"adds {n} to {name}" if n > 0 else f"takes {-n} from {name}" for name, n in changes.items() if n)
    return " and ".join(said)


def _by_length(game: Game, rounds: Variable) -> Working | None:
    if not (endings := _endings(game, rounds, lambda *_: "")):
        return None
    rows: list[Row] = [
        (maths.Num(each.rounds), maths.Num(paths), each.chance()) for each, paths in endings.items()
    ]
    note = Note(f"Count the sequences of rounds that end with {game.question.words}, by how long they are.")
    return _added_up(game, note, ("Rounds", "Sequences"), rows, endings)


def _added_up(game: Game, note: Note, header: Row, rows: list[Row], endings: Counter[Ending]) -> Working:
    chances = [maths.Num(exact.simplest(paths * each.chance().value)) for each, paths in endings.items()]
    body = tuple((*row, chance) for row, chance in zip(rows, chances, strict=True))
    table = Grid((*header, "Chance of each", "Product"), body)
    if game.per_round:
        terms = [maths.times(each.rounds, chance) for each, chance in zip(endings, chances, strict=True)]
        return Working(rules.MEAN, game.question.name, maths.plus(*terms), (note, table))
    return Working(rules.PATHS, game.question.name, maths.plus(*chances), (note, table))
