"""Working for questions that only count: `C(8, 2)`, or `count(a + b = 7 for a in 1..6 for b in 1..6)`."""

from contextlib import suppress

from probwork import exact
from probwork.answers import Answer, Equation, Note, Step, maths
from probwork.base.errors import ProbworkError
from probwork.model.model import Model, Origin
from probwork.model.program import Assign
from probwork.model.resolving import Scope, Want
from probwork.model.terms import Const, Term, Trial, Variable, both, const
from probwork.model.values import Label, as_bag
from probwork.steps import rules
from probwork.steps.shorten import long_product
from probwork.syntax import tree

_MOST_FACTORS = 1_000


def counting_steps(model: Model, question: tree.Node, found: Answer) -> tuple[Step, ...]:
    """The steps for an answer that no source had to find, or none."""
    call = tree.bare(question)
    if not isinstance(call, tree.Call) or Label(call.function.text) in model.functions:
        return ()
    name, scope = maths.Text(found.question), Scope(model, is_question=True)
    with suppress(ProbworkError):
        match call.function.text, call.arguments:
            case "C" | "perm" as function, (n, r):
                return _selections(
                    name, scope.term(n, Want.NUMBER), scope.term(r, Want.NUMBER), function == "C"
                )
            case "count", (tree.Comprehension() as listed,):
                return _choices(scope, listed, exact.tidy(found.value))
    return ()


def _selections(name: maths.Math, items: Term, chosen: Term, is_unordered: bool) -> tuple[Step, ...]:
    match items, chosen:
        case Const(int(n)), Const(int(r)) if 0 < r <= min(n, _MOST_FACTORS):
            in_order = long_product([maths.Num(n - taken) for taken in range(r)])
        case _:
            return ()
    why, formula = f"Choose {r} of {n} items, one after another.", in_order
    if is_unordered:
        why += f" Order does not matter, so divide by the {r}! orders of each choice."
        formula = maths.over(in_order, maths.Factorial(maths.Num(r)))
    return (rules.COUNTING.step(Note(why), Equation(name, formula)),)


def _choices(scope: Scope, listed: tree.Comprehension, count: exact.Number) -> tuple[Step, ...]:
    picks: dict[Label, Variable] = {}
    program = []
    for clause in listed.clauses:
        with scope.within(locals=dict(picks)):
            choices = scope.term(clause.over, Want.ITEM)
        label = Label(clause.name.text)
        if not isinstance(choices, Const) or choices.unknowns or label in picks:
            return ()
        bag, kind = as_bag(choices.value), choices.kind.item
        picks[label] = Variable(label, kind=kind)
        program.append(Assign(picks[label], Trial("pick", (const(bag),), kind=kind), clause.span))
    with scope.within(locals=dict(picks)):
        event = both(
            *(scope.event(each) for each in (*(c.condition for c in listed.clauses), listed.body) if each)
        )
    if (
        not event.variables
        or event.measures
        or event.unknowns
        or not set(event.variables) <= set(picks.values())
    ):
        return ()
    from probwork.solvers.counting import steps_for_choices

    origins = dict.fromkeys(picks.values(), Origin.RESULT)
    return steps_for_choices(Model(names=picks, origins=origins, program=tuple(program)), event, count)
