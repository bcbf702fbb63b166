"""Calls of any overload with extreme operands.

Random operands nearly always break some rule, so this walks: it changes a few operands at a time, and goes on from a
call that assembled. That brings extreme values past the rules, to the meanings.
"""

import random

import ascsim
from asc_isa.dtypes import F16, VOID, DType
from asc_isa.enums import ConfigType, EnumType
from asc_isa.params import ADDRESS_REGISTER, ArrayType, Default, PointerType, RegisterType, TileType, ViewType

MILD = (0, 1, 1, 1, 2, 4, 8, 16, 32, 64)
SIDES = (1, 8, 16, 17, 32, 64, 128, 255, 256, 1024, 4096, 16384)
FLOATS = ("0.0", "-0.0", "1.0", "nan", "inf", "-inf", "1e-40", "65504.0", "1e38", "-1e300")
OFFSETS = (0, 0, 1, -32, 512, 8192, 16384, 1 << 31, 1 << 40, (1 << 63) - 32, 1 << 64, -(1 << 70))
DATA = ("= 0", "= 1", "= random(1, 0, 256)", "= 255", "")


def integer(rng, low, high, multiple=1):
    if rng.random() < 0.3:
        return min(max(rng.choice(MILD) * multiple, low), high)
    value = rng.choice((low, high, high, high // 2 + 1, rng.randint(low, high), high >> rng.randrange(64), 255, 4095))
    return min(max(value, low), high) // multiple * multiple


def operand(rng, param, type_, name, is_mild):
    """A declaration, and the operand that uses it."""
    if isinstance(type_, ArrayType):
        items = [operand(rng, param, type_.element, f"{name}_{i}", is_mild) for i in range(type_.length or 8)]
        return "\n".join(item[0] for item in items), f"[{', '.join(item[1] for item in items)}]"
    if isinstance(type_, PointerType):
        dtype, size = F16 if type_.dtype is VOID else type_.dtype, {"fb": 512, "bt": 256}.get(type_.space.name.lower())
        declaration = f".{type_.space.name} uint8_t {name}[{size or 8192}] {'= 1' if is_mild else rng.choice(DATA)}"
        offset = 0 if is_mild else rng.choice(OFFSETS)
        return declaration, f"({dtype}*)({name} + {offset})"
    if isinstance(type_, RegisterType):
        data = "" if "unalign" in type_.special else "= 255" if is_mild and type_.special else "= 1"
        if data and not is_mild:
            bytes_ = rng.choice((rng.randbytes(type_.size), b"\xff" * type_.size, bytes(type_.size)))
            data = f'= hex("{bytes_.hex()}")' * (rng.random() < 0.9)
        return f".reg {type_} {name} {data}", name
    if type_ is ADDRESS_REGISTER:
        return f".reg addr_reg {name} = {0 if is_mild else integer(rng, 0, 2**32 - 1)}", name
    if isinstance(type_, TileType):
        return tile(rng, type_, name, is_mild), name
    if isinstance(type_, ViewType):
        return view(rng, type_, name, is_mild), f"{name} + {0 if is_mild else rng.choice(OFFSETS)}"
    if isinstance(type_, EnumType):
        return "", rng.choice(list(type_.values))
    if isinstance(type_, ConfigType):
        fields = [
            (field, width) for field, (_, width) in type_.fields.items() if not field.startswith(("config", "res"))
        ]
        values = [f"{field}={1 if is_mild else integer(rng, 0, 2**width - 1)}" for field, width in fields]
        return "", f"{{{', '.join(values)}}}"
    if not isinstance(type_, DType):
        return "", "0"
    if type_.is_float:
        return "", f"({type_}){rng.choice(FLOATS)}"
    low, high = type_.low if param.low is None else param.low, type_.high if param.high is None else param.high
    mild = min(max(rng.choice(MILD[:4]) * (param.multiple or 1), low), high)
    return "", f"({type_}){mild if is_mild else integer(rng, low, high, param.multiple or 1)}"


def tile(rng, type_, name, is_mild):
    rows, cols = (64, 64) if is_mild or rng.random() < 0.4 else (rng.choice(SIDES), rng.choice(SIDES))
    options = "layout=NZ" * (str(type_.location) == "Mat")
    if not is_mild:
        options = rng.choice(
            (options, options, options, options, *(f"layout={each}" for each in ("DN", "NZ", "ZN", "ZZ")))
        )
        options += f" valid=[{integer(rng, 0, rows)}, {integer(rng, 0, cols)}]" * (rng.random() < 0.6)
        if rng.random() < 0.2:
            rows, cols, options = rng.choice(((64, 1, "layout=DN"), (1, 64, ""), (64, 8, ""), (64, 16, "")))
    data = "= 1" if is_mild else rng.choice(("= 0", "= 1", "= iota(-5, 7)", "= -1", ""))
    return f".tile {type_.location or 'Vec'} {type_.dtype or F16} {name}[{rows}, {cols}] {options} {data}"


def view(rng, type_, name, is_mild):
    shape, options = [64, 64], ""
    if not is_mild:
        shape = [rng.choice((1, 1, 1, 1, 0, 2, 16, 2**31 - 1)) for _ in range(3)] + [
            rng.choice((0, 64, *SIDES)) for _ in "rc"
        ]
        strides = [rng.choice((0, 1, 64, 2**31 - 1, 2**52)) for _ in range(4)]
        options = rng.choice(("", f"stride={[*strides, 1]}", "layout=DN", "layout=NZ", "layout=NC1HWC0"))
    pointer = f"({type_.dtype or F16}*){name}_data"
    return f".gm uint8_t {name}_data[32768] = 1\n.view {name} = {pointer} shape={shape} {options}"


def lines_of(overload, operands):
    given = [f"{param.name}={text}" for param, (_, text) in operands.items()]
    result = [f".reg {overload.returns} result"] * isinstance(overload.returns, RegisterType)
    call = f"{'result = ' * len(result)}{overload.name}({', '.join(given)})"
    return [*(declaration for declaration, _ in operands.values() if declaration), *result, call]


def assembles(text, product):
    try:
        ascsim.run(text=text, product=product)
    except ascsim.AssemblyError:
        return False
    except Exception as error:
        raise AssertionError(f"on {product}:\n{text}") from error
    return True


def walk(rng, overload, steps, before=(), attempt=assembles):
    """Runs `steps` calls behind the lines `before`, and returns the lines of those that assembled."""

    def draw(param, is_mild):
        return operand(rng, param, param.type, f"my_{param.name}", is_mild)

    product, kept, params = str(rng.choice(overload.products)), [], overload.params
    good = None
    for _ in range(steps):
        operands = dict(good or {param: draw(param, True) for param in params if param.default is Default.REQUIRED})
        for param in rng.sample(params, min(len(params), rng.choice((1, 1, 2, 3)) if good else rng.randrange(2))):
            operands[param] = draw(param, False)
        if rng.random() < 0.3:  # many rules want tiles of one shape
            seed = rng.random()
            for param in (param for param in operands if isinstance(param.type, TileType)):
                operands[param] = operand(random.Random(seed), param, param.type, f"my_{param.name}", False)
        lines = lines_of(overload, operands)
        if attempt("\n".join([*before, *lines]), product):
            good = operands
            kept.append(lines)
    return kept
