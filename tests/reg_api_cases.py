"""Calls of the C++ API's `Reg`, each with what NumPy makes of it, for cpp_api/kernels/reg.asc.

A case that declares `d` has that register stored in its row; the others store into `row` themselves.
"""

import numpy as np
from register_cases import (
    a,
    after,
    as_mask,
    b,
    bits,
    bytes_,
    f,
    floats,
    g,
    h,
    interleaved,
    ints,
    lane,
    m,
    nibbles,
    rounded,
    spaced,
    thirds,
    under_m,
    wide_a,
    wide_b,
)

longs = bytes_.view(np.int64)
pp, qq = longs[:64], longs[64:128]
p, q, m19 = pp[:32], qq[:32], lane[:32] < 19
z, w = floats.view(np.complex64).reshape(2, 64)
TINY = np.float32(2.0**-140)


def under_m19(values, others=0):
    return np.where(m19, values, others)


def truncated(dividends, divisors):
    quotients = (
        abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1) for x, y in zip(dividends.tolist(), divisors.tolist())
    )
    return np.array(list(quotients))


def product(x, y):
    """NumPy's own may be fused."""
    return interleaved(x.real * y.real - x.imag * y.imag, x.imag * y.real + x.real * y.imag).view(np.complex64)


class Roughly:
    def __init__(self, values, tolerance):
        self.values, self.tolerance = values, tolerance


ARITHMETIC = {
    "RegTensor<float> d; Add(d, f, g, m); Sub(d, d, f, m); Mul(d, d, g, m); Div(d, d, f, m);": under_m(
        (f + g - f) * g / f
    ),
    "RegTensor<float> d = g; Add<float, MERGING>(d, f, f, m);": under_m(f + f, g),
    "RegTensor<int32_t> d, e; Max(d, a, b, m); Min(e, a, b, m); Sub(d, d, e, m);": under_m(
        np.maximum(a, b) - np.minimum(a, b)
    ),
    "RegTensor<half> d; Adds(d, h, 3, all); Muls(d, d, 0.5f, all); Maxs(d, d, -1, all); Mins(d, d, 2, all);": np.clip(
        (h + 3) / 2, -1, 2
    ),
    "RegTensor<float> d; Abs(d, f, m); Sqrt(d, d, m); Neg(d, d, all);": -under_m(np.sqrt(np.abs(f))),
    "RegTensor<float> d; AbsSub(d, f, g, m); Ln(d, d, m);": under_m(rounded(np.log(np.abs(f - g), dtype=float))),
    "RegTensor<float> d; Relu(d, f, m); Exp(d, d, m);": under_m(rounded(np.exp(np.maximum(f, 0), dtype=float))),
    "RegTensor<float> d; Abs(d, f, m); Log2(d, d, m);": Roughly(under_m(np.log2(np.abs(f))), 3e-7),
    "RegTensor<half> d; Abs(d, h, all); Log10(d, d, all);": Roughly(np.log10(np.abs(h)), 1e-3),
    "RegTensor<float> d; FusedExpSub(d, f, g, m);": Roughly(under_m(np.exp(f - g)), 1e-6),
    "RegTensor<float> d; LeakyRelu(d, f, 0.25f, m); Prelu(d, d, g, m);": under_m(np.where(f < 0, f / 4 * g, f)),
    "RegTensor<float> d = g; Axpy(d, f, 2.0f, m);": under_m(2 * f + g),
    "RegTensor<float> d = g; MulDstAdd(d, g, f, m);": under_m(rounded(g.astype(float) * g + f)),
    "RegTensor<int32_t> d = b; Mula(d, a, a, m);": under_m(a * a + b),
    "RegTensor<int32_t> d, low; Mull(low, d, a, b, m);": under_m((a.astype(np.int64) * b >> 32).astype(np.int32)),
    "RegTensor<int32_t> d; MaskReg c; Add(c, d, a, b, m); AddCarryOuts(c, d, a, a, c, m);": under_m(
        (2 * wide_a + (wide_a + wide_b >> 32)).astype(np.int32)
    ),
    "RegTensor<int32_t> d; MaskReg c; Sub(c, d, a, b, m); SubC(c, d, b, a, c, m);": under_m(b - a - (wide_a < wide_b)),
    "RegTensor<float> d; Duplicate(d, 0x1p-140f); Div(d, d, f, all); Abs(d, d, all);": np.zeros(64, np.float32),
    "RegTensor<float> d; Duplicate(d, 0x1p-140f); Div<float, &EXACT_DIV>(d, d, f, all);": TINY / f,
    "RegTensor<float> d; Duplicate(d, 0x1p-140f); Sqrt<float, &EXACT_SQRT>(d, d, m);": under_m(np.sqrt(TINY)),
    "RegTensor<float> d; Duplicate(d, 0x1p-140f); Ln<float, &EXACT_LN>(d, d, m);": under_m(rounded(-140 * np.log(2))),
    "RegTensor<float> d; Duplicate(d, -100); Exp<float, &EXACT_EXP>(d, d, m);": under_m(rounded(np.exp(-100))),
}

