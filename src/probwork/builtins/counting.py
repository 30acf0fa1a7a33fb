"""The objects that are counted, and the questions about neighbours in a list."""

from functools import partial

from probwork.builtins.records import BuiltIn, Trait

_SWITCH = ("true", "false")
_objects = partial(BuiltIn, page="counting")
_neighbours = partial(BuiltIn, page="counting", reader="counting.of_neighbours", traits=Trait.SAFE)

COUNTING = (
    _objects(
        "arrangement(bag); arrangement(k, bag)",
        "one of the orderings of all the items, or of k; a ring if `circular = true`",
        'word ~ arrangement(letters("BANANAS")); n(all)',
        "420",
        reader="counting.taken",
        options=dict.fromkeys(("alike", "circular", "replace"), _SWITCH),
    ),
    _objects(
        "selection(k, bag)",
        "one of the sets of k items; with `replace = true`, an item may come again",
        "team ~ selection(3, 1..8); n(1 in team)",
        "21",
        reader="counting.taken",
        options=dict.fromkeys(("alike", "replace"), _SWITCH),
    ),
    _objects(
        "groups(bag, sizes); groups(bag, number = k)",
        "one of the ways to split the items into groups, which are `named` or not",
        "pairs ~ groups(1..6, [2, 2, 2], named = false); n(all)",
        "15",
        reader="counting.groups",
        options={"named": _SWITCH, "alike": _SWITCH, "number": ()},
    ),
    _neighbours(
        "together(list, x)",
        "whether the items that match x, a value or a set, form one block",
        "P(together(shuffle(1..5), {1, 2}))",
        "2/5",
        evaluation="counting.together",
    ),
    _neighbours(
        "apart(list, x)",
        "whether no two items that match x are neighbours",
        "P(apart(coins(3), H))",
        "5/8",
        evaluation="counting.apart",
    ),
    _neighbours(
        "gap(list, a, b)",
        "the fewest items between one that matches a and another that matches b",
        "gap([4, 7, 7, 9], 4, 9)",
        "2",
        evaluation="counting.gap",
    ),
)
