"""Reading a Markov chain, and the questions about one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import cast

from probwork import exact
from probwork.base import limits
from probwork.base.errors import ProbworkError, did_you_mean, listing, located
from probwork.base.source import Span
from probwork.builtins import BuiltIn
from probwork.model.chains import MARKOV, MARKOV_BY_RULE, MarkovChain, fixed_value, is_chain, needs_own_line
from probwork.model.evaluate import evaluate
from probwork.model.kinds import MATRIX, NUMBER, Kind, bag_of, kind_of_any, list_of
from probwork.model.operations import numbers
from probwork.model.operations.chains import STEPS
from probwork.model.program import terms_of, written_by
from probwork.model.resolving.arguments import arguments_of
from probwork.model.resolving.matching import is_infinity
from probwork.model.resolving.names import new_label, number
from probwork.model.resolving.scope import Scope, Want
from probwork.model.terms import FALSE, TRUE, Apply, Const, Let, Local, Measure, Term, Trial, const
from probwork.model.values import Bag, Label, NamedBag, Value, as_bag, as_list, spell
from probwork.syntax import tree

_ROWS = "Write it as `markov([[1/2, 1/2], [1, 0]])` or `markov({up: {up: 1/2, down: 1/2}, down: {up: 1}})`."
# Marks a bag as a row, whose total is checked by the chain, with a message that names its state.
_IN_ROW = Kind(any_label=True)


def markov(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    given = arguments_of(call, built_in)
    (source,), start, listed = given.positional, given.named.get("start"), given.named.get("states")
    names = _state_names(scope, listed) if listed else ()
    if isinstance(source, tree.Name) and Label(source.text) in scope.model.functions:
        return _by_rule(scope, source, start, names)
    rows = _rows(scope, source, names)
    states = [state for state, _ in rows]
    first = _start(scope, start, states) if start else FALSE
    return Trial(
        MARKOV,
        (Const(rows, kind=Kind(list=True), span=source.span), first),
        kind=_chain_of(kind_of_any(states)),
    )


def _chain_of(states: Kind) -> Kind:
    return Kind(chain=True, items=states)


def _fixed(term: Term, what: str) -> Value:
    if term.is_random or term.measures or term.free_locals:
        raise ProbworkError(f"{what} cannot depend on a result or a question.", term.span, "Use an unknown.")
    return evaluate(term)


def _state_names(scope: Scope, node: tree.Node) -> tuple[Value, ...]:
    names = as_list(_fixed(scope.term(node, Want.ITEM), "The states"))
    if len(set(names)) < len(names):
        raise ProbworkError("A state is named twice.", node.span, "Give each row a name of its own.")
    return names


def _state_name(scope: Scope, node: tree.Node) -> Term:
    if isinstance(node, tree.Name) and scope.find(Label(node.text)) is None:
        return new_label(scope, Label(node.text))
    return scope.term(node, Want.ITEM)


def has_rows(scope: Scope, node: tree.BagOf) -> bool:
    """Whether it is `{state: row, …}`, and no bag."""
    if not (node.items and isinstance(first := node.items[0], tree.Ratio)):
        return False
    row = first.terms[-1]
    named = scope.find(Label(row.text)) if isinstance(row, tree.Name) else None
    return isinstance(row, tree.BagOf | tree.ListOf) or bool(named and named.kind.is_collection)


def rows_by_state(scope: Scope, node: tree.BagOf) -> Term:
    """`{state: row, …}` as a list of `[state, row]`."""
    entries = [item.terms for item in node.items if isinstance(item, tree.Ratio) and len(item.terms) == 2]
    if len(entries) < len(node.items):
        raise ProbworkError("Each state needs one row, after a colon.", node.span, _ROWS)
    states = [_fixed(_state_name(scope, name), "A state") for name, _ in entries]
    with scope.within(like=kind_of_any(states) | _IN_ROW):
        rows = [_table(scope, row) for _, row in entries]
    return const(tuple(zip(states, rows, strict=True)), node.span)


def _table(scope: Scope, node: tree.Node) -> Value:
    """The value of some rows, or of one."""
    if (plain := _plain_numbers(node)) is not None:
        return plain
    return _fixed(
        scope.term(node, Want.NUMBER if isinstance(node, tree.ListOf) else Want.ITEM), "A chain's rows"
    )


def _plain_numbers(node: tree.Node) -> Value | None:
    """Lists of nothing but numerals and fractions. A large matrix is read far sooner with no term for each entry."""
    if isinstance(node, tree.ListOf):
        items = tuple(map(_plain_numbers, node.items))
        return None if any(item is None for item in items) else cast("Value", items)
    is_fraction = isinstance(node, tree.Binary) and node.sign == "/"
    return exact.read_number(node.span.text) if is_fraction or isinstance(node, tree.Numeral) else None


def _rows(scope: Scope, node: tree.Node, names: Sequence[Value]) -> tuple[tuple[Value, Bag], ...]:
    """Each state with its row, however they were written."""
    table = _table(scope, node)
    table = table.rows if isinstance(table, exact.Matrix) else table
    if not (table and isinstance(table, tuple) and all(isinstance(row, tuple) for row in table)):
        raise ProbworkError(f"`{node.span.text}` is not the rows of a chain.", node.span, _ROWS)
    limits.CHAIN_STATES.check(len(table))
    lines = [as_list(row) for row in table]
    with located(node.span):
        if all(len(line) == 2 and isinstance(line[1], Bag | NamedBag | tuple) for line in lines):
            states, entries = [line[0] for line in lines], [line[1] for line in lines]
            if len(set(states)) < len(states):
                twice = next(state for state in states if states.count(state) > 1)
                raise ProbworkError(f"State {spell(twice)} has two rows.", mend="Keep one.")
            if names and set(names) != set(states):
                raise ProbworkError(
                    "These rows name other states than `states` does.", mend="Leave `states` out."
                )
        else:
            states, entries = list(names or range(1, len(lines) + 1)), list(lines)
            if len(states) != len(lines):
                raise ProbworkError(
                    f"There are {len(lines)} rows and {len(states)} states.", mend="Name each row."
                )
        by_state = dict(zip(states, entries, strict=True))
        rows = tuple((state, _row(scope, state, by_state)) for state in names or states)
        MarkovChain.of(rows)
    return rows


def _row(scope: Scope, state: Value, rows: dict[Value, Value]) -> Bag:
    row = rows[state]
    if not isinstance(row, tuple):
        if strangers := [to for to in as_bag(row).counts if to not in rows]:
            mend = did_you_mean(name := spell(strangers[0]), map(spell, rows))
            raise ProbworkError(
                f"State {name} has no row.", mend=mend or f"If it is never left, add `{name}: {{{name}: 1}}`."
            )
        return as_bag(row)
    if len(row) != len(rows):
        raise ProbworkError(
            f"The row of state {spell(state)} has {len(row)} entries, and there are {len(rows)} rows.",
            mend="The matrix must be square, with a row and a column for each state.",
        )
    moves = {to: numbers.as_number(entry) for to, entry in zip(rows, row, strict=True) if entry != 0}
    for to, chance in moves.items():
        if unknowns := exact.unknowns_in(chance):
            scope.change(unknowns=scope.model.unknowns | {Label(str(unknown)) for unknown in unknowns})
        elif exact.sign(chance) < 0:
            raise ProbworkError(
                f"The chance of a move from {spell(state)} to {spell(to)} is {spell(chance)}, and cannot be negative."
            )
    return Bag(moves)


def _start(scope: Scope, node: tree.Node, states: Sequence[Value]) -> Term:
    """A bag of states, from a state, a bag, a pick or a row of chances."""
    with scope.within(like=kind_of_any(states) if isinstance(node, tree.Name) else Kind()):
        term = scope.term(node, Want.ITEM)
    term = term.operands[0] if isinstance(term, Trial) and term.name == "pick" else term
    if isinstance(term, Measure) and term.kind.bag:
        return term
    if term.is_random or term.measures:
        mend = "Give a state, or weights such as `start = {1: 1/2, 2: 1/2}`."
        raise ProbworkError("The start cannot depend on a result or a question.", node.span, mend)
    start = evaluate(term)
    start = start.entries if isinstance(start, exact.Matrix) else start
    if isinstance(start, tuple) and states and start not in states:
        if len(start) != len(states) or exact.simplest(exact.total(map(numbers.as_number, start))) != 1:
            mend = f"Give {len(states)} chances that add up to 1, one for each state."
            raise ProbworkError(f"`{node.span.text}` is no start for this chain.", node.span, mend)
        start = Bag.of(zip(states, map(numbers.as_number, start), strict=True))
    bag = start if isinstance(start, Bag) else Bag({start: 1})
    if not bag.counts:
        raise ProbworkError("This start has no states.", node.span, "Give one a weight above 0.")
    if states:
        require_states(bag.counts, states, node.span)
    return const(bag, node.span)


def require_states(named: Iterable[Value], states: Sequence[Value], span: Span | None) -> None:
    for stranger in (state for state in named if state not in states):
        names = [spell(state) for state in states]
        near = did_you_mean(spell(stranger), names) if isinstance(stranger, Label) else ""
        raise ProbworkError(
            f"{spell(stranger)} is not a state of this chain.",
            span,
            near or f"Its states are {listing(names)}.",
        )


def _by_rule(scope: Scope, function: tree.Name, start: tree.Node | None, names: tuple[Value, ...]) -> Term:
    """Its rows wait for a solver, which follows the rule from the start."""
    first = _start(scope, start, names) if start else FALSE
    if not (names or (start and isinstance(first, Const))):
        mend = f"Write `markov({function.text}, start = 0)`, or list them with `states = [...]`."
        raise ProbworkError("A rule needs a start, from which its states are found.", function.span, mend)
    kind, name = kind_of_any(names or as_bag(fixed_value(first)).counts), Label("the state")
    call = tree.Call(function.span, function, (tree.Name(function.span, name.text),))
    while True:
        # A label counts as a slip until the rule is known to lead to it.
        local = Local(scope.depth, kind=kind)
        with scope.within(locals={name: local}, depth=scope.depth + 1, is_lenient=True):
            step = scope.term(call, Want.ITEM)
        if kind == (kind := kind | step.kind):
            break
        limits.NESTING.check(str(kind).count("Kind") - 1, "This rule")
    if step.variables or step.measures:
        mend = "Let it use only its state, numbers and fresh trials."
        raise ProbworkError("A chain's rule cannot depend on a result or a question.", function.span, mend)
    return Trial(MARKOV_BY_RULE, (Let(local, TRUE, step), first, const(names)), kind=_chain_of(kind))


def named_chain(scope: Scope, node: tree.Node) -> Term | None:
    found = scope.find(Label(node.text)) if isinstance(node, tree.Name) else None
    return found.at(node.span) if found and found.kind.chain else None


def _states_of(scope: Scope, chain: Term) -> list[Value]:
    own = (step for step in scope.model.program if chain in written_by((step,)))
    trial = next(filter(is_chain, (chain, *terms_of(tuple(own)))), None)
    if trial is None or trial.name != MARKOV:
        raise needs_own_line(chain)
    return [as_list(row)[0] for row in as_list(fixed_value(trial.operands[0]))]


def _targets(scope: Scope, chain: Term, node: tree.Node) -> Term:
    """A state or a set of states, as a list."""
    states, labels = _states_of(scope, chain), scope.model.labels
    with scope.within(like=chain.kind.item):
        term = scope.term(node, Want.ITEM)
    scope.change(labels=labels)
    named = _fixed(term, "A state to look for")
    is_set = isinstance(named, Bag | tuple) and named not in states
    targets = as_bag(named).counts if is_set else {named: 1}
    require_states(targets, states, node.span)
    return const(tuple(state for state in states if state in targets), node.span)


def state_at(scope: Scope, chain: Term, node: tree.Index) -> Term:
    """`X[3]`, or the list `X[1..5]`."""

    def at(time: Term) -> Term:
        if isinstance(time, Const) and not time.unknowns:
            with located(node.place.span):
                exact.whole(time.value, STEPS)
        return Apply("state", (chain, time), kind=chain.kind.item)

    if node.column:
        mend = f"For an entry of its matrix, write `transitions({node.target.span.text})[1, 2]`."
        raise ProbworkError("A chain takes one time in its brackets.", node.span, mend)
    with scope.within(like=Kind()):
        times = scope.term(node.place, Want.NUMBER)
    if not times.kind.is_collection:
        return at(number(scope, node.place)).at(node.span)
    if any(is_infinity(part) for part in times.parts):
        name = node.target.span.text
        mend = f"For the whole of a path, use `hitting({name}, s) < inf` or `visits({name}, s)`."
        raise ProbworkError("A list of states must have an end.", node.span, mend)
    if not isinstance(times, Const):
        return scope.for_each(times, lambda time: (at(time), TRUE), node.span)
    states = tuple(at(const(time)) for time in as_list(times.value))
    return Apply("list", states, kind=list_of(chain.kind.item), span=node.span)


def clock(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    name, target = arguments_of(call, built_in).positional
    if not (chain := named_chain(scope, name)):
        mend = "Define one first, as in `X ~ markov([[1/2, 1/2], [1, 0]], start = 1)`."
        raise ProbworkError(f"`{name.span.text}` is not a Markov chain.", name.span, mend)
    return Apply(built_in.name, (chain, _targets(scope, chain, target)), kind=NUMBER)


def of_matrix(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    """`stationary`, `transitions` or `period`. They need no start, so bare rows will do for the chain."""
    name, *rest = arguments_of(call, built_in).positional
    if not (chain := named_chain(scope, name)):
        is_made = isinstance(name, tree.Call) and Label(name.function.text) == MARKOV
        made = tree.Call(name.span, tree.Name(name.span, MARKOV), (name,))
        chain = scope.term(name if is_made else made, Want.ITEM)
    targets = [_targets(scope, chain, node) for node in rest]
    if built_in.name == "period" and len(as_list(fixed_value(targets[0]))) != 1:
        raise ProbworkError("A period belongs to one state.", rest[0].span, built_in.mend)
    kind = NUMBER if targets else MATRIX if built_in.name == "transitions" else bag_of(chain.kind.item)
    return Measure(built_in.name, (chain, *targets), TRUE, kind=kind)


def indexed(scope: Scope, node: tree.Index) -> Term | None:
    """`X[3]` for a chain, and `stationary(X)[rain]`. None if the brackets are someone else's."""
    if chain := named_chain(scope, node.target):
        return state_at(scope, chain, node)
    is_call = isinstance(node.target, tree.Call) and Label(node.target.function.text) == "stationary"
    named = scope.find(Label(node.target.text)) if isinstance(node.target, tree.Name) else None
    match scope.term(node.target, Want.ITEM) if is_call else named:
        case Measure("stationary", (chain,)) as shares if not node.column:
            return replace(
                shares, operands=(chain, _targets(scope, chain, node.place)), kind=NUMBER, span=node.span
            )
    return None
