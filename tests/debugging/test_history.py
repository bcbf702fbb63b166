"""Going back n steps gives exactly the state of running n fewer."""

import random
from pathlib import Path

import numpy as np
import pytest

from ascsim.inputs import prepare
from ascsim.traces import open_program
from interpreter.history.history import History, Spacing, memories
from interpreter.history.snapshots import Snapshot

ROOT = Path(__file__).parent.parent.parent
EVERY_SLICE = Spacing(seconds=0, times_cost=0, most=6)


def random_lines(rng, count, depth=0):
    lines = []
    for _ in range(count):
        a, b, c = (rng.choice(["t", "u", "w"]) for _ in range(3))
        sync, at, event = rng.choice(["", "_sync"]), 8 * rng.randrange(24), f"EVENT_ID{depth}"
        choices = [
            [f"asc_copy_gm2ub{sync} {a}, {rng.choice('xz')} + {at}, {rng.choice([64, 256])}"],
            [f"asc_copy_ub2gm{sync} z + {at}, {a}, {rng.choice([64, 256])}"],
            [f"asc_add{sync} {a}, {b}, {c}, {rng.choice([16, 64])}"],
            [f"asc_add {a}, {b}, {c}, 1, 1, 1, 1, 8, 8, 8"],
            [f"s = {a}[{rng.randrange(64)}]", f"{b}[3] = s + 1"],
            ["n = n + 1"],
            [f".print {a}[0:4]"],
            [f".expect {a}[0:2] = 1"],
            ["asc_sync_inter_arrive PIPE_MTE3, 1", "asc_sync_inter_wait PIPE_S, 1"],
            [  # a blocked pipe, with calls and an observer queued behind it
                f"asc_sync_wait PIPE_MTE2, PIPE_V, {event}",
                f"asc_add {a}, {b}, {c}, 64",
                f".print {a}[0:4]",
                f"asc_copy_gm2ub {b}, x + {at}, 256",
                f"asc_sync_notify PIPE_MTE2, PIPE_V, {event}",
            ],
        ]
        is_loop = depth < 2 and rng.random() < 0.15
        lines += (
            [f".for i{depth} in 0..3", *random_lines(rng, 2, depth + 1), ".end"] if is_loop else rng.choice(choices)
        )
    return lines


def random_trace(rng):
    lines = [".product a2", ".gm float x[256] = iota(1)", ".gm float z[256]"]
    for launch in range(2):
        lines += [f".launch k{launch} stream={launch}", f".core vector 0..{rng.randint(1, 3)}"]
        lines += [".ub float t[64] = 2", ".ub float u[64]", ".ub float w[64]", ".var float s = 0", ".var int32_t n"]
        lines += ["asc_init", *random_lines(rng, 8), ".host", f".set z[0:8] = {launch}", ".print z[0:16]"]
        lines += [".copy x[64:128] = z[0:64] stream=2", ".record event=0 stream=2", ".wait event=0 stream=1"]
    return "\n".join(lines)


def state(machine):
    """All that decides how the run goes on, or that a user can look at."""

    def held(memory):
        known = b"\xff" * memory.size if memory.all_clean else memory.known.tobytes()
        return memory.data.tobytes(), known, b"" if memory.marks is None else memory.marks.tobytes()

    def of_core(core):
        return (
            core.slots,
            [(frame.body, frame.at, frame.number) for frame in core.frames],
            {setting: value for setting, value in core.settings.items() if value != setting.initial},
            [[(queued.line, bool(queued.awaited)) for queued in pipe.queue] for pipe in core.pipes.values()],
            [
                (len(getattr(signal, "signals", ())), [n for n, _ in signal.leftovers()])
                for signal in core.signals.values()
            ],
            len(core.observers),
        )

    return (
        (machine.steps, machine.launch_index, machine.has_ended, machine.comparisons_held),
        machine.paused_core and (machine.paused_core.index, machine.line),
        {key: held(memory) for key, memory in memories(machine).items()},
        [of_core(core) for core in machine.cores],
        [(each.line, each.stored.tobytes(), str(each.undefined)) for each in machine.printed],
    )


def told(findings):
    return sorted(str(finding.to_json()) for finding in findings)


def wander(program, rng, moves):
    plain = prepare(program, {})
    plain.run()
    history = History(prepare(program, {}), EVERY_SLICE)
    for _ in range(moves):
        history.go_to(min(plain.steps, history.step + rng.randint(1, plain.steps // 2 + 1)))
        goal = max(0, history.step - rng.choice([1, 2, rng.randint(1, plain.steps + 1)]))
        history.go_to(goal)
        fewer = prepare(program, {})
        fewer.run(until=goal)
        assert state(history.machine) == state(fewer)
        assert told(finding for step, finding in history.findings if step <= goal) == told(fewer.report.added)
    history.forward()
    assert state(history.machine) == state(plain)
    assert told(history.machine.report.findings) == told(plain.report.findings)
    return plain


@pytest.mark.parametrize("seed", range(12))
def test_random_traces(seed):
    rng = random.Random(seed)
    plain = wander(open_program(None, random_trace(rng)), rng, moves=8)
    assert not plain.stopped and plain.report.findings


def test_example_traces():
    rng, programs = random.Random(0), [open_program(path) for path in sorted((ROOT / "traces").rglob("*.asm"))]
    short = [program for program in programs if not program.report.errors and program.line_count < 1000]
    assert len(short) > 5
    for program in short:
        wander(program, rng, moves=2)


def test_checkpoints_of_a_large_buffer_stay_within_their_budget():
    text = """.gm float z[1 << 20]
    .ub float t[1 << 15] = 1
    .for round in 0..8
      asc_add_sync t, t, t, 1 << 15
      .for i in 0..32
        asc_copy_ub2gm_sync z + (i << 15), t, 1 << 17
      .end
    .end"""
    history = History(prepare(open_program(None, text), {}), Spacing(0, 0, most_bytes=6 << 20))
    while not history.machine.has_ended:
        history.forward(history.step + 17)
    held = {block: size for each in history._checkpoints for block, size in each.blocks.items()}
    assert sum(held.values()) < (8 + 6 + 1) << 20  # the data and its defined bits, the budget, and UB
    history.go_to(1 + 3 * 34)
    assert (history.machine.gm.stretches[0].data.view(np.float32) == 8).all()


def test_a_snapshot_restores_closures_slots_and_arrays_of_any_class():
    class Slotted:
        __slots__ = ("count", "later", "values")

    def counter():
        count = 0

        def bump():
            nonlocal count
            count += 1
            return count

        return bump

    thing = Slotted()
    thing.count, thing.values = counter(), [np.zeros(1 << 17), {1}]
    snapshot = Snapshot(thing, lambda kind: False)
    thing.count(), thing.values[0].fill(3), thing.values[1].add(2), thing.values.append(0)
    thing.later = 1
    snapshot.restore()
    assert thing.count() == 1 and not hasattr(thing, "later")
    assert not thing.values[0].any() and thing.values[1:] == [{1}]
