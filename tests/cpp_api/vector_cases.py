"""Cases of the vector calls: C++ that writes to `out`, and what `out` must hold, followed by zeros."""

import numpy as np

rng = np.random.default_rng(17)
a, b = (rng.uniform(-8, 8, 256).astype("f4") for _ in range(2))
p = np.abs(a) + 1
g, h = ((rng.integers(-40, 40, 256) / 4).astype("f2") for _ in range(2))
i, j = (rng.integers(-100, 100, 256).astype("i2") for _ in range(2))
k = rng.integers(-1000, 1000, 256).astype("i4")
n = rng.permutation(256).astype("u4")
bits = rng.integers(0, 256, 256).astype("u1")
long = (rng.permutation(20000) - 10000).astype("f4")  # over 255 repeats
long[-3] = 20000
INPUTS = {"a": a, "b": b, "p": p, "g": g, "h": h, "i": i, "j": j, "k": k, "n": n, "bits": bits, "many": long}
INPUTS |= {"offsets": n % 128 * 4, "starts": n % 16 * 32}
chosen = np.unpackbits(bits, bitorder="little").astype(bool)
odd = np.arange(128) % 2 == 1


def strided(values, block, repeat, repeats=2):
    """Returns the elements that are read with these strides, a row for each repeat."""
    blocks = values.reshape(-1, 32 // values.itemsize)
    return blocks[np.arange(repeats)[:, None] * repeat + np.arange(8) * block].reshape(repeats, -1)


def first(count, repeats):
    """Returns the repeats with zeros in all but their first lanes."""
    return np.where(np.arange(repeats.shape[-1]) < count, repeats, repeats.dtype.type(0))


def packed(flags):
    return np.packbits(flags, bitorder="little")


def with_index(values, position):
    return np.array([values[position].view(f"u{values.itemsize}"), position], f"u{values.itemsize}")


def records(scores, indices):
    order = np.argsort(-scores, kind="stable")
    return np.stack([scores[order].view("u4"), indices[order]], -1)


def then_count(code, kept):
    """Returns a case of `GatherMask` that also stores how many elements it kept."""
    return f"{code} THEN OUT(float).SetValue({kept.size}, float(kept));", np.append(kept, np.float32(kept.size))


# Each operand has strides of its own, so that two operands in the wrong order show.
TWO, x, y = "2, {1, 2, 3, 8, 1, 4}", strided(a, 2, 1), strided(b, 3, 4)
ONE, z = "2, {1, 3, 8, 5}", strided(a, 3, 5)
FROM_A = "DataCopy(OUT(float), a, 64); THEN "
BINARY = {"Add": np.add, "Sub": np.subtract, "Mul": np.multiply, "Div": np.divide, "Max": np.maximum, "Min": np.minimum}
BINARY |= {"AddRelu": lambda x, y: np.maximum(x + y, 0), "SubRelu": lambda x, y: np.maximum(x - y, 0)}
UNARY = {"Exp": np.exp, "Ln": np.log, "Sqrt": np.sqrt, "Reciprocal": np.reciprocal, "Rsqrt": lambda x: x**-0.5}
WITH_SCALAR = {"Adds": np.add, "Muls": np.multiply, "Maxs": np.maximum, "Mins": np.minimum}
WITH_SCALAR["LeakyRelu"] = lambda x, factor: np.where(x < 0, x * factor, x)
ROUNDINGS = {"RINT": np.rint, "FLOOR": np.floor, "CEIL": np.ceil, "TRUNC": np.trunc}
ROUNDINGS["ROUND"] = lambda x: np.trunc(x + np.copysign(0.5, x))
RELATIONS = {"LT": np.less, "GT": np.greater, "EQ": np.equal, "LE": np.less_equal, "GE": np.greater_equal}
RELATIONS["NE"] = np.not_equal

ELEMENTWISE = {
    **{name: (f"{name}(OUT(float), a, b, 100);", f(a, b)[:100]) for name, f in BINARY.items()},
    **{name: (f"{name}(OUT(float), p, 100);", f(p)[:100]) for name, f in UNARY.items()},
    **{name: (f"{name}(OUT(float), a, 1.5f, 100);", f(a, 1.5)[:100]) for name, f in WITH_SCALAR.items()},
    "mask": (f"Sub(OUT(float), a, b, 50, {TWO});", first(50, x - y)),
    "pointer to a mask form": (
        "void (*call)(FLOATS, FLOATS, FLOATS, uint64_t, uint8_t, const BinaryRepeatParams&) = Sub;"
        f"call(OUT(float), a, b, 50, {TWO});",
        first(50, x - y),
    ),
    "pointer to a bit-mask form": (
        "void (*call)(FLOATS, FLOATS, uint64_t[], uint8_t, const UnaryRepeatParams&) = Abs<float>;"
        f"call(OUT(float), a, odd_lanes, {ONE});",
        np.abs(z).ravel() * odd,
    ),
    "mask past 64": ("Add(OUT(half), g, h, 70, 2, {});", first(70, (g + h).reshape(2, -1))),
    "bit mask": (f"Abs(OUT(float), a, odd_lanes, {ONE});", np.abs(z).ravel() * odd),
    "own mask": (
        f"SetVectorMask<float>(9); Muls<float, false>(OUT(float), a, 2, MASK_PLACEHOLDER, {ONE});",
        first(9, z * 2),
    ),
    "counter mode": (
        """SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(150);
        Relu<float, false>(OUT(float), a, MASK_PLACEHOLDER, 1, {}); SetMaskNorm();""",
        np.maximum(a[:150], 0),
    ),
    "through a pointer": (
        """void (*call)(const LocalTensor<half>&, const LocalTensor<half>&, const half&, const int32_t&) = Adds;
        call(OUT(half), g, 2, 9);""",
        g[:9] + 2,
    ),
    "And": ("And(OUT(int16_t), i, j, 200);", (i & j)[:200]),
    "Or": ("Or(OUT(int16_t), i, j, 200);", (i | j)[:200]),
    "Not": ("Not(OUT(int16_t), i, 200);", ~i[:200]),
    "ShiftLeft": ("ShiftLeft<uint32_t, uint32_t>(OUT(uint32_t), n, 3, 70);", n[:70] << 3),
    "ShiftRight": ("ShiftRight(OUT(int32_t), k, 3, 70);", k[:70] >> 3),
    "Axpy": (FROM_A + "Axpy(OUT(float), g, half(2), 64);", a[:64] + g[:64] * 2),
    "MulAddDst": (FROM_A + "MulAddDst(OUT(float), g, h, 64);", a[:64] + (g.astype("f4") * h)[:64]),
    "FusedMulAdd": (FROM_A + "FusedMulAdd(OUT(float), b, p, 64);", (a.astype("f8") * b + p)[:64].astype("f4")),
    "MulAddRelu": (
        FROM_A + "MulAddRelu(OUT(float), b, p, 64);",
        np.maximum(a.astype("f8") * b + p, 0)[:64].astype("f4"),
    ),
    "MulCast": ("MulCast(OUT(int8_t), g, h, 200);", np.rint(g * h)[:200].astype("i1")),
    "AddReluCast": ("AddReluCast(OUT(half), a, b, 100);", np.maximum(a + b, 0)[:100].astype("f2")),
    "SubReluCast": ("SubReluCast(OUT(int8_t), i, j, 200);", np.clip(i - j, 0, 127)[:200].astype("i1")),
    "AddDeqRelu": (
        """DataCopy(SPARE(int32_t), k, 256); SetDeqScale(half(0.25)); THEN
        AddDeqRelu(OUT(half), SPARE(int32_t), SPARE(int32_t)[128], 100);""",
        np.maximum((k[:100] + k[128:228]) / 4, 0).astype("f2"),
    ),
    "operators": ("auto part = OUT(float); part.SetSize(70); part = a - b;", (a - b)[:70]),
}

CONVERSIONS = {
    **{
        name: (f"Cast(OUT(int32_t), g, RoundMode::CAST_{name}, 100);", f(g)[:100].astype("i4"))
        for name, f in ROUNDINGS.items()
    },
    "narrowing": ("Cast(OUT(half), a, RoundMode::CAST_NONE, 50, 2, {1, 3, 4, 5});", first(50, z.astype("f2"))),
    "to 64 bits": ("Cast(OUT(int64_t), k, RoundMode::CAST_NONE, 50);", k[:50].astype("i8")),
    "through 4 bits": (
        """Cast(SPARE(int4b_t), g, RoundMode::CAST_RINT, 256); THEN
        Cast(OUT(half), SPARE(int4b_t), RoundMode::CAST_NONE, 256);""",
        np.clip(np.rint(g), -8, 7),
    ),
    "through bfloat16": (
        """Cast(SPARE(bfloat16_t), a, RoundMode::CAST_TRUNC, 99); THEN
        Cast(OUT(float), SPARE(bfloat16_t), RoundMode::CAST_NONE, 99);""",
        a[:99].view("u4") & 0xFFFF0000,
    ),
    "scaled": ("SetDeqScale(half(0.5)); Cast(OUT(half), k, RoundMode::CAST_NONE, 70);", (k[:70] / 2).astype("f2")),
    "CastDeq": (
        "SetDeqScale(1.0f, 3, true); CastDeq<int8_t, int16_t, false, false>(OUT(int8_t), i, 128);",
        np.pad((i[:128] + 3).astype("i1").reshape(8, 16), ((0, 0), (0, 16))),
    ),
    "CastDeq by table": (
        """VdeqInfo table;
        for (int at = 0; at < 16; ++at) table.vdeqScale[at] = 1, table.vdeqOffset[at] = at, table.vdeqSignMode[at] = 1;
        SetDeqScale(SPARE(uint64_t), table); THEN CastDeq(OUT(int8_t), i, 128);""",
        np.pad((i[:128].reshape(8, 16) + np.arange(16)).astype("i1"), ((0, 0), (16, 0))),
    ),
}

FILLS = {
    "Duplicate": ("Duplicate(OUT(half), half(3), 130);", np.full(130, 3, "f2")),
    "strided Duplicate": ("Duplicate(OUT(float), 3.0f, 16, 2, 2, 4);", np.repeat(np.float32([3, 0] * 4), 8)),
    "Brcb": ("Brcb(OUT(float), a, 2, {2, 1});", np.repeat(a[:16].reshape(2, 8).T, 8)),
    "Copy": (f"Copy(OUT(float), a, 50, {ONE});", first(50, z)),
    "CreateVecIndex": ("CreateVecIndex(OUT(int32_t), -5, 150);", np.arange(-5, 145, dtype="i4")),
    "Arange": ("Arange(OUT(float), -3.0f, 0.5f, 200);", np.arange(200, dtype="f4") / 2 - 3),
    "short Arange": ("ArithProgression<int16_t>(OUT(int16_t), 7, 3, 5);", np.int16([7, 10, 13, 16, 19])),
    "masked CreateVecIndex": (
        "auto to = OUT(float); CreateVecIndex(to, 1.0f, 20, 2, 1, 8);",
        first(20, np.arange(1, 129, dtype="f4").reshape(2, -1)),
    ),
    "bit-masked CreateVecIndex": (
        "auto to = OUT(float); CreateVecIndex(to, 1.0f, odd_lanes, 2, 1, 8);",
        np.arange(1, 129, dtype="f4") * odd,
    ),
}

SELECTIONS = {
    **{
        name: (f"Compare(out, g, h, CMPMODE::{name}, 256);", packed(relation(g, h)))
        for name, relation in RELATIONS.items()
    },
    "strided Compare": (f"Compare(out, a, b, CMPMODE::LT, 64, {TWO});", packed(x < y)),
    "CompareScalar": (
        "CompareScalar(spare, many, 0.0f, CMPMODE::GT, 19968); THEN DataCopy(out, spare[1984], 512);",
        packed(long[:19968] > 0)[1984:],
    ),
    "comparing operators": ("out = a >= b;", packed(a >= b)),
    "GetCmpMask": ("Compare(g, h, CMPMODE::LT, 128, {}); THEN GetCmpMask(out);", packed(g < h)[:16]),
    "Select by one mask": (
        "Select(OUT(float), bits, a, b, SELMODE::VSEL_CMPMASK_SPR, 150);",
        np.where(np.tile(chosen[:64], 4), a, b)[:150],
    ),
    "Select": (
        f"Select(OUT(float), bits, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64, {TWO});",
        np.where(chosen[:128], x.ravel(), y.ravel()),
    ),
    "Select a scalar": (
        "Select(OUT(half), bits, g, half(9), SELMODE::VSEL_TENSOR_SCALAR_MODE, 150);",
        np.where(chosen[:256], g, 9)[:150],
    ),
    "SetCmpMask": (
        "SetCmpMask(bits); THEN Select<half, SELMODE::VSEL_CMPMASK_SPR>(OUT(half), g, h, 1, {});",
        np.where(chosen[:128], g[:128], h[:128]),
    ),
}

halves = g.reshape(2, -1)
REDUCTIONS = {
    "PairReduceSum": ("PairReduceSum(OUT(half), g, 2, 128, 1, 1, 8);", g[::2] + g[1::2]),
    "BlockReduceSum": ("BlockReduceSum(OUT(half), g, 2, 128, 1, 1, 8);", g.reshape(-1, 16).sum(1)),
    "BlockReduceMax": ("BlockReduceMax(OUT(float), a, 2, 64, 1, 3, 5);", z.reshape(-1, 8).max(1)),
    "BlockReduceMin": ("BlockReduceMin(OUT(float), a, 2, odd_lanes, 1, 3, 5);", z.reshape(-1, 8)[:, 1::2].min(1)),
    "WholeReduceSum": ("WholeReduceSum(OUT(half), g, 100, 2, 1, 1, 8);", halves[:, :100].sum(1)),
    "RepeatReduceSum": ("RepeatReduceSum(OUT(half), g, 2, 100, 0, 1, 1, 8);", halves[:, :100].sum(1)),
    "WholeReduceMax": (
        "WholeReduceMax(OUT(float), a, 64, 2, 1, 3, 5);",
        np.array([with_index(row, row.argmax()) for row in z]),
    ),
    "ReduceRepeat": (
        "ReduceRepeat<ReduceType::MIN>(OUT(float), a, 64, 2, 1, 3, 5, ReduceOrder::ORDER_ONLY_VALUE);",
        z.min(1),
    ),
    "ReduceSum": ("ReduceSum(OUT(half), g, SPARE(half), 200);", g[:200].sum()),
    "masked ReduceSum": ("ReduceSum(OUT(half), g, SPARE(half), 100, 2, 8);", halves[:, :100].sum()),
    "long ReduceSum": (
        "ReduceSum(OUT(float), many, SPARE(float), 3, 300, 8);",
        long[:19200].reshape(300, -1)[:, :3].sum(),
    ),
    **{
        f"{name} of {count}{', with its index' if indexed else ''}": (
            f"{name}(OUT(float), many, SPARE(float), {count}, {indexed:d});",
            with_index(long, find(long[:count]))[: 1 + indexed],
        )
        for name, find in (("ReduceMax", np.argmax), ("ReduceMin", np.argmin))
        for count in (50, 100, 2560, 20000)
        for indexed in (False, True)
    },
    "masked ReduceMin": (
        "ReduceMin(OUT(half), g, SPARE(half), 16, 8, 2, true);",
        with_index(g, np.where(np.arange(256) % 32 < 16, g, 99).argmin()),
    ),
}

GATHERS = {
    "Gather": ("Gather(OUT(float), a, offsets, 12, 150);", a[3 + n[:150] % 128]),
    "masked Gather": ("Gather(OUT(float), a, offsets, 32, 50, 2, 8);", first(50, a[8 + n[:128] % 128].reshape(2, -1))),
    "Gatherb": ("Gatherb(OUT(uint32_t), n, starts, 2, {1, 8});", n.reshape(-1, 8)[n[:16] % 16]),
    **{
        f"pattern {pattern}": then_count(f"GatherMask(OUT(float), a, {pattern}, false, 0, {{1, 2, 8, 0}}, kept);", kept)
        for pattern, kept in {2: a[1:128:2], 5: a[2:128:4], 7: a[:128]}.items()
    },
    **{
        f"counted pattern {pattern}": then_count(
            f"GatherMask(OUT(float), a, {pattern}, true, 71, {{1, 2, 16, 0}}, kept);",
            a.reshape(2, -1)[:, start:71:step].ravel(),
        )
        for pattern, (start, step) in {1: (0, 2), 2: (1, 2), 5: (2, 4), 6: (3, 4)}.items()
    },
    "pattern of bits": then_count(
        "GatherMask(OUT(float), a, bits.ReinterpretCast<uint32_t>(), true, 150, {1, 1, 8, 0}, kept);",
        a[:150][chosen[:150]],
    ),
    "BilinearInterpolation": (
        """auto weights = h; weights.SetSize(8);
        BilinearInterpolation(OUT(half), g, starts, weights, 128, 2, false, 1, 128, 2, spare);""",
        (g.reshape(-1, 16)[n[:32] % 16].reshape(2, 2, -1) * h[:4].reshape(2, 2, 1)).sum(1),
    ),
}

by_score = np.argsort(-a[:224])
RUNS = (
    "auto runs = SPARE(float); Sort32(runs, a, n, 3); THEN MrgSortSrcList<float> lists(runs, runs[64], runs[128], {});"
)
ROWS = "for (int row = 0; row < 16; ++row)"
LAYOUTS = {
    "Sort32": ("Sort32(OUT(float), a, n, 2);", np.array([records(a[:32], n[:32]), records(a[32:64], n[32:64])])),
    **{
        f"Sort {count}": (
            f"""LocalTensor<float> scores, scratch = SPARE(float); Concat(scores, a, scratch, {count // 32});
            Sort<float, true>(OUT(float), scores, n, scratch, {count // 32});""",
            records(a[:count], n[:count]),
        )
        for count in (32, 160, 224)
    },
    "Extract": (
        """auto sorted = SPARE(float), scratch = sorted[GetSortLen<float>(224)];
        Sort<float, true>(sorted, a, n, scratch, 7); Extract(OUT(float), OUT(uint32_t)[224], sorted, 7);""",
        np.append(a[by_score].view("u4"), n[by_score]),
    ),
    "MrgSort": (
        RUNS + "uint16_t lengths[] = {32, 32, 32, 9}; MrgSort(OUT(float), lists, {lengths, false, 7, 1});",
        records(a[:96], n[:96]),
    ),
    "suspended MrgSort": (
        RUNS
        + """uint16_t lengths[] = {32, 32, 0, 0}; uint32_t taken[4];
        MrgSort<float, true>(runs[256], lists, lengths, taken, 3, 1);
        OUT(uint32_t).SetValue(0, taken[0]); OUT(uint32_t).SetValue(1, taken[1]);""",
        (a[:64].reshape(2, -1) >= max(a[:32].min(), a[32:64].min())).sum(1, dtype="u4"),
    ),
    "Transpose": ("Transpose(OUT(half), g);", g.reshape(16, 16).T),
    "to NHWC": (
        "Transpose(OUT(float), a, spare, {2, 3, 2, 12, TransposeType::TRANSPOSE_NCHW2NHWC});",
        a[:144].reshape(2, 3, 24).swapaxes(1, 2),
    ),
    "to NCHW": (
        "Transpose(out, bits, spare, {1, 3, 8, 8, TransposeType::TRANSPOSE_NHWC2NCHW});",
        bits[:192].reshape(64, 3).T,
    ),
    "listed tensors": (
        f"""LocalTensor<half> to[16], from[16]; {ROWS} to[row] = OUT(half)[16 * row], from[15 - row] = g[16 * row];
        TransDataTo5HD(to, from, {{}});""",
        g.reshape(16, 16)[::-1].T,
    ),
    "listed addresses": (
        f"""auto to = SPARE(uint64_t), from = to[16];
        {ROWS} to.SetValue(row, (uint64_t)out[32 * row].GetPhyAddr());
        {ROWS} from.SetValue(row, (uint64_t)g[16 * row].GetPhyAddr());
        TransDataTo5HD<half>(to, from, {{}});""",
        g.reshape(16, 16).T,
    ),
}

EVERYWHERE = ELEMENTWISE | CONVERSIONS | FILLS | SELECTIONS | REDUCTIONS | GATHERS | LAYOUTS

# A fill under the mask that the call before it has left.
THEN_FILL = "THEN Duplicate<float, false>(OUT(float), 1, MASK_PLACEHOLDER, 1, 1, 8);"
ON_A2 = {
    **{
        f"the mask after {code}": (code + THEN_FILL, np.ones(lanes, "f4"))
        for code, lanes in {
            "Add(SPARE(float), a, b, 5);": 64,
            "Add(SPARE(float), a, b, 5, 1, {});": 5,
            "ReduceSum(SPARE(float), a, SPARE(float), 5);": 64,
            "ReduceMax(SPARE(float), a, SPARE(float), 70);": 2,
            "Gather(SPARE(float), a, offsets, 0, 70);": 6,
            "GatherMask(SPARE(float), a, 1, true, 7, {1, 1, 8, 0}, kept);": 3,
        }.items()
    },
    "ReduceMax in place": (
        "auto all = SPARE(float); DataCopy(all, a, 256); THEN ReduceMax(all, all, all, 250); OUT(float)(0) = all(0);",
        a[:250].max(),
    ),
    "And counts 16 bits": ("And(OUT(int32_t), k, k[64], 20);", k[:10] & k[64:74]),
    "rounding shift": ("ShiftRight(OUT(int32_t), k, 3, 64, 1, {}, true);", k[:64] + 4 >> 3),
    "masked AddDeqRelu": (
        """DataCopy(SPARE(int32_t), k, 256); SetDeqScale(half(0.25)); THEN
        AddDeqRelu(OUT(half), SPARE(int32_t), SPARE(int32_t)[128], 50, 2, {1, 1, 1, 4, 8, 8});""",
        first(50, np.maximum(k.reshape(2, 2, -1).sum(0) / 4, 0).astype("f2")),
    ),
    "GetAccVal": (
        "ReduceSum(SPARE(half), g, SPARE(half), 200); OUT(half).SetValue(0, GetAccVal<half>());",
        g[:200].sum(),
    ),
    "GetReduceMaxMinCount": (
        """float value, index; WholeReduceMax(SPARE(float), a, 64, 4, 1, 1, 8); THEN GetReduceMaxMinCount(value, index);
        OUT(float).SetValue(0, value); OUT(float).SetValue(1, index);""",
        with_index(a, a.argmax()),
    ),
    "internal names": (
        """AscendCUtils::SetMask<float>(9);
        DuplicateImpl<float, false>((__ubuf__ float*)spare.GetPhyAddr(), 2.5f, MASK_PLACEHOLDER, 1, 1, 8); THEN
        CastImpl((__ubuf__ half*)out.GetPhyAddr(), (__ubuf__ float*)spare.GetPhyAddr(), RoundMode::CAST_NONE, 9);""",
        np.full(9, 2.5, "f2"),
    ),
}
