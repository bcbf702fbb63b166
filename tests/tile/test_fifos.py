import numpy as np
import pytest
from harness import findings, only_finding, passes, run_silently

COUNT = 11
X = (np.arange(COUNT * 32 * 64) % 1009).astype(np.float32).reshape(COUNT * 32, 64)
HALVES = {
    "TILE_UP_DOWN": ([16, 64], "16 * sub_block_idx", "0"),
    "TILE_LEFT_RIGHT": ([32, 32], "0", "32 * sub_block_idx"),
}


def event(source, target):
    return f"set_flag PIPE_{source}, PIPE_{target}, EVENT_ID0\nwait_flag PIPE_{source}, PIPE_{target}, EVENT_ID0"


def cube_to_vector(direction, split, slots, frees):
    shape, row, col = HALVES[split]
    return f"""
        .gm float y[{COUNT * 32}, 64]
        .gm uint8_t ring[{slots} * 8192]
        .fifo q = ring dir={direction} slot_size=8192 slots={slots} c2v=0x1000
        .core cube 0
        .tile Acc float all[32, {COUNT * 64}] @ 0 = hex("{X.reshape(COUNT, 32, 64).swapaxes(0, 1).tobytes().hex()}")
        .tile Acc float acc[32, 64] @ 0
        .for i in 0..{COUNT}
          TASSIGN acc, i * 8192
          TPUSH q, acc, Split={split}
        .end
        .core vector 0..2
        .tile Vec float t{shape}
        .for i in 0..{COUNT}
          TPOP q, t, Split={split}
          pipe_barrier PIPE_ALL
          TSTORE y[i * 32 + {row}, {col}], t
          pipe_barrier PIPE_ALL
          {f"TFREE q, Split={split}" if frees else ""}
        .end
    """


@pytest.mark.parametrize("split", HALVES)
@pytest.mark.parametrize("slots", [1, 2, 4])
@pytest.mark.parametrize(("product", "direction"), [("a2", "DIR_C2V"), ("950", "DIR_C2V"), ("950", "DIR_C2V_GM")])
def test_from_the_cube_to_both_vector_cores(product, direction, split, slots):
    trace = cube_to_vector(direction, split, slots, frees=direction == "DIR_C2V")
    np.testing.assert_array_equal(run_silently(trace, product)["y"], X)


def test_a_slot_that_is_never_freed_stops_the_producer():
    assert "deadlock" in {f.code for f in findings(cube_to_vector("DIR_C2V", "TILE_UP_DOWN", 2, False), "950")}


@pytest.mark.parametrize("split", HALVES)
@pytest.mark.parametrize(("product", "layout"), [("a2", "ND"), ("950", "NZ")])
def test_there_and_back(product, layout, split):
    """The cube multiplies by the identity, so what the vector cores push comes back to them."""
    shape, row, col = HALVES[split]
    trace = f"""
        .gm float x[{COUNT * 32}, 64]
        .gm float y[{COUNT * 32}, 64]
        .gm uint8_t ring[4 * 8192]
        .fifo q = ring dir=DIR_BOTH slot_size=8192 flag=4 c2v=0x8000
        .core cube 0
        .tile Mat float m[32, 64] layout=NZ
        .tile Left float a[32, 64]
        .tile Right float b[64, 64] = hex("{np.eye(64, dtype="f4").tobytes().hex()}")
        .tile Acc float c[32, 64]
        .for i in 0..{COUNT}
          TPOP q, m, Split={split}
          {event("MTE2", "MTE1")}
          TMOV a, m
          TFREE q, Split={split}
          {event("MTE1", "M")}
          TMATMUL c, a, b
          {event("M", "FIX")}
          TPUSH q, c, Split={split}
          pipe_barrier PIPE_ALL
        .end
        .core vector 0..2
        .tile Vec float rows{shape}
        .tile Vec float sent{shape} layout={layout}
        .tile Vec float back{shape}
        .for i in 0..{COUNT}
          TLOAD rows, x[i * 32 + {row}, {col}]
          {event("MTE2", "V")}
          TMOV sent, rows
          {event("V", "MTE3")}
          TPUSH q, sent, Split={split}
          TPOP q, back, Split={split}
          pipe_barrier PIPE_ALL
          TSTORE y[i * 32 + {row}, {col}], back
          pipe_barrier PIPE_ALL
          TFREE q, Split={split}
        .end
    """
    np.testing.assert_array_equal(run_silently(trace, product, x=X)["y"], X)


