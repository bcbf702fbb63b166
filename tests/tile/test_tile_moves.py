import numpy as np
import pytest
from harness import findings, only_finding, passes

from asc_isa.numerics import pack_nibbles

STORAGE = {"int8_t": "i1", "half": "f2", "float": "f4"}
SYNC = "pipe_barrier PIPE_ALL"


def iota(*shape):
    return np.arange(np.prod(shape)).reshape(shape)


def listed(array):
    return np.ravel(array).tolist()


@pytest.mark.parametrize("product", ["a2", "950"])
@pytest.mark.parametrize("name", ["int8_t", "half", "float"])
@pytest.mark.parametrize("layout", ["NZ", "ZN"])
@pytest.mark.parametrize("side", ["Left", "Right"])
def test_operands_whole_as_windows_and_compact(product, name, layout, side):
    matrix = iota(96, 128).astype(np.int8)
    padded = (product, name, layout, side) == ("a2", "float", "ZN", "Left")
    trace = f"""
        .tile Mat {name} m[96, 128] layout={layout} = hex("{matrix.astype(STORAGE[name]).tobytes().hex()}")
        .tile Mat {name} small[32, 64] layout={layout} = iota(0)
        .tile {side} {name} whole[32, 64]
        .tile {side} {name} part[64, 32]
        .tile {side} {name} packed[96, 96] valid=[20, 40] compact=Normal k_aligned={int(padded)}
        TMOV whole, small
        TEXTRACT part, m, 32, 64
        TEXTRACT packed, m, 32, 64
        .expect whole = iota(0)
        .expect part = {listed(matrix[32:, 64:96])}
        .expect packed = {listed(matrix[32:52, 64:104])}
    """
    passes(trace, product)


@pytest.mark.parametrize(("side", "layout"), [("Left", "NZ"), ("Left", "ZN"), ("Right", "NZ"), ("Right", "ZN")])
def test_four_bit_operands_are_paired_along_k(side, layout):
    values = np.random.default_rng(1).integers(0, 16, (128, 128), np.uint8)

    def packed(matrix, along_rows):
        return (pack_nibbles(matrix.copy()) if along_rows else pack_nibbles(matrix.T.copy()).T).tobytes().hex()

    trace = f"""
        .tile Mat fp4x2_e2m1_t m[128, 128] layout={layout} = hex("{packed(values, layout == "NZ")}")
        .tile {side} fp4x2_e2m1_t t[64, 64]
        TEXTRACT t, m, 64, 0
        .expect t = hex("{packed(values[64:, :64], side == "Left")}")
    """
    passes(trace, "950")


def test_on_a2_a_move_to_left_overwrites_fmatrix():
    trace = """
        .tile Mat half map[1, 1, 4, 4, 16] layout=NC1HWC0 fmap_h=4 fmap_w=4 filter_h=2 channel_size=16 = 1
        .tile Mat half m[16, 16] layout=NZ = 1
        .tile Left half a[16, 16]
        .tile Left half b[16, 16]
        SETFMATRIX map
        TMOV b, m
        TIMG2COL a, map
    """
    assert "height of 1" in only_finding(trace, "a2").found


@pytest.mark.parametrize(
    ("product", "source", "target"),
    [("a2", "half", "float"), ("a3", "int32_t", "int32_t"), ("950", "bfloat16_t", "float"), ("950", "float", "float")],
)
def test_biases_and_words(product, source, target):
    trace = f"""
        .tile Mat {source} row[1, 32] = iota(-3)
        .tile Mat uint64_t words[1, 16] = iota(1 << 40)
        .tile Bias {target} bias[1, 32]
        .tile Scaling uint64_t fp[1, 16]
        TMOV bias, row
        TMOV fp, words
        .expect bias = iota(-3)
        .expect fp = iota(1 << 40)
    """
    passes(trace, product)


@pytest.mark.parametrize("compact", ["Null", "Normal"])
def test_windows_of_scales(compact):
    trace = f"""
        .tile Mat fp8_e8m0_t a[48, 6] layout=ZZ fractal=32 = hex("{iota(288).astype("u1").tobytes().hex()}")
        .tile Mat fp8_e8m0_t b[6, 48] layout=NN fractal=32 = hex("{iota(288).astype("u1").tobytes().hex()}")
        .tile ScaleLeft fp8_e8m0_t left[32, 4] valid=[20, 2] compact={compact}
        .tile ScaleRight fp8_e8m0_t right[4, 32] valid=[2, 20] compact={compact}
        TEXTRACT left, a, 16, 2
        TEXTRACT right, b, 2, 16
        .expect (uint8_t)left = {listed(iota(48, 6)[16:36, 2:4] % 256)}
        .expect (uint8_t)right = {listed(iota(6, 48)[2:4, 16:36] % 256)}
    """
    passes(trace, "950")


