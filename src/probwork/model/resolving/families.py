"""The named distributions, as trials."""

from probwork.model.resolving.arguments import Function

FAMILIES: dict[str, Function] = {}