@pytest.mark.parametrize(("product", "direction"), [("a3", "DIR_C2V"), ("950", "DIR_C2V_GM")])
def test_slots_as_views(product, direction):
    trace = f"""
        .gm float ring[2 * 256]
        .fifo q = ring dir={direction} slot_size=1024
        .core cube 0
        .tile Acc float acc[16, 16] = iota(0)
        .view slot = ring shape=[16, 16]
        .for i in 0..5
          TALLOC q, slot, Split=TILE_UP_DOWN
          TSTORE slot, acc
          TPUSH q, slot, Split=TILE_UP_DOWN
        .end
        .core vector 0..2
        .view half_slot = ring shape=[8, 16]
        .tile Vec float t[8, 16]
        .for i in 0..5
          TPOP q, half_slot, Split=TILE_UP_DOWN
          TLOAD t, half_slot
          TFREE q, half_slot, Split=TILE_UP_DOWN
          pipe_barrier PIPE_MTE2
          .expect t = iota(128 * sub_block_idx)
        .end
    """
    passes(trace, product)


@pytest.mark.parametrize("product", ["a2", "950"])
@pytest.mark.parametrize(
    ("setting", "mode", "name", "expected"),
    [
        ("", "NoQuant", "int32_t", "[0, 4, 8, 0...]"),
        ("SET_QUANT_SCALAR 0.5", "DEQF16", "half", "[0, 2, 4, 0...]"),
        ("SET_QUANT_SCALAR 20, signed=1", "REQ8", "int8_t", "[0, 80, 127, 0...]"),
        ("SET_QUANT_VECTOR fp", "VDEQF16", "half", "[0, 12, 8, 0...]"),
    ],
)
def test_a_push_converts(product, setting, mode, name, expected):
    trace = f"""
        .gm uint8_t ring[4096]
        .fifo q = ring dir=DIR_C2V slot_size=2048
        .core cube 0
        .tile Acc int32_t acc[16, 32] = [-4, 4, 8, 0...]
        .tile Scaling uint64_t fp[1, 32] @ 256 = [quant(1), quant(3), quant(1)...]
        {setting}
        TPUSH q, acc, QuantPre={mode}, ReluMode=NormalRelu
        .core vector 0
        .tile Vec {name} t[16, 32]
        TPOP q, t
        .expect t = {expected}
    """
    passes(trace, product)


@pytest.mark.parametrize(
    ("product", "options", "call", "code"),
    [
        ("a2", "dir=DIR_C2V slot_size=64", "", "syntax"),
        ("a2", "= ring slot_size=64", "", "syntax"),
        ("a2", "= ring dir=DIR_C2V_GM slot_size=64", "", "unsupported-product"),
        ("a2", "= ring dir=DIR_BOTH slot_size=64 flag=13", "", "range"),
        ("950", "dir=DIR_V2C_CTRL slot_size=64", "", "not-simulated"),
        ("a2", "= ring dir=DIR_C2V slot_size=64", "TPUSH q, t", "constraint"),
        ("a2", "= ring dir=DIR_C2V slot_size=64", "TPOP t, q", "not-simulated"),
        ("a2", "= ring dir=DIR_C2V slot_size=64", "TPOP q, t, Direction=EAST", "not-simulated"),
        ("a2", "= ring dir=DIR_C2V slot_size=64", "TPOP q, t", "deadlock"),
    ],
)
def test_refusals(product, options, call, code):
    trace = f".gm float ring[64]\n.fifo q {options}\n.core vector 0\n.tile Vec float t[1, 8] = 0\n{call}"
    assert only_finding(trace, product).code == code


@pytest.mark.parametrize("product", ["a2", "950"])
@pytest.mark.parametrize("meeting", ["SYNCALL", "SYNCALL count, Mode=Soft", "SYNCALL count, 4, Mode=Soft", "TSYNC"])
def test_all_cores_meet(product, meeting):
    trace = f"""
        .gm float board[4, 8]
        .gm int32_t count[1, 1] = 0
        .core vector 0..4
        .tile Vec float mine[1, 8] = block_idx
        .tile Vec float next[1, 8]
        TSTORE board[block_idx, 0], mine
        {meeting}
        TLOAD next, board[(block_idx + 1) % 4, 0]
        .expect next = (block_idx + 1) % 4
        .host
        .expect count = {4 * ("Soft" in meeting)}
    """
    assert ("race" in {finding.code for finding in findings(trace, product)}) == (meeting == "TSYNC")
    if meeting != "TSYNC":
        passes(trace, product)


def test_cube_and_vector_cores_meet():
    passes("""
        .gm float board[16, 16]
        .core cube 0
        .tile Acc float acc[16, 16] = 3
        TSTORE board, acc
        SYNCALL CoreType=Mix
        .core vector 0..2
        .tile Vec float t[16, 16]
        SYNCALL CoreType=Mix
        TLOAD t, board
        TSYNC OpCode=PIPE_MTE2
        TLOAD t, board
        .expect t = 3
    """)
