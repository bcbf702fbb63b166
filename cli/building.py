"""What the commands that build a C++ program share: its options, its arguments, and a build that has failed."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from asc_isa.faults import Code, Fault
from ascsim.rendering.findings import verdict
from cli.findings import refuse, save_sarif
from cli.recordings import show_compile_error
from cli.screen import UNUSABLE, Screen

_OPTIONS = (
    click.option("-D", "defines", multiple=True, metavar="NAME[=VALUE]", help="Define a macro."),
    click.option("-I", "includes", multiple=True, metavar="FOLDER", help="Look for headers here."),
    click.option("--include", "headers", multiple=True, metavar="HEADER", help="Include this first in every source."),
    click.option("-l", "libraries", multiple=True, metavar="LIBRARY", help="Link with this library."),
    click.option("-L", "folders", multiple=True, metavar="FOLDER", help="Look for libraries here."),
    click.option("--std", default="gnu++17", show_default=True, metavar="STANDARD", help="C++17 or a later one."),
)
_ARGUMENTS = "ascsim.program_arguments"


class WithProgramArguments(click.Command):
    """What follows `--` is the program's."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        at = args.index("--") if "--" in args else len(args)
        ctx.meta[_ARGUMENTS] = args[at + 1 :]
        return super().parse_args(ctx, args[:at])

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- ARG...]"]


def program_arguments() -> list[str]:
    return click.get_current_context().meta[_ARGUMENTS]


def build_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the flags, and passes them on as one argument, `build`: that of `Sources.with_options` after the paths."""

    @functools.wraps(command)
    def with_build(**arguments: Any) -> Any:
        names = ("defines", "includes", "headers", "libraries", "folders", "std")
        return command(build=tuple(arguments.pop(name) for name in names), **arguments)

    return functools.reduce(lambda decorated, option: option(decorated), reversed(_OPTIONS), with_build)


@contextmanager
def refusing_failures(source: str, as_json: bool) -> Iterator[None]:
    """Ends the command if the program cannot be built or started."""
    from ascsim.recording.building.toolchain import CompileError
    from ascsim.traces import finding_of

    try:
        yield
    except Fault as fault:
        raise refuse([finding_of(fault, source)], None, as_json) from None
    except CompileError as error:
        faults = [error.missing, Fault(Code.SYNTAX, str(error).strip())]
        findings = [finding_of(fault, source) for fault in faults if fault]
        if as_json:
            raise refuse(findings, None, True) from None
        save_sarif(findings, failures=["the program does not build"])
        show_compile_error(Screen(), error, source)
        Screen().line(verdict(False), ": the program does not build")
        raise SystemExit(UNUSABLE) from None
