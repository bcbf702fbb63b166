"""Traces that ask for too much are refused, and large ones that stay within the limits are right."""

import gc
import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from harness import findings, only_finding, passes, run_silently

import ascsim
from assembler.support.gc_pause import paused_collector
from interpreter.chip.core import Core

ROOT = Path(__file__).parents[2]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps a cap on memory")


def command(*arguments):
    start = [sys.executable, "-c", "from cli.main import main; main()"]
    done = subprocess.run([*start, *map(str, arguments), "--json"], cwd=ROOT, capture_output=True, text=True)
    assert not done.stderr
    return json.loads(done.stdout)["findings"]


@pytest.mark.parametrize("data", ["1", "[1, 2...]", "iota(0)", "random(1, 0, 9)"])
def test_huge_data_is_refused_before_it_is_made(data):
    finding = only_finding(f".gm uint8_t x[16000000000] = {data}")
    assert (finding.code, finding.line, finding.help) == ("limit", 1, "raise it with --max-memory")


@on_linux
def test_a_run_is_held_to_its_memory(tmp_path):
    trace = tmp_path / "sparse.asm"
    trace.write_text(".gm uint8_t x[5 << 30]\n.set x[0:1] = 1\n")
    (finding,) = command("run", trace, "--no-checks", "--max-memory", "64M")
    assert (finding["code"], finding["file"], finding["line"]) == ("limit", str(trace), 2)
    assert "--max-memory" in finding["help"]


@on_linux
def test_memory_that_runs_out_a_little_at_a_time_is_refused_cleanly(tmp_path):
    trace = tmp_path / "many.asm"
    trace.write_text(".launch\n.core vector 0..1024\nasc_sync\n" * 5000)
    (finding,) = command("check", trace, "--max-memory", "1M")
    assert (finding["code"], finding["file"]) == ("limit", str(trace))


def test_the_flag_reaches_the_dump_readers(tmp_path):
    dump = tmp_path / "x.npz"
    np.savez_compressed(dump, x=np.zeros(1 << 20, np.uint8))
    assert "--max-memory" in command("diff", dump, dump, "--max-memory", "1M")[0]["message"]
    assert command("diff", dump, dump, "--max-memory", "4M") == []


def test_assembling_stops_after_too_many_errors():
    found = ascsim.check(text="?\n" * 50, limits=ascsim.Limits(errors=10))
    assert [finding.code for finding in found] == ["syntax"] * 11 + ["limit"]


def test_a_loop_whose_passes_grow_is_refused_early():
    passes("""
        .ub half x[128] = 1
        .for i in 0..10000000  #~ limit
          .for j in 0..i
            asc_add x, x, x, count=j % 100 + 1
          .end
        .end
    """)


CALLS = "asc_sync\n" * 40


@pytest.mark.parametrize(
    "text",
    [
        ".core vector 0..32\n" + CALLS,
        ".const N = 64\n.core vector 0..N / 2  # all\n" + CALLS,
        ".core vector 0..14\n" + CALLS + ".launch\n.core vector 14..30\n" + CALLS,
        "/* 加法 */\n.core vector 0..32\n" + "".join(f"asc_sync  # 第 {i} 行 {chr(65 + i)}\n" for i in range(40)),
        ".core vector 0..32\n" + "asc_sync(); " * 40,
        ".core vector 0..32\n" + "asc_sync(\n)\n" * 40,
        ".core vector 0..32\n" + '.loc "k.asc" 1\n.assume 1\n' * 40,
        ".product 950\n.core vector 0..32\n.vf\n" + CALLS + ".end",
        ".if 1\n.core vector 0..32\n.if block_idx\n.else\n.end\n" + CALLS + ".end",
    ],
)
def test_too_many_flat_lines_for_many_cores_are_refused_at_the_first_core(text):
    (finding,) = ascsim.check(text=text, limits=ascsim.Limits(lines=1000))
    assert finding.code == "limit" and text.split("\n")[finding.line - 1].startswith(".core vector 0..")


