"""The instruction reference as Markdown pages, for `ascsim isa --markdown`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import groupby
from pathlib import Path

from asc_isa import registry
from asc_isa.instruction import Form, Instruction
from asc_isa.reference import ReferenceEntry
from ascsim.files import replacing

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
_GENERATED = "<!-- Written by `ascsim isa --markdown` from asc_isa/families/. Edit the declarations. -->"
_INTRODUCTION = """\
`ascsim isa NAME` shows the same for one name. Each entry gives its forms, then its rules with the code of the finding
that a breach gets. Braces list the choices for a part of a name: `asc_atomic_{inc,dec}` is two instructions. A `_sync`
form is the plain one followed by a barrier on all pipes. The manual's fidelity.md says what is bit-exact."""


def _choices(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else "{" + ",".join(parts) + "}"


def group_summary(instruction: Instruction) -> str:
    """What holds for all instructions of its module: the first paragraph of that module's docstring."""
    docstring = sys.modules[f"asc_isa.families.{instruction.module}"].__doc__ or ""
    return " ".join(docstring.partition("\n\n")[0].split())


def _unsynced(instruction: Instruction) -> list[Form]:
    synced = [form.synced() for form in instruction.forms]
    return [form for form in instruction.forms if form not in synced]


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
        if overload.form.synced() in instruction.forms:
            remarks.append("also as `_sync`")
        items.append(f"- `{prototype}`<br>{'; '.join(remarks)}")
    items += [f"- **{code}**: {text}" for code, text in entry.rules]
    yield from filter(None, ["\n".join(items), " ".join(entry.notes)])


def _by_name(instruction: Instruction) -> Iterator[Instruction]:
    """Yields the instruction, and a copy for each group of its aliases whose names are made in another way."""
    groups: dict[tuple[str, tuple[str, ...]], Instruction] = {}
    for form in (*instruction.forms, *instruction.aliases):
        name, variants = form.stem or instruction.name, form.variants or instruction.variants
        if (key := (name, tuple(variants))) not in groups:
            group = groups[key] = copy(instruction)
            group.name, group.variants, group.forms, group.aliases = name, variants, (), ()
        groups[key].forms += (form,)
    yield from groups.values()


def _callable(family: str) -> list[Instruction]:
    callable_ones = (instruction for instruction in registry.family(family) if instruction.callable_by_name)
    return [entry for instruction in callable_ones for entry in _by_name(instruction)]


def _family_page(family: str) -> Iterator[str]:
    yield from (_GENERATED, f"# {_TITLES[family]}", "[The index](../instructions.md) says how to read an entry.")
    for module, group in groupby(_callable(family), lambda instruction: instruction.module):
        instructions = list(group)
        yield f"## {module.partition('.')[2].replace('_', ' ').capitalize()}"
        yield group_summary(instructions[0])
        for instruction in instructions:
            yield from _entry(instruction)


def _index() -> Iterator[str]:
    yield from (_GENERATED, "# Instructions", _INTRODUCTION)
    for family in registry.FAMILIES:
        yield f"## [{_TITLES[family]}](instructions/{family}.md)"
        yield ", ".join(f"`{title}`" for title in sorted({_title(each) for each in _callable(family)}))


def pages() -> dict[str, str]:
    """The text of each page, by its relative path."""
    paragraphs = {"instructions.md": _index(), **{f"instructions/{f}.md": _family_page(f) for f in registry.FAMILIES}}
    return {path: "\n\n".join(filter(None, each)) + "\n" for path, each in paragraphs.items()}


def write_pages(folder: Path) -> int:
    """Writes the pages into `folder`, which is made if need be. Returns how many there are."""
    texts = pages()
    (folder / "instructions").mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        with replacing(folder / path) as stream:
            stream.write(text.encode())
    return len(texts)
