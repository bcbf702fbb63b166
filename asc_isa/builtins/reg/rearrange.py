"""Moving lanes between registers, gathers and scatters."""

from asc_isa.builtins.reg import tags
from asc_isa.builtins.reg.twins import MODE, choice, twin
from asc_isa.dtypes import F32, I16, I32, U8, U16, U32
from asc_isa.families.reg import indexed, rearrange
from asc_isa.families.reg.forms import B16, B32, EVERY_WIDTH, FP8, PACKED

_SHUFFLES = {"intlv": rearrange.INTERLEAVE, "dintlv": rearrange.DEINTERLEAVE}
SHUFFLES = tuple(twin(f"v{name}", instruction, types=EVERY_WIDTH) for name, instruction in _SHUFFLES.items())
MASK_SHUFFLES = tuple(
    twin(f"p{name}{form.suffix}", instruction, form=form)
    for name, instruction in _SHUFFLES.items()
    for form in instruction.forms[1:]
)

_PACK, _UNPACK = rearrange.PACK[0], rearrange.UNPACK
_INTO_HALF = choice("half", tags.HALF, "_low", "_high")
_FROM_HALF = choice("half", tags.HALF, "_lower", "_upper")
RESIZES = (
    twin("vpack", _PACK, _INTO_HALF, MODE, types=((U16, U8), (I16, U8), (U32, U16), (I32, U16))),
    twin("ppack", _PACK, _INTO_HALF, form=_PACK.forms[1]),
    twin("vunpack", _UNPACK, _FROM_HALF),
    twin("punpack", _UNPACK, _FROM_HALF, form=_UNPACK.forms[1]),
)
UNSQUEEZE = twin("vusqz", rearrange.UNSQUEEZE)

_WITH_WIDER_INDEX = [(dtype, U32, dtype) for dtype in B16]
GATHERS = (
    twin("vgather2", indexed.GATHER, types=[each for each in indexed.GATHER.types if each not in _WITH_WIDER_INDEX]),
    twin("vgather2_bc", indexed.GATHER, types=[(dtype, U32, dtype) for dtype in (*B16, *B32)]),
    *(twin("vgatherb", indexed.GATHER_BLOCKS, form=form) for form in indexed.GATHER_BLOCKS.forms),
    twin("vselr", indexed.GATHER_LANES, types=[*indexed.GATHER_LANES.types, (F32, U32)]),
)
SCATTER = twin(
    "vscatter",
    indexed.SCATTER,
    order="src dst index mask",
    types=[*indexed.SCATTER.types, *((dtype, U16) for dtype in (*FP8, *PACKED))],
)
