import pytest
from harness import findings, passes

HEAD = """
    .product a2
    .gm int32_t g[64] = 0
    .core vector 0..2
    .ub int32_t u[16] = 7
    .var int32_t n
"""
FLUSH = "asc_dcci_single g"
COPY_OUT, COPY_IN = "asc_copy_ub2gm_sync g + 8, u, 32", "asc_copy_gm2ub_sync u, g, 32"
MEET = None


def reported(*turns):
    """Runs (core, line) pairs and meetings of both cores. Returns the text of each line with a finding, by its code."""
    lines = HEAD.strip().splitlines()
    for turn in turns:
        lines += ["SYNCALL"] if turn is MEET else [f".if block_idx == {turn[0]}", turn[1], ".end"]
    found = [each for each in findings("\n".join(lines)) if each.severity != "note"]
    return {(each.code, lines[each.line - 1]) for each in found}


def stale(line):
    return {("stale-cache", line)}


CASES = {
    "two cores, one line": ([(0, "g[0] = 1"), (0, FLUSH), (1, "g[15] = 1"), (1, FLUSH)], stale("g[15] = 1")),
    "two cores, two lines": ([(0, "g[15] = 1"), (1, "g[16] = 1")], set()),
    "one word is a race": ([(0, "g[0] = 1"), (1, "g[0] = 2")], {("race", "g[0] = 2")}),
    "in turn": ([(0, "g[0] = 1"), (0, FLUSH), MEET, (1, "g[1] = 1")], set()),
    "in turn, not flushed": ([(0, "g[0] = 1"), MEET, (1, "g[0] = 2")], stale("g[0] = 2")),
    "in turn, cached early": ([(1, "n = g[2]"), (0, "g[0] = 1"), (0, FLUSH), MEET, (1, "g[1] = 1")], stale("g[1] = 1")),
    "copy after store": ([(0, "g[0] = 1"), (0, COPY_OUT)], stale("g[0] = 1")),
    "copy over store": ([(0, "g[8] = 1"), (0, "asc_sync"), (0, COPY_OUT)], stale("g[8] = 1")),
    "copy after flush": ([(0, "g[0] = 1"), (0, FLUSH), (0, COPY_OUT)], set()),
    "copy before store": ([(0, COPY_OUT), (0, "g[0] = 1")], set()),
    "copy between load and store": ([(0, "n = g[0]"), (0, COPY_OUT), (0, "g[0] = 1")], stale("g[0] = 1")),
    "copy that is overwritten anyway": ([(0, "n = g[0]"), (0, COPY_OUT), (0, ".store g[8:16] = 1")], set()),
    "copy of a core that ran first": ([(0, COPY_OUT), (1, "g[0] = 1"), (1, FLUSH)], stale("g[0] = 1")),
    "copy of a core that ran later": ([(1, COPY_OUT), (0, "g[0] = 1"), (0, FLUSH)], stale("g[0] = 1")),
    "copy of another core, ordered": ([(0, "g[0] = 1"), (0, FLUSH), MEET, (1, COPY_OUT)], set()),
    "copy beside a run with gaps": ([(0, ".store g[0:64:16] = 1"), (0, COPY_OUT)], stale(".store g[0:64:16] = 1")),
    "own copy reads a store": ([(0, "g[0] = 1"), (0, "asc_sync"), (0, COPY_IN)], stale("g[0] = 1")),
    "own load reads a store": ([(0, "g[0] = 1"), (0, "n = g[0]")], set()),
    "load of own copy": ([(0, "n = g[0]"), (0, COPY_OUT), (0, "n = g[8]")], stale("n = g[8]")),
    "load of own copy, invalidated": ([(0, "n = g[0]"), (0, COPY_OUT), (0, FLUSH), (0, "n = g[8]")], set()),
    "load beside own copy": ([(0, "n = g[0]"), (0, COPY_OUT), (0, "n = g[1]")], set()),
    "load of own uncached store": ([(0, "n = g[0]"), (0, "st_dev 1, g + 1"), (0, "n = g[1]")], stale("n = g[1]")),
    "load of another's copy": ([(0, COPY_OUT), (1, "n = g[0]"), MEET, (1, "n = g[8]")], stale("n = g[8]")),
    "first load of another's copy": ([(0, COPY_OUT), MEET, (1, "n = g[0]"), MEET, (1, "n = g[8]")], set()),
    "uncached load": ([(0, COPY_OUT), (1, "n = g[0]"), MEET, (1, ".load g[8] = 7 uncached")], set()),
    "preloaded line": (
        [(1, "asc_datacache_preload (uint64_t*)g, 0"), (0, COPY_OUT), MEET, (1, "n = g[8]")],
        stale("n = g[8]"),
    ),
    "cached before the flush": (
        [(0, "g[0] = 1"), MEET, (1, "n = g[1]"), (0, FLUSH), MEET, (1, "n = g[0]")],
        stale("n = g[0]"),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_line_is_cached_and_written_back_whole(name):
    turns, expected = CASES[name]
    assert reported(*turns) == expected


def test_a_load_that_repeats_is_still_checked():
    passes("""
        .product a2
        .gm int32_t g[16] = 0
        .ub int32_t u[16] = 7
        .var int32_t n
        .for i in 0..6
          n = g[0]  #~ stale-cache
          .if i == 4
            asc_copy_ub2gm_sync g, u, 64
          .end
        .end
    """)


@pytest.mark.parametrize(("between", "mark"), [(".yield", "#~ stale-cache"), ("asc_dcci_single flag\n.yield", "")])
def test_a_loop_that_polls_must_invalidate(between, mark):
    passes(
        ".product a2\n.gm int32_t flag[16] = 0\n.core vector 0\n"
        f".load flag[0] = 0 polled\n{between}\n.load flag[0] = 1 polled  {mark}\n"
        ".core vector 1\nflag[0] = 1\nasc_dcci_single flag"
    )