LOGIC = {
    "RegTensor<int32_t> d; And(d, a, b, m); Xor(d, d, a, m); Not(d, d, m); Or(d, d, b, m);": under_m(~(a & b ^ a) | b),
    "RegTensor<int32_t> d, n; Arange(n, 0); ShiftRight(d, a, n, m); ShiftRights(d, d, int16_t(2), m);": under_m(
        a >> np.minimum(lane + 2, 31)
    ),
    "RegTensor<uint32_t> d; ShiftLefts(d, (RegTensor<uint32_t>&)a, int16_t(3), m);": under_m(a << 3),
    "RegTensor<float> d; MaskReg c; Compare<float, CMPMODE::LT>(c, f, g, m); Select(d, f, g, c);": np.where(
        m & (f < g), f, g
    ),
    "MaskReg d; CompareScalar<float, CMPMODE::GE>(d, f, 1, m);": as_mask(m & (f >= 1)),
    "RegTensor<float> d; Move(d, g); Copy(d, f, m);": under_m(f, g),
    "MaskReg d; And(d, m, thirds, all); MaskXor(d, d, m, all); Select(d, d, thirds, m);": as_mask(m ^ thirds),
    "MaskReg d; Not(d, thirds, m); MaskOr(d, d, thirds, all); MaskMov(d, d, m);": as_mask(m),
    "MaskReg d, e; Interleave<float>(d, e, m, thirds);": as_mask(interleaved(m, thirds)[:64]),
    "MaskReg d, e; MaskDeInterleave<float>(e, d, m, thirds);": as_mask(np.append(m, thirds)[1::2]),
    "MaskReg d; MaskPack<HighLowPart::HIGHEST>(d, m);": as_mask(after(64, m)),
    "MaskReg d; UnPack(d, thirds);": as_mask(thirds[:32]),
    "MaskReg d; MaskGenWithRegTensor<int32_t, 1>(d, a);": np.packbits(bits[64:128].repeat(4), bitorder="little"),
    "MaskReg d = CreateMask<int64_t, MaskPattern::H>();": as_mask(lane[:32] < 16),
    "MaskReg d; uint32_t n = 40; UpdateMask<int64_t>(n); d = UpdateMask<half>(n);": as_mask(np.arange(128) < 8),
}

ACROSS_LANES = {
    "RegTensor<float> d = f; Duplicate<float, MERGING>(d, 1.5f, m);": np.where(m, np.float32(1.5), f),
    "RegTensor<float> d; Duplicate(d, g, m);": under_m(g[0]),
    "RegTensor<bool> d; Duplicate(d, true);": np.ones(256, np.uint8),
    "RegTensor<int32_t> d; Arange<int32_t, IndexOrder::DECREASE_ORDER>(d, 5);": lane[::-1] + 5,
    "RegTensor<float> d, e; Interleave(e, d, f, g);": interleaved(f, g)[64:],
    "RegTensor<float> d, e; DeInterleave(d, e, f, g);": floats[:128:2],
    "RegTensor<uint16_t> d; Pack<uint16_t, int32_t, HighLowPart::HIGHEST>(d, a);": after(64, a.astype(np.uint16)),
    "RegTensor<int32_t> d; UnPack(d, (RegTensor<int16_t>&)a);": a.view(np.int16)[:64].astype(np.int32),
    "RegTensor<float> d; GatherMask(d, f, thirds);": f[thirds],
    "RegTensor<int32_t> d; Unsqueeze(d, thirds);": (lane + 2) // 3,
    "RegTensor<int32_t> d; Reduce(d, a, m);": a[m].sum(dtype=np.int32),
    "RegTensor<int32_t> d; ReduceMax(d, a, m);": np.array([a[m].max(), a[m].argmax()], np.int32),
    "RegTensor<float> d; ReduceDataBlock<ReduceType::MIN, float>(d, f, all);": f.reshape(8, 8).min(1),
    "RegTensor<int32_t> d; ReduceSumWithDataBlock(d, a, all);": a.reshape(8, 8).sum(1, np.int32),
    "RegTensor<float> d; PairReduceElem(d, f, all);": f[::2] + f[1::2],
    "RegTensor<uint16_t> d; Duplicate(d, 0); "
    "Histograms<uint8_t, uint16_t, HistogramsBinType::BIN1, HistogramsType::ACCUMULATE>"
    "(d, (RegTensor<uint8_t>&)a, all);": np.bincount(bytes_[:256], minlength=256).cumsum()[128:].astype(np.uint16),
}

