"""The values of the lane-by-lane instructions. The vendor's come from its worked examples and boundary tables."""

import pytest
from harness import findings

SATURATING = "asc_set_ctrl asc_get_ctrl() & ~(1ull << 48) | 1ull << 53"


def run(name, types, operands, expected, dst="0", before="", tolerance=""):
    """Runs the count form and the repeat form. Operands are lists, or a scalar. Returns the codes of the findings."""
    target, source = (types.split() * 2)[:2]
    count, pointers = expected.count(",") + 1, [i for i, text in enumerate(operands) if text.startswith("[")]
    listed = ", ".join(f"x{i}" if i in pointers else text for i, text in enumerate(operands))
    strides = ", ".join("1" * (len(pointers) + 1) + "8" * (len(pointers) + 1))
    lines = [f".ub {source} x{i}[{count}] = {operands[i]}" for i in pointers]
    lines += [f".ub {target} {y}[{count}] = {dst}" for y in "yz"]
    lines += [before, f"{name}_sync y, {listed}, {count}", f"asc_set_vector_mask 0, {2**count - 1}"]
    lines += [f"{name} z, {listed}, 1, {strides}", *(f".expect {y} = {expected} {tolerance}" for y in "yz")]
    return {finding.code for finding in findings("\n".join(lines), "a2")}


# fmt: off
CASES = [
    ("asc_add", "half", ["[1, 2, 512, -0.0, inf, 65504]", "[513, 514, 1024, -0.0, -inf, 65504]"],
     "[514, 516, 1536, -0.0, nan, inf]"),
    ("asc_add", "int16_t", ["[-32768, 32767]", "[-32768, 32767]"], "[0, -2]"),
    ("asc_sub", "float", ["[1, 512, -0.0, -0.0]", "[513, 1024, 0, -0.0]"], "[-512, -512, -0.0, 0]"),
    ("asc_mul", "half", ["[1, 512, -65504, 0, 6.1e-5]", "[2, 2, 0, inf, 0.5]"], "[2, 1024, -0.0, nan, 3.05e-5]"),
    ("asc_mul", "int32_t", ["[2147483647, -2147483648]", "[2147483647, 2147483647]"], "[1, -2147483648]"),
    ("asc_div", "half", ["[1, 3, 512, 0, -65504, 0]", "[2, 2, 2, 0, -0.0, -inf]"], "[0.5, 1.5, 256, nan, inf, -0.0]"),
    ("asc_max", "half", ["[1, 512, 0, -0.0, nan]", "[513, 2, -0.0, 0, inf]"], "[513, 512, 0, 0, nan]"),
    ("asc_min", "float", ["[1, 512, 0, -0.0, -inf]", "[513, 2, -0.0, 0, nan]"], "[1, 2, -0.0, -0.0, nan]"),
    ("asc_add_scalar", "int16_t", ["[1, 512, 32767]", "2"], "[3, 514, -32767]"),
    ("asc_sub_scalar", "half", ["[1, 0.5]", "2"], "[-1, -1.5]"),
    ("asc_sub_scalar", "float", ["[-0.0, 3]", "0"], "[0, 3]"),
    ("asc_sub_scalar", "int16_t", ["[1, -1]", "-32768"], "[-32767, 32767]"),
    ("asc_mul_scalar", "float", ["[1, 3, 512]", "2"], "[2, 6, 1024]"),
    ("asc_max_scalar", "int32_t", ["[1, 2, 3, 512]", "2"], "[2, 2, 3, 512]"),
    ("asc_max_scalar", "half", ["[-0.0, nan]", "0"], "[0, nan]"),
    ("asc_min_scalar", "half", ["[1, 2, 3, 512]", "2"], "[1, 2, 2, 2]"),
    ("asc_leakyrelu", "half", ["[-287, 246, -438, -0.0, 0]", "0.001"], "[-0.287, 246, -0.4382, -0.0, 0]"),
    ("asc_abs", "half", ["[-0.0, -1, 2, -inf]"], "[0, 1, 2, inf]"),
    ("asc_relu", "half", ["[6.938, -8.86, -0.0, nan]"], "[6.938, 0, 0, nan]"),
    ("asc_relu", "int32_t", ["[-2147483648, 2147483647]"], "[0, 2147483647]"),
    ("asc_sqrt", "half", ["[1, 2, 3, -0.0, -65504]"], "[1, 1.414, 1.732, -0.0, nan]"),
    ("asc_rcp", "float", ["[1, 3, 128, -0.0, 3.4028235e38]"], "[1, 0.33333334, 0.0078125, -inf, 2.938736e-39]"),
    ("asc_exp", "half", ["[0, 1, 2, 3, 65504, -inf]"], "[1, 2.719, 7.391, 20.08, inf, 0]"),
    ("asc_log", "half", ["[1, 2, 3, 4, -0.0, -1]"], "[0, 0.69315, 1.0986, 1.3863, -inf, nan]"),
    ("asc_and", "int16_t", ["[1, 2, 3, 512]", "[513, 512, 511, 2]"], "[1, 0, 3, 0]"),
    ("asc_or", "uint16_t", ["[1, 2, 3, 512]", "[513, 512, 511, 2]"], "[513, 514, 511, 514]"),
    ("asc_not", "int16_t", ["[9, -2, 8, 0]"], "[-10, 1, -9, -1]"),
    ("asc_copy", "uint32_t", ["[9, 0xffffffff]"], "[9, 0xffffffff]"),
    ("asc_shiftright", "int16_t", ["[-0x5556, 512]", "3"], "[-0xaab, 64]"),
    ("asc_shiftright", "uint16_t", ["[0xaaaa, 1]", "1"], "[0x5555, 0]"),
    ("asc_shiftright", "int32_t", ["[-5, 5]", "32"], "[-1, 0]"),
    ("asc_shiftright_round", "int16_t", ["[0b1010, 0b1001, 32767, -3]", "1"], "[0b101, 0b101, 16384, -1]"),
    ("asc_add_relu", "half", ["[1, -2, 3, -0.0, inf]", "[1, 3, -4, -0.0, -inf]"], "[2, 1, 0, 0, nan]"),
    ("asc_add_relu", "int8_t half", ["[1, 1, 3, 65504, nan]", "[0, 0.5, -4, 65504, 1]"], "[1, 2, 0, 127, 0]"),
    ("asc_add_relu", "int8_t int16_t", ["[32767, -32768, 5]", "[32767, -32768, 6]"], "[127, 0, 11]"),
    ("asc_add_relu", "half float", ["[2048, -1, 7e4]", "[3, 0.5, 0]"], "[2052, 0, inf]"),
    ("asc_sub_relu", "int16_t", ["[1, 2, 3, 512]", "[0, 1, 4, 513]"], "[1, 1, 0, 0]"),
    ("asc_mul_cast_half2int8", "int8_t half", ["[1, -2, 3, 5, 65504, 0]", "[1, 3, -4, 0.5, -65504, inf]"],
     "[1, -6, -12, 2, -128, 0]"),
    ("asc_mul_cast_half2uint8", "uint8_t half", ["[7, -2, 16]", "[0.5, 3, 16]"], "[4, 0, 255]"),
]
WITH_DST = [
    ("asc_axpy", "half", ["[1, 2, 512]", "2"], "[2, 4, 1025]", "[0, 0, 1]"),
    ("asc_axpy", "float half", ["[65504, 3]", "65504"], "[4290774016, 196512.5]", "[0, 0.5]"),
    ("asc_fma", "float half", ["[-83, 58.2, -14.28]", "[-57.97, 43.5, 8.08]"], "[4713.4585, 2469.85229, -82.7969437]",
     "[-97.94773, -61.303955, 32.56878]"),
    # 4097 * 4097 needs 25 bits, and 65 * 65 needs 13. Only half and axpy round the product, as device tests have it.
    ("asc_axpy", "float", ["[4097]", "4097"], "[0]", "[-16785408]"),
    ("asc_fma", "float", ["[4097, 3e38]", "[4097, 3e38]"], "[1, nan]", "[-16785408, -inf]"),
    ("asc_fma", "half", ["[65, 65504]", "[65, 65504]"], "[0, nan]", "[-4224, -inf]"),
    ("asc_mul_add", "float", ["[1, 128, 4097]", "[1, 1, -16785408]"], "[3, 257, 1]", "[2, 2, 4097]"),
    # One rounding would give 1385, 0.079, 4340 and 2540.
    ("asc_mul_add", "half", ["[21.02, 4.74, 70.25, -63.03]", "[94.4, -70.6, 43.44, 84.8]"],
     "[1384, 0.0625, 4344, 2538]", "[61.4, 14.92, 61.2, -38.94]"),
    ("asc_mul_add_relu", "half", ["[77.25, 19.3, -45.88]", "[-20.95, 27.14, 43.16]"], "[0, 411.5, 3256]",
     "[-69.5, 19.9, -70]"),
]
SATURATED = [
    ("asc_add", "half", ["[65504, -inf, nan]", "[65504, 1, 1]"], "[65504, -65504, 0]", "0"),
    ("asc_add", "float", ["[3e38, nan]", "[3e38, 1]"], "[inf, nan]", "0"),
    ("asc_sub", "int16_t", ["[-32768, 32767]", "[32767, -32768]"], "[-32768, 32767]", "0"),
    ("asc_mul_scalar", "int32_t", ["[-2147483648, 2147483647]", "2147483647"], "[-2147483648, 2147483647]", "0"),
    ("asc_log", "half", ["[0, -1, inf]"], "[-65504, 0, 65504]", "0"),
    ("asc_fma", "half", ["[65504, 65504, nan, 1]", "[65504, 65504, 1, 65504]"], "[0, -65504, 65504, 65504]",
     "[-65504, -inf, 65504, 65504]"),
]
# fmt: on


