"""Statements that define a name or a function, and the blocks that hold them."""

from dataclasses import replace
from itertools import product, starmap

from probwork import limits
from probwork.errors import ProbworkError
from probwork.model.describe import describe
from probwork.model.evaluate import refuse_certain_fault, settled
from probwork.model.kinds import NUMBER, Kind
from probwork.model.model import Fact, Origin
from probwork.model.program import Assign, Branch, Instruction, Loop, Program, terms_of
from probwork.model.resolving.collections import both_label_and_variable
from probwork.model.resolving.names import number
from probwork.model.resolving.scope import Scope, Want
from probwork.model.terms import TRUE, Apply, If, Measure, Term, Variable, both, equals
from probwork.model.values import Label
from probwork.source import Span
from probwork.syntax import tree
from probwork.syntax.words import FIXED_FUNCTIONS

ROUNDS = Label("rounds")
_MOST_READINGS = 8


def is_mentioned(scope: Scope, name: Label) -> bool:
    return name in scope.model.names or name in scope.model.unknowns


def define_function(scope: Scope, statement: tree.Define, head: tree.Call) -> None:
    name = Label(head.function.text)
    if name in FIXED_FUNCTIONS or name in scope.model.functions:
        raise ProbworkError(f"The function `{name}` is already defined.", head.span, "Choose another name.")
    used = {Label(node.text) for node in statement.value.walk() if isinstance(node, tree.Name)}
    for parameter in head.arguments:
        if Label(parameter.span.text) not in used:
            mend = "Use it, or leave it out. A function with none is called as `throw()`."
            raise ProbworkError(f"The parameter `{parameter.span.text}` is never used.", parameter.span, mend)
    if any(
        isinstance(node, tree.Call) and Label(node.function.text) == name for node in statement.value.walk()
    ):
        raise ProbworkError(f"`{name}` calls itself.", statement.span, "Use a `repeat` or `while` block.")
    scope.change(functions={**scope.model.functions, name: statement})


def define_name(scope: Scope, statement: tree.Define, target: tree.Name) -> None:
    term = scope.term(statement.value, Want.ITEM)
    name = _new_name(scope, target)
    scope.change(defined_at={**scope.model.defined_at, name: statement.span})
    refuse_certain_fault(term)
    if scope.model.origins_of(term) == {Origin.RESULT}:
        _add_result(scope, name, term, statement.span)
        return
    if term.has_trial:
        term = _case_by_case(scope, name, term, statement.span)
    # Anything else is another name for its term.
    scope.change(names={**scope.model.names, name: term})


def _add_result(scope: Scope, name: Label, term: Term, span: Span) -> Variable:
    variable = _new_variable(scope, name, term.kind)
    scope.change(program=(*scope.model.program, Assign(variable, term, span)))
    return variable


def _case_by_case(scope: Scope, name: Label, term: Term, span: Span) -> Term:
    """A trial that depends on stated events is one trial for each case, independent of which case holds."""
    outside = [v for v in term.variables if scope.model.origins[v] is not Origin.RESULT]
    domains = [scope.model.domains.get(variable) for variable in outside]
    if not all(domain and domain.complete for domain in domains):
        raise _not_part_of_experiment(outside[0], term)
    cases = [dict(zip(outside, values, strict=True)) for values in product(*(d.values for d in domains if d))]
    limits.CASES.check(len(cases), f"`{name}`")
    results: list[Term] = []
    for case in cases:
        outcome = settled(term, case)  # type: ignore[arg-type]
        label = Label(f"{name} if {describe(both(*starmap(equals, case.items())))}")
        results.append(_add_result(scope, label, outcome, span) if outcome.is_random else outcome)
        scope.change(names={key: held for key, held in scope.model.names.items() if key != label})
    if any(scope.model.origins[v] is Origin.STATED for v in outside):
        sides = tuple(Apply("list", tuple(side)) for side in (results, outside))
        scope.model = scope.model.with_facts([Fact(Measure("independent", sides, TRUE, span=span), span)])
    chosen = results[-1]
    for case, result in zip(cases[:-1], results, strict=False):
        chosen = If(both(*starmap(equals, case.items())), result, chosen, kind=term.kind)
    return chosen


def _not_part_of_experiment(variable: Variable, term: Term) -> ProbworkError:
    mend = f"Define it by a trial, as in `{variable.name} ~ chance(0.3)`."
    return ProbworkError(
        f"This cannot depend on `{variable.name}`, which is not part of the experiment.", term.span, mend
    )


