"""Options that several commands share."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import click

from assembler.limits import MEANINGS, Limits

product = click.option("--product", metavar="P", help="a2, a3 or 950; overrides the trace's `.product`.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON value, and nothing else.")


def _pairs(context: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    pairs = {}
    for value in values:
        name, _, file = value.partition("=")
        if not (name and file):
            raise click.BadParameter(f"{value!r} is not NAME=FILE, as in x=input.bin")
        if name in pairs:
            raise click.BadParameter(f"{name} is given twice")
        pairs[name] = file
    return pairs


def named_files(flag: str, help: str) -> Callable[[Any], Any]:
    return click.option(flag, multiple=True, metavar="NAME=FILE", callback=_pairs, help=help)


def limits(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the --max-... flags, and passes them on as one argument, `limits`."""

    @functools.wraps(command)
    def with_limits(**arguments: Any) -> Any:
        chosen = Limits(*(arguments.pop(f"max_{name}") for name in Limits._fields))
        return command(limits=chosen, **arguments)

    for name, default in reversed(Limits()._asdict().items()):
        flag, text = f"--max-{name.replace('_', '-')}", f"Allow this many {MEANINGS[name]}. [default: {default}]"
        click.option(flag, type=click.IntRange(1), default=default, metavar="N", help=text)(with_limits)
    return with_limits
