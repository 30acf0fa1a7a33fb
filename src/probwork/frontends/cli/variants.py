"""`probwork variants`: every variant's values and answers, and the variants that test a student badly."""

import sys
from argparse import Namespace
from contextlib import closing
from pathlib import Path
from typing import Any

from probwork.base import limits
from probwork.files.saving import write_cells
from probwork.frontends.cli import solve
from probwork.frontends.terminal import Bar, Screen
from probwork.frontends.worker import Worker

_SHOWN = 20
_SECONDS = 30


def add_parser(commands: Any) -> None:
    summary = "solve many variants of a key, and list their values and answers"
    parser = commands.add_parser("variants", help=summary, description=f"{summary.capitalize()}.")
    add = parser.add_argument
    add("key", metavar="KEY", help="a .prob file with `vary` lines")
    add("--variants", type=solve.variant_number, metavar="N", help=f"how many (default: all, up to {_SHOWN})")
    add("--timeout", type=solve.seconds, default=_SECONDS, metavar="S", help="seconds a problem")
    add("-o", "--output", type=Path, metavar="FILE", help="write the table as .csv, .tsv or .xlsx")
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    from probwork.render.lines import prose

    limits.VARIANTS.check(options.variants or 0)
    key, complaints = solve.read_text(options.key), Screen(sys.stderr)
    maker = "probwork.frontends.cli.tabulating:Tabulator"
    with closing(Bar()) as bar, Worker(maker, key, options.variants, _SHOWN, listener=bar) as worker:
        weaknesses = [said for said in worker.stream("survey", timeout=options.timeout) if said]
        if options.output:
            write_cells(options.output, worker.call("rows"), [Path(key.name)] if key.name else [])
            complaints.say(f"Wrote {options.output}.")
        else:
            Screen(sys.stdout).show(worker.call("lines"))
    for said in weaknesses:
        complaints.show([[], *prose(f"Warning: {said}", "open")])
    return 0
