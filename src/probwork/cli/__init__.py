"""The command line. Each command is a module here, with `add_parser(commands)` and `run(options)`."""

import json
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from contextlib import closing, suppress
from importlib import import_module
from importlib.util import find_spec
from typing import NoReturn

import probwork
from probwork.cli.output import error_object
from probwork.errors import ProbworkError, did_you_mean, listing
from probwork.faults import own_faults
from probwork.progress import reporting
from probwork.terminal import Bar, OutputError, Screen, complaint, output_lost

# The key under which each command's JSON holds its results.
_COMMANDS = {
    "solve": "answers",
    "examples": "answers",
    "check": "results",
    "grade": "students",
    "predict": "",
}
_ERROR, _INTERRUPTED = 2, 130
_EPILOG = """\
With no command, probwork opens its prompt, or solves what is piped to it.

Try:
  probwork solve -e "x ~ die; ask P(x > 4 | x is even)"
  probwork examples bayes_exercises

Exit status: 0 if all is well, 1 for a contradiction or an answer not accepted,
2 for an error."""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ProbworkError(f"{message[:1].upper()}{message[1:]}.", mend=f"See `{self.prog} --help`.")


def main(arguments: list[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    try:
        with own_faults():
            return _run(words)
    except KeyboardInterrupt:
        _fail(words, ProbworkError("Stopped by Ctrl-C."), is_json=False)
        return _INTERRUPTED
    except ProbworkError as error:
        _fail(words, error, is_json="--json" in words and not isinstance(error, OutputError))
        return _ERROR


def _run(words: list[str]) -> int:
    if not words and sys.stdin and sys.stdin.isatty():
        from probwork.repl.conversation import converse

        return converse()
    words = words or ["solve", "-"]
    options = _parser(words[0]).parse_args(words)
    try:
        with closing(Bar()) as bar, reporting(bar):
            status: int = options.run(options)
        if sys.stdout:
            sys.stdout.flush()
    except BrokenPipeError as error:
        raise output_lost(sys.stdout, error) from None
    return status


def _parser(first: str) -> ArgumentParser:
    """A parser that knows only the command asked for, if one was, so that the others are not imported."""
    if first not in _COMMANDS and not first.startswith("-"):
        mend = did_you_mean(first, _COMMANDS) or f"The commands are {listing(_COMMANDS)}."
        mend = f"Try `probwork solve {first}`." if "." in first and " " not in first else mend
        raise ProbworkError(f"`{first}` is not a command.", mend=mend)
    parser = _Parser(
        prog="probwork",
        description=probwork.__doc__,
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"probwork {probwork.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [first] if first in _COMMANDS else _COMMANDS:
        if find_spec(f"probwork.cli.{name}"):
            import_module(f"probwork.cli.{name}").add_parser(commands)
    return parser


def _fail(words: list[str], error: ProbworkError, is_json: bool) -> None:
    with suppress(OutputError):  # There is nowhere left to say so.
        Screen(sys.stderr).show(complaint(error))
        if is_json:
            results = _COMMANDS.get(words[0]) or "answers"
            Screen(sys.stdout).write(json.dumps({results: [], "errors": [error_object(error)]}) + "\n")