ACC = iota(32, 64) % 101 - 40


@pytest.mark.parametrize(
    ("product", "target"),
    [
        ("a2", "Mat half t{} layout=NZ"),
        ("a3", "Mat bfloat16_t t{} layout=NZ"),
        ("950", "Mat float t{} layout=NZ fractal=1024"),
        ("950", "Vec float t{}"),
        ("950", "Vec half t{}"),
    ],
)
def test_an_accumulator_moved_extracted_and_inserted(product, target):
    whole = np.full((64, 96), 7)
    whole[16:48, 32:] = ACC
    trace = f"""
        .tile Acc float acc[32, 64] = {listed(ACC)}
        .tile {target.format("[32, 64]").replace(" t[", " same[")}
        .tile {target.format("[16, 32]").replace(" t[", " part[")}
        .tile {target.format("[64, 96]").replace(" t[", " large[")} = 7
        TMOV same, acc, reluMode=NormalRelu
        TEXTRACT part, acc, 8, 16
        TINSERT large, acc, 16, 32
        .expect same = {listed(np.maximum(ACC, 0))}
        .expect part = {listed(ACC[8:24, 16:48])}
        .expect large = {listed(whole)}
    """
    passes(trace, product)


@pytest.mark.parametrize("target", ["Vec float", "Mat float", "Vec bfloat16_t"])
@pytest.mark.parametrize("layout", ["ND", "DN", "NZ"])
def test_the_950_moves_a_ragged_accumulator_into_any_layout(target, layout):
    trace = f"""
        .tile Acc float acc[32, 64] valid=[20, 41] = {listed(ACC[:20, :41])}
        .tile {target} t[32, 64] valid=[20, 41] layout={layout}
        TMOV t, acc
        .expect t = {listed(ACC[:20, :41])}
    """
    passes(trace, "950")


@pytest.mark.parametrize("product", ["a2", "950"])
def test_quantised_moves(product):
    scales = np.arange(64) % 2 + 1
    trace = f"""
        .tile Acc int32_t acc[32, 64] = {listed(ACC)}
        .tile Scaling uint64_t fp[1, 64] = [{", ".join(f"quant({scale}, signed=1)" for scale in scales)}]
        .tile Mat int8_t t[32, 64] layout=NZ
        .tile Mat int8_t part[32, 32] layout=NZ
    """
    for call, place, expected in [
        ("TMOV t, acc, quant(1, offset=3, signed=1)", "t", ACC + 3),
        ("TMOV t, acc, fp", "t", ACC * scales),
        ("TMOV_FP t, acc, fp", "t", ACC * scales),
        ("TINSERT t, acc, quant(2, signed=1), 0, 0", "t", ACC * 2),
        ("TINSERT_FP t, acc, fp, 0, 0", "t", ACC * scales),
        ("TEXTRACT part, acc, quant(2, signed=1), 0, 16", "part", ACC[:, 16:48] * 2),
        ("TEXTRACT_FP part, acc, fp, 0, 16", "part", (ACC * scales)[:, 16:48]),
    ]:
        trace += f"{SYNC}\n{call}\n.expect {place} = {listed(expected)}\n"
    passes(trace, product)


def test_a2_shifts_into_int16():
    passes("""
        .product a2
        .tile Acc int32_t acc[16, 16] valid=[1, 4] = [-9, 9, 1000000, -1000000]
        .tile Mat int16_t t[16, 16] valid=[1, 4] layout=NZ
        TMOV t, acc, 1 << 32
        .expect t = [-3, 2, 32767, -32768]
    """)


@pytest.mark.parametrize(
    ("mode", "shape", "halves"),
    [
        ("DualModeSplitM", [16, 64], (ACC[:16], ACC[16:])),
        ("DualModeSplitN", [32, 32], (ACC[:, :32], ACC[:, 32:])),
        ("SingleModeVec1", [32, 64], (ACC * 0, ACC)),
    ],
    ids=range(3),
)
@pytest.mark.parametrize("layout", ["ND", "NZ fractal=1024"])
def test_an_accumulator_goes_to_the_vector_cores_that_its_mode_names(mode, shape, halves, layout):
    passes(f"""
        .product 950
        .tile Vec float t{shape} layout={layout} = 0
        .core cube 0
        .tile Acc float acc[32, 64] = {listed(ACC)}
        TMOV t, acc, mode={mode}
        asc_sync_intra_arrive PIPE_FIX, 0
        asc_sync_intra_arrive PIPE_FIX, 16
        .core vector 0
        asc_sync_intra_wait PIPE_S, 0
        .expect t = {listed(halves[0])}
        .core vector 1
        asc_sync_intra_wait PIPE_S, 0
        .expect t = {listed(halves[1])}
    """)


