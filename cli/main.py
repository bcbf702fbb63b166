"""The `ascsim` command."""

from __future__ import annotations

import atexit
import errno
import gc
import importlib
import os
import sys
from itertools import takewhile

import click

import ascsim
from asc_isa.faults import Code
from cli import commands
from cli.progress import ProgressBar

atexit.register(gc.freeze)  # or the interpreter would go through all that a run has made, only to end

INTERRUPTED = 130
CLOSED_PIPE = 141


def _drop_output() -> None:
    """Points standard output at the null device, so that Python's flush at exit does not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _refuse_as_json(error: click.UsageError) -> None:
    from assembler.support.findings import Finding
    from cli.findings import refuse

    command = error.ctx.command_path if error.ctx else "ascsim"
    is_file = isinstance(error, click.BadParameter) and "does not exist" in error.message
    finding = Finding(Code.FILE if is_file else Code.SYNTAX, "error", command, 0, error.format_message())
    finding.help = f"see `{command} --help`"
    refuse([finding], None, as_json=True)


class _Commands(click.Group):
    """Imports a command only when it is called or listed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(file[:-3] for file in os.listdir(commands.__path__[0]) if file[0] != "_" and file.endswith(".py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{commands.__name__}.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> object:
        bar, own = ProgressBar(), list(takewhile(lambda word: word != "--", ctx.args))
        try:
            try:
                with bar.shown():
                    return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except click.UsageError as error:
            if "--json" in own:
                _refuse_as_json(error)
            raise
        except BrokenPipeError:
            _drop_output()
            ctx.exit(CLOSED_PIPE)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            from cli.screen import UNUSABLE

            _drop_output()
            click.echo(f"error[file]: cannot write the output: {error.strerror}", err=True)
            ctx.exit(UNUSABLE)
        except KeyboardInterrupt as interrupt:
            click.echo(f"\ninterrupted {str(interrupt) or bar.latest}".rstrip(), err=True)
            ctx.exit(INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(ascsim.__version__, prog_name="ascsim", message="%(prog)s %(version)s")
def main() -> None:
    """Assemble, replay and debug Ascend kernels, with no device and no toolkit.

    Exit status: 0 no error; 1 the run or comparison found one; 2 the input could not be used.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # tiles are small, and on a busy machine more threads only spin
