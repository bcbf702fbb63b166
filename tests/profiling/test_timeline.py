"""The timeline obeys the ordering rules, and the critical path adds up to the duration."""

import csv
import json
import random
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import ascsim
from cli.main import main

TRACES = sorted((Path(__file__).parents[2] / "traces").glob("*.asm"))
SLACK = 1e-9  # for the rounding of sums
LANES = {"PIPE_MTE2": "MTE2", "PIPE_V": "VECTOR", "PIPE_MTE3": "MTE3"}


def timeline(profile, folder):
    """Returns the calls, each with its core, lane and end, and the arrows as pairs of events."""
    profile.save_timeline(folder / "t.json")
    saved = json.loads((folder / "t.json").read_text())
    assert "estimate" in saved["otherData"]["estimate"]
    events = saved["traceEvents"]
    names = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e["name"] == "thread_name"}
    calls = [
        e | {"lane": names[e["pid"], e["tid"]], "end": e["ts"] + e["dur"], "line": e["args"]["line"]}
        for e in events
        if e["ph"] == "X"
    ]
    arrows = defaultdict(list)
    for event in events:
        if event["ph"] in "sf":
            arrows[event["id"]].append(event)
    return calls, list(arrows.values())


@pytest.mark.parametrize("trace", TRACES, ids=lambda trace: trace.name)
def test_lanes_run_in_order_and_the_critical_path_is_the_duration(trace, tmp_path):
    profile = ascsim.profile(trace)
    for launch in profile.to_json()["launches"]:
        assert sum(share["time_us"] for share in launch["critical_path"]) == pytest.approx(launch["duration_us"])
        assert all(use["busy_us"] <= use["busiest_us"] + SLACK <= launch["duration_us"] for use in launch["pipes"])
    calls, arrows = timeline(profile, tmp_path)
    lanes = defaultdict(list)
    for call in calls:
        lanes[call["pid"], call["tid"]].append(call)
    assert all(one["end"] <= other["ts"] + SLACK for lane in lanes.values() for one, other in pairwise(lane))
    assert all(call["dur"] >= 0.001 for call in calls)
    for sent, received in arrows:  # Perfetto ties each end to the slice that is open then
        assert (sent["ph"], received["ph"], received["bp"]) == ("s", "f", "e") and sent["ts"] <= received["ts"]
        for end, category in ((sent, "signal"), (received, "wait")):
            around = [call for call in lanes[end["pid"], end["tid"]] if call["ts"] <= end["ts"] < call["end"] - SLACK]
            assert [call["cat"] for call in around] == [category]
    assert max(call["end"] for call in calls) <= profile.duration_us + SLACK


@pytest.mark.parametrize("seed", range(30))
def test_whatever_the_rules_order_ends_before_the_other_begins(seed, tmp_path):
    """The rules are worked out here with sets of lines, and no clocks."""
    chooser = random.Random(seed)
    lines = [".product a2", ".gm float x[4096] = 1", ".ub float t[4096] = 0"]
    issued = {pipe: set() for pipe in LANES}
    known = {pipe: set() for pipe in LANES}
    must_follow, open_events = {}, {}
    for _ in range(30):
        pipe, other = chooser.sample(list(LANES), 2)
        count, kind = 64 * chooser.randrange(1, 64), chooser.randrange(10)
        if kind < 5:
            work = {"PIPE_MTE2": "asc_copy_gm2ub t, x", "PIPE_V": "asc_exp t, t", "PIPE_MTE3": "asc_copy_ub2gm x, t"}
            lines.append(f"{work[pipe]}, {count}")
            must_follow[len(lines)] = known[pipe] | issued[pipe]
            issued[pipe].add(len(lines))
        elif kind == 5:
            lines.append("asc_sync")
            known = dict.fromkeys(LANES, set().union(*issued.values()))
        elif (pipe, other) in open_events:
            lines.append(f"asc_sync_wait {pipe}, {other}, EVENT_ID0")
            known[other] = known[other] | open_events.pop((pipe, other))
        else:
            lines.append(f"asc_sync_notify {pipe}, {other}, EVENT_ID0")
            open_events[pipe, other] = known[pipe] | issued[pipe]
    calls, _ = timeline(ascsim.profile(text="\n".join(lines)), tmp_path)
    by_line = {call["line"]: call for call in calls}
    assert sorted(by_line) == list(range(4, len(lines) + 1)) and len(calls) == len(by_line)
    for line, earlier in must_follow.items():
        assert all(by_line[each]["end"] <= by_line[line]["ts"] + SLACK for each in earlier)