@pytest.mark.parametrize(("product", "copied"), [("a2", 8), ("950", 3)])
def test_in_ub_a2_moves_whole_blocks(product, copied):
    trace = f"""
        .tile Vec float a[2, 16] = iota(0)
        .tile Vec float b[2, 16] = -1
        b.valid = [1, 3]
        TMOV b, a
        b.valid = [2, 16]
        .expect b = {[*range(copied), *[-1] * (32 - copied)]}
    """
    passes(trace, product)


@pytest.mark.parametrize(
    "target", ["[32, 64] layout=NZ", "[33, 64] valid=[32, 64] layout=NZ compact=RowPlusOne", "[32, 64] layout=ZN"]
)
def test_the_950_cuts_a_tile_into_fractals_in_ub(target):
    trace = f".tile Vec half a[32, 64] = iota(0)\n.tile Vec half b{target}\nTMOV b, a\n.expect b = iota(0)"
    passes(trace, "950")


def test_scales_go_into_zz_from_either_axis():
    passes(f"""
        .product 950
        .tile Vec uint8_t by_rows[1, 128] valid=[1, 80] = iota(0)
        .tile Vec uint8_t by_groups[4, 32] = iota(0)
        .tile Vec uint8_t zz[32, 4] valid=[20, 4] layout=ZZ fractal=32
        .tile Vec uint8_t tmp[1, 128]
        TMOV zz, by_rows, tmp
        zz.valid = [32, 4]
        .expect zz = [{", ".join(map(str, range(80)))}, 0...]
        TMOV zz, by_groups, tmp, grp_axis=0
        .expect zz = {listed(iota(4, 32).T)}
    """)


@pytest.mark.parametrize(
    ("product", "layout", "valid", "corner"),
    [
        ("a2", "ND", (5, 19), (3, 16)),
        ("950", "ND", (5, 19), (3, 7)),
        ("a2", "NZ", (5, 19), (16, 16)),
        ("950", "NZ", (5, 32), (3, 16)),
        ("a2", "ND", (1, 1), (3, 7)),
        ("a2", "NZ", (1, 1), (3, 17)),
    ],
)
def test_windows_in_ub(product, layout, valid, corner):
    window = tuple(slice(at, at + extent) for at, extent in zip(corner, valid))
    expected = np.full((32, 64), -1)
    expected[window] = iota(32, 64)[window]
    trace = f"""
        .tile Vec half a[32, 64] layout={layout} = iota(0)
        .tile Vec half part[16, 32] valid={list(valid)} layout={layout}
        .tile Vec half b[32, 64] layout={layout} = -1
        TEXTRACT part, a, {corner[0]}, {corner[1]}
        pipe_barrier PIPE_V
        TINSERT b, part, {corner[0]}, {corner[1]}
        .expect part = {listed(expected[window])}
        .expect b = {listed(expected)}
    """
    passes(trace, product)


@pytest.mark.parametrize("product", ["a2", "950"])
@pytest.mark.parametrize("name", ["int8_t", "float"])
def test_two_windows_into_nz(product, name):
    matrix = iota(32, 96) % 127
    trace = f"""
        .tile Vec {name} a[32, 96] = {listed(matrix)}
        .tile Vec {name} x[16, 64] valid=[9, 35] layout=NZ
        .tile Vec {name} y[32, 32] valid=[20, 12] layout=NZ
        TEXTRACT x, y, a, 1, 32, 4, 5
        .expect x = {listed(matrix[1:10, 32:67])}
        .expect y = {listed(matrix[4:24, 5:17])}
    """
    passes(trace, product)


def test_scales_in_zz_go_to_l1_byte_for_byte():
    passes("""
        .product 950
        .ub uint8_t given[2048] @ 0 = random(1, 0, 256)
        .l1 uint8_t taken[2048] @ 0
        .tile Vec fp8_e8m0_t a[64, 32] @ 0 layout=ZZ fractal=32
        .tile Mat fp8_e8m0_t m[64, 32] @ 0 layout=ZZ fractal=32
        TINSERT m, a, 0, 0
        .expect taken = random(1, 0, 256)
    """)


@pytest.mark.parametrize(("layout", "mode"), [("ND", ""), ("NZ", ""), ("ZN", ""), ("NZ", ", mode=SPLIT2")])
def test_from_ub_into_a_window_of_l1(layout, mode):
    expected = np.full((48, 64), -1)
    expected[16:32, 32:] = iota(16, 32)
    trace = f"""
        .tile Vec half a[32, 48] valid=[16, 32] layout={layout} = iota(0)
        .tile Mat half m[48, 64] layout={layout} = -1
        TINSERT m, a, 16, 32{mode}
        .expect m = {listed(expected)}
    """
    passes(trace, "950")


