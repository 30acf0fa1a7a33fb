"""From the syntax tree to terms: what each name means where it stands.

`statements` is the door, with `declarations`, `definitions`, `joint` and `blocks` behind it.
A `Scope` resolves an expression by its kind of node:
`names`, `arithmetic`, `logic`, `comparisons` (with `matching`), `collections` or `calls`. A
built-in's record names its reader, in `functions`, `lists`, `measures`, `trials`, `families`, `learners`
or `simulations`.
"""

# Importing these registers their kinds of node with `resolve`.
from probwork.model.resolving import arithmetic, calls, collections, comparisons, logic, names, trials  # noqa: F401
from probwork.model.resolving.scope import NotDefined, Scope, Want
from probwork.model.resolving.statements import extend, resolve_question

__all__ = ["NotDefined", "Scope", "Want", "extend", "resolve_question"]