CASTS = {
    "RegTensor<half> d; Cast<half, float, EVEN>(d, f, m);": spaced(under_m(f).astype(np.float16), 2),
    "RegTensor<half> d = h; Cast<half, float, MERGED>(d, f, m);": interleaved(
        under_m(f.astype(np.float16), h[::2]), h[1::2]
    ),
    "RegTensor<float> d; Cast<float, half, ODD_DOWN>(d, h, all);": rounded(h[1::2]),
    "RegTensor<int32_t> d; Cast<int32_t, float, ODD_DOWN>(d, f, all);": np.floor(f).astype(np.int32),
    "RegTensor<int32_t> d; Cast<int32_t, half, ODD_DOWN>(d, h, all);": np.floor(h[1::2]).astype(np.int32),
    "RegTensor<float> d; Cast<float, int32_t, EVEN>(d, a, all);": rounded(a),
    "RegTensor<uint8_t> d; Cast<uint8_t, int32_t, ODD_DOWN>(d, a, all);": spaced(a.clip(0, 255).astype(np.uint8), 4, 1),
    "RegTensor<int4x2_t> d; Cast<int4x2_t, half, ODD_DOWN>(d, h, all);": spaced(nibbles(np.floor(h)), 4, 1),
    "RegTensor<half> d; RegTensor<bfloat16_t> e; Truncate(d, h, all); "
    "Cast<bfloat16_t, half, EVEN>(e, d, all); Cast<half, bfloat16_t, EVEN>(d, e, all);": np.rint(h),
    "RegTensor<bfloat16_t> d, e; RegTensor<fp8_e8m0_t> s; Cast<bfloat16_t, half, ODD_DOWN>(e, h, all); "
    "Cast<fp8_e8m0_t, bfloat16_t, EVEN>(s, e, all); Cast<bfloat16_t, fp8_e8m0_t, EVEN>(d, s, all);": (
        (rounded(h).view(np.uint32) + (h < 0) * 0xFFFF) >> 16 & 0x7F80
    ).astype(np.uint16),
    "RegTensor<float> d; Truncate<float, RoundMode::CAST_CEIL>(d, f, m);": under_m(np.ceil(f)),
    "RegTensor<half> d; MulsCast(d, f, 2.0f, all);": spaced((2 * f).astype(np.float16), 2),
}

