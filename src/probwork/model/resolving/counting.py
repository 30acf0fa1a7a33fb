"""Reading arrangements, selections and groups, and the questions about neighbours in a list."""

from collections.abc import Iterable
from dataclasses import replace

from probwork.base.errors import ProbworkError
from probwork.builtins import BuiltIn
from probwork.model.kinds import NUMBER, TRUTH, list_of
from probwork.model.objects import Objects, at_random, unequal_chances
from probwork.model.program import are_different, needed_for, objects_in
from probwork.model.resolving.arguments import Arguments, arguments_of
from probwork.model.resolving.collections import collection
from probwork.model.resolving.lists import refuse_unordered
from probwork.model.resolving.matching import test, value_for
from probwork.model.resolving.names import number
from probwork.model.resolving.scope import Scope, Want, apply
from probwork.model.resolving.trials import bag_for_trial, switch
from probwork.model.terms import TRUE, Const, Term, const
from probwork.model.values import Bag, as_bag, as_list
from probwork.syntax import tree


def taken(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    """An arrangement or a selection."""
    given = arguments_of(call, built_in)
    *size, bag = given.positional
    objects = Objects(
        built_in.name,
        bag_for_trial(scope, bag),
        _sizes(scope, size[0]) if size else None,
        is_ring=bool(switch(scope, given, "circular")),
        is_replaced=bool(switch(scope, given, "replace")),
    )
    if objects.is_replaced and not size:
        mend = f"Write it as `arrangement(3, {bag.span.text}, replace = true)`."
        raise ProbworkError("With `replace = true`, an arrangement needs its length.", call.span, mend)
    return _one_of(scope, call, given, objects)


def groups(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    given = arguments_of(call, built_in)
    bag, *listed = given.positional
    if bool(listed) == ("number" in given.named):
        raise ProbworkError(
            "`groups` needs their sizes or their number, and not both.", call.span, built_in.mend
        )
    sizes = _sizes(scope, listed[0] if listed else given.named["number"])
    if listed and not sizes.kind.list:
        mend = "List the sizes, as in `[4, 4, 4]`, or say how many groups, as in `number = 3`."
        raise ProbworkError(f"`{listed[0].span.text}` is not a list of sizes.", listed[0].span, mend)
    all_differ = listed and isinstance(sizes, Const) and len(set(each := as_list(sizes.value))) == len(each)
    if (is_named := switch(scope, given, "named")) is None and not all_differ:
        mend = "Add `named = true` if it matters which group is which, and `named = false` if not."
        raise ProbworkError(
            "These groups may have names, or be only a way to split the items.", call.span, mend
        )
    objects = Objects(
        "groups", bag_for_trial(scope, bag), sizes, is_named=is_named is not False, by_number=not listed
    )
    return _one_of(scope, call, given, objects)


def _sizes(scope: Scope, node: tree.Node) -> Term:
    sizes = scope.term(node, Want.NUMBER)
    if not sizes.kind.is_collection:
        return number(scope, node)
    if sizes.kind.item != NUMBER:
        mend = "Write a size as `3` or `2..5`. It comes before the bag, but the sizes of groups come after."
        raise ProbworkError(f"`{node.span.text}` is not a size.", node.span, mend)
    return sizes


def _one_of(scope: Scope, call: tree.Call, given: Arguments, objects: Objects) -> Term:
    _refuse_trials(objects.parts)
    bag, is_alike = objects.bag, _is_alike(scope, given, objects.bag)
    if objects.is_replaced and is_alike and isinstance(bag, Const):
        # Alike items that may come again are as good as one.
        bag, is_alike = replace(bag, value=Bag(dict.fromkeys(as_bag(bag.value).counts, 1))), False
    objects = replace(objects, bag=bag, is_alike=is_alike, span=call.span)
    if scope.named is call:
        scope.objects[call.span] = objects
    elif not objects.is_fair:
        raise unequal_chances(objects)
    return at_random(objects, scope.depth)


def _refuse_trials(operands: Iterable[Term]) -> None:
    if inner := next((operand for operand in operands if operand.has_trial), None):
        raise ProbworkError("This is a trial of its own.", inner.span, "Name its result first, with `~`.")


def _is_alike(scope: Scope, given: Arguments, bag: Term) -> bool | None:
    """What is taken from an earlier object keeps that object's reading."""
    said = switch(scope, given, "alike")
    if are_different(scope.model.program, bag, as_people=False):
        return False
    if said is not None:
        return said
    if are_different(scope.model.program, bag):
        return False
    is_from_alike = any(each.is_alike for each in objects_in(needed_for(scope.model.program, (bag,))))
    return True if bag.kind.item.letter or is_from_alike else None


def of_neighbours(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    """The operation is given only which items match, so all the others are one kind to it."""
    listed, *sought = arguments_of(call, built_in).positional
    items = collection(scope, listed)
    refuse_unordered(call, items)
    values = [value_for(scope, replace(items, kind=items.kind.item), "=", node) for node in sought]
    _refuse_trials(values)

    def marks(item: Term) -> tuple[Term, Term]:
        tests = [test(scope, item, "in" if x.kind.is_collection else "=", x, call.span) for x in values]
        return tests[0] if len(tests) == 1 else apply("list", *tests, kind=list_of(TRUTH)), TRUE

    kind = NUMBER if built_in.name == "gap" else TRUTH
    is_ring = const(items.kind.order == "ring")
    return apply(built_in.name, scope.for_each(items, marks, items.span), is_ring, kind=kind, span=call.span)
