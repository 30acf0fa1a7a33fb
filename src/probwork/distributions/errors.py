"""The refusal that lets another method be tried."""

from probwork.errors import Unsolved

__all__ = ["Unsolved"]
