"""Rewrites scalar code: stores to bit fields (see include/ascsim/scalars.h), and `printf`."""

from __future__ import annotations

from asc_isa.families.system.dump import DUMP
from ascsim.recording.building.rewriting.types import is_class_head
from ascsim.recording.building.tokens import Tokens

_NO_FIELDS = ("public", "private", "protected")


def _bit_fields(tokens: Tokens) -> dict[str, list[int]]:
    """Returns the opening braces of the classes that have a bit field of each name."""
    fields: dict[str, list[int]] = {}
    for at in tokens.where(":"):
        name, brace = tokens[at - 1], tokens.enclosing[at]
        if name.isidentifier() and name not in _NO_FIELDS and tokens[brace] == "{":
            before = tokens.words[tokens.statement_start(at) : at]
            is_field = not {"(", "?", "=", "class", "struct", "enum", "union"} & set(before)
            if is_field and is_class_head(next(tokens.heads_around(at))):
                fields.setdefault(name, []).append(brace)
    return fields


def mark_stores_to_bit_fields(tokens: Tokens) -> None:
    fields = _bit_fields(tokens)
    for at in tokens.where(*fields):
        if tokens[at + 1] != "=" or tokens[at + 2] == "{":
            continue
        is_member = tokens[at - 1] in (".", "->") and tokens[at - 2] not in ("{", ",")
        is_in_own_class = tokens[at - 1] in (";", "{", "}", ")") and any(
            brace < tokens.enclosing[at] < tokens.closing[brace] for brace in fields[tokens[at]]
        )
        if (is_member or is_in_own_class) and not any("constexpr" in head for head in _function_heads(tokens, at)):
            end = next(tokens.items(at + 2), (at, at + 2))[1]
            if ":" not in tokens.words[at:end] or "?" in tokens.words[at:end]:
                tokens.out[at + 1] += " ::ascsim::BitField()(("
                tokens.out[end] = "))" + tokens.out[end]


def _function_heads(tokens: Tokens, at: int) -> list[list[str]]:
    return [head for head in tokens.heads_around(at) if "if" not in head]


def use_device_printf(tokens: Tokens, on_device: set[int]) -> None:
    for at in tokens.where("printf"):
        if at in on_device and tokens[at - 1] not in ("::", ".", "->"):
            tokens.out[at] = "::ascsim::printf"
    if "dumps_off" in tokens.pragmas:
        _silence_printing(tokens, on_device)


def _silence_printing(tokens: Tokens, on_device: set[int]) -> None:
    """Follows `ASCENDC_DUMP=0`: see include/ascsim/dump_switch.h. The host still prints."""
    for at in tokens.where("printf", *(DUMP.name + form.suffix for form in DUMP.forms)):
        if at not in on_device or tokens[at - 1] in (".", "->"):
            continue
        if tokens[at - 1] != "::":
            tokens.out[at] = "::ascsim::unprinted"
        elif tokens[at - 2] == "AscendC":
            tokens.out[at] = "unprinted"
        elif not tokens[at - 2].isidentifier():
            tokens.out[at] = "ascsim::unprinted"
