"""The functions that the page calls: JSON in, JSON out."""

import json
from collections.abc import Callable
from pathlib import Path


def call(name: str, arguments_json: str, emit: Callable[[str], None]) -> str:
    from probwork.render.json import answer_json
    from probwork.session import solve

    return json.dumps([answer_json(answer) for answer in solve(json.loads(arguments_json)["text"])])


def site_data(practice_files: list[Path]) -> dict[str, str]:
    return {}
