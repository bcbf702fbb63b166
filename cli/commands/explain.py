from __future__ import annotations

import textwrap

import click

from cli.screen import Screen


def _codes(context: click.Context, param: click.Parameter, start: str) -> list[str]:
    from cli.explanations import EXPLANATIONS

    return [code for code in EXPLANATIONS if code.startswith(start)]


@click.command("explain")
@click.argument("code", required=False, shell_complete=_codes)
def command(code: str | None) -> None:
    """Say what a finding's code means and how it is usually fixed, or list the codes."""
    from asc_isa.faults import did_you_mean
    from cli.explanations import EXPLANATIONS

    screen = Screen()
    if code is None:
        return screen.table([["code", "when"], *([name, each.summary] for name, each in EXPLANATIONS.items())])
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
