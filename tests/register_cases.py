"""Calls of the register builtins, each with what NumPy makes of it, for builtins/kernels/registers.asc.

A case that declares `d` has that register stored in its row; the others store into `row` themselves.
"""

import numpy as np

_rng = np.random.default_rng(5)
floats = _rng.uniform(-8, 8, 256).astype(np.float32)
halves = _rng.uniform(-12, 12, 512).astype(np.float16)
bytes_ = _rng.integers(1, 256, 2048, np.uint8)
INPUT = floats.tobytes() + halves.tobytes() + bytes_.tobytes()

shorts, ints = bytes_.view(np.uint16), bytes_.view(np.int32)
f, g, h, a, b, w, c = floats[:64], floats[64:128], halves[:128], ints[:64], ints[64:128], shorts[:128], bytes_[:256]
lane = np.arange(64, dtype=np.int32)
m, thirds, bits = lane < 37, lane % 3 == 0, np.unpackbits(bytes_, bitorder="little")
wide_a, wide_b = (each.view(np.uint32).astype(np.int64) for each in (a, b))


def under_m(values, others=0):
    return np.where(m, values, others).astype(np.asarray(values).dtype)


def as_mask(lanes, width=None):
    return np.packbits(spaced(np.asarray(lanes, np.uint8), width or 256 // len(lanes)), bitorder="little")


def spaced(values, step, first=0):
    result = np.zeros(len(values) * step, values.dtype)
    result[first::step] = values
    return result


def after(count, values):
    return np.concatenate([np.zeros(count, values.dtype), values])


def interleaved(even, odd):
    return np.stack([even, odd], -1).ravel()


def rounded(values):
    return values.astype(np.float32)


def nibbles(values):
    low = np.clip(values, -8, 7).astype(np.int8).view(np.uint8) & 15
    return low[::2] | low[1::2] << 4


ARITHMETIC = {
    "vector_f32 d; vadd(d, f, g, m, MODE_ZEROING);": under_m(f + g),
    "vector_f32 d; vsub(d, f, g, m);": under_m(f - g),
    "vector_f32 d = g; vmul(d, f, f, m, MODE_MERGING);": under_m(f * f, g),
    "vector_f32 d; vdiv(d, f, g, m, MODE_UNKNOWN);": under_m(f / g),
    "vector_s32 d; vmod(d, a, b, m);": under_m(a % b),
    "vector_f32 d; vadds(d, f, 3, m); vmuls(d, d, 0.5, m); vmaxs(d, d, -1, m); vmins(d, d, 2, m);": under_m(
        np.clip((f + 3) / 2, -1, 2)
    ),
    "vector_u16 d; vadds(d, w, int64_t(0x10002) + count, all);": w + 2,
    "vector_s32 d; vmax(d, a, b, m);": under_m(np.maximum(a, b)),
    "vector_s32 d; vmin(d, a, b, m);": under_m(np.minimum(a, b)),
    "vector_f32 d; vabs(d, f, m); vsqrt(d, d, m); vneg(d, d, all);": -under_m(np.sqrt(np.abs(f))),
    "vector_f32 d; vabsdif(d, f, g, m); vln(d, d, m);": under_m(rounded(np.log(np.abs(f - g), dtype=float))),
    "vector_f32 d; vrelu(d, f, m); vexp(d, d, m);": under_m(rounded(np.exp(np.maximum(f, 0), dtype=float))),
    "vector_f32 d; vlrelu(d, f, 0.25f, m);": under_m(np.where(f < 0, f / 4, f)),
    "vector_f32 d; vprelu(d, f, g, m);": under_m(np.where(f < 0, f * g, f)),
    "vector_f32 d = g; vaxpy(d, f, 2, m);": under_m(2 * f + g),
    "vector_f32 d = g; vmadd(d, g, f, m);": under_m(rounded(g.astype(float) * g + f)),
    "vector_s32 d; vmov(d, b); vmula(d, a, a, m);": under_m(a * a + b),
    "vector_s32 d, low; vmull(low, d, a, b, m);": under_m((a.astype(np.int64) * b >> 32).astype(np.int32)),
    "vector_s32 d; vector_bool p; vaddc(p, d, a, b, m); vaddcs(p, d, a, a, p, m);": under_m(
        (2 * wide_a + (wide_a + wide_b >> 32)).astype(np.int32)
    ),
    "vector_s32 d; vector_bool p; vsubc(p, d, a, b, m); vsubcs(p, d, b, a, p, m);": under_m(b - a - (wide_a < wide_b)),
    "vector_s32 d; vci(d, 5);": lane + 5,
    "vector_s32 d; vci(d, 5, DEC_ORDER);": lane[::-1] + 5,
    "vector_f32 d = f; vdup(d, 1.5f, m, MODE_MERGING);": np.where(m, np.float32(1.5), f),
    "vector_f32 d; vdup(d, g, m, POS_LOWEST, MODE_ZEROING);": under_m(np.full(64, g[0])),
    "vector_f16 d; vbr(d, 2.5f);": np.full(128, 2.5, np.float16),
    "vector_hif8 d; hifloat8_t v; __builtin_memset((void*)&v, 0x2a, 1); vbr(d, v);": np.full(256, 0x2A, np.uint8),
    "vector_s32 d; vcadd(d, a, m, MODE_ZEROING);": a[m].sum(dtype=np.int32, keepdims=True),
    "vector_s32 d; vcgadd(d, a, all);": a.reshape(8, 8).sum(1, np.int32),
    "vector_s32 d; vcmax(d, a, m);": np.array([a[m].max(), a[m].argmax()], np.int32),
    "vector_s32 d; vcmin(d, a, m);": np.array([a[m].min(), a[m].argmin()], np.int32),
    "vector_f32 d; vcgmax(d, f, all);": f.reshape(8, 8).max(1),
    "vector_f32 d; vcgmin(d, f, all);": f.reshape(8, 8).min(1),
    "vector_f32 d; vcpadd(d, f, all);": f[::2] + f[1::2],
    "vector_u16 d; vbr(d, 0); dhistv2(d, c, all, Bin_N1);": np.bincount(c, minlength=256)[128:].astype(np.uint16),
    "vector_u16 d; vbr(d, 0); chistv2(d, c, all, Bin_N0);": np.bincount(c).cumsum()[:128].astype(np.uint16),
}

LOGIC = {
    "vector_s32 d; vand(d, a, b, m);": under_m(a & b),
    "vector_s32 d; vor(d, a, b, m); vnot(d, d, m);": under_m(~(a | b)),
    "vector_f32 d; vxor(d, f, g, m);": under_m(f.view(np.int32) ^ g.view(np.int32)),
    "vector_f32 d; vsel(d, f, g, m);": under_m(f, g),
    "vector_f32 d = g; vmov(d, f, m, MODE_MERGING);": under_m(f, g),
    "vector_u16 d; vshls(d, w, 3, all); vshrs(d, d, 5, all);": w << 3 >> 5,
    "vector_u32 d; vector_s32 by; vci(by, 0); vshl(d, (vector_u32&)a, by, m); vshr(d, d, by, m);": under_m(
        (wide_a << lane.clip(0, 32)).astype(np.uint32) >> lane.clip(0, 31).astype(np.uint32)
    ),
    **{
        f"vector_bool d; vector_s32 i, k; vci(i, 0); vbr(k, 9); {call};": as_mask(relation(lane, 9) & m)
        for name, relation in {
            "eq": np.equal,
            "ne": np.not_equal,
            "lt": np.less,
            "le": np.less_equal,
            "gt": np.greater,
            "ge": np.greater_equal,
        }.items()
        for call in (f"vcmp_{name}(d, i, k, m)", f"vcmps_{name}(d, i, 9, m)")
    },
    "vector_bool d; pand(d, m, thirds, all);": as_mask(m & thirds),
    "vector_bool d; por(d, m, thirds, all);": as_mask(m | thirds),
    "vector_bool d; pxor(d, m, thirds, all);": as_mask(m ^ thirds),
    "vector_bool d; pnot(d, m, thirds);": as_mask(~m & thirds),
    "vector_bool d, none = pge_b8(PAT_ALLF); psel(d, none, m, thirds);": as_mask(m & ~thirds),
    "vector_bool d, e; pmov(e, m); pmov(d, e, thirds);": as_mask(m & thirds),
    "uint32_t n = 200; vector_bool d = plt_b16(n, POST_UPDATE); d = plt_b8(n, POST_UPDATE);": as_mask(
        np.arange(256) < 72
    ),
    "vector_bool d = pset_b16(std::integral_constant<::Pat, static_cast<::Pat>(5)>());": as_mask(np.arange(128) < 8),
    "vector_bool d; movvp(d, w, 2);": as_mask(bits[256:384].repeat(2)),
    "vector_bool d = movp_b32();": as_mask([0x0123456789ABCDEF >> (i // 4) & 1 for i in range(256)]),
}

REARRANGING = {
    "vector_f32 d, e; vintlv(e, d, f, g);": interleaved(f, g)[64:],
    "vector_f32 d, e; vdintlv(e, d, f, g);": floats[1:128:2],
    "vector_bool d, e; pintlv_b32(d, e, m, thirds);": as_mask(interleaved(m, thirds)[:64]),
    "vector_bool d, e; pdintlv_b32(e, d, m, thirds);": as_mask(np.concatenate([m, thirds])[1::2]),
    "vector_u16 d; vpack(d, a, HIGHER);": after(64, a.astype(np.uint16)),
    "vector_u32 d; vunpack(d, w, HIGHER);": w[64:].astype(np.uint32),
    "vector_bool d; ppack(d, thirds, LOWER);": as_mask(thirds, 2),
    "vector_bool d; punpack(d, m, HIGHER);": as_mask(m[32:]),
    "vector_s32 d; vusqz(d, thirds);": (lane + 2) // 3,
    "vector_f32 d; vsqz(d, f, thirds, MODE_NO_STORED);": f[thirds],
    "vector_f32 d; vector_u32 i; vci((vector_s32&)i, 0, DEC_ORDER); vselr(d, f, i);": f[::-1],
    "vector_f32 d; vector_u32 i; vci((vector_s32&)i, 7); vgather2(d, floats, i, m);": under_m(floats[7:71]),
    "vector_u16 d, i; vci((vector_s16&)i, 7); vgather2(d, bytes, i, all);": bytes_[7:135].astype(np.uint16),
    "vector_f16 d; vector_u32 i; vci((vector_s32&)i, 3); vgather2_bc(d, halves, i, all);": spaced(halves[3:67], 2),
    "vector_f32 d; vector_u32 i; vci((vector_s32&)i, 0); vmuls(i, i, 64, all); vgatherb(d, floats, i);": (
        floats.reshape(-1, 8)[:16:2]
    ),
    "vector_u32 i; vci((vector_s32&)i, 0, DEC_ORDER); vscatter(f, (float*)row, i, m);": under_m(f)[::-1],
}

CONVERSIONS = {
    "vector_f32 d; vcvt(d, h, all, PART_ODD);": h[1::2].astype(np.float32),
    "vector_f16 d; vcvt(d, f, m, ROUND_R, RS_DISABLE, PART_ODD, MODE_ZEROING);": spaced(
        under_m(f).astype(np.float16), 2, 1
    ),
    "vector_s32 d; vcvt(d, f, m, ROUND_F, RS_ENABLE);": under_m(np.floor(f).astype(np.int32)),
    "vector_s32 d; vcvt(d, h, all, ROUND_C, PART_EVEN);": np.ceil(h[::2]).astype(np.int32),
    "vector_f32 d; vcvt(d, a, m, RoundRType());": under_m(a.astype(np.float32)),
    "vector_u8 d; vcvt(d, a, all, RS_ENABLE, PART_P2);": spaced(a.clip(0, 255).astype(np.uint8), 4, 2),
    "vector_u32 d; vcvt(d, c, all, PART_P3);": c[3::4].astype(np.uint32),
    "vector_f16 d; vector_bf16 e; vcvt(e, h, all, ROUND_Z); vcvt(d, e, all, RS_DISABLE, ROUND_R);": (
        (h.astype(np.float32).view(np.uint32) & 0xFFFF0000).view(np.float32).astype(np.float16)
    ),
    "vector_s4x2 d; vcvt_f162s4(d, h, all, ROUND_Z, RS_ENABLE, PART_P1);": spaced(nibbles(np.trunc(h)), 4, 1),
    "vector_s16 d; vector_s4x2 e; vcvt_s162s4(e, (vector_s16&)w, all, RS_ENABLE, PART_P3); "
    "vcvt_s42s16(d, e, all, PART_P3);": w.view(np.int16).clip(-8, 7),
    "vector_f32 d; vtrc(d, f, std::integral_constant<::ROUND, ::ROUND::C>(), m);": under_m(np.ceil(f)),
    "vector_f32 d; vtrc(d, f, ROUND_Z, m, MODE_ZEROING);": under_m(np.trunc(f)),
    "vector_f16 d; vmulscvt(d, f, 2.f, all, PART_ODD);": spaced((2 * f).astype(np.float16), 2, 1),
    "vector_f32 d; vexpdif(d, f, g, m, PART_EVEN);": under_m(rounded(np.exp(f - g, dtype=float))),
}

ALIGNED = {
    "vector_f32 d; vlds(d, floats, 3, BRC_B32);": np.full(64, floats[3]),
    "vector_u16 d; vlds(d, shorts, 6, BRC_B32);": np.full(64, ints[3]),
    "vector_f32 d; vlds(d, floats, 8, BLK);": np.tile(floats[8:16], 8),
    "vector_f32 d; vlds(d, floats, 8, E2B_B32);": floats[8:16].repeat(8),
    "vector_u16 d; vlds(d, shorts, 16, US_B16);": shorts[16:80].repeat(2),
    "vector_u16 d; vlds(d, shorts, 16, DS_B8);": bytes_[32:544:2],
    "vector_u8 d; vlds(d, bytes, 32, UNPK4_B8);": spaced(bytes_[32:96], 4),
    "vector_f16 d; vlds(d, halves, 16, std::integral_constant<::Dist, Dist::DIST_UNPK_B16>());": spaced(
        halves[16:80], 2
    ),
    "vector_u64 d; vlds(d, (uint64_t*)bytes, 4, NORM);": bytes_[32:288],
    "vector_f32 d, e; vlds(e, d, floats, 8, DINTLV_B32);": floats[9:137:2],
    "vector_f32 d; auto p = floats; vlds(d, p, 24, NORM, POST_UPDATE); vlds(d, p, 8, NORM, POST_UPDATE);": (
        floats[24:88]
    ),
    "vector_f32 d; for (uint16_t i = 0; i < 2; ++i) for (uint16_t j = 0; j < 3; ++j) "
    "{ vector_address at = vag_b32(64, 8); vld(d, floats, at, NORM); }": floats[80:144],
    "for (uint16_t i = 0; i < 2; ++i) vst(f, (float*)row, vag_b32(64), NORM_B32, m);": np.tile(under_m(f), 2),
    "vsts(h, (half*)row, 16, PK_B32, m);": after(16, under_m(h[::2])),
    "vsts(h, (half*)row, 0, NORM_B32, thirds);": np.where(thirds.repeat(2), h, np.float16(0)),
    "vsts(c, row, 32, PK4_B32, all);": after(32, c[::4]),
    "vsts(a, (int32_t*)row, 8, PK_B64, all);": after(8, a[::2]),
    "vsts(f, (float*)row, 3, ONEPT_B32, m);": after(3, f[:1]),
    "vsts(f, g, (float*)row, 0, INTLV_B32, m);": interleaved(f, g),
    "auto p = (half*)row; for (uint16_t i = 0; i < 2; ++i) vsts(h, p, 64, PK_B32, all, POST_UPDATE);": np.tile(
        h[::2], 2
    ),
    "vector_f32 d; vsldb(d, floats, 3 << 16 | 1, all);": floats.reshape(-1, 8)[1:25:3],
    "auto p = (float*)row; vsstb(f, p, 2 << 16 | 1, all, POST_UPDATE); vsstb(g, p, 2 << 16, all);": np.stack(
        [f.reshape(8, 8), g.reshape(8, 8)], 1
    ),
    "vector_bool d; plds(d, (uint32_t*)bytes, 16, US);": as_mask(bits[128:256].repeat(2)),
    "vector_bool d; auto p = (uint32_t*)bytes; plds(d, p, 32, NORM, POST_UPDATE); plds(d, p, 0, DS);": as_mask(
        bits[256:768:2]
    ),
    "for (uint16_t i = 0; i < 2; ++i) { vector_bool p; vector_address at = vag_b8(32); "
    "pld(p, (uint32_t*)bytes, at, NORM); pst(p, (uint32_t*)row, at, NORM); }": bytes_[:64],
    "psts(thirds, (uint32_t*)row, 16, PK);": after(16, as_mask(thirds, 2)),
    "vector_f32 d; vsts(f, (float*)row, 0, NORM_B32, all); mem_bar(VST_VLD); vlds(d, (float*)row, 8, BLK); "
    "mem_bar(VV_ALL);": np.tile(f[8:16], 8),
}

UNALIGNED = {
    "vector_f32 d; vector_align u; vldas(u, floats + 3); vldus(d, u, floats + 3);": floats[3:67],
    "vector_f32 d; vector_align u; auto p = floats + 3; vldas(u, p); vldus(d, u, p, 10, POST_UPDATE); "
    "vldus(d, u, p, 10, POST_UPDATE);": floats[13:77],
    "vector_f32 d; vector_align u; for (uint16_t i = 0; i < 2; ++i) { vector_address at = vag_b32(5); "
    "vlda(u, floats, at); vldu(d, u, at, floats, 0); }": floats[5:69],
    "vector_align u; auto p = (float*)row + 1; vstus(u, 10, f, p, POST_UPDATE); vstus(u, 3, g, p); vstas(u, p, 3);": (
        after(1, np.concatenate([f[:10], g[:3]]))
    ),
    "vector_align u; auto p = (float*)row + 1; vstus(u, 9, f, p, POST_UPDATE); vstas(u, p, 0, POST_UPDATE);": after(
        1, f[:9]
    ),
    "vector_align u; auto p = (float*)row + 1; for (uint16_t i = 0; i < 1; ++i) { vector_address at = vag_b32(0); "
    "vstu(u, at, f, p, POST_UPDATE); vsta(u, p, at); }": after(1, f),
    "vector_align u; auto p = (uint32_t*)row; pstu(u, m, p); pstu(u, thirds, p); vstas(u, p, 0);": as_mask(
        np.concatenate([m, thirds]), 1
    ),
    "vector_align u; vector_f32 e; sprclr(SPR_AR); vsqz(e, f, thirds, MODE_STORED); "
    "vstur(u, e, (float*)row, POST_UPDATE); vstar(u, (float*)row); sprsts(SPR_AR, (uint32_t*)row, 88);": np.append(
        f[thirds].view(np.int32), np.int32(88)
    ),
}

CASES = ARITHMETIC | LOGIC | REARRANGING | CONVERSIONS | ALIGNED | UNALIGNED
