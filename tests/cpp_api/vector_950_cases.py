"""Cases of the vector calls that only the 950 has, or that it does in its own way. See `vector_cases.py`."""

import numpy as np
from cpp_api.vector_cases import ONE, THEN_FILL, a, b, bits, chosen, first, g, h, i, j, k, n, odd, p, packed, strided, z

# The same bytes as other types, which C++ gets from `AS`.
wide, other_wide, small = k.view("i8"), n.view("i8"), bits.view("i1")
WIDE, OTHER_WIDE, SMALL = "AS(int64_t, k)", "AS(int64_t, n)", "AS(int8_t, bits)"
FIRST = "static constexpr BinaryConfig first{0}; "
BY_SCALAR, BY_TENSOR = "SELMODE::VSEL_TENSOR_SCALAR_MODE", "SELMODE::VSEL_TENSOR_TENSOR_MODE"


def woven(x, y):
    return np.stack([x, y], -1).ravel()


def in_two(first_part, second_part):
    """Returns `out` with these at its start and in its middle."""
    return np.append(np.pad(first_part, (0, 1024 // first_part.itemsize - first_part.size)), second_part)


SCALAR_FORMS = {
    "Subs": ("Subs(OUT(float), a, 2, 100);", (a - 2)[:100]),
    "Subs from a scalar": (f"Subs(OUT(float), 2.0f, a, 50, {ONE});", first(50, 2 - z)),
    "Divs by an element": ("Divs(OUT(float), a, p[3], 100);", (a / p[3])[:100]),
    "Divs of an element": (FIRST + "Divs<BinaryDefaultType, true, first>(OUT(float), a[5], p, 99);", (a[5] / p)[:99]),
    "Ands": ("Ands(OUT(int16_t), i, 21, 200);", (i & 21)[:200]),
    "Ors": (f"Ors(OUT(int64_t), {WIDE}, {OTHER_WIDE}[1], 70);", (wide | other_wide[1])[:70]),
    "Maxs with the scalar first": ("Maxs(OUT(half), half(1), g, 200);", np.maximum(g, 1)[:200]),
    "Compares with the scalar first": ("Compares(out, 1.0f, a, CMPMODE::LT, 100);", packed(a[:100] > 1)),
    "Select with the scalar first": (
        f"Select(OUT(float), bits, 9.0f, a, {BY_SCALAR}, 200);",
        np.where(chosen[:256], 9, a)[:200],
    ),
    "Select an element": (
        FIRST + f"Select<BinaryDefaultType, uint8_t, first>(OUT(half), bits, h[3], g, {BY_SCALAR}, 200);",
        np.where(chosen[:256], h[3], g)[:200],
    ),
    "MulsCast": ("FusedMulsCast(OUT(half), 0.3f, a, 100);", (a * np.float32(0.3))[:100].astype("f2")),
}

products = k[:70].astype("i8") * a.view("i4")[:70]
COUNT_FORMS = {
    "Neg": ("Neg(OUT(float), a, 100);", -a[:100]),
    "Prelu": ("Prelu(OUT(float), a, b, 100);", np.where(a < 0, a * b, a)[:100]),
    "AbsSub": ("AbsSub(OUT(half), g, h, 200);", np.abs(g - h)[:200]),
    "ExpSub": ("ExpSub(OUT(float), g, h, 100);", np.exp(g.astype("f4") - h)[:100]),
    "Truncate": ("Truncate<half, RoundMode::CAST_FLOOR>(OUT(half), g, 200);", np.floor(g)[:200]),
    "shift by a tensor": (
        "CreateVecIndex(SPARE(int32_t), 0, 20); ShiftLeft(OUT(uint32_t), n, SPARE(int32_t), 20);",
        n[:20] << np.arange(20, dtype="u4"),
    ),
    "Mull": (
        "Mull(OUT(int32_t), OUT(int32_t)[256], k, AS(int32_t, a), 70);",
        in_two(products.astype("i4"), (products >> 32).astype("i4")),
    ),
    "Copy of a count": ("Copy(out, bits, 201);", bits[:201]),
    "Copy of 4-bit pairs": ("Copy(OUT(fp4x2_e2m1_t), AS(fp4x2_e2m1_t, a), 300);", a.view("u1")[:300]),
    "Duplicate an element": ("Duplicate(OUT(half), g[16], 130);", np.full(130, g[16])),
    **{
        f"{name} {count} of {kind}": (f"{name}(OUT({kind}), OUT({kind})[{1024 // x.itemsize}], {both}, {count});", want)
        for kind, both, x, y, count in (
            ("half", "g, h", g, h, 202),
            ("int64_t", f"{WIDE}, {OTHER_WIDE}", wide, other_wide, 70),
        )
        for name, want in (
            ("Interleave", in_two(*woven(x[:count], y[:count]).reshape(2, -1))),
            ("DeInterleave", in_two(*np.append(x[:count], y[:count]).reshape(-1, 2).T)),
        )
    },
}

complex_a, complex_b = a.view("c8")[:70], b.view("c8")[:70]
TYPES = {
    "Add of 8 bits": (f"Adds(OUT(int8_t), {SMALL}, 77, 250);", (small + np.int8(77))[:250]),
    "Mul of 64 bits": (f"Mul(OUT(int64_t), {WIDE}, {OTHER_WIDE}, 70);", (wide * other_wide)[:70]),
    "Reciprocal of integers": (
        "CreateVecIndex(SPARE(int64_t), -2, 40); Reciprocal(OUT(int64_t), SPARE(int64_t), 40);",
        np.int64([0, -1, -1, 1]),
    ),
    "complex Sub": ("Sub(OUT(complex64), AS(complex64, a), AS(complex64, b), 70);", (complex_a - complex_b).view("f4")),
    "complex Abs": ("Abs(OUT(float), AS(complex64, a), 70);", np.abs(complex_a)),
    "Muls of bfloat16": (
        """Cast(SPARE(bfloat16_t), g, RoundMode::CAST_RINT, 99); Muls(SPARE(bfloat16_t), SPARE(bfloat16_t), 2.0f, 99);
        Cast(OUT(float), SPARE(bfloat16_t), RoundMode::CAST_NONE, 99);""",
        g[:99].astype("f4") * 2,
    ),
    "through 8-bit floats": (
        """CreateVecIndex(OUT(float), -8.0f, 17); Cast(SPARE(fp8_e4m3fn_t), OUT(float), RoundMode::CAST_RINT, 17);
        Cast(OUT(float)[24], SPARE(fp8_e4m3fn_t), RoundMode::CAST_NONE, 17);""",
        np.append(np.pad(np.arange(-8, 9), (0, 7)), np.arange(-8, 9)).astype("f4"),
    ),
    "strided widening": (
        f"Cast(OUT(int32_t), {SMALL}, RoundMode::CAST_NONE, odd_lanes, 2, {{1, 2, 8, 1}});",
        small.reshape(8, 32)[[0, 2, 1, 3]].ravel().astype("i4") * odd,
    ),
    "strided narrowing": (
        "Cast(OUT(half), a, RoundMode::CAST_RINT, 64, 2, {2, 1, 1, 8});",
        a[:128].astype("f2").reshape(2, 4, 16).swapaxes(0, 1),
    ),
    "from 64 bits": (
        f"Cast(OUT(float), {WIDE}, RoundMode::CAST_RINT, odd_lanes, 2, {{1, 1, 4, 8}});",
        wide[:64].astype("f4") * odd[:64],
    ),
    "Compare of 8 bits": (f"Compares(out, {SMALL}, 3, CMPMODE::GT, 250);", packed(small[:250] > 3)),
    "Compare of 64 bits": (f"Compares(out, {WIDE}, 0, CMPMODE::LT, 90);", packed(wide[:90] < 0)),
    "Select of 64 bits": (
        f"Select(OUT(int64_t), bits, {WIDE}, {OTHER_WIDE}, {BY_TENSOR}, 125);",
        np.where(chosen[:128], wide, other_wide)[:125],
    ),
    "ReduceSum of 64 bits": (f"ReduceSum(OUT(int64_t), {WIDE}, SPARE(int64_t), 110);", wide[:110].sum()),
    "ReduceMin of 64 bits": (
        f"ReduceMin(OUT(int64_t), {WIDE}, SPARE(int64_t), 110, true);",
        np.int64([wide[:110].min(), wide[:110].argmin()]),
    ),
    "widening sum": (
        "ReduceRepeat<ReduceType::SUM>(OUT(int32_t), i, 128, 2, 1, 1, 8);",
        i.reshape(2, -1).sum(1, dtype="i4"),
    ),
    "Brcb of 64 bits": (f"Brcb(OUT(int64_t), {WIDE}, 2, {{1, 8}});", wide[:16].repeat(4)),
    "Gather of 8 bits": ("Gather(out, bits, n, 0, 200);", bits[n[:200]]),
    "Gather of 16 bits": ("Gather(OUT(half), g, offsets, 2, 200);", g[1 + n[:200] % 128 * 2]),
    "Gather of 64 bits": (f"Gather(OUT(int64_t), {WIDE}, starts, 8, 70);", wide[1 + n[:70] % 16 * 4]),
    "Scatter": ("Scatter(out, bits, n, 0, 256);", bits[n.argsort()]),
    "GatherMask of 8 bits": ("GatherMask(out, bits, 4, false, 0, {1, 1, 8, 0}, kept);", bits[1::4]),
}

# In float, 2**24 swallows a 1 but not a 2: the sum is 2**24 + 2 only in the order (a + b) + (c + d).
QUARTERS = """auto row = SPARE(float); Duplicate(row, 0.0f, 256); Duplicate(row, 16777216.0f, 1);
Duplicate(row[128], 1.0f, 1); Duplicate(row[192], 1.0f, 1); """
pairs = g.reshape(2, -1)
OWN_WAYS = {
    **{
        f"the mask after {code}": ("SetVectorMask<float>(3); " + code + THEN_FILL, lanes.astype("f4"))
        for code, lanes in {
            "Add(SPARE(float), a, b, 5);": np.ones(3),
            "Add(SPARE(float), a, b, 5, 1, {});": np.ones(3),
            "Add(SPARE(float), a, b, odd_lanes, 1, {});": odd[:64],
            "set_mask_count(); set_vector_mask(0, 70);": np.ones(70),
        }.items()
    },
    "repeats that feed the next": (
        "Add(OUT(half), OUT(half), g, 16, 16, {1, 1, 1, 0, 0, 1});",
        g.reshape(16, 16).sum(0),
    ),
    "a scalar that the call overwrites": (
        "Copy(OUT(half), g, 256); Adds(OUT(half), OUT(half), OUT(half)[5], 128, 2, {});",
        pairs + np.float16([[g[5]], [2 * g[5]]]),
    ),
    "counter mode with strides": (
        "SetMaskCount(); Copy(OUT(float), a, 100, 1, {1, 2, 8, 1}); SetMaskNorm();",
        strided(a, 2, 16).ravel()[:100],
    ),
    "the order of a sum": (QUARTERS + "ReduceSum(OUT(float), row, row, 256);", np.float32(2**24 + 2)),
    "index before value": (
        "WholeReduceMax(OUT(half), g, 128, 2, 1, 1, 8, ReduceOrder::ORDER_INDEX_VALUE);",
        woven(pairs.argmax(1).astype("u2"), pairs.max(1).view("u2")),
    ),
    "only the index": (
        "WholeReduceMin(OUT(half), g, 128, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_INDEX);",
        pairs.argmin(1).astype("u4"),
    ),
    "masked Compare": ("Compare(out, a, b, CMPMODE::LT, odd_lanes, 2, {});", packed((a < b)[:128] & odd)),
    "masked CastDeq": (
        """Duplicate(out, 7, 256); SetDeqScale(2.0f, 3, false);
        CastDeq<uint8_t, int16_t, true, false, true>(out, j, 100, 1, {});""",
        np.pad(
            np.where(np.arange(128) < 100, np.clip(2 * j[:128] + 3, 0, 255), 7).astype("u1").reshape(8, 16),
            ((0, 0), (16, 0)),
            constant_values=7,
        ),
    ),
}

ON_950 = SCALAR_FORMS | COUNT_FORMS | TYPES | OWN_WAYS
