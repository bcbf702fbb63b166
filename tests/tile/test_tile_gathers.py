import numpy as np
import pytest
from ub_tiles import BOTH, blank, check, codes, data, expect, given, numbers

PATTERNS = {"P0101": (0, 2), "P1010": (1, 2), "P0001": (0, 4), "P0010": (1, 4), "P0100": (2, 4), "P1000": (3, 4)}
PATTERNS["P1111"] = (0, 1)


@pytest.mark.parametrize(
    ("product", "dtype", "index"),
    [("a2", "f4", "i4"), ("a2", "f2", "u4"), ("950", "i1", "u2"), ("950", "f2", "i2"), ("950", "i8", "u4")],
)
def test_gather_by_index(product, dtype, index):
    source, indices = numbers((4, 32), dtype), numbers((3, 20), index, high=128, seed=1)
    want = source.ravel()[indices]
    tiles = given("s", source), given("i", indices, (3, 32)), blank("tmp", indices, (3, 32)), blank("d", want, (3, 32))
    check(product, *tiles, "TGATHER d, s, i, tmp", expect("d", want))


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("pattern", PATTERNS)
def test_patterns(product, pattern):
    first, step = PATTERNS[pattern]
    source = numbers((8, 32), np.float32)
    for axis, chosen in (("ROW", np.s_[:, first::step]), ("COL", np.s_[first::step])):
        part, spread = source[chosen], np.zeros_like(source)
        spread[chosen] = part
        check(
            product,
            given("s", source),
            blank("d", part, (8, part.shape[1])),
            blank("back", spread),
            f"TGATHER d, s, maskPattern={pattern}, gatherType=GATHER_{axis}",
            "pipe_barrier PIPE_V",
            f"TSCATTER back, d, maskPattern={pattern}, ScatterType=SCATTER_{axis}",
            expect("d", part),
            expect("back", spread),
        )


