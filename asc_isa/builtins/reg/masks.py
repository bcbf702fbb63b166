"""Making mask and address registers, and the barrier inside a vector function."""

from asc_isa.builtins.reg.twins import POST, twin
from asc_isa.families.reg import masks
from asc_isa.families.reg.forms import WIDTHS
from asc_isa.families.sync.pipes import MEM_BAR

PATTERNS = tuple(twin(name + width, masks.CREATE_MASK, infix=width) for name in ("pset", "pge") for width in WIDTHS)
TAILS = tuple(twin(f"plt{width}", masks.UPDATE_MASK, POST, infix=width) for width in WIDTHS)
FROM_VECTOR_MASK = tuple(
    twin(f"movp{width}", masks.FROM_VECTOR_MASK, infix=width) for width in masks.FROM_VECTOR_MASK.variants
)
FROM_VECTOR = tuple(twin("movvp", masks.FROM_VECTOR, form=form) for form in masks.FROM_VECTOR.forms)

_UPDATE_ADDRESS = masks.UPDATE_ADDRESS[0]
ADDRESSES = tuple(
    twin(f"vag{width}", _UPDATE_ADDRESS, form=form, infix=width) for width in WIDTHS for form in _UPDATE_ADDRESS.forms
)

BARRIER = twin("mem_bar", MEM_BAR)