def test_from_ub_to_l1_whole_and_extracted():
    passes(f"""
        .product 950
        .tile Vec half rows[4, 16] = iota(0)
        .tile Vec half a[32, 48] layout=NZ = iota(0)
        .tile Mat half flat[4, 16]
        .tile Mat half m[16, 32] layout=NZ
        TMOV flat, rows
        TEXTRACT m, a, 16, 16
        .expect flat = iota(0)
        .expect m = {listed(iota(32, 48)[16:, 16:])}
    """)


def test_aliases():
    passes("""
        .tile Vec int16_t a[4, 32] = iota(0)
        .tile Vec int16_t flat[1, 128]
        .tile Vec int16_t part[4, 32] valid=[2, 3]
        TRESHAPE flat, a
        .expect flat = iota(0)
        TSUBVIEW part, a, 1, 16
        .expect part = [48, 49, 50, 80, 81, 82]
        TASSIGN part, Addr=32
        .expect part = [16, 17, 18, 48, 49, 50]
    """)


@pytest.mark.parametrize(
    ("product", "target", "source", "pipe"),
    [
        ("a2", "Left half t[16, 16]", "Mat half s[16, 16] layout=NZ", "MTE1"),
        ("a2", "Bias float t[1, 16]", "Mat float s[1, 16]", "MTE1"),
        ("a2", "Scaling uint64_t t[1, 16]", "Mat uint64_t s[1, 16]", "FIX"),
        ("a2", "Mat half t[16, 16] layout=NZ", "Acc float s[16, 16]", "FIX"),
        ("950", "Vec half t[16, 16]", "Vec half s[16, 16]", "V"),
        ("950", "Mat half t[16, 16]", "Vec half s[16, 16]", "MTE3"),
    ],
)
def test_each_path_has_its_pipe(product, target, source, pipe):
    trace = f".tile {target}\n.tile {source} = 1\nTMOV t, s\nTMOV t, s"
    assert f"PIPE_{pipe}" in str(findings(trace, product)) or (pipe == "V" and not findings(trace, product))


@pytest.mark.parametrize(
    ("product", "target", "source", "call", "code"),
    [
        ("a2", "Vec float t[16, 16]", "Acc float s[16, 16]", "TMOV t, s", "unsupported-product"),
        ("a2", "Mat half t[16, 16]", "Vec half s[16, 16]", "TINSERT t, s", "unsupported-product"),
        ("950", "Vec half t[16, 16]", "Mat half s[16, 16]", "TMOV t, s", "no-overload"),
        ("950", "Left float t[16, 16]", "Mat half s[16, 16] layout=NZ", "TMOV t, s", "no-overload"),
        ("a2", "Left half t[16, 16]", "Mat half s[16, 16]", "TMOV t, s", "constraint"),
        ("a2", "Left half t[16, 16]", "Mat half s[32, 16] layout=NZ", "TMOV t, s", "constraint"),
        ("950", "Left half t[16, 16] layout=ZZ", "Mat half s[16, 16] layout=NZ", "TMOV t, s", "constraint"),
        ("a2", "Left half t[16, 16]", "Mat half s[32, 16] layout=NZ", "TEXTRACT t, s, 8, 0", "alignment"),
        ("a2", "Left half t[16, 16]", "Mat half s[32, 16] layout=NZ", "TEXTRACT t, s, 32, 0", "range"),
        ("a2", "Left half t[1, 16]", "Mat half s[1, 16]", "TMOV t, s", "alignment"),
        ("a2", "Bias float t[1, 8]", "Mat float s[1, 8]", "TMOV t, s", "alignment"),
        ("a2", "Vec half t[4, 16]", "Vec half s[4, 32]", "TEXTRACT t, s, 0, 3", "alignment"),
        ("a2", "Vec half t[4, 16]", "Vec half s[4, 32]", "TMOV t, s", "constraint"),
        ("950", "Vec half t[16, 16]", "Acc float s[16, 16]", "TMOV t, s, mode=DualModeSplitM", "constraint"),
        ("950", "Vec float t[16, 16]", "Acc float s[16, 16]", "TMOV t, s, mode=SingleModeVec1", "constraint"),
        ("950", "Vec int32_t t[16, 16] layout=NZ", "Acc int32_t s[16, 16]", "TMOV t, s", "not-simulated"),
        ("a2", "Vec half t[4, 16]", "Vec half s[4, 32]", "TRESHAPE t, s", "constraint"),
        ("a2", "Mat half t[4, 16]", "Vec half s[4, 16]", "TSUBVIEW t, s, 0, 0", "no-overload"),
        ("a2", "Vec half t[4, 16]", "Vec half s[4, 16]", "TPUT t, s", "not-simulated"),
        ("a2", "Vec half t[4, 16]", "Vec half s[4, 16]", "comm::TGATHER t, s", "not-simulated"),
    ],
)
def test_refusals(product, target, source, call, code):
    assert only_finding(f".tile {target}\n.tile {source}\n{call}", product).code == code
