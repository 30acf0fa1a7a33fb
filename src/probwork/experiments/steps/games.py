"""A game that runs until it ends: first-step equations, and their known solutions where they have one."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import sympy
from sympy.polys.matrices import DomainMatrix

from probwork import exact
from probwork.answers import Chain, Line, Note, Step, maths
from probwork.answers.maths import Math
from probwork.exact import Number
from probwork.experiments import interface
from probwork.experiments.interface import State
from probwork.experiments.steps.definitions import definitions
from probwork.experiments.steps.question import Question
from probwork.experiments.steps.samples import favourable_items, picked_from
from probwork.experiments.steps.words import operands_of, words_for
from probwork.experiments.steps.working import Working, combined, complement, equation, long_sum, shown
from probwork.model.evaluate import evaluator
from probwork.model.program import Assign, Loop, Program
from probwork.model.terms import TRUE, Apply, Const, Term, both, const
from probwork.model.values import spell

_MOST_SOLVED = 30
_MOST_EQUATIONS = 10


@dataclass(frozen=True)
class Game:
    """What is expected from each state: `per_round` for every round played, and the `payoff` of the end."""

    question: Question
    chain: interface.Chain
    per_round: int
    payoff: Callable[[State], Number]

    @cached_property
    def states(self) -> list[State]:
        """Those that can be reached, nearest first."""
        found = [state for state in self.chain.start if not state.is_end]
        seen = set(found)
        for state in found:
            new = [after for after in self.chain.moves[state] if not after.is_end and after not in seen]
            seen.update(new)
            found += new
        return found

    @cached_property
    def varying(self) -> list[int]:
        """The places of the variables that tell the states apart."""
        first = self.states[0].values
        places = [at for at, value in enumerate(first) if any(s.values[at] != value for s in self.states)]
        order: dict[Term, int] = {v: at for at, v in enumerate(self.question.search.model.origins)}
        return sorted(places, key=lambda at: order.get(self.chain.carried[at], -1))

    @cached_property
    def letter(self) -> str:
        model = self.question.search.model
        letters = "phu" if self.question.measure == "P" else "mtu"
        return next((one for one in letters if one not in model.names and one not in model.unknowns), "f")

    def unknown(self, state: State) -> Math:
        values = tuple(maths.Text(spell(state.values[at])) for at in self.varying)
        return maths.Call(self.letter, values) if values else maths.Text(self.letter)

    @property
    def meaning(self) -> Note:
        words = self.question.words
        what = (
            f"the chance of ending with {words}"
            if self.question.measure == "P"
            else f"the mean final value of {words}"
        )
        what = "the mean number of rounds still to play" if self.per_round else what
        if not self.varying:
            return Note(
                f"Let {self.letter} be {what}. A round that does not end the game leaves it as it began."
            )
        names = ", ".join(words_for(self.chain.carried[at]) for at in self.varying)
        return Note(f"Let {self.letter}({names}) be {what}, from each state. Look one round ahead.")

    def after_a_round(self, chances: dict[State, Number], worth: Callable[[State], Math]) -> list[Math]:
        """Each way on with its chance. Ends that pay alike are taken together."""
        ends: dict[Number, list[Number]] = {}
        for state, chance in chances.items():
            if state.is_end:
                ends.setdefault(self.payoff(state), []).append(chance)
        ways = [(exact.total(each), maths.Num(payoff)) for payoff, each in ends.items()]
        ways += [(chance, worth(state)) for state, chance in chances.items() if not state.is_end]
        return [maths.times(*[chance] * (chance != 1), then) for chance, then in ways]

    def first_step(self, state: State) -> Line:
        terms = self.after_a_round(self.chain.moves[state], self.unknown)
        terms = terms if len(terms) <= 8 else [*terms[:3], maths.Text("…"), terms[-1]]
        return Chain((self.unknown(state), maths.plus(*[1] * self.per_round, *terms)))

    @property
    def equations(self) -> Step:
        states, count = self.states, len(self.states)
        lines = [self.first_step(state) for state in states[: count if count <= _MOST_EQUATIONS else 3]]
        lines += [Note(f"… and so on, for {count:,} states in all.")] * (count > _MOST_EQUATIONS)
        return Step("first_step", "First-step equations", (self.meaning, *lines))

    def solution(self) -> dict[State, Number]:
        rows = []
        for state in self.states:
            moves = self.chain.moves[state]
            gained = self.per_round + exact.total(
                p * self.payoff(end) for end, p in moves.items() if end.is_end
            )
            rows.append([*((other == state) - moves.get(other, 0) for other in self.states), gained])
        matrix = DomainMatrix.from_Matrix(sympy.Matrix([list(map(exact.to_sympy, row)) for row in rows]))
        solved = matrix.to_field().rref()[0].to_Matrix()[:, -1]
        return {state: exact.simplest(x) for state, x in zip(self.states, solved, strict=True)}

    def solved(self, told: Number | None) -> Working | None:
        """A system too large to show is not solved a second time: its solution is the one that it is `told`."""
        name, rule = self.question.name, ("solve", "Solve the equations")
        if len(self.states) > _MOST_SOLVED:
            note = Note(f"These are {len(self.states):,} linear equations, solved exactly by elimination.")
            return None if told is None else Working(*rule, name, shown(told), (note,), (self.equations,))
        solution = self.solution()
        formula = long_sum(
            self.after_a_round(self.chain.start, lambda s: maths.known(self.unknown(s), shown(solution[s])))
        )
        listed = [state for state in self.states[:_MOST_EQUATIONS] if self.chain.start.get(state) != 1]
        lines = tuple(equation(self.unknown(state), shown(solution[state])) for state in listed)
        return Working(*rule, name, formula, lines, (self.equations,))

    @cached_property
    def waits(self) -> list[Number] | None:
        """The chance of moving on from each state, if they can only be passed through in one order."""
        for state, following in zip(self.states, [*self.states[1:], None], strict=True):
            onward = [after for after in self.chain.moves[state] if after != state]
            if not (onward == [following] or (following is None and all(after.is_end for after in onward))):
                return None
        leaving = [exact.tidy(1 - self.chain.moves[state].get(state, 0)) for state in self.states]
        return leaving if len(self.chain.start) == 1 else None


def _sum_of_waits(game: Game) -> Working | None:
    is_mean = game.question.measure == "E"
    if not game.per_round or not (chances := game.waits) or (is_mean and len(chances) == 1):
        return None
    if not is_mean:
        terms = [maths.over(maths.minus(1, p), maths.power(p, 2)) for p in chances]
    elif all(map(exact.is_rational, chances)):
        whole = math.lcm(*(p.denominator for p in chances))
        terms = [maths.over(whole, exact.tidy(p * whole)) for p in chances]
    else:
        terms = [maths.over(1, p) for p in chances]
    stages = f"The game passes through {len(terms)} states in turn, with an independent wait in each. "
    fact = "mean 1/p" if is_mean else "variance (1 − p) / p²"
    note = Note(f"{stages * (len(terms) > 1)}A wait that each round ends with chance p has {fact}.")
    return Working("waiting_time", "Waiting times", game.question.name, long_sum(terms), (note,))


def _ruin(game: Game) -> Working | None:
    """A walk by equal steps up and down, with the same chances everywhere, between two ends."""
    if len(game.varying) != 1 or len(game.chain.start) != 1 or len(game.states) <= _MOST_EQUATIONS:
        return None
    place = {state: state.values[game.varying[0]] for state in game.states}
    if not all(map(exact.is_rational, place.values())):
        return None
    line = sorted(place, key=place.__getitem__)
    up, down = (game.chain.moves[line[1]].get(line[at], 0) for at in (2, 0))
    ends = [[end for end in game.chain.moves[line[at]] if end.is_end] for at in (0, -1)]
    if any(len(each) != 1 for each in ends) or exact.simplest(up + down) != 1:
        return None
    line = [*ends[0], *line, *ends[1]]
    if any(
        game.chain.moves[at] != {below: down, above: up}
        for below, at, above in zip(line, line[1:], line[2:], strict=False)
    ):
        return None
    return _ruin_formula(game, line, up, down)


def _ruin_formula(game: Game, line: list[State], up: Number, down: Number) -> Working:
    start, goal = line.index(game.states[0]), len(line) - 1
    if up == down:
        top: Math = maths.over(start, goal)
        solution = "With fair steps, the chance of reaching the top is i/N, and the game lasts i (N − i) rounds on average."
    else:
        ratio = exact.divide(down, up)
        top = maths.over(maths.minus(1, maths.power(ratio, start)), maths.minus(1, maths.power(ratio, goal)))
        solution = f"With r = q/p = {spell(ratio)}, the chance of reaching the top is (1 − r^i) / (1 − r^N)."
    low, high = game.payoff(line[0]), game.payoff(line[-1])
    if game.per_round and up == down:
        formula = maths.times(start, maths.minus(goal, start))
    elif game.per_round:
        solution += " The mean number of rounds is the mean gain over the gain per round, p − q."
        formula = maths.over(maths.minus(maths.times(goal, top), start), maths.minus(up, down))
    else:
        ways = [(high, top), (low, maths.minus(1, top))]
        formula = maths.plus(
            *(maths.times(*[payoff] * (payoff != 1), p) for payoff, p in ways if payoff != 0)
        )
    note = Note(
        f"The walk starts i = {start} steps above its lower end, and its ends are N = {goal} steps apart. "
        f"It goes up with chance p = {spell(up)} and down with chance q = {spell(down)}. {solution}"
    )
    return Working(
        "ruin", "The gambler's ruin solution", game.question.name, formula, (note,), (game.equations,)
    )


def _rounds_of_one_wait(game: Game, rounds: Term) -> Working | None:
    """The chance that a game with one state lasts exactly, or more than, so many rounds."""
    question = game.question
    sides = operands_of(question.term, "=", "<", "<=", ">", ">=")
    if (
        not sides
        or sides[0] != rounds
        or not isinstance(sides[1], Const)
        or len(game.states) != 1
        or not game.waits
    ):
        return None
    assert isinstance(question.term, Apply)
    sign, limit, (ending,) = question.term.operation, sides[1].value, game.waits
    if type(limit) is not int or limit < 1:
        return None
    going_on = limit - (sign in ("=", "<", ">="))
    survives = maths.power(exact.tidy(1 - ending), going_on)
    words = f"Each round ends the game with chance {spell(ending)}. The first {going_on} must not"
    note = Note(f"{words}, and the next must." if sign == "=" else f"{words}.")
    name = question.named(f"rounds > {going_on}") if "<" in sign else question.name
    formula = maths.times(survives, ending) if sign == "=" else survives
    working = Working("product", "Product rule for independent trials", name, formula, (note,))
    return complement(question.name, working) if "<" in sign else working


def by_game(question: Question, program: Program, told: Number | None) -> Working | None:
    """A question about how the program's one open-ended loop ends, or how long it runs."""
    loops = [step for step in program if isinstance(step, Loop)]
    if len(loops) != 1 or (loop := loops[0]).word == "times":
        return None
    if (later := definitions(question.search, program[program.index(loop) + 1 :])) is None:
        return None
    question = replace(question, trials=later).prepared()
    return None if question.trials else _played(_with_known_start(question, program), loop, told)


