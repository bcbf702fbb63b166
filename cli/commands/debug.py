from __future__ import annotations

from typing import TYPE_CHECKING

import click

from cli import options
from cli.findings import refuse

if TYPE_CHECKING:
    from assembler.support.limits import Limits
    from interpreter.chip.conditions import Conditions


@click.command("debug")
@click.argument("trace", type=click.Path())
@options.product
@options.named_files("--load", "Give a global buffer the data in this file.")
@options.conditions
@options.limits
def command(trace: str, product: str | None, load: dict[str, str], conditions: Conditions, limits: Limits) -> None:
    """Step through a trace in both directions, and ask where a value came from.

    Commands are read from the terminal or from standard input; `help` lists them.
    """
    from ascsim.inputs import prepare
    from ascsim.traces import AssemblyError, open_program
    from cli.debugger.prompt import run_prompt

    try:
        program = open_program(trace, None, product, load, limits)
        machine = prepare(program, load)
    except AssemblyError as error:
        raise refuse(error.findings, error.product, as_json=False) from None
    machine.conditions = conditions
    raise SystemExit(run_prompt(machine))
