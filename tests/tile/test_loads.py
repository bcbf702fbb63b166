import numpy as np
import pytest
from harness import only_finding, passes, run_silently


def loaded(product, view, tile, count, name="int16_t"):
    """What L1 holds after a load from 0, 1, 2, ..., where it held -1 before."""
    trace = f"""
        .gm {name} x[4096] = iota(0)
        .view v = x {view}
        .l1 {name} flat[{count}] @ 0 = -1
        .tile Mat {name} t{tile} @ 0
        TLOAD t, v
        .expect flat = [{{}}]
    """
    return lambda expected: passes(trace.format(", ".join(map(str, np.ravel(expected)))), product)


def padded(array, shape, fill=0):
    return np.pad(array, [(0, new - old) for new, old in zip(shape, array.shape)], constant_values=fill)


def iota(*shape):
    return np.arange(np.prod(shape)).reshape(shape)


@pytest.mark.parametrize("product", ["a2", "950"])
@pytest.mark.parametrize(
    ("name", "pad", "value"),
    [
        ("half", "pad=Min", "-inf"),
        ("float", "pad=Max", "inf"),
        ("bfloat16_t", "pad=Zero", "0"),
        ("int8_t", "pad=Min", "-128"),
        ("uint16_t", "pad=Max", "65535"),
        ("int32_t", "pad_value=-7", "-7"),
        ("half", "pad_value=1.5", "1.5"),
    ],
)
def test_the_pad_value_reaches_only_to_the_end_of_the_block(product, name, pad, value):
    trace = f"""
        .gm {name} x[2, 3] = iota(1)
        .tile Vec {name} whole[2, 64] @ 0 = 9
        .tile Vec {name} t[2, 64] @ 0 valid=[2, 3] {pad}
        TLOAD t, x
        .expect t = iota(1)
        .expect whole[67 : 64 + 32 / sizeof({name})] = {value}
        .expect whole[32 / sizeof({name}) : 64] = 9
    """
    passes(trace, product)


def test_without_a_pad_value_the_rest_of_the_block_is_lost():
    passes("""
        .gm float x[1, 3] = 1
        .tile Vec float whole[1, 16] @ 0 = 9
        .tile Vec float t[1, 16] @ 0 valid=[1, 3]
        TLOAD t, x
        .expect whole[8:16] = 9
        .expect whole[3:8] = 9  #~ undefined
    """)


@pytest.mark.parametrize("product", ["a2", "950"])
@pytest.mark.parametrize("location", ["Vec", "Mat"])
@pytest.mark.parametrize(
    ("view", "layout", "expected"),
    [
        ("shape=[2, 8, 32] stride=[512, 48, 1]", "ND", iota(2, 512)[:, :384].reshape(16, 48)[:, :32]),
        ("shape=[16, 32] stride=[1, 32]", "DN", iota(32, 32)[:, :16].T),
        ("shape=[2, 1, 16, 16] stride=[512, 256, 16, 1]", "NZ", iota(2, 32, 16)[:, :16].swapaxes(0, 1)),
    ],
    ids=["ND", "DN", "NZ"],
)
def test_within_one_layout(product, location, view, layout, expected):
    trace = f"""
        .gm int16_t x[1024] = iota(0)
        .view v = x {view} layout={layout}
        .tile {location} int16_t t[32, 48] valid=[16, 32] layout={layout}
        TLOAD t, v
        .expect t = {expected.ravel().tolist()}
    """
    passes(trace, product)


@pytest.mark.parametrize(
    ("product", "view", "tile", "lines"),
    [
        ("a2", "shape=[5, 20]", "[16, 32] valid=[5, 20] layout=NZ", iota(5, 20)),
        ("950", "shape=[5, 20]", "[16, 32] valid=[5, 20] layout=NZ", iota(5, 20)),
        ("a2", "shape=[20, 5] layout=DN", "[32, 16] valid=[20, 5] layout=ZN", iota(5, 20)),
        ("950", "shape=[5, 20] layout=DN", "[16, 32] valid=[5, 20] layout=NZ", iota(20, 5).T),
    ],
    ids=["a2", "950", "ZN", "DN"],
)
def test_into_fractals_the_last_block_ends_in_zeros(product, view, tile, lines):
    loaded(product, view, tile, 512)(padded(padded(lines, (5, 32)), (16, 32), -1).reshape(16, 2, 16).swapaxes(0, 1))


