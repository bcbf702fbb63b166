"""The builtins of the vector and scalar units, called from C++ through the recorder, against NumPy.

A case is C++ that writes to `out`, and what `out` must then begin with. All cases of a product share one program.
"""

import subprocess
import sys

import numpy as np
import pytest

import ascsim
from asc_isa.builtins.mapping import BuiltinCall
from asc_isa.builtins.registry import overloads_named
from asc_isa.faults import Fault
from asc_isa.products import Product

SLOT = 1024  # bytes of `out`, which are zeros before each case
rng = np.random.default_rng(16)
a, b = (rng.uniform(-8, 8, 256).astype("f4") for _ in range(2))
p = np.abs(a) + 1
g, h = ((rng.integers(-40, 40, 256) / 4).astype("f2") for _ in range(2))
i, j = (rng.integers(-100, 100, 256).astype("i2") for _ in range(2))
n = rng.permutation(256).astype("u4")
bits = rng.integers(0, 256, 256).astype("u1")
runs = np.sort(a[:32].reshape(4, 8))[:, ::-1]
lists = np.stack([runs.view("u4"), n[:32].reshape(4, 8)], -1).reshape(32, 2)  # four sorted lists of records
INPUTS = {"a": a, "b": b, "p": p, "g": g, "h": h, "i": i, "j": j, "n": n, "bits": bits, "lists": lists.view("f4")}
INPUTS["offsets"] = n % 128 * 4
INPUTS["starts"] = n % 32 * 32
C_TYPES = {"f4": "float", "f2": "half", "i2": "int16_t", "u4": "uint32_t", "u1": "uint8_t"}
chosen = np.unpackbits(bits, bitorder="little").astype(bool)


