"""Comparisons, and the three modes of selection."""

from collections.abc import Iterator

from asc_isa.builtins.mapping import Builtin, BuiltinCall, Issued, issued, same_as
from asc_isa.builtins.vector.forms import like, repeat_forms, vector_builtin
from asc_isa.dtypes import U8, VOID
from asc_isa.families.vector import compare
from asc_isa.instruction import Instruction
from asc_isa.params import Param, ub


def _comparisons(instruction: Instruction) -> Iterator[Builtin]:
    """`vcmp_*` writes the comparison register, `vcmpv_*` writes UB, and `vcmpvs_*` compares with a scalar."""
    relation = instruction.name.split("_")[1]
    for form in repeat_forms(instruction):
        names = {param.name for param in form.params}
        prefix = "vcmpvs" if "value" in names else "vcmpv" if "dst" in names else "vcmp"
        yield vector_builtin(f"{prefix}_{relation}", instruction.summary, [form], same_as(instruction.name))


COMPARISONS = tuple(builtin for instruction in compare.COMPARISONS for builtin in _comparisons(instruction))
SET_REGISTER = like("set_cmpmask", compare.SET_CMP_MASK)
GET_REGISTER = like("get_cmpmask", compare.GET_CMP_MASK)

_BY_REGISTER, _OR_SCALAR, _BY_MEMORY = range(3)


def _select(call: BuiltinCall) -> Issued:
    mode = call.require("mode", _BY_REGISTER, _OR_SCALAR, _BY_MEMORY) if "mode" in call else _BY_REGISTER
    if mode == _OR_SCALAR:  # `src1` holds the bits
        return issued("vsel_scalar", *call.passed("src1_block_stride", "src1_repeat_stride", "mode"))
    dst, src0, src1, *rest = call.passed("mode")
    return issued("vsel_tensor" if mode == _BY_MEMORY else "asc_select", dst, src0, src1.cast(call.dtype), *rest)


(_PLAIN,) = repeat_forms(compare.SELECT)
_WITH_MODE = _PLAIN._replace(params=(*_PLAIN.params[:2], ub("src1", VOID), *_PLAIN.params[3:], Param("mode", U8)))
SELECT = vector_builtin("vsel", "Take `src0` where the lane's bit is 1.", [_PLAIN, _WITH_MODE], _select)
