import numpy as np
import pytest
from ub_tiles import BOTH, blank, check, codes, data, expect, given, numbers


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize(("dtype", "pitch"), [("i1", 32), ("f2", 32), ("f4", 32), ("f4", 24)])
def test_transpose(product, dtype, pitch):
    source = numbers((19, 27), dtype)
    tiles = given("s", source, (32, 32)), blank("d", source.T, (32, pitch)), blank("tmp", source, (32, 32))
    check(product, *tiles, "TTRANS d, s, tmp", expect("d", source.T))


@pytest.mark.parametrize(("product", "found"), [("a2", []), ("950", ["overlap"])])
def test_only_a2_transposes_in_place(product, found):
    source = numbers((16, 16), "f2")
    assert codes(product, given("s", source), blank("tmp", source), "TTRANS s, s, tmp", expect("s", source.T)) == found


IMAGES = numbers((2, 4, 16, 2, 4), "i4")  # G, N, C, H, W
BLOCKED = IMAGES.reshape(2, 4, 2, 8, 2, 4).transpose(0, 1, 2, 4, 5, 3)
FRACTALS = BLOCKED.transpose(0, 2, 3, 4, 1, 5).reshape(2, 16, 2, 2, 8)
VOLUME = numbers((3, 5, 2, 2, 4), "i4")  # N, C, D, H, W
VOLUME_IN_FRACTALS = np.zeros((16, 2, 2, 8), "i4")
for n, c, d, h, w in np.ndindex(VOLUME.shape):
    VOLUME_IN_FRACTALS[d * 8 + h * 4 + w, n // 2, n % 2, c] = VOLUME[n, c, d, h, w]
LAYOUTS = {
    "NCHW": IMAGES[0],
    "GNCHW": IMAGES,
    "NC1HWC0": BLOCKED[0],
    "GNC1HWC0": BLOCKED,
    "NCDHW": VOLUME,
    "FRACTAL_Z_3D": VOLUME_IN_FRACTALS,
}
EVERYWHERE = ["NCHW NC1HWC0", "GNCHW GNC1HWC0", "NC1HWC0 FRACTAL_Z", "GNC1HWC0 FRACTAL_Z"]


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("pair", [*EVERYWHERE, "NC1HWC0 NCHW", "GNC1HWC0 GNCHW", "NCDHW FRACTAL_Z_3D"])
def test_layouts_of_a_convolution(product, pair):
    source, target = pair.split()
    want = LAYOUTS.get(target, FRACTALS.reshape(32, 2, 2, 8) if source[0] == "G" else FRACTALS[0])
    tiles = given("s", LAYOUTS[source], more=f"layout={source}"), blank("d", want, more=f"layout={target}")
    found = codes(product, *tiles, ".tile Vec int32_t tmp[64, 16]", "TTRANS d, s, tmp", expect("d", want))
    assert found == ([] if product == "a2" or pair in EVERYWHERE else ["constraint"])


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize(("dtype", "pad", "value"), [("f4", "Min", -np.inf), ("i1", "Max", 127), ("u2", "Zero", 0)])
@pytest.mark.parametrize(
    ("call", "shape", "at"),
    [("TFILLPAD", (4, 32), 1024), ("TFILLPAD_INPLACE", (4, 32), 0), ("TFILLPAD_EXPAND", (6, 64), 1024)],
)
def test_padding(product, dtype, pad, value, call, shape, at):
    source, want = numbers((3, 13), dtype, 1), np.full(shape, value, dtype)
    want[:3, :13] = source
    tiles = given("s", source, (4, 32), at=0), blank("d", want, more=f"pad={pad}", at=at)
    check(product, *tiles, f"{call} d, s", expect("d", want))


@pytest.mark.parametrize(("product", "rest"), [("a2", 7), ("950", 0)])
def test_a2_trusts_a_source_with_the_same_pad_value(product, rest):
    tiles = ".tile Vec float d[1, 16] @ 0 pad=Zero = 7", ".tile Vec float s[1, 16] @ 0 valid=[1, 3] pad=Zero"
    check(product, *tiles, "TFILLPAD d, s, mode=InPlace", f".expect d[3:8] = {rest}", ".expect d[8:16] = 0")


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize(("compact", "cleared"), [("Null", np.s_[:, 16:]), ("RowAlignedPadding", np.s_[:0])])
def test_padding_in_l1(product, compact, cleared):
    want = np.ones((32, 32), "f2")
    whole = given("all", want, more="layout=NZ", at=0, location="Mat")
    want[cleared] = want[5 : 32 if compact == "Null" else 16, :16] = 0
    part = f".tile Mat half t[32, 32] @ 0 valid=[5, 9] layout=NZ compact={compact}"
    check(product, whole, part, "TFILLPAD t, t", expect("all", want))


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("left", [16, 5])
def test_concatenation(product, left):
    a, b = numbers((3, left), "f2"), numbers((3, 9), "f2", seed=1)
    want = np.hstack([a, b])
    tiles = given("a", a, (3, 16)), given("b", b, (3, 32)), blank("d", want, (3, 32))
    check(product, *tiles, "TCONCAT d, a, b", expect("d", want))


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("lengths", ["", "n, "])
def test_counted_concatenation(product, lengths):
    a, b, want = numbers((3, 16), "f4"), numbers((3, 16), "f4", seed=1), np.zeros((3, 16), "f4")
    counts = np.array([[3, 4], [8, 12], [15, 2]], "i2")
    tiles = [given("a", a), given("b", b), given("d", want), blank("n", counts[:, :1], (3, 16))]
    tiles += [given(name, 2 * counts[:, i : i + 1], (3, 16)) for i, name in enumerate("ij")]
    for row, (first, second) in enumerate(counts):
        want[row, : first + second] = [*a[row, :first], *b[row, :second]][:16]
    total = ".expect n = [14, 32, 32]" if lengths else ""
    check(product, *tiles, f"TCONCAT d, a, b, {lengths}i, j", expect("d", want), total)


@pytest.mark.parametrize(
    ("cols", "first", "second"), [(5, [0, 200, 1, 201, 2], [2, 202, 3, 203, 4]), (129, [63, 263, -1], [127, 327, -1])]
)
def test_interleaving_an_odd_number_of_columns(cols, first, second):
    a = np.arange(cols, dtype="i4")[None]
    tiles = [given(name, values, (1, 136)) for name, values in zip("abpq", (a, a + 200, a * 0 - 1, a * 0 - 1))]
    ends = [f".expect {name}[{cols - len(end)}:{cols}] = {end}" for name, end in zip("pq", (first, second))]
    assert codes("950", *tiles, "TINTERLEAVE q, p, b, a", *ends) == ["constraint"]


def test_interleaving_and_back():
    a, b = numbers((2, 10), "i2"), numbers((2, 10), "i2", seed=1)
    both = np.array([[value for pair in zip(*rows) for value in pair] for rows in zip(a, b)])
    tiles = given("a", a, (2, 16)), given("b", b, (2, 16)), given("both", both, (2, 32))
    calls = "TINTERLEAVE q, p, b, a", "TDEINTERLEAVE s, r, q, p", "TDEINTERLEAVE u, t, both"
    results = map(expect, "pqrstu", (both[:, :10], both[:, 10:], a, b, a, b))
    check("950", *tiles, *(blank(name, a, (2, 16)) for name in "pqrstu"), *calls, *results)


@pytest.mark.parametrize(
    ("product", "call", "code"),
    [
        ("a2", "TINTERLEAVE a, b, a, b", "unsupported-product"),
        ("950", "TINTERLEAVE a, b, a, b", "overlap"),
        ("950", "TDEINTERLEAVE a, b, wide", "constraint"),
        ("a2", "TFILLPAD a, b", "constraint"),
        ("a2", "TFILLPAD wide, b", "constraint"),
        ("a2", "TCONCAT a, a, b", "constraint"),
        ("950", "TCONCAT wide, a, b", "constraint"),
        ("a2", "TTRANS wide, a, a", "overlap"),
    ],
)
def test_refusals(product, call, code):
    tiles = "a[8, 8] @ 0 = 1", "b[8, 8] @ 4096 = 1", "wide[8, 32] @ 8192 pad=Zero"
    assert codes(product, *(f".tile Vec float {tile}" for tile in tiles), call) == [code]


@pytest.mark.parametrize("product", BOTH)
def test_printing_only_observes(product):
    lines = (
        f".gm float x[2, 8] = {data(np.arange(16, dtype='f4'))}",
        ".view corner = x shape=[2, 2] stride=[8, 1]",
        ".tile Vec float t[2, 8]",
        ".tile Acc float c[16, 16] valid=[1, 2] = 5",
        "TLOAD t, x",
        "TPRINT t",
        "TPRINT corner",
        "TPRINT c, x",
    )
    shown = [item.stored.tolist() for item in check(product, *lines)._machine.printed]
    assert shown == [list(range(16)), [0, 1], [8, 9], [5, 5]]
    assert codes(product, *lines, "TSTORE x, t") == ["race"]
