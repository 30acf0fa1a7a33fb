"""What may come next at the prompt: a function of the text before the cursor and of what the model holds."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from probwork.builtins import BUILT_INS
from probwork.frontends.gallery import examples
from probwork.frontends.repl import vocabulary
from probwork.frontends.repl.help import TOPICS
from probwork.frontends.repl.messages import COMMANDS, Contents
from probwork.render import SUFFIXES
from probwork.syntax.words import fold

_PLAIN_NAME = re.compile(r"[^\W\d]\w*( \w+)*")
_JOINING_WORDS = frozenset({"and", "or", "in", "if", "for"})
_READ_BY = {"data": (".csv", ".tsv", ".txt", ".xlsx"), "network": (".bif",)}
_WRITTEN_AS = {"load": (".prob",), "save": (".prob",), "export": SUFFIXES}
# A name is looked for in this many words before the cursor.
_MOST_WORDS = 8


class Suggestion(NamedTuple):
    """Text to take the place of the last `replaces` characters, and a word on what it is."""

    text: str
    replaces: int
    note: str = ""


def suggestions(before: str, contents: Contents) -> list[Suggestion]:
    found = (
        _for_command(before.lstrip()) if before.lstrip().startswith(":") else _for_statement(before, contents)
    )
    distinct: dict[str, Suggestion] = {}
    for suggestion in found:
        distinct.setdefault(suggestion.text, suggestion)
    return list(distinct.values())


def _for_command(typed: str) -> Iterable[Suggestion]:
    name, space, argument = typed[1:].partition(" ")
    argument = argument.lstrip()
    if not space:
        return _starting(name, ((command, does) for command, (_, does) in COMMANDS.items()))
    choices = {
        "steps": ("on", "off"),
        "help": [*TOPICS, *BUILT_INS],
        "examples": examples(),
        "load": examples(),
    }
    words = _starting(argument, _noted(choices.get(name, ()), "example" if name == "load" else ""))
    return [*_paths(argument, _WRITTEN_AS[name]), *words] if name in _WRITTEN_AS else words


def _for_statement(before: str, contents: Contents) -> Iterator[Suggestion]:
    line = before.rpartition("\n")[2]
    code = re.sub(r'"[^"]*"', '""', line)
    if code.count('"') % 2:
        typed = line.rpartition('"')[2]
        if endings := _READ_BY.get(fold(_function(before.rpartition('"')[0]))):
            yield from (
                s if s.text.endswith("/") else s._replace(text=f'{s.text}"') for s in _paths(typed, endings)
            )
        else:
            yield from _starting(typed, ((f'{name}"', note) for name, note in _own(contents)))
    elif "#" not in code and "//" not in code:
        yield from _for_words(code.rpartition(";")[2], _function(before), contents)


def _for_words(statement: str, function: str, contents: Contents) -> Iterator[Suggestion]:
    starts = [found.start() for found in re.finditer(r"(?<![^\W\d])[^\W\d]\w*", statement)][-_MOST_WORDS:]
    starts = [start for start in starts if re.fullmatch(r"[\w ]*", statement[start:])]
    start = starts[-1] if starts and not statement.endswith(" ") else len(statement)
    word, lead = statement[start:], statement[:start].strip()
    yield from _starting(word, _expected(lead, function, contents))
    # A name may be several words, so each run of words that ends at the cursor may be the start of one.
    for start in starts:
        yield from _starting(statement[start:], ((_spelt(name), note) for name, note in _own(contents)))
    if word:
        yield from _starting(word, _built_in(is_first=not lead))


def _expected(lead: str, function: str, contents: Contents) -> Iterator[tuple[str, str]]:
    """What this very place calls for: a picture, an option, or a value of what stands before `=`."""
    options = vocabulary.options_of(function)
    yield from _noted(vocabulary.PICTURES.get(lead.casefold(), ()), "picture")
    if lead.endswith(("(", ",")):
        yield from ((f"{option} = ", "option") for option in options)
    if compared := re.fullmatch(r"(.*?)\s*(?:!?=|≠|\bis(?: not)?)", lead):
        subject = fold(compared[1])
        for name, values in (*options.items(), *contents.values.items()):
            if name and re.search(rf"(?<!\w){re.escape(name)}$", subject, re.IGNORECASE):
                yield from _noted(map(_spelt, values), name)


def _own(contents: Contents) -> Iterator[tuple[str, str]]:
    yield from contents.nouns.items()
    for name, values in contents.values.items():
        yield from _noted(values, f"value of {name}" if name else "label")


def _built_in(is_first: bool) -> Iterator[tuple[str, str]]:
    yield from _noted(vocabulary.STATEMENT_WORDS if is_first else vocabulary.KEYWORDS, "")
    yield from (
        (name, f"{built_in.usages[0]}: {built_in.description}") for name, built_in in BUILT_INS.items()
    )
    yield from _noted(vocabulary.CONSTANTS, "")


def _function(before: str) -> str:
    """The name of the function whose brackets the cursor is in."""
    open_calls: list[str] = []
    for name, bracket in re.findall(r"((?<!\w)\w+)?([][(){}])", re.sub(r'"[^"\n]*"', "", before)):
        if bracket in "([{":
            open_calls.append(name)
        else:
            del open_calls[-1:]
    return open_calls[-1] if open_calls else ""


def _paths(typed: str, endings: tuple[str, ...]) -> list[Suggestion]:
    """The folders, and the files with these endings, that the last part of a path may be the start of."""
    folder, stem = os.path.split(typed)
    found: list[tuple[str, str]] = []
    with suppress(OSError, RuntimeError, ValueError):
        for path in sorted(Path(folder).expanduser().iterdir()):
            is_wanted = path.is_dir() or path.suffix.lower() in endings
            if is_wanted and (stem or not path.name.startswith(".")):
                found.append((f"{path.name}/" if path.is_dir() else path.name, ""))
    return _starting(stem, found)


def _spelt(name: str) -> str:
    is_plain = _PLAIN_NAME.fullmatch(name) and _JOINING_WORDS.isdisjoint(name.casefold().split())
    return name if is_plain else f'"{name}"'


def _noted(words: Iterable[str], note: str) -> Iterator[tuple[str, str]]:
    return ((word, note) for word in words)


def _starting(typed: str, choices: Iterable[tuple[str, str]]) -> list[Suggestion]:
    start = typed.casefold()
    fitting = ((text, note) for text, note in choices if text.removeprefix('"').casefold().startswith(start))
    return [Suggestion(text, len(typed), note) for text, note in fitting]
