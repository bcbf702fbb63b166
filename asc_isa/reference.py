"""Describes instructions from their declarations, for `ascsim isa` and the manual."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from asc_isa import registry
from asc_isa.dtypes import DType
from asc_isa.faults import Code, Fault, did_you_mean
from asc_isa.instruction import Instruction, Overload
from asc_isa.params import Param, PointerType
from asc_isa.products import MEMORIES, Product, Space, listed
from asc_isa.signatures import GenericSignature, signatures


class ReferenceEntry(NamedTuple):
    """What one declaration says about one name."""

    name: str
    instruction: Instruction
    overloads: list[Overload]

    @property
    def products(self) -> list[str]:
        return _products(self.overloads)

    @property
    def summary(self) -> str:
        instruction = self.instruction
        deprecated = f" Deprecated: use {instruction.deprecated}." if instruction.deprecated else ""
        refused = f" Not simulated: {instruction.refused}." if instruction.refused else ""
        return instruction.summary + deprecated + refused

    @property
    def forms(self) -> list[tuple[GenericSignature, list[str]]]:
        return [] if self.instruction.refused else [(s, list(self._remarks(s))) for s in signatures(self.overloads)]

    def _remarks(self, signature: GenericSignature) -> Iterator[str]:
        overload, form = signature.first, signature.first.form
        if signature.where:
            yield signature.where
        yield str(overload.pipe)
        if _products([overload]) != self.products:
            yield f"only on {listed(overload.products)}"
        if form.sync:
            yield "then a barrier on all pipes"
        for param in overload.params:
            yield from _bounds(param, overload.products[0])
        if form.deprecated:
            yield f"deprecated: use {form.deprecated}"
        if form.refused:
            yield f"not simulated: {form.refused}"

    @property
    def rules(self) -> list[tuple[str, str]]:
        return list(dict.fromkeys((rule.code, rule.text) for overload in self.overloads for rule in overload.rules))

    @property
    def notes(self) -> tuple[str, ...]:
        return self.instruction.notes


def _products(overloads: Iterable[Overload]) -> list[str]:
    found = {product for overload in overloads for product in overload.products}
    return [str(product) for product in Product if product in found]


def _bounds(param: Param, product: Product) -> Iterator[str]:
    type_ = param.type
    if isinstance(type_, DType) and (param.low, param.high) != (None, None):
        low, high = type_.low if param.low is None else param.low, type_.high if param.high is None else param.high
        yield f"{param.name} {low} to {high}"
    if isinstance(type_, PointerType):
        alignment = param.multiple or (1 if type_.space is Space.GM else MEMORIES[product][type_.space].alignment)
        if alignment > 1:
            yield f"{param.name} aligned to {alignment} bytes"
    elif isinstance(type_, DType) and param.multiple:
        yield f"{param.name} a multiple of {param.multiple}"


def _grouped(overloads: Iterable[Overload], product: Product | None) -> list[ReferenceEntry]:
    entries: dict[tuple[str, Instruction], ReferenceEntry] = {}
    for overload in overloads:
        if product is None or product in overload.products:
            key = overload.name, overload.instruction
            entries.setdefault(key, ReferenceEntry(*key, [])).overloads.append(overload)
    return list(entries.values())


def entries(product: Product | None = None) -> list[ReferenceEntry]:
    every = (overload for instruction in registry.instructions() for overload in instruction.overloads())
    return sorted(_grouped(every, product), key=lambda entry: entry.name.lower())


def entries_named(name: str, product: Product | None = None) -> list[ReferenceEntry]:
    overloads = registry.overloads_named(name)
    if not overloads:
        raise unknown_instruction(name)
    if not (found := _grouped(overloads, product)):
        products = listed(tuple(each for overload in overloads for each in overload.products))
        raise Fault(Code.UNSUPPORTED_PRODUCT, f"`{overloads[0].name}` exists only on {products}, not on {product}")
    return found


def unknown_instruction(name: str) -> Fault:
    way_out = did_you_mean(name, registry.names()) or "`ascsim isa` lists the instructions"
    return Fault(Code.UNKNOWN_INSTRUCTION, f"no instruction is called `{name}`", help=way_out)


def listing(chosen: Sequence[ReferenceEntry]) -> list[dict[str, Any]]:
    """Returns a row for each name that can be run."""
    by_name: dict[str, list[ReferenceEntry]] = {}
    for entry in chosen:
        if not entry.instruction.refused:
            by_name.setdefault(entry.name, []).append(entry)
    return [
        {"name": name, "products": _products(o for e in group for o in e.overloads), "summary": group[0].summary}
        for name, group in by_name.items()
    ]


def detailed_json(chosen: Sequence[ReferenceEntry]) -> dict[str, Any]:
    return {
        "name": chosen[0].name,
        "products": _products(overload for entry in chosen for overload in entry.overloads),
        "forms": [
            {
                "signature": str(overload),
                "products": _products([overload]),
                "pipe": str(overload.pipe),
                "summary": entry.summary,
            }
            for entry in chosen
            for overload in entry.overloads
            if not entry.instruction.refused
        ],
        "rules": [{"code": code, "text": text} for entry in chosen for code, text in entry.rules],
        "notes": [note for entry in chosen for note in entry.notes],
    }