def _new_name(scope: Scope, target: tree.Name) -> Label:
    name = Label(target.text)
    if is_mentioned(scope, name):
        mend = "A name always means one result. Choose another, or move this above its first mention."
        raise ProbworkError(f"`{name}` is already in use.", target.span, mend)
    if name in scope.model.labels:
        raise both_label_and_variable(target)
    return name


def _new_variable(scope: Scope, name: Label, kind: Kind) -> Variable:
    version = sum(variable.name == name for variable in scope.model.origins)
    variable = Variable(name, version, kind=kind)
    scope.change(
        names={**scope.model.names, name: variable}, origins={**scope.model.origins, variable: Origin.RESULT}
    )
    return variable


def add_block(scope: Scope, block: tree.LoopBlock | tree.IfBlock) -> None:
    """Add a block. What a name may hold in a later round is only known once the block has been read."""
    before, kinds = scope.model, dict[Label, Kind]()
    for _ in range(_MOST_READINGS):
        with scope.within(is_lenient=True):
            known = dict(kinds)
            _Block(scope, kinds).read(block)
        scope.model = before
        if known == kinds:
            break
    program = _Block(scope, kinds).read(block)
    for term in terms_of(program):
        if outside := [
            v for v in term.variables if scope.model.origins[v] is not Origin.RESULT and term.is_random
        ]:
            raise _not_part_of_experiment(outside[0], term)
    scope.change(program=scope.model.program + program)


class _Block:
    """One reading of an outermost block."""

    def __init__(self, scope: Scope, kinds: dict[Label, Kind]) -> None:
        self.scope = scope
        self.kinds = kinds
        self.own: dict[Label, Variable] = {}

    def read(self, block: tree.LoopBlock | tree.IfBlock) -> Program:
        copies: list[Instruction] = []
        for name in _changed_in_loops(block):
            if (old := self.scope.model.names.get(name)) is not None:
                copies.append(Assign(self._variable(name, old.kind), old.at(None), block.span))
        return (*copies, self._instruction(block, in_loop=False))

    def _variable(self, name: Label, kind: Kind) -> Variable:
        kind = self.kinds[name] = self.kinds.get(name, Kind()) | kind
        if name not in self.own:
            self.own[name] = _new_variable(self.scope, name, kind)
        variable = replace(self.own[name], kind=kind)
        self.scope.change(names={**self.scope.model.names, name: variable})
        return variable

    def _body(self, statements: tuple[tree.Statement, ...], in_loop: bool) -> Program:
        return tuple(self._instruction(statement, in_loop) for statement in statements)

    def _instruction(self, statement: tree.Statement, in_loop: bool) -> Instruction:
        match statement:
            case tree.Define(target=tree.Name() as target):
                with self.scope.within(like=Kind(labels=self.kinds.get(Label(target.text), Kind()).labels)):
                    term = self.scope.term(statement.value, Want.ITEM)
                name = Label(target.text)
                if not (in_loop and name in self.scope.model.names):
                    _new_name(self.scope, target)
                return Assign(self._variable(name, term.kind), term, statement.span)
            case tree.IfBlock():
                return self._branch(statement, in_loop)
            case tree.LoopBlock():
                return self._loop(statement)
        raise ProbworkError(
            "Only definitions and blocks can stand inside a block.",
            statement.span,
            "Move this line below the block.",
        )

    def _branch(self, block: tree.IfBlock, in_loop: bool) -> Branch:
        condition = self.scope.event(block.condition)
        before = self.scope.model.names
        then = self._body(block.then, in_loop)
        after_then = self.scope.model.names
        self.scope.change(names=before)
        otherwise = self._body(block.otherwise, in_loop)
        # A name that only one branch defines has no value on the other path, so it ends with its branch.
        self.scope.change(names={n: term for n, term in self.scope.model.names.items() if n in after_then})
        return Branch(condition, then, otherwise, block.span)

    def _loop(self, block: tree.LoopBlock) -> Loop:
        control = number(self.scope, block.control) if block.word == "times" else None
        rounds = _new_variable(self.scope, ROUNDS, NUMBER)
        if block.word == "while":
            control = self.scope.event(block.control)
        body = self._body(block.body, in_loop=True)
        self.scope.change(names={**self.scope.model.names, ROUNDS: rounds})
        return Loop(block.word, control or self.scope.event(block.control), body, rounds, block.span)


def _changed_in_loops(block: tree.Statement) -> list[Label]:
    loops = (node for node in block.walk() if isinstance(node, tree.LoopBlock))
    targets = (node.target for loop in loops for node in loop.walk() if isinstance(node, tree.Define))
    return list(dict.fromkeys(Label(target.text) for target in targets if isinstance(target, tree.Name)))
