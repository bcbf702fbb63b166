from __future__ import annotations

import textwrap

import click

from cli.device_errors import DEVICE_ERRORS, DeviceError, error_named, look_for
from cli.screen import Screen


def _codes(context: click.Context, param: click.Parameter, start: str) -> list[str]:
    from cli.explanations import EXPLANATIONS

    return [code for code in EXPLANATIONS if code.startswith(start)]


@click.command("explain")
@click.argument("code", required=False, shell_complete=_codes)
def command(code: str | None) -> None:
    """Say what a finding's code or a device's error code means, or list the codes."""
    from asc_isa.faults import did_you_mean
    from cli.explanations import EXPLANATIONS

    screen = Screen()
    if code is None:
        screen.table([["code", "when"], *([name, each.summary] for name, each in EXPLANATIONS.items())])
        return screen.line("It also knows a device's common error codes, such as 507015.")
    if found := error_named(code):
        return _show_device_error(screen, *found)
    if code.isdigit():
        known = ", ".join(map(str, sorted(DEVICE_ERRORS)))
        raise click.UsageError(f"{code} is not among the device's error codes that ascsim knows: {known}")
    name = code.lower().partition("[")[2].rstrip("]") or code.lower()
    if name not in EXPLANATIONS:
        raise click.UsageError(
            f"no finding has the code {code!r}; {did_you_mean(name, EXPLANATIONS) or 'leave it out for a list'}"
        )
    summary, meaning, fix = EXPLANATIONS[name]
    screen.line((name, "bold"), f": {summary}")
    for paragraph in (meaning, f"Fix: {fix}"):
        screen.line()
        for line in textwrap.wrap(paragraph, 100):
            screen.line(line)


def _show_device_error(screen: Screen, number: int, error: DeviceError) -> None:
    screen.line((str(number), "bold"), f": ACL_ERROR_RT_{error.name}")
    screen.line()
    screen.line(error.meaning)
    if error.findings:
        screen.line()
        screen.line(f"Record the kernel with the same inputs and blocks, and {look_for(error.findings)}.")
        screen.line("If the runtime's log has the core's fault, `ascsim show LOG` says which block it was.")
