"""The help of a race is a fix that works, in the language that the kernel was written in."""

import random
import re
from pathlib import Path

import pytest
from harness import findings, only_finding

import ascsim
from asc_isa.products import Pipe
from ascsim.recording.building.toolchain import CPP_API
from assembler.support.advice import WITHOUT_HARD_EVENT

TRACES = Path(__file__).parents[2] / "traces"
ADVICE = re.compile(r"((?:`[^`]+`(?:, | and )?)+) before (?:line |\S+:)(\d+)(, outside any vector function)?")
WITHIN_CORE = re.compile(r"\s*(asc_sync_(notify|wait|pipe)|(set|wait)_flag|pipe_barrier|asc_mem_bar|asc_(un)?lock)\b")


def races(lines, trace=None):
    found = ascsim.run(trace, text="\n".join(lines)).findings
    assert {finding.code for finding in found} <= {"race", "mismatch", "undefined", "disputed"}, found
    return [finding for finding in found if finding.code == "race"]


def following(lines, race):
    """Returns the lines with the advised calls among them."""
    fixed = list(lines)
    for calls, number, is_outside in ADVICE.findall(race.help):
        at = int(number) - 1
        while is_outside and not fixed[at].lstrip().startswith(".vf"):
            at -= 1
        fixed.insert(at, "\0".join(re.findall("`([^`]+)`", calls)))
    return "\n".join(fixed).replace("\0", "\n").split("\n")


def mend(lines, trace=None):
    """Follows one piece of advice after the other, and holds each to its promise."""
    found = races(lines, trace)
    for _ in range(100):
        if not found:
            return lines
        race = found[0]
        fixed = following(lines, race)
        added = len(fixed) - len(lines)
        found = races(fixed, trace)
        other = lines[race.related[0].line - 1]
        assert added and not any(
            each.line == race.line + added and fixed[each.related[0].line - 1] == other for each in found
        ), race.help
        lines = fixed
    raise AssertionError("the advice does not end the races")


@pytest.mark.parametrize("name", ["add", "softmax", "matmul", "rms_norm_fp8", "ragged_rows"])
def test_the_advice_mends_an_example_that_has_lost_all_its_synchronisation(name):
    trace = TRACES / f"{name}.asm"
    lines = [line for line in trace.read_text("utf-8").splitlines() if not WITHIN_CORE.match(line)]
    assert races(lines, trace)
    assert ascsim.run(trace, text="\n".join(mend(lines, trace)), strict=True).ok


@pytest.mark.parametrize("seed", range(40))
def test_one_piece_of_advice_ends_all_races_of_its_line(seed):
    chooser = random.Random(seed)
    pipes = ["PIPE_MTE2", "PIPE_V", "PIPE_MTE3"]

    def line():
        a, b = (f"t + {64 * chooser.randrange(3)}" for _ in range(2))
        event = "{}, {}, EVENT_ID0".format(*chooser.sample(pipes, 2))
        return chooser.choice(
            [
                [f"asc_copy_gm2ub {a}, x, 512"],
                [f"asc_copy_ub2gm y + {128 * chooser.randrange(4)}, {a}, 512"],
                [f"asc_abs {a}, {b}, 64"],
                [f"asc_sync_notify {event}", f"asc_sync_wait {event}"],
            ]
        )

    lines = [".product a2", ".gm float x[128] = 1", ".gm float y[512]", ".ub float t[256] = 0"]
    lines += [text for _ in range(8) for text in line()]
    while found := races(lines):
        fixed = following(lines, found[0])
        assert found[0].line + len(fixed) - len(lines) not in [race.line for race in races(fixed)], found[0].help
        lines = fixed


def test_the_race_whose_fix_ends_the_other_is_the_one_named():
    race = only_finding("""
        .product a2
        .gm float x[4, 64] = iota(0)
        .tile Vec float a[2, 64] @ 0
        .tile Vec float row[1, 64] @ 256
        .tile Vec float b[1, 64] @ 1024
        TLOAD a, x[0, 0]
        set_flag PIPE_MTE2, PIPE_V, EVENT_ID0
        wait_flag PIPE_MTE2, PIPE_V, EVENT_ID0
        TEXP b, row
        TLOAD a, x[2, 0]
    """)
    assert race.related[0].text == "TEXP b, row"
    assert race.help == (
        "put `set_flag PIPE_V, PIPE_MTE2, EVENT_ID0` and `wait_flag PIPE_V, PIPE_MTE2, EVENT_ID0` before line 11"
    )


RECORDED = """
.product a2
.gm float x[64] = 1
.ub float t[64]
{first}
.loc "{file}" 7
asc_copy_gm2ub t, x, 256
.loc "{file}" 8
asc_abs t, t, 64
"""


@pytest.mark.parametrize(
    ("first", "file", "call"),
    [
        ("asc_init", "k.asc", "asc_sync_wait(PIPE_MTE2, PIPE_V, EVENT_ID0)"),
        ("pipe_barrier PIPE_ALL", "k.cpp", "wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0)"),
        ("init_soc_state", "k.asc", "WaitFlag<HardEvent::MTE2_V>(EVENT_ID0)"),
        ("asc_init", "k.py", 'asc_sync_wait("PIPE_MTE2", "PIPE_V", "EVENT_ID0")'),
    ],
)
def test_the_advice_is_in_the_kernels_language_and_at_its_line(first, file, call):
    advice = only_finding(RECORDED.format(first=first, file=file)).help
    assert f"`{call}` before {file}:8" in advice
    assert ("`EnQue` it after k.asc:7 and `DeQue` it before k.asc:8" in advice) == ("WaitFlag" in call)


def test_a_help_may_name_a_call_without_its_operands():
    text = '.product a2\ninit_soc_state\n.loc "k.asc" 1\n.report warning range "m" "see `asc_sync_wait`"'
    assert findings(text)[0].help == "see `wait_flag`"


def test_each_pair_of_pipes_that_the_advice_names_has_a_hard_event():
    declared = set(re.findall(r"X\((\w+), (\w+)\)", (CPP_API / "framework" / "events.h").read_text()))
    cores = [(Pipe.S, Pipe.V, Pipe.MTE2, Pipe.MTE3), (Pipe.S, Pipe.M, Pipe.MTE1, Pipe.MTE2, Pipe.MTE3, Pipe.FIX)]
    pairs = {(one.name, other.name) for pipes in cores for one in pipes for other in pipes if one is not other}
    assert {"_".join(pair) for pair in pairs - declared} == WITHOUT_HARD_EVENT


def test_the_advice_mends_a_kernel_in_the_cpp_api(compiler, tmp_path):
    source = tmp_path / "k.asc"
    whole = (TRACES / "queue_add.asc").read_text().splitlines()
    lines = [line for line in whole if "zQueue.EnQue" not in line and "zQueue.DeQue" not in line]
    source.write_text("\n".join(lines))
    race = ascsim.record(source).findings[0]
    calls, number, _ = ADVICE.search(race.help).groups()
    lines.insert(int(number) - 1, "".join(f"{call};" for call in re.findall("`([^`]+)`", calls)))
    source.write_text("\n".join(lines))
    assert "DataCopy(zGm" in lines[int(number)] and ascsim.record(source, strict=True).ok