def channel_blocks(image):
    """N, C, ... to N, C1, ..., C0."""
    image = padded(image, (len(image), 32, *image.shape[2:]))
    return np.moveaxis(image.reshape(len(image), 2, 16, *image.shape[2:]), 2, -1)


def filters(weights):
    """N, C, ... to C1, ..., N, C0, with room for 16 filters."""
    blocks = np.moveaxis(channel_blocks(weights), 0, -2)
    return padded(blocks, (*blocks.shape[:-2], 16, 16), -1)


@pytest.mark.parametrize(
    ("product", "view", "tile", "expected"),
    [
        ("a2", "[2, 2, 2, 3, 16] layout=NC1HWC0", "[2, 2, 2, 3, 16] layout=NC1HWC0", iota(384)),
        (
            "950",
            "[1, 2, 2, 3, 16] stride=[256, 128, 64, 16, 1] layout=NC1HWC0",
            "[1, 2, 2, 3, 16] layout=NC1HWC0",
            iota(2, 2, 4, 16)[:, :, :3],
        ),
        ("a2", "[1, 2, 2, 2, 3] layout=NDC1HWC0", "[1, 2, 2, 2, 3, 16] layout=NDC1HWC0", iota(384)),
        ("a2", "[3, 1, 16, 16] layout=FRACTAL_Z_3D", "[3, 1, 16, 16] layout=FRACTAL_Z_3D", iota(768)),
        ("950", "[1, 2, 2, 16, 16] layout=FRACTAL_Z", "[1, 2, 2, 16, 16] layout=FRACTAL_Z", iota(1024)),
        (
            "950",
            "[2, 2, 3, 20] layout=NHWC",
            "[2, 2, 2, 3, 16] layout=NC1HWC0",
            channel_blocks(iota(2, 2, 3, 20).transpose(0, 3, 1, 2)),
        ),
        ("950", "[2, 20, 2, 3] layout=NCHW", "[2, 2, 2, 3, 16] layout=NC1HWC0", channel_blocks(iota(2, 20, 2, 3))),
        (
            "950",
            "[2, 20, 2, 2, 3] layout=NCDHW",
            "[2, 2, 2, 2, 3, 16] layout=NDC1HWC0",
            channel_blocks(iota(2, 20, 2, 2, 3)).swapaxes(1, 2),
        ),
        ("950", "[3, 20, 2, 2] layout=NCHW", "[8, 1, 16, 16] layout=FRACTAL_Z", filters(iota(3, 20, 2, 2))),
        ("950", "[3, 20, 2, 1, 2] layout=NCDHW", "[8, 1, 16, 16] layout=FRACTAL_Z_3D", filters(iota(3, 20, 2, 1, 2))),
    ],
    ids=range(10),
)
def test_images_and_filters(product, view, tile, expected):
    loaded(product, f"shape={view}", tile, expected.size)(expected)


@pytest.mark.parametrize(
    ("view", "tile", "expected"),
    [
        ("[32, 2, 2] layout=MX_A_ND", "[32, 4] layout=ZZ", iota(32, 4)),
        ("[2, 32, 2] layout=MX_A_DN", "[32, 4] layout=ZZ", iota(2, 32, 2).swapaxes(0, 1)),
        ("[2, 2, 16, 2] layout=MX_A_ZZ", "[32, 4] layout=ZZ", iota(2, 2, 16, 2).swapaxes(1, 2)),
        ("[2, 32, 2] layout=MX_B_ND", "[4, 32] layout=NN", iota(2, 32, 2).swapaxes(1, 2)),
        ("[32, 2, 2] layout=MX_B_DN", "[4, 32] layout=NN", iota(32, 4).T),
        ("[2, 2, 16, 2] layout=MX_B_NN", "[4, 32] layout=NN", iota(2, 2, 16, 2).transpose(1, 3, 0, 2)),
        ("[1, 6]", "[1, 6] layout=ZZ", iota(6)),
        ("[1, 16, 4] stride=[8, 2, 1] layout=MX_A_ND", "[16, 4] layout=ZZ", iota(16, 8)[:, :4]),
        ("[1, 4, 16] stride=[8, 2, 1] layout=MX_B_DN", "[4, 16] layout=NN", iota(16, 8)[:, :4].T),
        ("[1, 16, 4] stride=[64, 2, 1] layout=MX_A_DN", "[16, 4] layout=ZZ", iota(2, 32, 2).swapaxes(0, 1)[:16]),
    ],
    ids=range(10),
)
def test_scales(view, tile, expected):
    trace = f"""
        .gm uint8_t x[128] = iota(0)
        .view v = (fp8_e8m0_t*)x shape={view}
        .tile Mat fp8_e8m0_t t{tile} fractal=32
        TLOAD t, v
        .expect (uint8_t)t = {expected.ravel().tolist()}
    """
    passes(trace, "950")


