"""The prompt's commands, and what its worker replies. Nothing here needs sympy, or even the parser."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from probwork.base.errors import ProbworkError, did_you_mean, listing
from probwork.render import SUFFIXES

if TYPE_CHECKING:
    from probwork.render.lines import Lines

# What follows each command's name, and what it does.
COMMANDS = {
    "help": ("[TOPIC]", "examples on a topic, or how a function is written"),
    "facts": ("", "list what has been stated, by number"),
    "undo": ("", "take back the last change to the model"),
    "forget": ("N", "drop the statements with these numbers"),
    "reset": ("", "start again with an empty model"),
    "steps": ("on|off", "show the working with each answer, or leave it out"),
    "why": ("", "show the steps of the last answer"),
    "load": ("FILE", "carry out a .prob file, or an example"),
    "save": ("FILE", "write the model and its questions as a .prob file"),
    "export": ("FILE", "write worked solutions as .md, .tex or .html"),
    "examples": ("[NAME]", "list the example files, or solve one"),
    "practice": ("[NAME]", "practise on a shipped set or a file, with verdicts and hints"),
    "quit": ("", "leave; so does Ctrl-D"),
}
_ALIASES = {
    "?": "help",
    "": "help",
    "exit": "quit",
    "clear": "reset",
    "back": "undo",
    "restart": "reset",
    "example": "examples",
    "practise": "practice",
}
# The commands that need no colon. Those that write a file or drop a chosen statement always need it.
_BARE = re.compile(
    r"(help\b|\?|examples?\b)[ (]*([\w :]*)\)?|(steps) (on|off)"
    r"|(facts|undo|back|reset|clear|restart|why|quit|exit)(?:\(\))?",
    re.IGNORECASE,
)


class Contents(NamedTuple):
    """What a model holds: a line for the toolbar, the kind of each name, and each variable's labels."""

    summary: str = "nothing stated yet"
    nouns: Mapping[str, str] = {}
    values: Mapping[str, list[str]] = {}


class Reply(NamedTuple):
    """Lines to show. After a change, `memory` is the workbook, pickled, for a new worker to go on from."""

    lines: "Lines"
    stands_apart: bool = False
    why: "Lines | None" = None
    memory: bytes = b""
    contents: Contents | None = None


class Command(NamedTuple):
    name: str
    argument: str = ""

    @classmethod
    def read(cls, line: str) -> "Command":
        """The command on a line such as `:forget 2`. Its name may be cut short, if that is not ambiguous."""
        typed, _, argument = line.strip().removeprefix(":").strip().partition(" ")
        typed = _ALIASES.get(typed.casefold(), typed.casefold())
        names = [name for name in COMMANDS if name.startswith(typed)]
        if len(names) != 1:
            mend = f"It may be `:{'` or `:'.join(names)}`." if names else did_you_mean(f":{typed}", _SPELT)
            raise ProbworkError(f"There is no command `:{typed}`.", mend=mend or "`:help` lists them.")
        command, takes = cls(names[0], argument.strip()), COMMANDS[names[0]][0]
        if not takes.startswith("[") and bool(takes) != bool(command.argument):
            raise command.misused()
        return command

    def misused(self) -> ProbworkError:
        return ProbworkError(f"Write it as `{f':{self.name} {COMMANDS[self.name][0]}'.strip()}`.")

    @property
    def path(self) -> Path:
        """The file that it names. One to be saved gets `.prob` if it has no ending."""
        path = Path(self.argument.strip("\"'“”"))
        path = path.expanduser() if path.parts[:1] == ("~",) else path
        if not path.name or path.is_dir():
            raise ProbworkError(f"`{self.argument}` is a folder.", mend="Name a file.")
        if self.name == "export" and path.suffix.lower() not in SUFFIXES:
            raise ProbworkError(f"`{path}` must end in {listing(SUFFIXES, 'or')}.")
        is_bare = not path.suffix and (self.name == "save" or path.with_suffix(".prob").exists())
        return path.with_suffix(".prob") if is_bare else path


def with_colon(line: str, contents: Contents) -> str:
    """`undo` as `:undo`, unless the user has a name that is spelt so. Any other line is left as it is."""
    own = {name.casefold() for name in contents.nouns}
    if not (bare := _BARE.fullmatch(line)) or {line.casefold(), re.split(r"[ (]", line.casefold())[0]} & own:
        return line
    return ":" + " ".join(filter(None, bare.groups()))


_SPELT = [f":{name}" for name in COMMANDS]