HEAD = ".product a2\n.gm float x[64, 8192] = 1\n.gm float y[64, 8192]\n"
TWO_CORES = f"""{HEAD}.core vector 0..2
.ub float t[8192] = 0
.for i in 0..1 + 7 * block_idx
asc_exp t, t, 8192
.end
asc_sync_inter_arrive PIPE_V, 0
asc_sync_inter_wait PIPE_S, 0
asc_copy_ub2gm y + 8192 * block_idx, t, 32768
"""


def test_a_barrier_between_cores_holds_the_quicker_one(tmp_path):
    calls, arrows = timeline(ascsim.profile(text=TWO_CORES), tmp_path)
    computed = max(call["end"] for call in calls if call["lane"] == "VECTOR")
    assert all(call["ts"] >= computed for call in calls if call["lane"] == "MTE3")
    assert any(sent["pid"] != received["pid"] for sent, received in arrows)


def test_a_wait_that_is_written_before_its_notify_gets_its_arrow(tmp_path):
    event = "PIPE_MTE2, PIPE_V, EVENT_ID0"
    text = f"{HEAD}.ub float t[8192]\nasc_sync_wait {event}\nasc_exp t, t, 8192\nasc_copy_gm2ub t, x, 32768\n"
    calls, arrows = timeline(ascsim.profile(text=f"{text}asc_sync_notify {event}"), tmp_path)
    by_name = {call["name"]: call for call in calls}
    assert len(arrows) == 1 and by_name["asc_exp"]["ts"] >= by_name["asc_copy_gm2ub"]["end"]


def test_only_the_notify_that_a_wait_names_gets_an_arrow_to_it(tmp_path):
    """The last wait also knows of the first notify, by way of PIPE_V; and the barrier comes after both."""
    first, second = "PIPE_MTE2, PIPE_V, EVENT_ID0", "PIPE_V, PIPE_MTE3, EVENT_ID0"
    lines = [".ub float t[8192]", "asc_copy_gm2ub t, x, 32768", f"asc_sync_notify {first}", f"asc_sync_wait {first}"]
    lines += [f"asc_sync_notify {second}", f"asc_sync_wait {second}", "asc_sync"]
    calls, arrows = timeline(ascsim.profile(text=HEAD + "\n".join(lines)), tmp_path)
    lanes = {call["tid"]: call["lane"] for call in calls}
    assert {(lanes[a["tid"]], lanes[b["tid"]]) for a, b in arrows} == {("MTE2", "VECTOR"), ("VECTOR", "MTE3")}


def test_blocks_that_outnumber_the_cores_run_in_waves():
    text = HEAD + ".core vector 0..{}\n.ub float t[8192] = 0\n.for i in 0..200\nasc_exp t, t, 8192\n.end"
    one, two, three, four, five = (ascsim.profile(text=text.format(n), cores=1).duration_us for n in range(1, 6))
    assert one == two < three == four and five - three == pytest.approx(three - one)
    (launch,) = ascsim.profile(text=text.format(5), cores=1).to_json()["launches"]
    assert sum(share["time_us"] for share in launch["critical_path"]) == pytest.approx(five)


def test_data_moves_only_where_it_decides_what_is_called(monkeypatch):
    text = f"""{HEAD}.gm int32_t n[1] = 64
.ub float t[8192] = 0
.var int32_t count = 64
count = n[0]
.for i in 0..50
asc_exp t, t, {{}}
.end
"""
    short, long = (
        ascsim.profile(text=text.format("count"), inputs={"n": np.int32([count])}).duration_us for count in (64, 8192)
    )
    monkeypatch.setattr("interpreter.engine.execute.BoundPlan.__init__", None)
    assert short < long == ascsim.profile(text=text.format(8192)).duration_us


def test_the_command_writes_the_vendors_columns_and_says_that_it_estimates(tmp_path):
    (tmp_path / "k.asm").write_text(TWO_CORES)
    words = ["profile", str(tmp_path / "k.asm"), "--csv", str(tmp_path / "out")]
    shown, as_json = (CliRunner().invoke(main, [*words, *more]).stdout for more in ([], ["--json"]))
    assert "estimate" in shown and "under 20 µs" in shown
    assert json.loads(as_json)["duration_us"] == ascsim.profile(text=TWO_CORES).duration_us
    with open(tmp_path / "out" / "PipeUtilization.csv") as saved:
        quick, slow = csv.DictReader(saved)
    assert (slow["block_id"], slow["sub_block_id"], slow["aic_time(us)"]) == ("1", "vector0", "NA")
    assert float(slow["aiv_vec_time(us)"]) == pytest.approx(8 * float(quick["aiv_vec_time(us)"]), 1e-3)
    assert "estimate" in slow["note"]


def test_a_kernel_that_hangs_gets_its_finding_and_no_estimate():
    with pytest.raises(ascsim.AssemblyError, match="deadlock"):
        ascsim.profile(text="asc_sync_wait PIPE_V, PIPE_S, EVENT_ID0")
