"""From text to a frozen tree with source spans. It needs no sympy, so a prompt can use it at once."""

from probwork.syntax.parser import is_unfinished, parse, parse_expression

__all__ = ["is_unfinished", "parse", "parse_expression"]