def _with_known_start(question: Question, program: Program) -> Question:
    """A condition that says how a pick before the game came out is built into the game."""
    for step in program:
        if not isinstance(step, Assign) or question.condition.variables != (step.variable,):
            continue
        bag = picked_from(step.term)
        items = favourable_items(question, question.condition, step.variable, bag) if bag else []
        if len(items) == 1:
            search, known = question.search, replace(step, term=const(items[0]))
            model = replace(
                search.model, program=tuple(known if s is step else s for s in search.model.program)
            )
            inside = question.unconditional.assuming(question.condition_words, {})
            return replace(inside, search=replace(search, engine=search.engine.about(model)))
    return question


def _played(question: Question, loop: Loop, told: Number | None) -> Working | None:
    term, condition = question.term, question.condition
    if condition != TRUE:
        return _by_quotient(question, loop)
    is_about_rounds = loop.rounds in term.variables
    chain = question.search.engine.chain(loop, (term,))
    if not {loop.rounds, *chain.kept}.issuperset(term.variables):
        return None
    ending = evaluator(term)

    def payoff(end: State) -> Number:
        worth = 0 if is_about_rounds else ending(dict(zip(chain.kept, end.values, strict=True)))
        return int(worth) if isinstance(worth, bool) else worth

    game = Game(question, chain, int(term == loop.rounds), payoff)
    if not game.states:
        return None
    if is_about_rounds and term != loop.rounds:
        return _rounds_of_one_wait(game, loop.rounds)
    if question.measure == "Var":
        return _sum_of_waits(game)
    return _sum_of_waits(game) or _ruin(game) or game.solved(told)


def _by_quotient(question: Question, loop: Loop) -> Working | None:
    if question.measure != "P":
        return None
    plain = question.unconditional
    top = _played(plain.about(both(question.term, question.condition)), loop, None)
    bottom = top and _played(plain.about(question.condition), loop, None)
    if not top or not bottom:
        return None
    return combined("conditional", "Conditional probability", question.name, maths.over, [top, bottom])