def strided(values, block, repeat, repeats=2):
    """Returns the elements that the vector unit reads with these strides."""
    blocks = values.reshape(-1, 32 // values.itemsize)
    return blocks[np.arange(repeats)[:, None] * repeat + np.arange(8) * block].ravel()


def spread(values):
    """Returns what two repeats leave with a block stride of 2 and a repeat stride of 1."""
    return values.reshape(2, 8, -1).swapaxes(0, 1).ravel()


def packed(flags):
    return np.packbits(flags, bitorder="little")


def merged(records):
    return records[np.argsort(-records[:, 0].view("f4"), kind="stable")]


def scalars(*pairs):
    """Returns a case that stores each expression as an int64_t."""
    stores = "".join(f"OUT(int64_t)[{at}] = {text};" for at, (text, _) in enumerate(pairs))
    return stores, np.array([value for _, value in pairs], "i8")


def rounded_away(values):
    return np.trunc(values + np.copysign(0.5, values))


# Each operand has strides of its own, so that two operands in the wrong order show.
TWO, x, y = "2, 2, 1, 3, 1, 8, 4", strided(a, 1, 8), strided(b, 3, 4)
ONE, z = "2, 2, 3, 1, 5", strided(a, 3, 5)
positive, DENSE = strided(p, 3, 5), "1, 1, 1, 1, 8, 8, 8"
FROM_A = "vcopy(OUT(uint32_t), (__ubuf__ uint32_t*)a, 1, 1, 1, 8, 8); BARRIER;"
RELATIONS = {"eq": np.equal, "ne": np.not_equal, "lt": np.less, "le": np.less_equal, "gt": np.greater}
RELATIONS["ge"] = np.greater_equal
ROUNDINGS = {"r": np.rint, "a": rounded_away, "f": np.floor, "c": np.ceil, "z": np.trunc}
ROWS = """uint64_t rows[32];
    for (int k = 0; k < 16; ++k) rows[k] = uint64_t(out + 32 * k), rows[16 + k] = uint64_t(i + 16 * k);"""
PACKED_ROWS = ROWS + "for (int k = 0; k < 32; ++k) ((__ubuf__ uint16_t*)spare)[k] = rows[k] / 32; BARRIER;"
LISTS = "__ubuf__ float* from[] = {lists, lists + 16, lists + 32, lists + 48};"
order = np.argsort(-a[:32])
sorted_records = np.stack([a[order].view("u4"), n[order]], -1)
taken = [(runs[k] >= runs[:2, -1].max()).sum() for k in range(2)]

EVERYWHERE = {
    "transpose": ("vtranspose(OUT(int16_t), i);", i.reshape(16, 16).T),
    "address registers": (
        ROWS + "for (int k = 0; k < 4; ++k) set_va_reg_sb(ub_addr8_t(k), rows + 8 * k);"
        "scatter_vnchwconv_b16(VA0, VA2, 1, 0, 0);",
        i.reshape(16, 16).T,
    ),
    "sort": ("vbitsort(OUT(float), a, n, 1);", sorted_records),
    "merge": (LISTS + "vmrgsort4(OUT(float), from, 1, 8, 8, 8, 8, false, 15);", merged(lists)),
    "merge by words": (
        LISTS + "vmrgsort4(OUT(float), from, 7 | 3 << 16 | 5ul << 32, 1 | 7 << 8);",
        merged(np.concatenate([lists[:7], lists[8:11], lists[16:21]])),
    ),
    "merge until a list ends": (
        "__ubuf__ float* from[] = {lists, lists + 16};"
        "vmrgsort4((__ubuf__ float*)spare, from, 8 | 8 << 16, 1 | 3 << 8 | 1 << 12); BARRIER;"
        "*OUT(int64_t) = get_vms4_sr();",
        np.array([*taken, 0, 0], "u2"),
    ),
    "bits": scalars(
        ("bcnt1(0xf1)", 5),
        ("bcnt0(0xf1)", 59),
        ("clz(0xf1)", 56),
        ("sff1(0xf4)", 2),
        ("sff0(0xf7)", 3),
        ("sflbits(-16)", 59),
        ("sbitset1(1, 4)", 17),
        ("sbitset0(7, 1)", 5),
    ),
    "scalar conversions": scalars(
        *((f"conv_f322s32{k}({v}f)", ROUNDINGS[k](v)) for k in "rafc" for v in (-2.5, 2.5, 3.5)),
        ("1024 * float(conv_f322f16o(1.0001f))", 1025),
    ),
    "control": scalars(
        ("(set_atomic_f16(), set_atomic_min(), get_ctrl() >> 6 & 31)", 2 | 2 << 3),
        ("(set_atomic_none(), get_ctrl() >> 6 & 7)", 0),
        ("(set_ctrl(sbitset1(get_ctrl(), 56)), get_ctrl() >> 56 & 1)", 1),
        ("(set_mask_norm(), get_ctrl() >> 56 & 1)", 0),
        ("(preload((void*)get_pc(), 2), get_icache_prl_st() + get_coreid())", 0),
    ),
    "stores past the cache": (
        """cell[0] = 11; dcci(cell, SINGLE_CACHE_LINE); st_dev(22, cell, 4); dsb(DSB_DDR);
        cell[2] = 33; dcci(cell, cache_line_t::SINGLE_CACHE_LINE, dcci_dst_t::CACHELINE_OUT); st_dev(44, cell + 1, 4);
        cell[3] = 55; dcci((__gm__ int64_t*)0, ENTIRE_DATA_CACHE, CACHELINE_OUT); st_dev(66, cell + 3, 0);
        dcci(out, SINGLE_CACHE_LINE, CACHELINE_UB); dc_preload((__gm__ uint64_t*)cell, 0);
        for (int k = 0; k < 4; ++k) OUT(int32_t)[k] = cell[k];""",
        np.array([11, 22, 44, 66], "i4"),
    ),
    "flags": scalars(("(ffts_cross_core_sync(PIPE_MTE3, 1 | 5 << 8), wait_flag_dev(5), 1)", 1)),
}

ON_A2 = {
    **{
        name: (f"{name}(OUT(float), a, b, {TWO});", spread(function(x, y)))
        for name, function in {
            "vadd": np.add,
            "vsub": np.subtract,
            "vmul": np.multiply,
            "vdiv": np.divide,
            "vmax": np.maximum,
            "vmin": np.minimum,
            "vaddrelu": lambda x, y: np.maximum(x + y, 0),
            "vsubrelu": lambda x, y: np.maximum(x - y, 0),
        }.items()
    },
    **{
        name: (f"{name}(OUT(float), a, 3, {ONE}{flags});", spread(result))
        for name, flags, result in (
            ("vadds", "", z + 3),
            ("vmuls", "", z * 3),
            ("vmaxs", ", false, false", np.maximum(z, 3)),
            ("vmins", "", np.minimum(z, 3)),
            ("vlrelu", "", np.where(z < 0, z * 3, z)),
            ("vaxpy", "", z * 3),
        )
    },
    **{
        name: (f"{name}(OUT(float), p, {ONE});", spread(function(positive)))
        for name, function in {
            "vsqrt": np.sqrt,
            "vrsqrt": lambda v: 1 / np.sqrt(v),
            "vrec": np.reciprocal,
            "vexp": np.exp,
            "vln": np.log,
        }.items()
    },
    "vabs": (f"vabs(OUT(float), a, {ONE});", spread(np.abs(z))),
    "vrelu": (f"vrelu(OUT(float), a, {ONE});", spread(np.maximum(z, 0))),
    "vmla": (f"{FROM_A} vmla(OUT(float), b, p, {DENSE});", (b.astype("f8") * p + a).astype("f4")[:64]),
    "vmadd": (f"{FROM_A} vmadd(OUT(float), b, p, {DENSE});", (b.astype("f8") * a + p).astype("f4")[:64]),
    "vmaddrelu": (
        f"{FROM_A} vmaddrelu(OUT(float), b, p, {DENSE});",
        np.maximum(b.astype("f8") * a + p, 0).astype("f4")[:64],
    ),
    "vmulconv": ("vmulconv_f162s8(OUT(int8_t), g, h, 1, 1, 1, 1, 4, 8, 8);", np.rint(g * h).astype("i1")[:128]),
    "vsubreluconv": (
        "vsubreluconv_f322f16(OUT(half), a, b, 1, 1, 1, 1, 4, 8, 8, false);",
        np.maximum(a - b, 0).astype("f2")[:64],
    ),
    "vand": (f"vand(OUT(int16_t), i, j, {DENSE});", (i & j)[:128]),
    "vor": (f"vor(OUT(int16_t), i, j, {DENSE});", (i | j)[:128]),
    "vnot": ("vnot(OUT(int16_t), i, 1, 1, 1, 8, 8);", ~i[:128]),
    "vshl": ("vshl(OUT(uint32_t), n, 3, 1, 1, 1, 8, 8);", n[:64] << 3),
    "vshr": ("vshr(OUT(int16_t), i, 3, 1, 1, 1, 8, 8, false);", i[:128] >> 3),
    "vshr that rounds": ("vshr(OUT(int16_t), i, 3, 1, 1, 1, 8, 8, true);", (i[:128] + 4) >> 3),
    "fill under a mask, with a narrowed repeat": (
        "set_vector_mask(0, 5); vector_dup(OUT(float), 7, 256 + get_block_num() + 1, 1, 9, 2, 9);",
        np.array([7, 0, 7, *[0] * 13] * 2 + [0] * 16, "f4"),
    ),
    **{
        f"vconv_f162s32{letter}": (
            f"vconv_f162s32{letter}(OUT(int32_t), g, 2, 1, 1, 8, 4);",
            function(g[:128]).astype("i4"),
        )
        for letter, function in ROUNDINGS.items()
    },
    "vconv_f322f16": ("vconv_f322f16(OUT(half), a, 2, 1, 1, 4, 8);", a[:128].astype("f2")),
    "vconv_u82f16": ("vconv_u82f16(OUT(half), bits, 1, 1, 1, 8, 4);", bits[:128].astype("f2")),
    "4 bits and back": (
        "vconv_f162s4f(spare, g, 1, 1, 1, 2, 8); BARRIER; vconv_s42f16(OUT(half), spare, 1, 1, 1, 8, 2);",
        np.clip(np.floor(g[:128]), -8, 7),
    ),
    "vconv_deq": (
        "set_deqscale(half(0.25)); vconv_deq(OUT(half), (__ubuf__ int32_t*)n, 1, 1, 1, 4, 8);",
        (n[:64] / 4).astype("f2"),
    ),
    "a word of scale": (
        f"set_deqscale({1 << 46 | 5 << 37 | 0x3F000000}ul); vconv_deqs162b8h(OUT(int8_t), i, 1, 1, 1, 8, 8);",
        np.pad((np.rint(i[:128] * 0.5) + 5).astype("i1").reshape(8, 16), ((0, 0), (16, 0))),
    ),
    "a table of scales": (
        """for (uint64_t k = 0; k < 16; ++k) ((__ubuf__ uint64_t*)spare)[k] = 1ul << 46 | k << 37 | 0x3f800000;
        BARRIER; set_deqscale(uint64_t(spare) >> 5); vconv_vdeqs162b8l(OUT(int8_t), i, 1, 1, 1, 8, 8);""",
        np.pad((i[:128].reshape(8, 16) + np.arange(16)).astype("i1"), ((0, 0), (0, 16))),
    ),
    **{
        f"comparisons by {name}": (
            f"vcmpv_{name}(out, g, h, 2, 1, 1, 1, 8, 8, 8); vcmpvs_{name}(out + 32, g, half(2), 2, 1, 1, 8, 8);"
            f"vcmp_{name}(h, g, {DENSE}); BARRIER; get_cmpmask(out + 64);",
            packed(np.concatenate([holds(g, h), holds(g, 2), holds(h, g)[:128]])),
        )
        for name, holds in RELATIONS.items()
    },
    "vsel by the register": (
        f"set_cmpmask(bits); BARRIER; vsel(OUT(float), a, b, {TWO});",
        spread(np.where(np.tile(chosen[:64], 2), x, y)),
    ),
    "vsel or a scalar": (
        f"set_cmpmask(b); BARRIER; vsel(OUT(float), a, bits, {TWO}, 1);",
        spread(np.where(chosen[:128], x, b[0])),
    ),
    "vsel by memory, in counter mode": (
        """vector_dup((__ubuf__ uint32_t*)spare, uint32_t(uint64_t(bits)), 1, 1, 1, 8, 0); BARRIER;
        set_cmpmask(spare); BARRIER; set_mask_count(); set_vector_mask(0, 150);
        vsel(OUT(half), g, h, 1, 1, 1, 1, 8, 8, 8, 2);""",
        np.pad(np.where(chosen[:150], g[:150], h[:150]), (0, 50)),
    ),
    "vcadd": ("vcadd(OUT(float), p, 2, 1, 3, 5, false);", positive.reshape(2, 64).sum(1)),
    "vcgadd": ("vcgadd(OUT(float), p, 2, 1, 3, 5);", positive.reshape(16, 8).sum(1)),
    "vcpadd": ("vcpadd(OUT(float), p, 2, 1, 3, 5);", positive.reshape(64, 2).sum(1)),
    "vcgmax": ("vcgmax(OUT(float), a, 2, 1, 3, 5);", z.reshape(16, 8).max(1)),
    "vcgmin": ("vcgmin(OUT(float), a, 2, 1, 3, 5);", z.reshape(16, 8).min(1)),
    "vcmax": ("vcmax(OUT(float), a, 2, 1, 3, 5, ONLY_INDEX);", z.reshape(2, 64).argmax(1).astype("u4")),
    "vcmin, and its register": (
        "vcmin(OUT(float), a, 1, 1, 1, 8, Order_t::INDEX_VALUE); BARRIER; OUT(int64_t)[1] = get_max_min_cnt();",
        np.array([a[:64].argmin(), *[a[:64].min().view("u4")] * 2, a[:64].argmin()], "u4"),
    ),
    "the accumulator": (
        "vcadd(OUT(float), p, 2, 1, 3, 5, true); BARRIER; OUT(int32_t)[2] = get_acc_val();",
        np.array([0, 0, positive.sum()], "f4"),
    ),
    "vbrcb": ("vbrcb(OUT(uint32_t), n, 2, 1, 2);", spread(n[:16].repeat(8))),
    "vgather": ("vgather(OUT(uint32_t), offsets, uint64_t(n + 3), 8, 2);", n[3 + n[:128] % 128]),
    "vgatherb": ("vgatherb(OUT(uint32_t), starts, uint64_t(n), 1, 2, 2);", spread(n.reshape(32, 8)[n[:16] % 32])),
    "vreducev2": (
        "vreducev2(OUT(uint32_t) + 8, n, (__ubuf__ uint32_t*)bits, 1, 1, 0, 8, 0); BARRIER;"
        "*OUT(uint32_t) = get_rsvd_cnt();",
        np.array([chosen[:64].sum(), *[0] * 7, *n[:64][chosen[:64]]], "u4"),
    ),
    "loaded address registers": (
        PACKED_ROWS + "auto list = (__ubuf__ uint64_t*)spare; vld_va_reg(VA0, list, L128); vld_va_reg(VA1, list, H128);"
        "vld_va_reg(VA2, list + 4, L128); vld_va_reg(VA3, list + 4, H128); scatter_vnchwconv_b16(VA0, VA2, 1, 0, 0);",
        i.reshape(16, 16).T,
    ),
    "registers of A2": scalars(
        ("get_arch_ver() >> 32 & 0xfff", 2201),
        ("(set_ffts_base_addr(0x1230), get_ffts_base_addr())", 0x1230),
        ("(set_st_atomic_cfg(ATOMIC_S32, ATOMIC_SUM), get_st_atomic_cfg())", 4),
        ("(st_dev(1 | 6 << 8, (__gm__ uint64_t*)0, 0), wait_flag_dev(6), 1)", 1),
    ),
}

ON_950 = {
    "vbs": ("vbs(OUT(float), a, n, 1ul << 56);", sorted_records),
    "loaded address registers": (
        PACKED_ROWS + "for (int k = 0; k < 4; ++k) ldva(ub_addr8_t(k), uint64_t(spare + k / 2 * 32), k % 2);"
        "scatter_vnchwconv_b16(VA0, VA2, 1, 0, 0);",
        i.reshape(16, 16).T,
    ),
    "a mutex orders two pipes": (
        """get_buf(PIPE_V, 3, false); vtranspose(OUT(int16_t), i); rls_buf(PIPE_V, 3, false);
        get_buf(PIPE_S, 3, false); *OUT(int16_t) = OUT(int16_t)[1]; rls_buf(PIPE_S, 3, false);""",
        i[[16, 16, 32]],
    ),
    "registers and atomics": scalars(
        ("get_arch_ver() >> 32 & 0xfff", 3510),
        ("(st_dev(12, cell, 0), atomicAdd(cell, 3))", 12),
        ("atomicXOr(cell, 6)", 15),
        ("atomicCAS(cell, 9, 40)", 9),
        ("atomicExch(cell, 0)", 40),
    ),
}
CASES = {"a2": EVERYWHERE | ON_A2, "950": EVERYWHERE | ON_950}

PROGRAM = """
#include <cstdio>
#include "acl/acl.h"
#include "c_api/asc_simd.h"
constexpr int UB = 0;  // the compiler's `mem_t` must leave this name free
#define OUT(T) ((__ubuf__ T*)out)
#define BARRIER pipe_barrier(PIPE_ALL)

__vector__ __global__ void kernel(__gm__ uint8_t* data, __gm__ uint8_t* results, __gm__ int32_t* cell) {
    __ubuf__ uint8_t out[1024];
    __ubuf__ uint8_t spare[1024];
    %s
}

int main() {
    static uint8_t bytes[1 << 18];
    uint8_t* device;
    aclrtMalloc((void**)&device, sizeof bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    if (!fread(bytes, 1, sizeof bytes, fopen("data", "rb"))) return 1;
    aclrtMemcpy(device, sizeof bytes, bytes, sizeof bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    kernel<<<1, 0>>>(device, device + (1 << 16), (int32_t*)(device + (1 << 15)));
    aclrtSynchronizeDevice();
    aclrtMemcpy(bytes, sizeof bytes, device + (1 << 16), 3 << 16, ACL_MEMCPY_DEVICE_TO_HOST);
    fwrite(bytes, 1, sizeof bytes, fopen("results", "wb"));
}
"""


def kernel_body(cases):
    for at, (name, values) in enumerate(INPUTS.items()):
        yield f"__ubuf__ {C_TYPES[values.dtype.str[1:]]} {name}[{values.size}];"
        yield f"copy_gm_to_ubuf({name}, data + {at * SLOT}, 0, 1, {values.nbytes // 32}, 0, 0);"
    for at, (code, _) in enumerate(cases.values()):
        slot = f"results + {at * SLOT}"
        yield f"copy_gm_to_ubuf(out, {slot}, 0, 1, {SLOT // 32}, 0, 0); set_mask_norm(); set_vector_mask(-1, -1);"
        yield f"BARRIER; {{ {code} }} BARRIER;"
        yield f"copy_ubuf_to_gm({slot}, out, 0, 1, {SLOT // 32}, 0, 0); BARRIER;"


@pytest.mark.parametrize("product", CASES)
def test_every_family_gives_what_numpy_does(compiler, tmp_path, product):
    (tmp_path / "cases.asc").write_text(PROGRAM % "\n".join(kernel_body(CASES[product])))
    (tmp_path / "data").write_bytes(b"".join(values.tobytes().ljust(SLOT, b"\0") for values in INPUTS.values()))
    record = [sys.executable, "-c", "from cli.main import main; main()", "record"]
    done = subprocess.run(
        [*record, "cases.asc", "--product", product, "-o", "cases.asm"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert [str(finding) for finding in ascsim.run(tmp_path / "cases.asm").findings] == []
    results = (tmp_path / "results").read_bytes()
    for at, (name, (_, expected)) in enumerate(CASES[product].items()):
        found = np.frombuffer(results, expected.dtype, expected.size, at * SLOT)
        tolerance = 1e-6 if expected.dtype == "f4" else 0
        np.testing.assert_allclose(found, expected.ravel(), rtol=tolerance, err_msg=name)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("vsel", {"mode": 3}),
        ("vmaxs", {"repeat_stride_mode": 1, "stride_size_mode": 0}),
        ("vaddreluconv_f162s8", {"high_half": 1}),
        ("vcmax", {"order": 7}),
        ("vmrgsort4", {"config": 1 << 13}),
        ("vbs", {"config": 1}),
        ("dcci", {"lines": 0, "memory": 3}),
        ("ffts_cross_core_sync", {"config": 0x102}),
        ("ffts_cross_core_sync", {"config": 0x131}),
        ("set_st_atomic_cfg", {"config": 0x24}),
    ],
)
def test_an_operand_that_is_not_modelled_is_refused(name, values):
    overload = next(each for each in overloads_named(name) if values.keys() <= each.types_by_name.keys())
    with pytest.raises(Fault) as refusal:
        overload.instruction.lower(BuiltinCall(overload, Product.A2, values.__getitem__))
    assert refusal.value.code == "not-simulated"
