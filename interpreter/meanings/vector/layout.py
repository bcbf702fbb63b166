import numpy as np

from asc_isa.dtypes import U16, DType
from asc_isa.enums import VA_REGISTER
from asc_isa.families.vector import layout as isa
from asc_isa.families.vector.forms import COUNT
from asc_isa.faults import Fault, disputed
from asc_isa.instruction import Call
from asc_isa.numerics import Array
from asc_isa.products import BLOCK, BLOCKS, Space
from asc_isa.values import Pointer
from interpreter.chip.signals import Effects
from interpreter.meanings import meaning
from interpreter.meanings.vector.lanes import MOST_REPEATS, counter, run_lanewise, too_many
from interpreter.meanings.vector.overlap import require_apart, require_no_chain
from interpreter.plans import regions
from interpreter.plans.call_context import CallContext, Setting, special_register
from interpreter.plans.effects import Control, DataDependent, Plan, moving
from interpreter.plans.regions import Region

_SIDE = 16  # rows of a transposition
# Each holds its addresses, or the register into which the vector pipe loads them in its turn.
_ADDRESSES: list[Setting[tuple[Pointer, ...] | Pointer]] = [Setting(name, ()) for name in VA_REGISTER.values]
_LOADED = [special_register(f"the address register {name}", U16, isa.ADDRESSES) for name in VA_REGISTER.values]


@meaning(isa.COPY)
def copy(call: Call, context: CallContext) -> Effects:
    count = None if call.tag == COUNT else counter(context)
    if count is None:
        return run_lanewise(call, context, None)
    # Unlike other instructions it keeps its repeats in counter mode, and each of them has `count` elements.
    repeats, per_block = call["repeat"], BLOCK // call.dtype.size
    shape = (repeats, -(-count // per_block), per_block)
    if max(repeats, 1) * shape[1] > MOST_REPEATS * BLOCKS:
        raise too_many(call, count)
    enabled = np.broadcast_to(np.arange(shape[1] * per_block).reshape(shape[1:]) < count, shape)

    def region(name: str) -> Region:
        strides = (call[f"{name}_repeat_stride"] * BLOCK, call[f"{name}_block_stride"] * BLOCK, call.dtype.size)
        return regions.strided(call[name], shape, strides, None, enabled if count % per_block else None)

    dst, src = region("dst"), region("src")
    require_no_chain(dst, src)
    return Plan([src], [dst])


@meaning(isa.BRCB)
def broadcast_to_blocks(call: Call, context: CallContext) -> Plan:
    size, repeats = call.dtype.size, call["repeat"]
    strides = (call["dst_repeat_stride"] * BLOCK, call["dst_block_stride"] * BLOCK, size)
    dst = regions.strided(call["dst"], (repeats, BLOCKS, BLOCK // size), strides)
    src = regions.dense(call["src"], (repeats, BLOCKS, 1))
    require_apart(dst, src)
    return Plan([src], [dst])


@meaning(isa.TRANSPOSE, isa.TRANSPOSE_MATRIX)
def transpose(call: Call, context: CallContext) -> Plan:
    size, rows, columns = call.dtype.size, call.get("rows", _SIDE), call.get("columns", _SIDE)
    src = regions.strided(call["src"], (columns, rows), (size, columns * size))
    dst = regions.dense(call["dst"], (columns, rows))
    if "rows" in call.overload.types_by_name:
        require_apart(dst, src)
    return Plan([src], [dst])


@meaning(isa.SET_VA_REG)
def set_addresses(call: Call, context: CallContext) -> None:
    context.set(_ADDRESSES[VA_REGISTER.values[call["addr"]]], call["src_array"][: isa.ADDRESSES])


def overwrite_addresses(context: CallContext, count: int) -> list[Region]:
    """For a routine that uses the first `count` address registers itself. Returns them, as its scratch."""
    for setting, register in zip(_ADDRESSES[:count], _LOADED):
        context.set(setting, register)
    return [regions.register(register) for register in _LOADED[:count]]


def _byte_addresses(numbers: Array) -> Fault | None:
    if not numbers.any() or numbers.reshape(-1, 4)[:, 2:].any():
        return None
    message = (
        "these look like 64-bit addresses, as on the page of `TransDataTo5HD`; working kernels pack 16-bit numbers "
        "of blocks, and ascsim reads those"
    )
    return disputed(message, operand="src")


@meaning(isa.LOAD_VA_REG)
def load_addresses(call: Call, context: CallContext) -> Plan:
    number = VA_REGISTER.values[call["addr"]]
    context.set(_ADDRESSES[number], _LOADED[number])
    return Plan(
        [regions.dense(call["src"], isa.ADDRESSES)], [regions.register(_LOADED[number])], inspect=_byte_addresses
    )


def _registers(call: Call, context: CallContext, name: str) -> list[tuple[Pointer, ...] | Pointer]:
    """Returns what the operand's two address registers hold."""
    first = VA_REGISTER.values[call[name]]
    for register in _ADDRESSES[first : first + 2]:
        if not context.get(register):
            raise isa.ADDRESSES_ARE_SET.broken(name, f"nothing has set {register.name}")
    return [context.get(register) for register in _ADDRESSES[first : first + 2]]


def _rows(call: Call, name: str, pointers: list[Pointer]) -> list[Region]:
    """For each of the operand's 16 addresses: (repeats, elements)."""
    dtype: DType = call.variant
    repeats, stride = call["repeat"], call[f"{name}_stride"] * BLOCK
    skipped = (stride if repeats == 1 else 0) + _SIDE * call.get(f"{name}_high_half", 0)
    shape = (repeats, min(BLOCK // dtype.size, _SIDE))
    return [
        regions.strided(pointer._replace(operand=name).plus_bytes(skipped), shape, (stride, dtype.size), dtype)
        for pointer in pointers
    ]


def _together(rows: list[Region]) -> Region:
    addresses = np.stack([(row.element_offsets() + row.pointer.address).reshape(row.shape) for row in rows], 1)
    return regions.indexed(rows[0].pointer._replace(address=0), addresses, rows[0].dtype)


def _transposed(*rows: Array) -> tuple[Array, ...]:
    """Returns the columns of 16 rows. With 32-bit elements, each column fills two blocks."""
    repeats, length = rows[0].shape
    return tuple(np.stack(rows, -1).reshape(repeats, _SIDE, length).swapaxes(0, 1))


@meaning(*isa.TRANSTO5HD)
def transpose_blocks(call: Call, context: CallContext) -> Effects:
    registers = [*_registers(call, context, "dst"), *_registers(call, context, "src")]
    loaded = [regions.register(held) for held in registers if isinstance(held, Pointer)]

    def then(*controls: Control) -> Plan:
        numbers = iter(controls)
        pointers: list[Pointer] = []
        for held in registers:
            if isinstance(held, Pointer):
                pointers += [Pointer(Space.UB, call.variant, int(block) * BLOCK) for block in next(numbers).require()]
            else:
                pointers += held
        dst, src = _rows(call, "dst", pointers[:_SIDE]), _rows(call, "src", pointers[_SIDE:])
        require_no_chain(_together(dst), _together(src), in_any_order=True)
        return moving(src, dst, _transposed)

    return DataDependent(loaded, then) if loaded else then()
