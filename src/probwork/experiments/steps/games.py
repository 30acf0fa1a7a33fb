"""Questions about how an open-ended loop ends, or how long it runs."""

from dataclasses import replace

from probwork.answers import maths
from probwork.exact import Number
from probwork.experiments.interface import State
from probwork.experiments.steps.definitions import definitions
from probwork.experiments.steps.first_steps import Game
from probwork.experiments.steps.question import Question
from probwork.experiments.steps.samples import favourable_items, picked_from
from probwork.experiments.steps.walks import length_of_game, ruin, sum_of_waits
from probwork.experiments.steps.working import (
    Working,
    combined,
)
from probwork.model.evaluate import evaluator
from probwork.model.program import Assign, Loop, Program, needed_for
from probwork.model.terms import TRUE, both, const

_STATE_COST = 40


def by_game(question: Question) -> Working | None:
    """A question about how the program's one open-ended loop ends, or how long it runs."""
    program = needed_for(question.search.model.program, (question.term, question.condition))
    loops = [step for step in program if isinstance(step, Loop)]
    if len(loops) != 1 or (loop := loops[0]).word == "times":
        return None
    if (later := definitions(question.search, program[program.index(loop) + 1 :])) is None:
        return None
    question = replace(question, trials=later).prepared()
    return None if question.trials else _played(_with_known_start(question, program), loop)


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


def _played(question: Question, loop: Loop) -> Working | None:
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
    # It is paid for after the fact, so that one large game is shown and no second is explored.
    question.search.left -= len(chain.moves) * _STATE_COST
    if not game.states:
        return None
    if is_about_rounds and term != loop.rounds:
        return length_of_game(game, loop.rounds)
    if question.measure == "Var":
        return sum_of_waits(game)
    return sum_of_waits(game) or ruin(game) or game.solved()


def _by_quotient(question: Question, loop: Loop) -> Working | None:
    if question.measure != "P":
        return None
    plain = question.unconditional
    top = _played(plain.about(both(question.term, question.condition)), loop)
    bottom = top and _played(plain.about(question.condition), loop)
    if not top or not bottom:
        return None
    return combined("conditional", "Conditional probability", question.name, maths.over, [top, bottom])