@pytest.mark.parametrize(("product", "unit"), [("a2", 1), ("950", 4)])
@pytest.mark.parametrize(("dtype", "bound"), [("f4", "u4"), ("f2", "u2")])
@pytest.mark.parametrize(("mode", "passes"), [("GT", np.greater), ("EQ", np.equal)])
def test_gather_by_comparison(product, unit, dtype, bound, mode, passes):
    source, bounds = numbers((3, 64), dtype, high=10), np.array([[7], [9], [4]], bound)
    want, counts = np.zeros((3, 64), np.uint32), np.zeros((3, 1), np.uint32)
    tiles = given("s", source), given("k", bounds, (16, 1), "layout=DN"), given("d", want)
    for row in range(3):
        found = [1000 + 64 * row + col for col in range(64) if passes(source[row, col], bounds[row, 0])]
        want[row, : len(found)], counts[row] = found, unit * len(found)
    room = (
        blank("c", counts, (8, 1), "layout=DN"),
        ".ub uint8_t room[1024] @ 8192",
        ".tile Vec uint8_t tmp[3, 32] @ 9216",
    )
    lines = *tiles, room[0], room[2], f"TGATHER d, s, k, c, tmp, 1000, cmpMode={mode}"
    past_tmp = ["out-of-bounds"] if product == "a2" else []
    assert codes(product, *lines, expect("d", want), expect("c", counts)) == past_tmp


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize("cols", [128, 88])
def test_gather_blocks(product, cols):
    source, blocks = numbers((16, 8), np.int32), numbers((1 + (cols == 128), cols // 8), np.uint32, high=16)
    want = source[blocks].reshape(len(blocks), -1)
    tiles = given("s", source), given("o", blocks * 32, (2, 16)), blank("d", want, (2, 128))
    check(product, *tiles, "TGATHERB d, s, o", expect("d", want))


@pytest.mark.parametrize("product", BOTH)
@pytest.mark.parametrize(("dtype", "index"), [("f4", "u4"), ("i1", "i2")])
def test_scatter_by_index(product, dtype, index):
    source = numbers((2, 20), dtype, 1)
    places = np.random.default_rng(0).permutation(128)[:40].astype(index).reshape(2, 20)
    want = np.zeros((4, 32), dtype)
    want.ravel()[places] = source
    tiles = given("s", source, (2, 32)), given("i", places, (2, 32)), blank("d", want)
    check(product, *tiles, "TSCATTER d, s, i", expect("d", want))


@pytest.mark.parametrize(
    ("product", "call", "code"),
    [
        ("a2", "TGATHER s, s, zeros, tmp", "overlap"),
        ("950", "TGATHER d, s, tmp, tmp", "undefined"),
        ("a2", "TGATHER tmp, s, zeros, ones, large, 0, cmpMode=LT", "range"),
        ("950", "TGATHERB d, s, ones", "alignment"),
        ("950", "TSCATTER d, s, zeros", "constraint"),
        ("a2", "TSCATTER s, s, zeros", "overlap"),
        ("a2", "TSCATTER large_d, s, maskPattern=P0101", "constraint"),
        ("a2", "MGATHER d, table, zeros", "constraint"),
        ("950", "MGATHER d, table, large, CMode=Elem", "out-of-bounds"),
        ("a2", "MSCATTER table, s, zeros, Mode=Elem, Atomic=Max", "constraint"),
        ("a2", "MSCATTER table, s, zeros, Conflict=Last", "unsupported-product"),
        ("950", "MSCATTER table, s, zeros, Mode=Elem, Conflict=Default", "constraint"),
    ],
)
def test_findings(product, call, code):
    tiles = ["float s[2, 8] = 1", "float d[2, 8]", "float large_d[2, 32]", "int32_t tmp[2, 8]"]
    tiles += [f"int32_t {name}[2, 8] = {value}" for name, value in (("zeros", 0), ("ones", 1), ("large", -1))]
    assert codes(product, ".gm float table[4, 8] = 0", *(f".tile Vec {tile}" for tile in tiles), call) == [code]


def entry(index, count, past_end):
    return {"Clamp": min(index, count - 1), "Wrap": index % count}.get(past_end, index if index < count else None)


def in_fractals(matrix):
    return matrix.reshape(len(matrix), -1, 8).transpose(1, 0, 2)


def table_lines(table, layout):
    shape, stored = ("[2, 2, 16, 8]", in_fractals(table)) if layout == "NZ" else ("[32, 16]", table)
    return f".gm float memory[512] = {data(stored)}", f".view table = memory shape={shape} layout={layout}"


def looked_up(table, indices, mode, past_end):
    entries = table if mode == "Row" else table.ravel()
    chosen = [entry(int(index), len(entries), past_end) for index in indices.ravel()]
    return np.array([entries[0] * 0 if at is None else entries[at] for at in chosen]).reshape(-1, 16)


def some_indices(mode, past_end):
    count, shape = (32, (1, 16)) if mode == "Row" else (512, (16, 16))
    return numbers(shape, np.int32, high=count if past_end == "Undefined" else count * 3 // 2, seed=2)


TABLES = [("a2", "ND"), ("a2", "NZ"), ("950", "ND")]


@pytest.mark.parametrize(("product", "layout"), TABLES)
@pytest.mark.parametrize("mode", ["Row", "Elem"])
@pytest.mark.parametrize("past_end", ["Undefined", "Clamp", "Wrap", "Zero"])
def test_gather_from_a_table(product, layout, mode, past_end):
    table, indices = numbers((32, 16), np.float32, 1), some_indices(mode, past_end)
    want = looked_up(table, indices, mode, past_end)
    tiles = given("i", indices), blank("d", want, more=f"layout={layout}")
    call = f"MGATHER d, table, i, CMode={mode}, Mode={past_end}"
    check(product, *table_lines(table, layout), *tiles, call, expect("d", want))


@pytest.mark.parametrize(("product", "layout"), TABLES)
@pytest.mark.parametrize("mode", ["Row", "Elem"])
@pytest.mark.parametrize(
    ("atomic", "past_end"), [("None", "Skip"), ("None", "Clamp"), ("Add", "Wrap"), ("Max", "Skip")]
)
def test_scatter_to_a_table(product, layout, mode, atomic, past_end):
    atomic = "Add" if (product, atomic) == ("a2", "Max") else atomic
    table, source = numbers((32, 16), np.float32), numbers((16, 16), np.float32, seed=1)
    indices, want = some_indices(mode, past_end), table.copy()
    entries, values = (want, source) if mode == "Row" else (want.ravel(), source.ravel())
    for index, value in zip(indices.ravel(), values):
        if (at := entry(index, len(entries), past_end)) is not None:
            entries[at] = {"None": value, "Add": entries[at] + value, "Max": np.maximum(entries[at], value)}[atomic]
    tiles = given("i", indices), given("s", source, more=f"layout={layout}")
    call = f"MSCATTER table, s, i, Mode={mode}, Atomic={atomic}, Oob={past_end}"
    result = check(product, *table_lines(table, layout), *tiles, call)
    np.testing.assert_array_equal(result["memory"], (in_fractals(want) if layout == "NZ" else want).ravel())


@pytest.mark.parametrize(
    ("product", "mode", "more", "cores"),
    [
        *((product, "Row", "", "") for product in BOTH),
        *((product, "Elem", ", staging", "") for product in BOTH),
        *(("950", "Elem", ", staging", how) for how in ("Scalar", "Simt")),
    ],
)
def test_gather_into_l1(product, mode, more, cores):
    table, indices = numbers((32, 16), np.float32, 1), some_indices(mode, "Zero")
    want = looked_up(table, indices, mode, "Zero")
    call = f"MGATHER d, table, i{more}, Mode=Zero" + (f", Exec={cores}" if cores else "")
    check(
        product,
        *table_lines(table, "ND"),
        f".gm int32_t i{list(indices.shape)} = {data(indices)}",
        ".gm float staging[16, 16]",
        blank("d", want, more="layout=NZ", location="Mat"),
        *((".core cube 0", call, expect("d", want), ".core vector 0..2", call) if cores else (call, expect("d", want))),
    )


ROWS_OF_A2 = (".gm float table[4, 8] = iota(0)", ".gm float out[1, 8]", ".tile Vec float d[1, 8]")


def test_a2_orders_its_pipes_around_a_gather_but_not_behind_a_load():
    lines = *ROWS_OF_A2, ".gm int32_t x[1, 1] = 2", ".tile Vec int32_t i[1, 8] valid=[1, 1]", "TLOAD i, x"
    event, rest = (
        ("set_flag PIPE_MTE2, PIPE_V, 0", "wait_flag PIPE_MTE2, PIPE_V, 0"),
        ("MGATHER d, table, i", "TSTORE out, d"),
    )
    check("a2", *lines, *event, *rest, ".expect out = iota(16)")
    assert codes("a2", *lines, *rest) == ["race"]


def test_gathered_rows_wait_their_turn_on_a_blocked_pipe():
    check(
        "a2",
        *ROWS_OF_A2,
        ".tile Vec int32_t i[1, 8] valid=[1, 1] = 0",
        ".tile Vec float fresh[1, 8] = 7",
        "wait_flag PIPE_S, PIPE_MTE2, 0",
        "TSTORE table[0, 0], fresh",
        "MGATHER d, table, i",
        "set_flag PIPE_S, PIPE_MTE2, 0",
        ".expect d = 7",
    )