MEMORY = {
    "RegTensor<float> d; LoadAlign<float, LoadDist::DIST_BRC_B32>(d, floats + 3);": np.full(64, f[3]),
    "RegTensor<half> d; DataCopy<half, LoadDist::DIST_UNPACK_B16>(d, halves);": spaced(h[:64], 2),
    "RegTensor<float> d; auto at = floats; LoadAlign<float, UPDATE>(d, at, 8); "
    "LoadAlign<float, NORMAL>(d, at, 16); LoadAlign<float, NORMAL>(d, at, 16);": floats[24:88],
    "RegTensor<float> d, e; auto at = floats; "
    "LoadAlign<float, NORMAL, LoadDist::DIST_DINTLV_B32>(e, d, at, 8);": floats[9:137:2],
    "RegTensor<float> d; auto at = floats; LoadAlign<float, BLOCKS, UPDATE>(d, at, 1, 1, all); "
    "LoadAlign<float, BLOCKS>(d, at, 2, all);": floats.reshape(-1, 8)[1:17:2],
    "RegTensor<float> d; for (uint16_t i = 0; i < 2; ++i) for (uint16_t j = 0; j < 3; "
    "++j) LoadAlign(d, floats, CreateAddrReg<float>(i, 64, j, 8));": floats[80:144],
    "MaskReg d; auto at = ints; LoadAlign<int32_t, UPDATE>(d, at, 32); "
    "LoadAlign<int32_t, MaskDist::DIST_DS>(d, at);": np.packbits(bits[256:768:2], bitorder="little"),
    "StoreAlign<uint8_t, MaskDist::DIST_PACK>(row, m);": as_mask(m, 2),
    "StoreAlign<half, StoreDist::DIST_PACK_B32>((half*)row, h, all);": h[::2],
    "StoreAlign<float, StoreDist::DIST_INTLV_B32>((float*)row, f, g, all);": interleaved(f, g),
    "auto at = (float*)row; StoreAlign<float, UPDATE, StoreDist::DIST_FIRST_ELEMENT_B32>(at, f, 8, all); "
    "DataCopy(at, g, m);": np.append(spaced(f[:1], 8), under_m(g)),
    "auto at = (float*)row; StoreAlign<float, BLOCKS, NORMAL>(at, f, 2, 1, all);": np.pad(
        f.reshape(8, 8), ((0, 0), (8, 0))
    ),
    "RegTensor<float> d; Load(d, floats + 3);": floats[3:67],
    "Store((float*)row + 1, f, 5); Store((float*)row + 9, g, 0);": after(1, f[:5]),
    "RegTensor<float> d; UnalignReg u; auto at = floats + 1; DataCopyUnAlignPre(u, at); "
    "LoadUnAlign(d, u, at, 5); DataCopyUnAlign(d, u, at);": floats[6:70],
    "UnalignReg u; auto at = (float*)row + 1; StoreUnAlign(at, f, u, 5); DataCopyUnAlign(at, g, u, 9); "
    "StoreUnAlignPost(at, u, 0);": after(1, np.append(f[:5], g[:9])),
    "UnalignReg u; auto at = (float*)row; StoreUnAlign(at, m, u); StoreUnAlign(at, thirds, u); "
    "StoreUnAlignPost(at, u, 0);": as_mask(np.append(m, thirds), 1),
    "UnalignReg u; RegTensor<float> kept; ClearSpr<SpecialPurposeReg::AR>(); "
    "Squeeze<float, Reg::GatherMaskMode::STORE_REG>(kept, f, thirds); StoreUnAlign((float*)row, kept, u); "
    "StoreUnAlignPost((float*)row, u);": f[thirds],
    "StoreAlign((float*)row, f, all); LocalMemBar<MemType::VEC_STORE, MemType::VEC_STORE>(); "
    "StoreAlign((float*)row, g, m);": under_m(g, f),
}

DOWN = "RegTensor<uint32_t> i; Arange<int32_t, IndexOrder::DECREASE_ORDER>((RegTensor<int32_t>&)i, 0);"
INDEXED = {
    f"RegTensor<float> d; {DOWN} DataCopyGather(d, floats, i, m);": under_m(f[::-1]),
    f"RegTensor<float> d; {DOWN} Gather(d, f, i);": f[::-1],
    f"RegTensor<int32_t> d; {DOWN} Muls(i, i, 32, all); GatherB(d, ints, i, all);": ints[448:].reshape(8, 8)[::-1],
    f"{DOWN} Scatter((float*)row, f, i, m);": under_m(f)[::-1],
    f"RegTensor<int64_t> d; {DOWN} Gather(d, longs, i, m19);": under_m19(pp[:31:-1]),
    f"Two<uint64_t> j; {DOWN} UnPack(j, i); Scatter((int64_t*)row, pp, j, m);": under_m(pp)[::-1],
}

