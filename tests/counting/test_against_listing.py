"""Every count, and the working for it, against a plain listing of the objects."""

import random
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product

import pytest

import probwork

KINDS = "ABCD"


def kinds(items):
    return [kind for kind, _ in items]


def turnings(row):
    return [row[at:] + row[:at] for at in range(len(row))] or [row]


def together(row, marked, is_ring):
    def is_block(one):
        places = [at for at, kind in enumerate(one) if kind in marked]
        return not places or places[-1] - places[0] == len(places) - 1

    return any(map(is_block, turnings(row) if is_ring else [row]))


def gap(row, first, second, is_ring):
    pairs = [(i, j) for i, j in permutations(range(len(row)), 2) if row[i] in first and row[j] in second]
    distances = [min(abs(i - j), len(row) - abs(i - j)) if is_ring else abs(i - j) for i, j in pairs]
    return min(distances, default=1000) - 1


def any_order_event(rng, present, name="x"):
    a, b, k = rng.choice(present), rng.choice(present), rng.randint(0, 3)
    return rng.choice(
        [
            (f"{a} in {name}", lambda x: a in x),
            (f"count({name} is {a}) = {k}", lambda x: x.count(a) == k),
            (f"count({name} is {a}) <= {k}", lambda x: x.count(a) <= k),
            (f"count({name} in {{{a}, {b}}}) > {k}", lambda x: sum(i in (a, b) for i in x) > k),
            (f"count({name} is {a}) > count({name} is {b})", lambda x: x.count(a) > x.count(b)),
            (f"distinct({name}) = {k + 1}", lambda x: len(set(x)) == k + 1),
            (f"len({name}) is even", lambda x: len(x) % 2 == 0),
        ]
    )


def row_event(rng, present, length, is_ring):
    a, b, k = *rng.sample(present, 2), rng.randint(0, 2)
    marked = rng.choice([a, a + b])
    listed = "{" + ", ".join(marked) + "}"
    events = [
        (f"together(x, {listed})", lambda x: together(x, marked, is_ring)),
        (f"apart(x, {listed})", lambda x: gap(x, marked, marked, is_ring) > 0),
        (f"gap(x, {a}, {b}) = {k}", lambda x: gap(x, a, b, is_ring) == k),
        (f"gap(x, {a}, {listed}) > {k}", lambda x: gap(x, a, marked, is_ring) > k),
    ] * 2 + [any_order_event(rng, present)]
    if length and not is_ring:
        i, j = rng.randint(1, length), rng.randint(1, length)

        def place(x, kind):
            return x.index(kind) + 1 if kind in x else 0

        events += [
            (f"x[{i}] = {a}", lambda x: x[i - 1] == a),
            (f"x[{i}] = x[{j}]", lambda x: x[i - 1] == x[j - 1]),
            (f"count(x[1..{j}] is {a}) = {k}", lambda x: x[:j].count(a) == k),
            (f"position(x, {a}) < position(x, {b})", lambda x: place(x, a) < place(x, b)),
            (f"position(reverse(x), {a}) = {i}", lambda x: place(x[::-1], a) == i),
        ]
    return rng.choice(events)


def groups_event(rng, present, fewest_named):
    text, holds = any_order_event(rng, present, "g")
    events = [
        (f"any({text} for g in x)", lambda x: any(map(holds, x))),
        (f"all({text} for g in x)", lambda x: all(map(holds, x))),
        ("len(x) = 2", lambda x: len(x) == 2),
    ]
    if fewest_named:
        at, kind = rng.randint(1, fewest_named), rng.choice(present)
        events.append((f"{kind} in x[{at}]", lambda x: kind in x[at - 1]))
    return rng.choice(events)