def test_the_950_takes_the_view_s_lines_at_the_valid_length():
    trace = """
        .gm float x[2, 16] = iota(0)
        .tile Vec float t[2, 8]
        TLOAD t, x
        .expect t[8:16] = iota(16)
    """
    assert only_finding(trace, "950").code == "disputed"


def test_a2_skips_the_view_s_gap_after_lines_of_the_valid_length():
    trace = """
        .gm float x[32] = iota(0)
        .view v = x shape=[2, 5] stride=[7, 1]
        .tile Vec float t[2, 8]
        TLOAD t, v  #~ constraint
        .expect t[8:16] = iota(10)
    """
    passes(trace, "a2")


@pytest.mark.parametrize("shape", ["[0, 8]", "[2, 0]"])
def test_an_empty_load_or_store_moves_nothing(shape):
    trace = f"""
        .gm float x[16] = 1
        .view v = x shape={shape}
        .tile Vec float t[2, 8] = 2
        t.valid = {shape}
        TLOAD t, v  #~ range
        TSTORE v, t  #~ range
        t.valid = [2, 8]
        .expect t = 2
        .expect x = 1
    """
    passes(trace, "a2")


def test_a2_loads_one_row_into_l1_by_the_view_and_pads_it_with_zeros():
    loaded("a2", "shape=[1, 20]", "[1, 48] valid=[1, 9]", 48)([*range(20), *[0] * 12, *[-1] * 16])


def test_a_prefetch_leaves_its_tile_undefined():
    trace = """
        .gm float x[64, 16] = 1
        .tile Vec float t[2, 8] = 0
        TPREFETCH t, x
        TPREFETCH_ASYNC x
    """
    run_silently(trace)
    passes(trace + ".expect t = 0  #~ undefined")


@pytest.mark.parametrize(
    ("product", "name", "view", "tile", "code"),
    [
        ("a2", "half", "[16, 16]", "Left half t[16, 16]", "no-overload"),
        ("a2", "float", "[16, 16]", "Vec half t[16, 16]", "no-overload"),
        ("a2", "hifloat8_t", "[1, 32]", "Vec hifloat8_t t[1, 32]", "unsupported-product"),
        ("950", "half", "[16, 16]", "Vec half t[16, 16] layout=NZ", "constraint"),
        ("a2", "half", "[16, 16] layout=DN", "Mat half t[16, 16] layout=NZ", "constraint"),
        ("a2", "half", "[16, 8]", "Vec half t[16, 16]", "constraint"),
        ("a2", "half", "[2, 8, 16]", "Mat half t[16, 16] layout=NZ", "constraint"),
        ("a2", "half", "[16, 10]", "Mat half t[16, 16] valid=[16, 10]", "alignment"),
        ("a2", "half", "[2, 16] stride=[70000, 1]", "Mat half t[16, 16] layout=NZ", "range"),
        ("950", "int64_t", "[1, 4]", "Vec int64_t t[1, 4] pad=Max", "constraint"),
        ("950", "half", "[16, 1, 2] layout=MX_A_ND", "Mat half t[16, 16] layout=ZZ", "constraint"),
        (
            "950",
            "fp8_e8m0_t",
            "[16, 2, 1] layout=MX_A_ND",
            "Mat fp8_e8m0_t t[16, 2] layout=ZZ fractal=32",
            "constraint",
        ),
        ("950", "half", "[1, 2, 2, 16] layout=NHWC", "Mat half t[1, 1, 3, 2, 16] layout=NC1HWC0", "constraint"),
    ],
)
def test_refusals(product, name, view, tile, code):
    trace = f".gm {name} x[1024]\n.view v = x shape={view}\n.tile {tile}\nTLOAD t, v"
    assert only_finding(trace, product).code == code


@pytest.mark.parametrize("rows", [3, 4])
def test_rows_that_meet_inside_a_block_leave_each_other_defined(rows):
    passes(
        f"""
        .gm uint8_t x[64] = iota(0)
        .view packed = (fp4x2_e1m2_t*)x shape=[{rows}, 32]
        .tile Vec fp4x2_e1m2_t t[{rows}, 32] @ 0
        .ub uint8_t flat[16 * {rows}] @ 0
        TLOAD t, packed
        .expect flat = iota(0)
        """,
        "950",
    )
