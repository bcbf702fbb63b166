from textwrap import dedent

import pytest
from click.testing import CliRunner
from harness import passes

import ascsim
from cli.main import main


def codes(text, **options):
    return [each.code for each in ascsim.run(text=dedent(text), **options).findings if each.severity != "note"]


@pytest.mark.parametrize("barrier", ["SYNCALL", "SYNCALL count, Mode=Soft"])
@pytest.mark.parametrize(("blocks", "expected"), [(4, []), (5, ["deadlock"])])
def test_a_barrier_needs_a_core_for_each_block(barrier, blocks, expected):
    text = f".product a2\n.gm int32_t count[1, 16] = 0\n.core vector 0..{blocks}\n{barrier}"
    assert codes(text, cores=2) == expected


@pytest.mark.parametrize(("product", "most"), [("a3", 25), ("950", 36)])
def test_the_cores_are_those_of_the_largest_chip(product, most):
    text = f".product {product}\n.core cube 0..BLOCKS\nSYNCALL CoreType=AICOnly"
    assert [codes(text.replace("BLOCKS", str(blocks))) for blocks in (most, most + 1)] == [[], ["deadlock"]]


def test_blocks_that_do_not_all_wait_may_run_in_waves():
    text = """
        .product a2
        .core vector 0..8
        asc_sync_inter_arrive PIPE_MTE3, 0
        .if block_idx == 7
          asc_sync_inter_wait PIPE_S, 0
        .end
    """
    assert codes(text, cores=1) == []


def test_the_commands_take_both_options(tmp_path):
    (tmp_path / "k.asm").write_text(".product a2\n.gm int32_t g[64]\n.core vector 0..4\nSYNCALL\ng[16 * block_idx] = 1")
    flags = [[], ["--cores", "1"], ["--pedantic"], ["--cores", "0"]]
    runs = [CliRunner().invoke(main, ["run", str(tmp_path / "k.asm"), "--strict", *each]) for each in flags]
    assert [run.exit_code for run in runs] == [0, 1, 1, 2]
    with pytest.raises(ValueError, match="at least 1"):
        ascsim.run(tmp_path / "k.asm", cores=0)


@pytest.mark.parametrize(
    ("risky", "mended", "code"),
    [
        ("TADD t, t, t", "asc_init\nTADD t, t, t", "undefined"),
        ("asc_set_vector_mask -1, -1\nTADD t, t, t", "TEXPANDS t, 1\npipe_barrier PIPE_V\nTADD t, t, t", "undefined"),
        ("TSTORE g, t", "asc_set_atomic_none\nTSTORE g, t", "undefined"),
        ("g[0] = 1", "g[0] = 1\nasc_dcci_entire_out", "stale-cache"),
        (
            "asc_sync_subblock_arrive PIPE_MTE3, 1",
            "asc_sync_subblock_arrive PIPE_MTE3, 1\nasc_sync_subblock_wait PIPE_S, 1",
            "unmatched-event",
        ),
    ],
)
def test_pedantic_warns_of_state_between_kernels(risky, mended, code):
    head = ".product a2\n.gm float g[1, 64] = 0\n.core vector 0\n.tile Vec float t[1, 64] = 1\n"
    assert codes(head + risky) == codes(head + mended, pedantic=True) == []
    assert codes(head + risky, pedantic=True) == [code]


def test_a_deadlock_is_at_the_flag_that_no_later_call_signals():
    passes("""
        .product a2
        .core cube 0
        .for i in 0..3
          asc_sync_block_wait PIPE_S, 0
          asc_sync_block_arrive PIPE_FIX, 1
        .end
        .core vector 0..2
        asc_sync_block_wait PIPE_S, 2  #~ deadlock
        .for i in 0..3
          asc_sync_block_arrive PIPE_MTE3, 0
          asc_sync_block_wait PIPE_S, 1
        .end
    """)


def test_a_deadlock_is_not_at_a_wait_whose_notify_is_behind_a_barrier():
    passes("""
        .product a2
        wait_flag PIPE_V, PIPE_MTE3, EVENT_ID0
        wait_flag PIPE_MTE2, PIPE_V, EVENT_ID0  #~ deadlock
        pipe_barrier PIPE_ALL
        set_flag PIPE_V, PIPE_MTE3, EVENT_ID0
    """)


def test_counting_stops_at_a_value_that_was_never_loaded():
    passes("""
        .product a2
        .gm int32_t g[16] = 1
        .var int32_t n
        wait_flag PIPE_V, PIPE_S, EVENT_ID0  #~ deadlock
        n = g[0]
        set_flag PIPE_V, PIPE_MTE3, n
    """)
