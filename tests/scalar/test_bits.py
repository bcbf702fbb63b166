import random

import pytest
from harness import run_silently

ALL = (1 << 64) - 1


def gives(cases, dtype="int64_t"):
    lines = (f"result = {call}\n.expect result = {expected}" for call, expected in cases)
    run_silently("\n".join([f".var {dtype} result", *lines]), "950")


def test_worked_numbers():
    gives(
        [
            ("asc_clz(0x0fffffffffffffff)", 4),
            ("asc_sflbits(0x0f00000000000000)", 3),
            ("asc_sflbits(0x000f00ff0ff0ffff)", 11),
            ("asc_sflbits(0)", -1),
            ("asc_sflbits(-1)", -1),
            ("asc_ffs(10)", 1),
            ("asc_ffz(33)", 1),
            ("asc_popc(33)", 2),
            ("asc_zero_bits_cnt(33)", 62),
            ("asc_set_nthbit(0, 2)", 4),
            ("asc_clear_nthbit(7, 2)", 3),
        ]
    )


def test_counts_against_the_digits():
    draw = random.Random(1)
    for value in [0, 1, ALL, ALL - 1, 1 << 63, *(draw.getrandbits(64) >> draw.randrange(64) for _ in range(8))]:
        digits = f"{value:064b}"
        counts = {
            "popc": digits.count("1"),
            "zero_bits_cnt": digits.count("0"),
            "clz": (digits + "1").find("1"),
            "ffs": digits[::-1].find("1"),
            "ffz": digits[::-1].find("0"),
        }
        cases = [(f"asc_{name}({value})", count) for name, count in counts.items()]
        gives([*cases, (f"asc_sflbits((int64_t){value})", digits[1:].find("10"[int(digits[0])]))])


def test_a_bit_index_wraps():
    gives([("asc_set_nthbit(1, -1)", 1 << 63 | 1), ("asc_clear_nthbit(~0, 65)", ALL - 2)], "uint64_t")


@pytest.mark.parametrize(
    ("mode", "expected"),
    [("rn", [2, 4, -2, 0, 0]), ("rna", [3, 4, -3, 0, 0]), ("rd", [2, 3, -3, 0, -1]), ("ru", [3, 4, -2, 1, 0])],
)
def test_rounding(mode, expected):
    values = ["2.5", "3.5", "-2.5", "0.49999997", "-1e-40", "3e9", "-inf", "nan"]
    gives(
        zip((f"asc_float2int32_{mode}({value})" for value in values), [*expected, 2**31 - 1, -(2**31), 0], strict=True)
    )