@pytest.mark.parametrize(
    "lines",
    [
        ".if block_idx == 0\n{}.end",
        ".for i in 0..0\n{}.end",
        "/*\n{}*/",
        "/* # */\n/* #\n{}*/",
        "asc_sync  # a\nasc_sync; .if 0  # b\n{}.end",
        "asc_sync; .if 0\n{}.end",
        "\u3000.if 0\n{}.end",
        "．if 0\n{}．end",
        ". if 0\n{}. end",
        "／＊\n{}＊／",
        ".core vector 3\n{}",
        ".launch\n{}",
        ".if 1\n.core vector 3\n.end\n{}",
        ".launch\n.core vector 0..32 / 16\n{}",
        ".launch\n.if 0\n.core vector 0..32\n{}.end",
        ".launch\n.if 1\n.core vector 0..32\n.else\n{}.end",
        ".gm half g[1]\n.launch\n.if sizeof(g) > 2\n.core vector 0..32\n{}.end",
    ],
)
def test_no_line_counts_that_a_core_does_not_run(lines):
    text = ".core vector 0..32\nasc_sync\n" + lines.format(CALLS)
    assert ascsim.check(text=text, limits=ascsim.Limits(lines=1000)) == []


def test_a_lone_name_on_a_continuation_line_is_no_call():
    declarations = "".join(f".ub half x{i}[\nTILE\n]\n" for i in range(40))
    text = ".const TILE = 16\n.core vector 0..32\n" + declarations
    assert ascsim.check(text=text, limits=ascsim.Limits(lines=1000)) == []


def test_a_trace_may_have_exactly_as_many_lines_as_the_limit():
    text = "# forty calls\n.core vector 0..32\n" + CALLS
    assert ascsim.check(text=text, limits=ascsim.Limits(lines=32 * 40)) == []
    assert [finding.code for finding in ascsim.check(text=text, limits=ascsim.Limits(lines=32 * 40 - 1))] == ["limit"]


def test_assembling_stops_at_the_line_that_passes_the_limit():
    text = ".core vector 0..32\n.if block_idx < 30\n" + CALLS + "never read"
    (finding,) = ascsim.check(text=text, limits=ascsim.Limits(lines=1000))
    assert (finding.code, finding.found) == ("limit", f"found at least {30 * 34:,}")


def test_one_long_pass_is_not_taken_for_the_rule():
    text = ".for i in 0..1000\n.for j in 0..(i == 1 ? 5000 : 0)\nasc_init\n.end\n.end"
    assert ascsim.check(text=text, limits=ascsim.Limits(lines=20_000)) == []


def test_a_near_name_is_found_among_many():
    text = "".join(f".const size_{i} = 1\n" for i in range(500)) + ".const z = siez_137"
    assert "`size_137`" in findings(text)[0].help


@pytest.mark.parametrize(("first", "step"), [("0.5", "0.1"), ("-3000.1", "0.123456789012345678901"), ("0.5", "1e-30")])
def test_a_long_iota_is_exact(first, step):
    count = 66000
    result = run_silently("\n".join(f".gm {t} {t[0]}[{count}] = iota({first}, {step})" for t in ("int32_t", "double")))
    for i in [*range(0, count, 35), 65535, 65536, count - 1]:
        term = Fraction(first) + i * Fraction(step)
        assert (result["i"][i], result["d"][i]) == (round(term), float(term))


def test_iota_breaks_a_tie_by_digits_that_a_double_lacks():
    result = run_silently(".gm float x[3] = iota(16777217, 1e-30)")
    assert result["x"].tolist() == [16777216, 16777218, 16777218]


def test_a_long_random_follows_splitmix64():
    drawn = run_silently(".gm uint32_t x[70000] = random(7, 0, 1 << 32)")["x"]
    for i in (0, 65535, 65536, 69999):
        z = (7 + (i + 1) * 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        assert drawn[i] == (z ^ z >> 31) % 2**32


def test_the_cores_of_finished_launches_are_freed():
    launch = ".launch\n.core vector 0..32\nasc_copy_ub2gm z + 8 * block_idx, t, 32\n"
    text = (
        ".gm float z[256]\n.ub float t[8] = 1\n"
        + launch
        + launch.replace("asc_", "asc_duplicate_sync t, 2, 8\nasc_") * 20
    )
    gc.collect()
    before = sum(isinstance(each, Core) for each in gc.get_objects())
    with paused_collector():
        result = ascsim.run(text=text + ".host\n.expect z = 1")
        assert sum(isinstance(each, Core) for each in gc.get_objects()) - before < 200
    (finding,) = result.findings
    assert [related.line for related in finding.related] == [text.count("\n")]
