"""Writes the manual's instruction reference from the declarations: `python -m cli.reference docs`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import click

from asc_isa import registry
from asc_isa.instruction import Form, Instruction
from asc_isa.reference import ReferenceEntry

_TITLES = {
    "sync": "Synchronisation",
    "system": "System calls",
    "move": "Copies into and out of UB",
    "vector": "The vector unit",
    "reg": "Vector registers",
    "cube": "The cube unit",
    "scalar": "The scalar unit",
    "tile": "Tiles",
}
_GENERATED = "<!-- Written by `python -m cli.reference docs` from asc_isa/families/. Edit the declarations. -->"
_INTRODUCTION = """\
`ascsim isa NAME` shows the same for one name. Each entry gives its forms, then its rules with the code of the finding
that a breach gets. Braces list the choices for a part of a name: `asc_atomic_{inc,dec}` is two instructions. A `_sync`
form is the plain one followed by a barrier on all pipes. [fidelity.md](fidelity.md) says what is bit-exact."""


def _choices(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else "{" + ",".join(parts) + "}"


def _has_twin(form: Form, instruction: Instruction) -> bool:
    return form.synced() in instruction.forms


def _unsynced(instruction: Instruction) -> list[Form]:
    twins = [form.synced() for form in instruction.forms]
    return [form for form in instruction.forms if form not in twins]


def _title(instruction: Instruction) -> str:
    suffixes = list(dict.fromkeys(form.suffix for form in _unsynced(instruction)))
    return instruction.name + _choices(list(instruction.variants)) + _choices(suffixes)


def _entry(instruction: Instruction) -> Iterator[str]:
    first, forms = next(iter(instruction.variants)), _unsynced(instruction)
    names = dict.fromkeys(instruction.name + first + form.suffix for form in forms)
    overloads = [overload for name in names for overload in instruction.overloads(name) if overload.form in forms]
    entry = ReferenceEntry(instruction.name, instruction, overloads)
    stem = instruction.name + ("…" if len(instruction.variants) > 1 else first)
    yield f"### `{_title(instruction)}`\n\n{entry.summary} On {', '.join(entry.products)}."
    items = []
    for signature, remarks in entry.forms:
        overload = signature.first
        prototype = signature.prototype.replace(f"{overload.name}(", f"{stem}{overload.form.suffix}(", 1)
        remarks += ["also as `_sync`"] * _has_twin(overload.form, instruction)
        items.append(f"- `{prototype}`<br>{'; '.join(remarks)}")
    items += [f"- **{code}**: {text}" for code, text in entry.rules]
    yield from filter(None, ["\n".join(items), " ".join(entry.notes)])


def _callable(family: str) -> list[Instruction]:
    return [instruction for instruction in registry.family(family) if instruction.callable_by_name]


def _family_page(family: str) -> Iterator[str]:
    yield from (_GENERATED, f"# {_TITLES[family]}", "[The index](../instructions.md) says how to read an entry.")
    for module, instructions in groupby(_callable(family), lambda instruction: instruction.module):
        about = sys.modules[f"asc_isa.families.{module}"].__doc__ or ""
        yield f"## {module.partition('.')[2].replace('_', ' ').capitalize()}"
        yield from about.split("\n\n")[:1]
        for instruction in instructions:
            yield from _entry(instruction)


def _index() -> Iterator[str]:
    yield from (_GENERATED, "# Instructions", _INTRODUCTION)
    for family in registry.FAMILIES:
        yield f"## [{_TITLES[family]}](instructions/{family}.md)"
        yield ", ".join(f"`{title}`" for title in sorted({_title(each) for each in _callable(family)}))


def pages() -> dict[str, str]:
    """The text of each page, by its path below docs/."""
    paragraphs = {"instructions.md": _index(), **{f"instructions/{f}.md": _family_page(f) for f in registry.FAMILIES}}
    return {path: "\n\n".join(filter(None, each)) + "\n" for path, each in paragraphs.items()}


@click.command()
@click.argument("docs", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(docs: Path | None) -> None:
    """Rewrite the instruction reference in the folder DOCS, or print it."""
    for path, text in pages().items():
        if docs is None:
            click.echo(text)
        else:
            (docs / path).parent.mkdir(exist_ok=True)
            (docs / path).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
