"""Many variants of a key at once: solved before anything is written, checked for weaknesses, and tabulated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from probwork.answers import Answer, Status
from probwork.answers.prose import Prose
from probwork.base.errors import listing
from probwork.base.progress import tracked
from probwork.checking.mistakes import Misworking
from probwork.model.resolving import resolve_question
from probwork.render.phrases import DIGITS, entry_rows, headline_phrase, phrase_text
from probwork.render.text import value_text
from probwork.syntax import tree
from probwork.teaching.key import Asked, Key, Paper, Problem, spelt_values


@dataclass(frozen=True)
class Coincidence:
    """A known mistake that gives the right answer to a question, in these variants. Each has its values."""

    id: str
    mistake: str
    says: str
    variants: dict[int, dict[str, str]]

    def __str__(self) -> str:
        told = (f"{variant} ({spelt_values(values)})" for variant, values in self.variants.items() if values)
        which = listing(told, most=4)
        where = f"variant{'s' if len(self.variants) > 1 else ''} {which}" if which else "every variant"
        return f"In {where}, question {self.id} cannot tell the right answer from {self.says}."


def papers(key: Key, variants: Sequence[int], steps: bool = True) -> list[Paper]:
    """Every one of these variants. The first that has no exact answer raises an error that names its values."""
    return [key.paper(variant, steps) for variant in tracked(variants, "Solving the variants")]


def weaknesses(key: Key, variants: Sequence[int]) -> list[str]:
    """What a teacher should know before handing these variants out, a sentence each."""
    return [*map(str, coincidences(key, variants)), *_unshown(key, variants)]


def coincidences(key: Key, variants: Sequence[int]) -> list[Coincidence]:
    """Variants that repeat a problem's values are named once, by the first of them."""
    found: dict[tuple[str, str], Coincidence] = {}
    cases = [
        (place, variant) for place in range(len(key.outlines)) for variant in _different(key, place, variants)
    ]
    for place, variant in tracked(cases, "Trying the known mistakes"):
        problem = key.problem(place, variant, steps=False)
        for asked in problem.questions:
            for name, says in _harmless_mistakes(asked).items():
                new = Coincidence(asked.answer.id, name, says, {})
                found.setdefault((new.id, name), new).variants[variant] = problem.values
    return list(found.values())


def table(key: Key, variants: Sequence[int], digits: int = DIGITS) -> list[list[str]]:
    """A heading, then a row for each variant with every problem's values and answers."""
    rows = [["Variant"], *([str(variant)] for variant in variants)]
    for place, outline in enumerate(key.outlines):
        heading, *body = problem_table(key, place, variants, digits)
        names = len(outline.values(1)) if outline.label else 0
        heading = [f"{outline.label}: {cell}" if at < names else cell for at, cell in enumerate(heading)]
        rows = [[*row, *more] for row, more in zip(rows, [heading, *body], strict=True)]
    return rows


def problem_table(key: Key, place: int, variants: Sequence[int], digits: int = DIGITS) -> list[list[str]]:
    """A heading, then one problem's values and answers in each variant."""
    outline = key.outlines[place]
    problems = (key.problem(place, variant, steps=False) for variant in variants)
    rows = ([*each.values.values(), *(_cell(q.answer, digits) for q in each.questions)] for each in problems)
    return [[*outline.values(1), *(f"Answer {id}" for id in outline.ids)], *rows]


def _cell(answer: Answer, digits: int) -> str:
    if answer.status is Status.EXACT:
        return value_text(answer.value, digits)
    rows = (" ".join(map(phrase_text, row)) for row in entry_rows(answer, digits))
    return "; ".join(rows) or phrase_text(headline_phrase(answer, digits))


def _different(key: Key, place: int, variants: Sequence[int]) -> list[int]:
    return sorted(
        {key.outlines[place].first_like(variant): variant for variant in reversed(variants)}.values()
    )


def _harmless_mistakes(asked: Asked) -> dict[str, str]:
    question = asked.entry.statement
    if not isinstance(question, tree.Ask) or asked.answer.status is not Status.EXACT:
        return {}
    mistaken = Misworking(*resolve_question(asked.model, question.expression), asked.answer).within_reach()
    return {each.name: each.says for each in mistaken if each.is_harmless}


def _unshown(key: Key, variants: Sequence[int]) -> Iterator[str]:
    """A student cannot know a value that the text leaves out, as when `{p}` stands inside `$…$`."""
    for place, outline in enumerate(key.outlines):
        first: dict[tuple[Prose, ...], tuple[int, Problem]] = {}
        for variant in _different(key, place, variants):
            problem = key.problem(place, variant, steps=False)
            text = tuple(item for item in problem.items if isinstance(item, Prose))
            earlier, other = first.setdefault(text, (variant, problem))
            if text and _answers(other) != _answers(problem):
                names = (
                    f"`{{{name}}}`" for name, value in problem.values.items() if other.values[name] != value
                )
                yield (
                    f"Variants {earlier} and {variant} of problem {outline.label or 1} have the same text "
                    f"and different answers. Put {listing(names)} in the text, outside any `$…$`."
                )
                break


def _answers(problem: Problem) -> list[str]:
    return [_cell(asked.answer, DIGITS) for asked in problem.questions]
