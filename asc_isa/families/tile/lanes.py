"""Type tables, rules and forms that the tile instructions of the vector unit share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from asc_isa.dtypes import BF16, F16, F32, I8, I16, I32, I64, U8, U16, U32, U64
from asc_isa.enums import EnumType
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction, Types
from asc_isa.params import Param, T, option, tile
from asc_isa.products import A2_A3, ONLY_950, Pipe
from asc_isa.rules import Breach, Rule, rule

FLOATS = (F16, F32)
BYTES, WORDS, LONGS = (I8, U8), (I16, U16, I32, U32), (I64, U64)
INTEGERS = (*BYTES, *WORDS)
A2_NUMBERS = (I16, I32, *FLOATS)
DIVISIBLE = (*WORDS, *FLOATS)  # on the 950, like the two below; most of its instructions add LONGS
MULTIPLIABLE = (*DIVISIBLE, BF16)
NUMBERS = (*BYTES, *MULTIPLIABLE)

DST, SRC, SRC0, SRC1 = map(tile, ("dst", "src", "src0", "src1"))
TMP = tile("tmp", dtype=None)
SCALAR = Param("scalar", T)

OWN_TILE = "write to a tile of its own"
IN_ORDER = Rule(Code.OVERLAP, "a call must not write bytes that it has yet to read")


def precision(algorithms: EnumType) -> Param:
    return option("PrecisionType", algorithms, "DEFAULT")


@rule(Code.CONSTRAINT, "the tiles must have layout ND")
def row_major(call: Call) -> Breach | None:
    name = next((name for name in call.overload.data_tiles if call[name].layout != "ND"), None)
    way_out = "declare it with layout=ND; one column in DN has the bytes of one row in ND"
    return Breach(name, f"found {call[name].layout}", way_out) if name else None


@rule(Code.CONSTRAINT, "the tiles must have layout ND, or else one layout and shape, with no gap in the valid region")
def row_major_or_dense(call: Call) -> Breach | None:
    target = call["dst"]
    is_dense = target.valid == (target.rows, target.cols) or target.cols == 1
    kinds = {(call[name].layout, call[name].rows, call[name].cols) for name in call.overload.data_tiles}
    assert row_major.check is not None
    return None if is_dense and len(kinds) == 1 else row_major.check(call)


def same_extent(axis: int | slice, model: str = "dst", *names: str) -> Rule:
    """Of the valid regions of the named tiles, or of all: rows (0), columns (1) or both."""
    what = "region" if isinstance(axis, slice) else ("rows", "columns")[axis]

    def check(call: Call) -> Breach | None:
        wanted = call[model].valid
        for name in names or call.overload.data_tiles:
            if call[name].valid[axis] != wanted[axis]:
                found = f"found valid={list(call[name].valid)}, and `{model}` has {list(wanted)}"
                return Breach(name, found, "declare it with valid=[R, C], or set its `valid`")
        return None

    subject = " and ".join(f"`{name}`" for name in names) or "every source"
    return Rule(Code.CONSTRAINT, f"{subject} must have the valid {what} of `{model}`", check)


SAME_VALID = same_extent(slice(None))


def has_elements(name: str) -> Rule:
    def check(call: Call) -> Breach | None:
        valid = call[name].valid
        return Breach(name, f"found valid={list(valid)}", "leave the call out") if 0 in valid else None

    return Rule(Code.RANGE, f"the valid region of `{name}` must not be empty", check)


def own_address(name: str, *others: str) -> Rule:
    """For what A2 and A3 do in several passes over the tiles."""

    def check(call: Call) -> Breach | None:
        shared = [other for other in others if call[other].pointer.address == call[name].pointer.address]
        return Breach(name, f"it has the address of `{shared[0]}`", OWN_TILE) if shared else None

    return Rule(Code.OVERLAP, f"`{name}` must not be {' or '.join(f'`{other}`' for other in others)}", check)


@rule(Code.NOT_SIMULATED, "ascsim takes at most 64 valid columns of 64-bit elements here: PTO's code handles no more")
def one_register_of_longs(call: Call) -> Breach | None:
    wide = [name for name in call.overload.data_tiles if call[name].dtype.size == 8 and call[name].valid[1] > 64]
    return Breach(wide[0], f"found {call[wide[0]].valid[1]}", "split the tile") if wide else None


def on_each(
    params: Sequence[Param],
    a2_types: Types,
    types_950: Types,
    *,
    a2: Iterable[Rule] = (),
    a950: Iterable[Rule] = (),
    tag: str = "",
) -> list[Form]:
    """The form of A2 and A3, and that of the 950, each with its own types and rules."""
    return [
        Form(tuple(params), tag, products=A2_A3, types=a2_types, rules=tuple(a2)),
        Form(tuple(params), tag, products=ONLY_950, types=types_950, rules=tuple(a950)),
    ]


def on_vector_unit(
    name: str, summary: str, forms: Iterable[Form], *rules: Rule, any_width: bool = False, **details: Any
) -> Instruction:
    """`rules` are checked before those of a form."""
    checked = []
    for form in forms:
        form_rules = (*rules, *form.rules)
        if not any_width and I64 in (form.types or ()):
            form_rules += (one_register_of_longs,)
        checked.append(form._replace(rules=form_rules))
    return Instruction(name, summary, checked, pipe=Pipe.V, rules=[IN_ORDER], **details)


def lanewise(name: str, summary: str, forms: Iterable[Form], **details: Any) -> Instruction:
    return on_vector_unit(name, summary, forms, row_major, SAME_VALID, **details)
