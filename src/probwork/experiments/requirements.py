"""What new instructions need of their unknowns, and the faults in them that can be seen at once."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from probwork import exact
from probwork.errors import LimitError, NeedsValue, located
from probwork.exact import Number
from probwork.experiments.engine import Engine
from probwork.experiments.limits import STATES, Budget
from probwork.experiments.loops import EndlessRounds
from probwork.experiments.observing import checked_length
from probwork.experiments.simplifying import Simplifier, call, whole_number
from probwork.experiments.statistics import is_item
from probwork.model.kinds import TRUTH
from probwork.model.model import Fact, Model
from probwork.model.program import Assign, Instruction, Loop, Program, needed_for, terms_of, written_by
from probwork.model.terms import TRUE, Apply, Const, Copies, For, Local, Repeat, Term, Trial, Variable, const
from probwork.model.values import Bag, NamedBag, Value, as_bag

# The steps that a search for faults may take. A larger one is left to the questions that need the result.
_SEARCH = 150_000
_FINITE = ("pick", "draw", "shuffle")
_SAFE = {
    "and",
    "or",
    "not",
    "implies",
    "=",
    "<",
    "<=",
    ">",
    ">=",
    "in",
    "even",
    "odd",
    "prime",
    "+",
    "-",
    "*",
}
_SAFE |= {
    "negative",
    "abs",
    "floor",
    "ceil",
    "list",
    "joined",
    "count",
    "any",
    "all",
    "len",
    "sort",
    "reverse",
}
_SAFE |= {
    "distinct",
    "pattern",
    "position",
    "longest_run",
    "rank",
    "suit",
    "put in",
    "take out",
    "named",
    "exp",
}


def requirements(model: Model, added: Program) -> tuple[Fact, ...]:
    engine, facts = Engine(model), []
    for instruction in added:
        with located(instruction.span):
            parts = [part for term in terms_of((instruction,)) for part in term.walk()]
            needs = [need for part in parts for need in _needs(part)]
            if _is_finite(model, instruction):
                _search(engine, instruction)
                needs += [need for case in _cases(engine, instruction) for need in _needs(case)]
            facts += [Fact(need, instruction.span) for need in dict.fromkeys(needs) if need.unknowns]
    return tuple(fact for fact in facts if fact not in model.facts)


def _needs(term: Term) -> Iterator[Term]:
    """The conditions for one trial, as far as its operands are fixed."""
    if isinstance(term, Repeat | Copies) and isinstance(term.times, Const):
        yield from _is_count(checked_length(term.times.value))
    if not (isinstance(term, Trial) and term.name in _FINITE):
        return
    *lengths, bag = term.operands
    for fixed in (part for part in bag.walk() if isinstance(part, Const) and part.unknowns):
        for depth, each in enumerate(_bags_in(fixed.value)):
            for count in each.counts.values():
                yield from [_at_least(count, 0)] if depth or term.name == "pick" else _is_count(count)
    for length in lengths:
        yield from _is_count(length.value) if isinstance(length, Const) else ()
    if isinstance(bag, Const):
        size = const(as_bag(bag.value).size)
        yield from [Apply(">", (size, const(0)))] if term.name == "pick" else ()
        yield from (Apply(">=", (size, length)) for length in lengths if isinstance(length, Const))


def _cases(engine: Engine, instruction: Instruction) -> Iterator[Term]:
    """A trial whose bag is chosen earlier, and may hold unknowns, with each bag that it can have."""
    trial = instruction.term if isinstance(instruction, Assign) else TRUE
    if not (isinstance(trial, Trial) and trial.operands[-1].is_random):
        return
    if any(term.unknowns for term in (trial, *terms_of(needed_for(engine.model.program, (trial,))))):
        for row, chance in (engine.cheap_joint(trial.operands) or {}).items():
            # A case whose own chance is unknown may never arise, as when the last red ball is already gone.
            if not exact.unknowns_in(chance):
                yield replace(trial, operands=tuple(map(const, row)))


def _bags_in(value: Value) -> Iterator[Bag]:
    if isinstance(value, Bag | NamedBag):
        yield (bag := as_bag(value))
        for item in bag.counts:
            yield from _bags_in(item)


def _at_least(number: Number, least: Number) -> Term:
    return Apply(">=", (const(number), const(least))) if exact.unknowns_in(number - least) else TRUE


def _is_count(number: Number) -> list[Term]:
    return [Apply("whole", (const(number),)), _at_least(number, 0)] if exact.unknowns_in(number) else []


def _is_finite(model: Model, instruction: Instruction) -> bool:
    """Whether it is ours to carry out: it rests on no named distribution, and waits for no measure."""
    terms = list(terms_of(needed_for(model.program, written_by((instruction,)))))
    trials = (part for term in terms if term.has_trial for part in term.walk() if isinstance(part, Trial))
    return all(trial.name in _FINITE for trial in trials) and not any(term.measures for term in terms)


def _search(engine: Engine, instruction: Instruction) -> None:
    """Raise any fault on a possible path, by asking a question that needs each value and keeps none."""
    sizes = {step.variable: _size(step.term) for step in engine.model.program if isinstance(step, Assign)}
    simplifier = Simplifier(
        lambda term: sizes.get(term) if isinstance(term, Variable) else _size(term), engine.marginal
    )
    if isinstance(instruction, Loop) and instruction.word != "times":
        _search_loop(engine, instruction)
    parts = (part for term in terms_of((instruction,)) for part in term.walk())
    is_counted = isinstance(instruction, Loop) and instruction.word == "times"
    if not is_counted and all(_is_safe(part, simplifier) for part in parts):
        return
    with suppress(LimitError, NeedsValue, EndlessRounds):
        planner = engine.planner(Budget(_SEARCH))
        for variable in written_by((instruction,)):
            if variable in engine.model.names.values():
                sheet = planner.sheet(engine.model.program, (_using(variable),))
                planner.spread(sheet, sheet.outputs)


def _search_loop(engine: Engine, loop: Loop) -> None:
    try:
        looping, starts = engine.looping(loop, (), engine.planner())
        for values in starts.weights:
            looping.check_ends(*values)
    except (NeedsValue, EndlessRounds):
        pass
    except LimitError as error:
        if error.mend == STATES.mend:
            raise


def _using(variable: Variable) -> Term:
    if not variable.kind.list or variable.kind.number or variable.kind.labels:
        return Apply("=", (variable, variable))
    item = Local(0, kind=variable.kind.item)
    return call("all", For(item, variable, Apply("=", (item, item)), TRUE), kind=TRUTH)


def _size(term: Term) -> Term | None:
    match term:
        case Repeat(times=size) | Copies(times=size) | Trial("draw", (size, _)):
            return size
        case Trial("shuffle", (bag,)):
            return call("len", bag)
    return None


def _is_safe(term: Term, simplifier: Simplifier) -> bool:
    """Whether this one operation can never fail."""

    def holds(items: Term, count: int | None) -> bool:
        return count is not None and 0 <= count <= (whole_number(simplifier.size(items)) or 0)

    match term:
        case Apply("highest" | "lowest", (items, count)):
            return holds(items, whole_number(count)) and _are_numbers(items)
        case Apply("index", (items, place)) if is_item(term):
            return holds(items, whole_number(place) or None)
        case Apply("max" | "min" | "mean", (items,)):
            return holds(items, 1) and _are_numbers(items)
        case Apply("sum" | "product", (items,)):
            return _are_numbers(items)
        case Apply("/" | "mod", (_, divisor)):
            return bool(whole_number(divisor))
        case Apply(operation, _):
            return operation in _SAFE
        case Trial(name, operands):
            bag = operands[-1]
            return name == "pick" and isinstance(bag, Const) and bool(as_bag(bag.value).counts)
    return not isinstance(term, Repeat | Copies) or isinstance(term.times, Const)


def _are_numbers(items: Term) -> bool:
    return not (items.kind.item.labels or items.kind.item.card or items.kind.item.is_collection)
