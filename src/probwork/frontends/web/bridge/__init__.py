"""What the page asks of Python. Everything crosses as JSON, and no call depends on an earlier one.

The page has a text cut into `problems`, and solves those that it has no results for. `editing` helps the editor,
`shelf` holds the user's files, and `practising` serves the other view. `data`, with the language's `words` and the
`manual`, is written into the site when it is built, to be of use before Python has loaded.
"""

import json
from collections.abc import Callable, Generator
from pathlib import Path
from pkgutil import resolve_name

from probwork.base.errors import ProbworkError
from probwork.base.faults import own_faults

# Each call, with the module that it is in.
_CALLS = {
    "outline": "problems",
    "solve": "problems",
    "export": "problems",
    "complete": "editing",
    "read": "shelf",
    "practise": "practising",
}


def call(name: str, arguments_json: str, emit: Callable[[str], None]) -> str:
    """The result of a call, or `{"error": …}`. What a call yields on the way goes to `emit`."""
    function = resolve_name(f"{__name__}.{_CALLS[name]}:{name}")
    try:
        with own_faults():
            result = function(**json.loads(arguments_json))
            while isinstance(result, Generator):
                try:
                    emit(json.dumps(next(result)))
                except StopIteration as end:
                    result = end.value
    except ProbworkError as error:
        result = {"error": str(error)}
    return json.dumps(result)


def site_data(practice_files: list[Path]) -> dict[str, str]:
    """The text of each file that the page fetches, by its name in the site."""
    from probwork.frontends.web.bridge import data

    return data.files(practice_files)
