"""Trees, Venn diagrams and chains in lines and corners."""

import re
from collections.abc import Iterator, Sequence

from probwork.answers.figures import Branch, StateDiagram, Tree, Venn
from probwork.render.lines import Lines, broken, clipped, padded, printable, width_of
from probwork.render.phrases import cell_text, region_label

# A run of 0s and 1s is a region, by the events that it lies in. A run of letters is an event's name.
_TWO = """
┌───────────────────────────────────────────────────┐
│  ╭─aaaaaaaaaaaaaaaaaaaaaaaaaaa─╮                  │
│  │              ╭──────────────┼──────────────╮   │
│  │              │              │              │   │
│  │ [10________] │ [11________] │ [01________] │   │
│  │              │              │              │   │
│  ╰──────────────┼──────────────╯              │   │
│                 ╰─BBBBBBBBBBBBBBBBBBBBBBBBBBB─╯   │
│  [00________]                                     │
└───────────────────────────────────────────────────┘
"""
_THREE = """
┌─────────────────────────────────────────────────────────────────────┐
│ ╭─aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa─╮                            │
│ │                        ╭─────────────┼─BBBBBBBBBBBBBBBBBBBBBB─╮   │
│ │      [100_______]      │[110________]│      [010_______]      │   │
│ │           ╭────────────┼─────────────┼────────────╮           │   │
│ │           │[101_______]│[111________]│[011_______]│           │   │
│ ╰───────────┼────────────┼─────────────╯            │           │   │
│             │            ╰──────────────────────────┼───────────╯   │
│             │             [001________]             │               │
│             ╰─ccccccccccccccccccccccccccccccccccccc─╯ [000_______]  │
└─────────────────────────────────────────────────────────────────────┘
"""


def venn_text(venn: Venn) -> Lines:
    key: list[str] = []

    def filled(slot: re.Match[str]) -> str:
        width = len(slot[0])
        if not slot[1]:
            name = f" {clipped(venn.names['abc'.index(slot[0][0].lower())], width - 2)} "
            return "─" * (width - width_of(name)) + name if slot[0].isupper() else padded(name, width, "─")
        text = region_label(venn.regions, slot[1], width, key)
        return padded(" " * ((width - width_of(text)) // 2) + text, width)

    outline = (_TWO if len(venn.names) == 2 else _THREE).strip()
    rows = re.sub(r"\[([01]+)_+\]|a+|B+|c+", filled, outline).split("\n")
    return [[("", row)] for row in (*rows, *(row for entry in key for row in broken(entry, len(rows[0]))))]


def tree_text(tree: Tree, room: int) -> Lines:
    """Left to right as a book draws it, or as an outline where that would be too wide."""
    rows = list(_across(tree.branches, list(map(_widths, tree.stages()))))
    root = printable(f"{tree.root} ─" if tree.root else "─")
    margin, edge = " " * width_of(root), max(width_of(path) for path, _ in rows)
    rows = [((margin if n else root) + padded(path, edge), product) for n, (path, product) in enumerate(rows)]
    if any(width_of(f"{path}  {product}") > room for path, product in rows):
        root_line: Lines = [[("", clipped(tree.root, room))]] if tree.root else []
        return [*root_line, *_outline(tree.branches, room)]
    return [[("", path), ("mark", f"  {product}")] for path, product in rows]


def chain_text(diagram: StateDiagram, room: int) -> Lines:
    """Each state with its moves, as a tree of one stage."""
    edge, lines = max(width_of(printable(name)) for name in diagram.states), Lines()
    for place, name in enumerate(diagram.states):
        moves = (move for move in diagram.moves if move.source == place)
        arrows = tuple(Branch(f"→ {diagram.states[move.target]}", move.chance) for move in moves)
        lines += tree_text(Tree(arrows, padded(printable(name), edge)), room)
    return lines


def _widths(stage: Sequence[Branch]) -> tuple[int, int]:
    chances = max(width_of(cell_text(branch.chance)) for branch in stage)
    return chances, max(width_of(printable(branch.name)) for branch in stage)


def _product(branch: Branch) -> str:
    return cell_text(branch.product) if branch.product else ""


def _across(branches: Sequence[Branch], columns: list[tuple[int, int]]) -> Iterator[tuple[str, str]]:
    (chances, names), *later = columns
    for place, branch in enumerate(branches):
        is_last = place == len(branches) - 1
        fork = ("└" if is_last else "├") if place else ("─" if is_last else "┬")
        edge = f"{fork}─ {padded(cell_text(branch.chance) + ' ', chances + 2, '─')} "
        if not branch.branches:
            yield edge + printable(branch.name), _product(branch)
            continue
        start = edge + padded(printable(branch.name) + " ", names + 2, "─")
        below = padded("" if is_last else "│", width_of(start))
        for row, (path, product) in enumerate(_across(branch.branches, later)):
            yield (below if row else start) + path, product


def _outline(branches: Sequence[Branch], room: int) -> Lines:
    rows = list(_down(branches, ""))
    edge = max((width_of(fork + label) for fork, _, label, product in rows if product), default=0)
    lines: Lines = []
    for fork, below, label, product in rows:
        row, left = padded(fork + label, edge), max(room - len(fork), room // 3)
        if width_of(f"{row}  {product}") <= room:
            lines.append([("", row), ("mark", f"  {product}")])
        else:
            lines += ([("", (below if n else fork) + part)] for n, part in enumerate(broken(label, left)))
            lines += ([("", below), ("mark", part)] for part in broken(product, left) if part)
    return lines


def _down(branches: Sequence[Branch], margin: str) -> Iterator[tuple[str, str, str, str]]:
    """For each branch: what stands before it, what stands before any row below it, its label and product."""
    for place, branch in enumerate(branches):
        fork, below = ("└─ ", "   ") if place == len(branches) - 1 else ("├─ ", "│  ")
        label = f"{cell_text(branch.chance)} ─ {printable(branch.name)}"
        yield margin + fork, margin + below, label, _product(branch)
        yield from _down(branch.branches, margin + below)
