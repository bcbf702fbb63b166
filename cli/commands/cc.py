from __future__ import annotations

import sys

import click

import ascsim
from cli.screen import FOUND_ERROR, Screen


class _WithCompilerFlags(click.Command):
    """They follow the compiler's rules, and not click's."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args if args in (["--help"], ["-h"]) else ["--", *args])


@click.command("cc", cls=_WithCompilerFlags, options_metavar="")
@click.argument("arguments", nargs=-1, metavar="[FLAG | FILE]...")
def command(arguments: tuple[str, ...]) -> None:
    """Compile and link as the vendor's bisheng, for ascsim.

    It takes a C++ compiler's flags, and these of the vendor's:

    \b
      --npu-arch=dav-2201|dav-3510
      --cce-aicore-arch=dav-c220|dav-c310, with -vec or -cube for one kind of core
      --cce-soc-version=NAME
      --cce-auto-sync[=off]
      -x asc|cce|c++

    The exit status is 1 if the build fails.
    """
    if "--version" in arguments:
        return click.echo(f"ascsim {ascsim.__version__}, in the place of bisheng")

    from asc_isa.faults import Code, Fault
    from ascsim.recording.building.processes import give_up, on_interrupt
    from ascsim.recording.building.toolchain import CompileError
    from ascsim.toolkit.driver import Driver
    from ascsim.toolkit.flags import read_command_line
    from cli.recordings import show_compile_error, show_fault

    screen = Screen(sys.stderr)
    try:
        with on_interrupt(give_up):
            return Driver(read_command_line(arguments)).run()
    except CompileError as error:
        show_compile_error(screen, error, "ascsim cc")
    except Fault as fault:
        show_fault(screen, fault, "ascsim cc")
    except BrokenPipeError:
        raise
    except OSError as error:
        show_fault(screen, Fault(Code.FILE, f"{error.filename}: {error.strerror}"), "ascsim cc")
    raise SystemExit(FOUND_ERROR)