def combined(rng, make):
    (one, first), (other, second) = make(), make()
    return rng.choice(
        [
            (one, first),
            (one, first),
            (f"not ({one})", lambda x: not first(x)),
            (f"({one}) and ({other})", lambda x: first(x) and second(x)),
            (f"({one}) or ({other})", lambda x: first(x) or second(x)),
            (f"({one}) and not ({other})", lambda x: first(x) and not second(x)),
        ]
    )


def splits(items, numbers, sizes, is_named):
    found = set()
    for number in numbers:
        for homes in product(range(number), repeat=len(items)):
            groups = [tuple(x for x, at in zip(items, homes, strict=True) if at == g) for g in range(number)]
            if [len(g) for g in groups] == sizes if sizes else all(groups):
                found.add(tuple(groups if is_named else sorted(groups)))
    return [[kinds(group) for group in each] for each in found]


def described(rng):
    """A description, its objects, and a maker of events about them."""
    counts = {kind: rng.choice([1, 1, 2, 3]) for kind in KINDS[: rng.randint(2, 4)]}
    while sum(counts.values()) > 6:
        counts[max(counts, key=counts.get)] -= 1
    is_alike, present = rng.random() < 0.5, list(counts)
    items = [(kind, 0 if is_alike else at) for kind, count in counts.items() for at in range(count)]
    bag = "{" + ", ".join(f"{kind}: {count}" for kind, count in counts.items()) + "}"
    options = f"alike = {str(is_alike).lower()}"
    name = rng.choice(["arrangement", "arrangement", "selection", "groups"])
    if name == "groups":
        is_named, number = rng.random() < 0.5, rng.randint(1, min(3, len(items)))
        cuts = [0, *sorted(rng.sample(range(1, len(items)), number - 1)), len(items)]
        sizes = [cuts[at + 1] - cuts[at] for at in range(number)] if rng.random() < 0.6 else None
        numbers = [number] if sizes else range(rng.randint(1, number), number + 1)
        how = sizes or f"number = {numbers[0]}..{number}"
        text = f"groups({bag}, {how}, named = {str(is_named).lower()}, {options})"
        fewest = numbers[0] if is_named else 0
        return text, splits(items, numbers, sizes, is_named), lambda: groups_event(rng, present, fewest)
    is_whole, is_ring = (
        name == "arrangement" and rng.random() < 0.6,
        name == "arrangement" and rng.random() < 0.4,
    )
    is_replaced = not is_whole and rng.random() < 0.3
    high = len(items) if is_whole else rng.randint(1, min(4, len(items)))
    low = high if is_whole or rng.random() < 0.7 else rng.randint(1, high)
    size = "" if is_whole else f"{high}, " if low == high else f"{low}..{high}, "
    options += f", replace = {str(is_replaced).lower()}" + (", circular = true" if is_ring else "")
    if name == "selection":
        take = combinations_with_replacement if is_replaced else combinations
    else:
        take = (lambda items, k: product(items, repeat=k)) if is_replaced else permutations
    pool = sorted(set(items)) if is_replaced else items
    found = {min(turnings(x)) if is_ring else x for k in range(low, high + 1) for x in take(pool, k)}

    def event():
        return any_order_event(rng, present) if name == "selection" else row_event(rng, present, low, is_ring)

    return f"{name}({size}{bag}, {options})", [kinds(each) for each in found], event


@pytest.mark.parametrize("seed", range(150))
def test_a_count_is_that_of_the_listing(seed):
    rng = random.Random(seed)
    text, objects, make = described(rng)
    events = [("all", lambda _: True), *(combined(rng, make) for _ in range(4))]
    program = f"x ~ {text}\n" + "\n".join(f"ask n({event})" for event, _ in events)
    *counts, chance = probwork.solve(f"{program}\nask P({events[1][0]})")
    expected = [sum(map(holds, objects)) for _, holds in events]
    assert [answer.value for answer in counts] == expected, program
    assert all(answer.steps for answer in counts)
    if chance.status.value == "exact":
        assert chance.value == Fraction(expected[1], expected[0]), program
    else:
        assert "equally likely" in chance.message
