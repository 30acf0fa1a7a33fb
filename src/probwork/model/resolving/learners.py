"""The functions that ask a classifier for something, such as `predict` and `accuracy`."""

from probwork.model.resolving.arguments import Function

LEARNERS: dict[str, Function] = {}