@pytest.mark.parametrize("case", CASES + WITH_DST, ids=lambda case: f"{case[0]} {case[1]}")
def test_values(case):
    assert run(*case) == set()


@pytest.mark.parametrize("case", SATURATED, ids=lambda case: f"{case[0]} {case[1]}")
def test_saturation_mode(case):
    assert run(*case, before=SATURATING) == set()


def test_rough_results_are_near_the_vendors():
    assert (
        run("asc_rcp", "half", ["[-7.152, 1.771, 4.473]"], "[-0.1396, 0.5645, 0.2231]", tolerance="rtol=3e-3") == set()
    )
    roots = run("asc_rsqrt", "half", ["[0.8335, 2.2, 5.36]"], "[1.094, 0.676, 0.4316]", tolerance="rtol=3e-3")
    assert roots == {"disputed"}  # about its `_sync` form


def test_where_the_vendors_code_and_pages_differ_there_is_a_note():
    assert run("asc_sub_scalar", "int32_t", ["[16777217, 0]", "16777217"], "[1, -16777216]") == {"disputed"}
    assert run("asc_sub_relu", "int8_t half", ["[1, 2, 3]", "[0, 0.5, 4]"], "[1, 2, 0]") == {"disputed"}


@pytest.mark.parametrize("distance", ["17", "-1"])
def test_a_right_shift_has_a_range(distance):
    assert run("asc_shiftright", "int16_t", ["[1, 2]", distance], "[0, 0]") == {"range"}
