"""The workers' half of `probwork sheet`. What they send is plain, so that the parent never loads the engine."""

import pickle
from collections.abc import Iterator, Sequence
from typing import Any

from probwork.teaching.publishing import Publisher


class PicklingPublisher:
    def __init__(self, *arguments: Any) -> None:
        self._publisher = Publisher(*arguments)

    def work(self, first: int, stride: int) -> Iterator[str | bytes]:
        return (
            item if isinstance(item, str) else pickle.dumps(item)
            for item in self._publisher.work(first, stride)
        )

    def published(self, shares: list[bytes]) -> tuple[bytes, list[str], Sequence[str]]:
        content, warnings, advice = self._publisher.published(list(map(pickle.loads, shares)))
        return content, warnings, advice
