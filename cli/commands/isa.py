from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ascsim.rendering.sheet import counted
from cli import options
from cli.findings import refuse
from cli.screen import Screen, print_json

if TYPE_CHECKING:
    from asc_isa.reference import ReferenceEntry


def _names(context: click.Context, param: click.Parameter, start: str) -> list[str]:
    from asc_isa import registry

    return [name for name in registry.names() if name.lower().startswith(start.lower())]


@click.command("isa")
@click.argument("name", required=False, shell_complete=_names)
@click.option("--product", metavar="P", help="Only what this product has: a2, a3 or 950.")
@click.option(
    "--markdown", type=click.Path(path_type=Path), metavar="FOLDER", help="Write the whole reference there, as pages."
)
@options.as_json
def command(name: str | None, product: str | None, markdown: Path | None, as_json: bool) -> None:
    """List the instructions, or show one's forms and rules."""
    from asc_isa import reference
    from asc_isa.faults import Code, Fault
    from asc_isa.products import product_named
    from ascsim.traces import finding_of
    from cli.reference import group_summary

    if markdown:
        if name or product or as_json:
            raise click.UsageError("--markdown writes every instruction: leave out NAME, --product and --json")
        return _write_markdown(markdown)
    try:
        chosen = product_named(product) if product else None
        entries = reference.entries_named(name, chosen) if name else reference.entries(chosen)
    except Fault as fault:
        if name and fault.code == Code.UNKNOWN_INSTRUCTION and _is_of_cpp_api(name):
            fault.help = "for a call of the C++ API, see docs/recording-cpp.md; a recording shows its instructions"
        raise refuse([finding_of(fault, "ascsim isa")], None, as_json) from None
    screen = Screen()
    if name and as_json:
        print_json({**reference.detailed_json(entries), "group": group_summary(entries[0].instruction)})
    elif name:
        for entry in entries:
            _show(screen, entry, group_summary(entry.instruction))
    elif as_json:
        print_json(reference.listing(entries))
    else:
        rows = [[row["name"], " ".join(row["products"]), row["summary"]] for row in reference.listing(entries)]
        screen.table([["name", "products", "what it does"], *rows])
        screen.line(f"{counted(len(rows), 'name')}; `ascsim isa NAME` shows the forms and rules of one")


def _is_of_cpp_api(name: str) -> bool:
    from ascsim.recording.building.own_names import own_words

    word = name.removeprefix("AscendC::")
    return word[:1].isupper() and not word.isupper() and word in own_words()


def _write_markdown(folder: Path) -> None:
    from asc_isa.faults import Code, Fault
    from ascsim.traces import finding_of
    from cli.reference import write_pages

    try:
        count = write_pages(folder)
    except OSError as error:
        fault = Fault(Code.FILE, str(error), help="name a folder that can be written")
        raise refuse([finding_of(fault, str(folder))], None, as_json=False) from None
    Screen().line(f"wrote {counted(count, 'page')}; start at {folder / 'instructions.md'}")


def _show(screen: Screen, entry: ReferenceEntry, group: str) -> None:
    screen.line((entry.name, "bold"), f" on {', '.join(entry.products)}")
    screen.line(f"  {entry.summary}")
    for signature, remarks in entry.forms:
        screen.line("  ", (signature.prototype, "cyan"))
        screen.line(f"      {'; '.join(remarks)}")
    for code, text in entry.rules:
        screen.line("  ", (f"[{code}]", "yellow"), f" {text}")
    for note in entry.notes:
        screen.line(f"  {note}")
    if group:
        screen.line("  ", ("Its group: ", "dim"), group)
    screen.line()