WIDE = {
    "RegTensor<int64_t> d = q; Add<int64_t, MERGING>(d, p, q, m19);": under_m19(p + q, q),
    "Two<int64_t> d; Mul(d, pp, qq, m); Sub(d, d, pp, m); Adds(d, d, int64_t(1) << 40, m);": under_m(
        pp * qq - pp + 2**40
    ),
    "Two<int64_t> d; ShiftRights(d, qq, int16_t(37), all); Div(d, pp, d, m);": under_m(truncated(pp, qq >> 37)),
    "RegTensor<int64_t> d; Duplicate(d, 0); Div(d, p, d, m19);": under_m19(-1),
    "RegTensor<uint64_t> d; Maxs(d, (RegTensor<uint64_t>&)p, 0xc000000000000000, m19);": under_m19(
        np.maximum(p.view(np.uint64), 3 << 62)
    ),
    "RegTensor<int64_t> d, n; Arange(n, 20); ShiftLeft(d, p, n, all); Min(d, d, q, all);": np.minimum(
        p << lane[:32] + 20, q
    ),
    "Two<int64_t> d; AbsSub(d, pp, qq, m); Axpy(d, pp, 3, m); Relu(d, d, m);": under_m(
        np.maximum(np.abs(pp - qq) + 3 * pp, 0)
    ),
    "RegTensor<int64_t> d; Xor(d, p, q, m19); Select(d, d, q, m19);": under_m19(p ^ q, q),
    "Two<int64_t> d; MaskReg c; Compare<int64_t, CMPMODE::GT>(c, pp, qq, m); Select(d, pp, qq, c);": np.where(
        m & (pp > qq), pp, qq
    ),
    "MaskReg d; Compares<int64_t, CMPMODE::LE>(d, p, 0, m19);": as_mask(m19 & (p <= 0)),
    "RegTensor<int64_t> d = p; Duplicate<int64_t, MERGING>(d, -5, m19);": under_m19(-5, p),
    "Two<int64_t> d; Duplicate(d, qq, m);": under_m(q[0]),
    "Two<int64_t> d; Arange<int64_t, IndexOrder::DECREASE_ORDER>(d, 0xfffffff0ll);": np.arange(64)[::-1] + 0xFFFFFFF0,
    "Two<int64_t> d, e; Interleave(d, e, pp, qq);": interleaved(p, q),
    "Two<int64_t> d; ReduceSum(d, pp, m);": pp[m].sum(),
    "RegTensor<int64_t> d; Reduce<ReduceType::MIN>(d, p, m19);": np.array([p[m19].min(), p[m19].argmin()]),
    "RegTensor<uint32_t> d; Pack<uint32_t, int64_t, HighLowPart::HIGHEST>(d, p);": after(32, p.astype(np.uint32)),
    "RegTensor<int64_t> d; UnPack<int64_t, int32_t, HighLowPart::HIGHEST>(d, a);": a[32:].astype(np.int64),
    "Two<int64_t> d; Cast<int64_t, int32_t, EVEN>(d, a, m);": under_m(a).astype(np.int64),
    "RegTensor<float> d; Cast<float, int64_t, EVEN>(d, pp, m);": under_m(rounded(pp)),
    "RegTensor<int64_t> d; Cast<int64_t, float, ODD_DOWN>(d, f, all);": np.floor(f[1::2]).astype(np.int64),
    "auto at = (int64_t*)row; StoreAlign<int64_t, UPDATE>(at, p, 32, m19); StoreAlign(at, q, m19);": np.append(
        under_m19(p), under_m19(q)
    ),
    "Two<int64_t> e; UnalignReg u; auto at = longs + 1; LoadUnAlignPre(u, at); "
    "LoadUnAlign(e, u, at, 64); Store((int64_t*)row + 1, e, 50);": after(1, pp[1:51]),
    "Two<complex64> d; Mul(d, z, w, m); Sub(d, d, z, m);": under_m(product(z, w) - z),
    "Two<complex64> d = z; Div(d, d, w, m);": Roughly(under_m(z / w), 1e-6),
    "RegTensor<complex64> d; LoadAlign(d, (complex64*)floats); Adds(d, d, complex64(1, 2), m19);": under_m19(
        z[:32] + (1 + 2j)
    ),
    "RegTensor<complex32> d; LoadAlign(d, (complex32*)halves); Muls(d, d, complex32(0, 1), all);": interleaved(
        -h[1::2], h[::2]
    ),
    "RegTensor<float> d; Abs(d, z, m);": Roughly(under_m(np.abs(z)), 1e-6),
}

CASES = ARITHMETIC | LOGIC | ACROSS_LANES | CASTS | MEMORY | INDEXED | WIDE
