"""The chips: their names, memories and pipes."""

from __future__ import annotations

import re
from typing import NamedTuple

from asc_isa.faults import Code, Fault, did_you_mean
from asc_isa.named import Named

KIB = 1024
BLOCK = 32  # bytes of a data block, the unit of most strides
VL = 256  # bytes of one vector register, and of one repeat of the vector unit
BLOCKS = VL // BLOCK  # data blocks in a register or a repeat


class Product(Named):
    A2 = "a2"
    A3 = "a3"
    A950 = "950"


EVERY_PRODUCT = tuple(Product)
A2_A3 = (Product.A2, Product.A3)
ONLY_950 = (Product.A950,)


class Unit(Named):
    """A kind of core. A trace without `.core` runs on one that is both."""

    VECTOR = "vector"
    CUBE = "cube"


class Space(Named):
    GM = "GM"
    UB = "UB"
    L1 = "L1"
    L0A = "L0A"
    L0B = "L0B"
    L0C = "L0C"
    BT = "BT"
    FB = "FB"
    SSBUF = "SSBuffer"
    SCALE_A = "L0A's scale buffer"
    SCALE_B = "L0B's scale buffer"
    SPARSE_INDICES = "L0B's index buffer"
    SLOPES = "FB's table of ReLU slopes"
    REGISTER = "a register"

    @property
    def unit(self) -> Unit | None:
        """The kind of core that has this memory; None if both kinds reach it."""
        if self in (Space.GM, Space.SSBUF):
            return None
        return Unit.VECTOR if self in (Space.UB, Space.REGISTER) else Unit.CUBE


QUALIFIERS = {
    Space.GM: "__gm__",
    Space.UB: "__ubuf__",
    Space.L1: "__cbuf__",
    Space.L0A: "__ca__",
    Space.L0B: "__cb__",
    Space.L0C: "__cc__",
    Space.BT: "__biasbuf__",
    Space.FB: "__fbuf__",
    Space.SSBUF: "__ssbuf__",
}


class Pipe(Named):
    S = "PIPE_S"
    V = "PIPE_V"
    M = "PIPE_M"
    MTE1 = "PIPE_MTE1"
    MTE2 = "PIPE_MTE2"
    MTE3 = "PIPE_MTE3"
    FIX = "PIPE_FIX"


class MemorySpec(NamedTuple):
    size: int  # the physical size: how much of it the toolkit reserves depends on compiler options
    alignment: int  # what a pointer operand needs, unless its instruction says otherwise
    placement: int  # what every instruction accepts, and so where a buffer without `@` starts


def _memories(ub: int, l0c: int, bt: int, fb: int) -> dict[Space, MemorySpec]:
    return {
        Space.UB: MemorySpec(ub * KIB, 32, 32),
        Space.L1: MemorySpec(512 * KIB, 32, 32),
        Space.L0A: MemorySpec(64 * KIB, 512, 512),
        Space.L0B: MemorySpec(64 * KIB, 512, 512),
        Space.L0C: MemorySpec(l0c * KIB, 64, 1024),
        Space.BT: MemorySpec(bt * KIB, 64, 64),
        Space.FB: MemorySpec(fb * KIB, 64, 128),
        Space.SLOPES: MemorySpec(fb * KIB // 2, 64, 64),
    }


_MX_SCALES = MemorySpec(4 * KIB, 32, 32)
_ON_A2 = {**_memories(ub=192, l0c=128, bt=1, fb=2), Space.SPARSE_INDICES: MemorySpec(16 * KIB, 128, 128)}
MEMORIES = {
    **dict.fromkeys(A2_A3, _ON_A2),
    Product.A950: {
        **_memories(ub=256, l0c=256, bt=4, fb=4),
        **dict.fromkeys((Space.SCALE_A, Space.SCALE_B), _MX_SCALES),
        Space.SSBUF: MemorySpec(3 * KIB, 1, 32),
    },
}
UNSHARED_SSBUFFER = KIB  # what each core has of it in a launch with one kind of core
MOST_AI_CORES = {Product.A2: 25, Product.A3: 25, Product.A950: 36}  # of each product's largest chip
GM_PLACEMENT = 512

# Matched against a name in lower case, with all but letters and digits removed.
_SPELLINGS = {
    Product.A2: r"(atlas)?a2|(ascend)?910b(\d\w*)?|(dav)?(2201|c220)|a2a3",
    Product.A3: r"(atlas)?a3|(ascend)?(910c|91093\d*)",
    Product.A950: r"(ascend)?(950(pr|dt)?(\d{3}\w)?|91095\w*)|a5|(dav)?(3510|c310)",
}
_OTHER_PRODUCTS = {
    "Atlas 200I/500 A2": r"(atlas)?(200i|500|200i500)(a2)?(inference)?|(ascend)?310b\d?|(dav)?(3002|m300)",
    "The Atlas inference series": (
        r"(atlas)?inference(series)?(aicore|vectorcore)?|aicore|vectorcore|(ascend)?310p\d?|(dav)?(2002|m200(vec)?)"
    ),
    "The Atlas training series": r"(atlas)?training(series)?|(ascend)?910a?|(dav)?(1001|c100)",
}


def product_named(name: str) -> Product:
    spelling = re.sub(r"[^a-z0-9]", "", name.lower())
    for product, pattern in _SPELLINGS.items():
        if re.fullmatch(pattern, spelling):
            return product
    choices = "use a2, a3 or 950"
    for title, pattern in _OTHER_PRODUCTS.items():
        if re.fullmatch(pattern, spelling):
            message = f"{title} has neither the Ascend C API (`asc_*`) nor PTO's tile instructions"
            raise Fault(Code.UNSUPPORTED_PRODUCT, message, help=choices)
    nearest = did_you_mean(name, ["910b", "ascend950", "dav-2201", "dav-3510"])
    raise Fault(Code.UNKNOWN_NAME, f"no product is called `{name}`", help=nearest or choices)


def memory_spec(product: Product, space: Space) -> MemorySpec:
    """Takes an on-chip memory, and refuses one that the product lacks."""
    if space not in MEMORIES[product]:
        products = tuple(each for each, memories in MEMORIES.items() if space in memories)
        raise Fault(Code.UNSUPPORTED_PRODUCT, f"{space} exists only on {listed(products)}")
    return MEMORIES[product][space]


def listed(products: tuple[Product, ...]) -> str:
    """Returns the products as prose, such as `a2, a3 and 950`."""
    *first, last = (str(product) for product in Product if product in products)
    return f"{', '.join(first)} and {last}" if first else last
