"""A loop whose passes are copied in the log gets the very times that running each of them gives."""

import random

import pytest

import ascsim
from interpreter.timing import event_log, steady_loops

HEAD = ".product a2\n.gm float x[1 << 22] = 1\n.core vector 0..2\n.ub float t[3, 2048] = 0\n"
WORK = {
    "PIPE_MTE2": "asc_copy_gm2ub &t[{part}, 0], x + {at}, {count}",
    "PIPE_V": "asc_exp &t[{part}, 0], &t[0, 0], {count}",
    "PIPE_MTE3": "asc_copy_ub2gm x + {at}, &t[{part}, 0], {count}",
}


@pytest.fixture
def copies(monkeypatch):
    """Even the shortest loop is copied. It lists the events that each copying has added."""
    added, add_copies = [], event_log.EventLog.add_copies
    monkeypatch.setattr(steady_loops, "_FEWEST_COPIED", 1)
    monkeypatch.setattr(
        event_log.EventLog, "add_copies", lambda log, repeat: (added.append(repeat.added), add_copies(log, repeat))
    )
    return added


def random_loop(chooser, counters, lagging):
    """The `lagging` events are set before the loop, so a pass waits for the notify of the pass before."""
    counter, body = f"i{len(counters)}", []
    counters = [*counters, counter]
    for _ in range(chooser.randrange(2, 7)):
        kind, (pipe, other) = chooser.randrange(12), chooser.sample(list(WORK), 2)
        at = " + ".join(f"{chooser.choice([0, 8, 128, 4096])} * {each}" for each in [*counters, "block_idx"])
        work = WORK[pipe].format(part=chooser.randrange(3), at=at, count=64 * chooser.randrange(1, 32))
        if kind < 3:
            body += [work, f"asc_sync_notify {pipe}, {other}, 0", f"asc_sync_wait {pipe}, {other}, 0"]
        elif kind < 7:
            lagging.add(f"{other}, {pipe}, 1")
            body += [f"asc_sync_wait {other}, {pipe}, 1", work, f"asc_sync_notify {other}, {pipe}, 1"]
        elif kind < 9 and len(counters) < 2:
            body += random_loop(chooser, counters, lagging)
        else:
            body.append("asc_sync" if kind == 9 else work)
    return [f".for {counter} in 0..{chooser.randrange(4, 9)}", *body, ".end"]


def times_of(text):
    (times,) = ascsim.profile(text=text)._times
    return [
        list(column) for column in (times.log.lines, times.log.addresses, times.schedule.start, times.schedule.done)
    ]


@pytest.mark.parametrize("seed", range(12))
def test_copied_passes_have_the_times_of_passes_that_run(seed, copies, monkeypatch):
    chooser, lagging = random.Random(seed), set()
    loops = [line for _ in range(2) for line in random_loop(chooser, [], lagging)]
    before, after = ([f"asc_sync_{verb} {event}" for event in sorted(lagging)] for verb in ("notify", "wait"))
    launch = f".launch k blocks=2 auto_sync={'true' if seed % 3 else 'false'}\n.core"
    text = HEAD.replace(".core", launch) + "\n".join([*before, *loops, *after])
    copied = times_of(text)
    assert copies
    monkeypatch.setattr(steady_loops, "_is_steady", lambda loop: False)
    assert copied == times_of(text)


@pytest.mark.parametrize(
    "body",
    [
        "asc_copy_gm2ub t, x + 8 * i * i, 64",
        "asc_exp t, t, 64 + 64 * (i / 6)",
        ".if i == 7\nasc_exp t, t, 2048\n.end\nasc_exp t, t, 64",
        "asc_exp t, t, 64\nasc_sync_inter_arrive PIPE_V, 0\nasc_sync_inter_wait PIPE_S, 0",
    ],
)
def test_passes_that_differ_or_order_cores_all_run(body, copies):
    ascsim.profile(text=f"{HEAD}.for i in 0..9\n{body}\n.end")
    assert not copies


@pytest.mark.parametrize("passes, count", [(100_000_000, "64"), (2000, "64 + 64 * (i % 2)")])
def test_more_calls_than_the_memory_holds_are_refused(passes, count):
    text = f"{HEAD.replace('1 << 22', '8')}.for i in 0..{passes}\nasc_exp t, t, {count}\n.end"
    with pytest.raises(ascsim.AssemblyError) as refusal:
        ascsim.profile(text=text, limits=ascsim.Limits(memory=100_000))
    (finding,) = refusal.value.findings
    assert finding.code == "limit" and "--max-memory" in finding.help
