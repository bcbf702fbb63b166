"""Options that several commands share."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from assembler.support.limits import MEANINGS, Limits, out_of_memory
from cli.findings import keep_sarif_path, refuse
from cli.memory import capped

if TYPE_CHECKING:
    from ascsim.blocks import BlockChoice

product = click.option("--product", metavar="P", help="a2, a3 or 950; overrides the trace's `.product`.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON value, and nothing else.")
sarif = click.option(
    "--sarif",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    callback=keep_sarif_path,
    expose_value=False,
    help="Also write the findings as SARIF, for a code review.",
)


def _codes(context: click.Context, param: click.Parameter, values: tuple[str, ...]) -> frozenset[str]:
    if not values:
        return frozenset()
    from ascsim.accepting import checked_codes

    try:
        return checked_codes(values)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


allow = click.option(
    "--allow", multiple=True, metavar="CODE", callback=_codes, help="Accept such findings, unless they stop the run."
)


def _blocks(context: click.Context, param: click.Parameter, value: str | None) -> BlockChoice | None:
    if value is None:
        return None
    from ascsim.blocks import BlockChoice

    try:
        return BlockChoice.of(value)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


only_blocks = click.option(
    "--only-blocks", metavar="LIST", callback=_blocks, help="Run just these blocks of each launch, as in 0,3,last."
)
show_blocks = click.option(
    "--show-blocks", metavar="LIST", callback=_blocks, help="Put just these blocks on a timeline, as in 0,3,last."
)


def conditions(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds --pedantic and --cores, and passes them on as one argument, `conditions`."""

    @click.option("--pedantic", is_flag=True, help="Also warn of what depends on the kernel before or after.")
    @click.option("--cores", type=click.IntRange(1), metavar="N", help="The chip's AI cores. [default: the most]")
    @functools.wraps(command)
    def with_conditions(pedantic: bool, cores: int | None, **arguments: Any) -> Any:
        from interpreter.chip.conditions import Conditions

        return command(conditions=Conditions(pedantic, cores), **arguments)

    return with_conditions


def timeout(help: str) -> Callable[[Any], Any]:
    return click.option("--timeout", type=click.FloatRange(0, min_open=True), metavar="SECONDS", help=help)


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


class _Size(click.ParamType):
    name = "size"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        match = re.fullmatch(r"([1-9][0-9]{0,29}) ?(?:([KMGT])(?:I?B)?)?", str(value).upper())
        if not match:
            self.fail(f"{value!r} is no size: give bytes, or write it as in 512M or 8G", param, ctx)
        return int(match[1]) << 10 * " KMGT".index(match[2] or " ")


def _limited(command: Callable[..., Any], names: Sequence[str], caps_memory: bool) -> Callable[..., Any]:
    @functools.wraps(command)
    def with_limits(**arguments: Any) -> Any:
        chosen = Limits(**{name: arguments.pop(f"max_{name}") for name in names})
        with chosen.in_force():
            with suppress(MemoryError), capped(chosen.memory) if caps_memory else nullcontext():
                return command(limits=chosen, **arguments)
            raise _refuse_for_memory(arguments)

    for name in reversed(names):
        default, is_size = getattr(Limits(), name), MEANINGS[name].startswith("bytes")
        text = f"Allow this many {MEANINGS[name]}. [default: {f'{default >> 30}G' if is_size else default}]"
        flag, kind = f"--max-{name.replace('_', '-')}", _Size() if is_size else click.IntRange(1)
        click.option(flag, type=kind, default=default, metavar="N", help=text)(with_limits)
    return with_limits


def _refuse_for_memory(arguments: dict[str, Any]) -> SystemExit:
    """Where no line can be named, the finding is about the command's files."""
    from ascsim.traces import finding_of

    params = click.get_current_context().command.params
    given = [arguments[param.name] for param in params if param.name and isinstance(param, click.Argument)]
    files = [", ".join(map(str, each)) if isinstance(each, tuple) else str(each) for each in given]
    return refuse([finding_of(out_of_memory(), ", ".join(files))], None, arguments.get("as_json", False))


def limits(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the --max-... flags, and passes them on as one argument, `limits`."""
    return _limited(command, Limits._fields, caps_memory=True)


def dump_limits(command: Callable[..., Any]) -> Callable[..., Any]:
    """For a command that reads no trace."""
    return _limited(command, ["memory"], caps_memory=True)


def recording_limits(command: Callable[..., Any]) -> Callable[..., Any]:
    """The compiler and the user's program would inherit a cap on memory, so there is none."""
    return _limited(command, Limits._fields, caps_memory=False)
