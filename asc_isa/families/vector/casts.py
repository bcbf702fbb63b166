"""Conversions between element types. T is the type of `dst`, and U that of `src`."""

from asc_isa.dtypes import BF16, F16, F32, I4, I8, I16, I32, I64, ROUNDING_SUFFIXES, U8, DType, Rounding
from asc_isa.families.vector.forms import lane_forms, vector_instruction
from asc_isa.faults import Code
from asc_isa.instruction import Call, Instruction
from asc_isa.params import U, ub
from asc_isa.rules import Breach, Rule

_PLAIN = {"": Rounding.NEAREST_EVEN}
_EITHER = _PLAIN | ROUNDING_SUFFIXES


def _odd_count(call: Call) -> Breach | None:
    count = call.get("count", 0)
    return Breach("count", f"found {count}", "convert an even number of elements") if count % 2 else None


WHOLE_BYTES = Rule(Code.CONSTRAINT, "the two int4b_t lanes of a byte must be both enabled or both disabled", _odd_count)


def _cast(source: DType, target: DType, modes: dict[str, Rounding]) -> Instruction:
    name = "2".join(dtype.name.removesuffix("_t").replace("int4b", "int4") for dtype in (source, target))
    notes = [f"`{suffix or 'no suffix'}` rounds {mode.value}." for suffix, mode in modes.items() if len(modes) > 1]
    if source.bits != target.bits:
        notes.append(f"A repeat has {2048 // max(source.bits, target.bits)} lanes, as for the wider type.")
    if not target.is_float:
        notes.append("It saturates, with NaN as 0, unless bit 59 of the control register makes it wrap.")
    return vector_instruction(
        f"asc_{name}",
        "Round float to an integral float." if source is target else f"Convert {source} to {target}.",
        lane_forms(ub("dst"), ub("src", U), repeat_stride=U8 if source is I4 else None),
        types=[(target, source)],
        variants=modes,
        rules=[WHOLE_BYTES] if I4 in (source, target) else [],
        notes=notes,
    )


CASTS = (
    _cast(F32, F16, _EITHER | {"_ro": Rounding.ODD}),
    *(_cast(F32, target, ROUNDING_SUFFIXES) for target in (BF16, F32, I16, I32, I64)),
    *(_cast(F16, target, _EITHER) for target in (I4, I8, U8)),
    *(_cast(source, target, ROUNDING_SUFFIXES) for source, target in ((F16, I16), (F16, I32), (BF16, I32), (I64, F32))),
    *(_cast(source, target, _EITHER) for source, target in ((I16, F16), (I32, F32))),
    *(_cast(source, F16, _PLAIN) for source in (I4, I8, U8)),
    *(_cast(source, F32, _PLAIN) for source in (F16, BF16, I16)),
    *(_cast(source, target, _PLAIN) for source, target in ((I32, I16), (I32, I64), (I64, I32))),
)
