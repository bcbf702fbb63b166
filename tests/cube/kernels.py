"""Whole kernels, from global memory to global memory, for any size and either architecture."""

import numpy as np
from cube.layouts import c0, c_name, call, up


def after(source, target):
    return "".join(f"asc_sync_{verb} PIPE_{source}, PIPE_{target}, 0\n" for verb in ("notify", "wait"))


def to_nz(product, dst, src, rows, cols, dtype, pitch=None):
    pitch, size = pitch or up(rows), np.dtype(dtype).itemsize
    if product != "950":
        return call("asc_copy_gm2l1_nd2nz", dst, src, 1, rows, cols, 0, cols, pitch, 1, 0)
    setup = call("asc_set_gm2l1_nz_para", 1 | 1 << 16 | pitch << 32)
    return setup + call("asc_copy_gm2l1_nd2nz", dst, src, cols * size, 0, rows, cols, 0, "false")


def to_l0(product, target, dst, src, rows, cols, dtype):
    """A left matrix, or a right one whose transpose is in L1."""
    down, across = up(rows) // 16, up(cols, c0(dtype)) // c0(dtype)
    if product == "950":
        return call(f"asc_copy_l12{target}", dst, src, 0, 0, down, across, down, down)
    if target == "l0b":
        return call("asc_copy_l12l0b", dst, src, 0, down * across, 1, 0)
    fractal = 16 * c0(dtype)
    return "".join(
        call("asc_copy_l12l0a", f"{dst} + {i * across * fractal}", src, i, across, down, 0) for i in range(down)
    )


def mmad(m, k, n, c="c0", a="a0", b="b0", unit_flag=0, switch=False, bias=False, clear=True, name="asc_mmad"):
    """`switch` is `k_direction_align` on A2, and `disable_gemv` on the 950."""
    return call(name, c, a, b, m, k, n, unit_flag, *(str(flag).lower() for flag in (switch, bias, clear)))


def one_matrix(product):
    return f"{'asc_set_l0c2gm_nz2nd' if product == '950' else 'asc_set_l0c_copy_params'} 1, 0, 0\n"


def store(product, m, n, dst="c", src="c0", to="gm", stride=None, pitch=None, layout="ND", **changed):
    """A copy out of L0C. `changed` goes by the names of the 950's copy to global memory."""
    given = {"unit_flag_ctl": 0, "quant_pre": "NoQuant", "relu_pre": 0, "split_en": False, "nz2nd_en": layout == "ND"}
    if product == "950":
        head = {"dual_dst_ctl": 0, "sub_blockid": 0} if to == "ub" else {"l2_cache_ctl": 0}
        post = "quant_post relu_post clip_relu_post eltwise_op eltwise_antq_en c0_pad_en broadcast_en"
        given = head | {"clip_relu_pre": 0} | given | dict.fromkeys(post.split(), 0) | {"nz2dn_en": layout == "DN"}
    operands = (str(value).lower() if isinstance(value, bool) else value for value in (given | changed).values())
    return call(f"asc_copy_l0c2{to}", dst, src, n, m, n if stride is None else stride, pitch or up(m), *operands)


def buffers(dtype, a_shape, b_shape, m, n, room=8192):
    name, total = c_name(dtype), "float" if np.dtype(dtype).kind == "f" else "int32_t"
    return (
        f".gm {name} a{list(a_shape)}\n.gm {name} b{list(b_shape)}\n.gm {total} c[{m}, {n}]\n"
        f".l1 {name} a1[{room}]\n.l1 {name} b1[{room}]\n.l0a {name} a0[{room}]\n.l0b {name} b0[{room}]\n"
        f".l0c {total} c0[{up(m) * up(n)}]\n"
    )


def finish(product, m, k, n):
    return (
        after("MTE1", "M")
        + mmad(m, k, n, switch=product == "950")
        + after("M", "FIX")
        + one_matrix(product)
        + store(product, m, n)
    )
