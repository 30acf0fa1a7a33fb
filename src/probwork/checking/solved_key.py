"""A key as marking sees it, wherever it is solved."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property

from probwork.checking.marks import Contents, Mark, Question, Response

# An export's variant is looked for among the first so many, and then among more.
_SEARCHED = (20, 50, 100, 200, 500)


class SolvedKey(ABC):
    def __init__(self) -> None:
        self._problems: dict[tuple[int, int], dict[str, Question]] = {}
        self._papers: dict[int, list[Question]] = {}

    @property
    @abstractmethod
    def contents(self) -> Contents: ...

    @abstractmethod
    def solve(self, place: int, variant: int) -> list[Question]:
        """The questions of the problem at this place."""

    @abstractmethod
    def marks(self, question: Question, responses: Iterable[Response]) -> dict[Response, Mark]: ...

    @abstractmethod
    def plain_mark(self, question: Question, response: Response) -> Mark:
        """Quicker, as it names no mistake and gives no hint."""

    @abstractmethod
    def warnings(self, question: Question) -> list[str]:
        """What a teacher should know about a question: the mistakes that it cannot catch."""

    @cached_property
    def varies(self) -> bool:
        return any(section.count > 1 for section in self.contents.sections if section.ids)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {id: place for place, section in enumerate(self.contents.sections) for id in section.ids}

    def count(self, question: Question) -> int:
        """The number of different variants that its problem has."""
        return self.contents.sections[question.problem].count

    def question(self, id: str, variant: int) -> Question:
        place = self._places[id]
        if (kept := (place, (variant - 1) % self.contents.sections[place].count)) not in self._problems:
            self._problems[kept] = {question.id: question for question in self.solve(place, variant)}
        return self._problems[kept][id]

    def questions(self, variant: int = 1) -> list[Question]:
        if variant not in self._papers:
            self._papers[variant] = [self.question(id, variant) for id in self._places]
        return self._papers[variant]

    def ever_more(self, question: Question) -> Iterator[list[Question]]:
        """The question in its first few variants, and then in more of them."""
        for most in sorted({min(most, self.count(question)) for most in _SEARCHED}):
            yield [self.question(question.id, variant) for variant in range(1, most + 1)]
