"""From the syntax tree to terms: what each name means where it stands."""

# Importing these registers their kinds of node with `resolve`.
from probwork.model.resolving import arithmetic, calls, collections, comparisons, logic, names  # noqa: F401
from probwork.model.resolving.scope import Scope, Want
from probwork.model.resolving.statements import extend, resolve_question

__all__ = ["Scope", "Want", "extend", "resolve_question"]
