"""Holds the race checker against one that knows every byte and every edge, on random programs."""

import random
from collections import defaultdict
from dataclasses import dataclass, field

import pytest
from harness import findings

from interpreter.memory import shadow

PIPES = ("PIPE_MTE2", "PIPE_V", "PIPE_MTE3")
UB_BLOCKS, GM_BYTES = 48, 1024
HEAD = [".product a2", f".gm uint8_t g[{GM_BYTES}] = 1", *(f".ub int16_t {n}[{UB_BLOCKS * 16}] = 2" for n in "ab")]


@dataclass
class Step:
    text: str
    pipe: str
    reads: set = field(default_factory=set)
    writes: set = field(default_factory=set)
    role: tuple = ()
    atomic: bool = False
    line: int = 0
    core: int = 0


def burst_copy(rng, core):
    count, length, ub_gap, gm_gap = rng.randint(1, 3), rng.randint(1, 2), rng.randint(0, 2), rng.randint(0, 2)
    name, block, at = rng.choice("ab"), rng.randrange(12), rng.randrange(GM_BYTES - 400)
    ub = {(core, name, 32 * (block + n * (length + ub_gap)) + i) for n in range(count) for i in range(32 * length)}
    gm = {("g", at + 32 * n * (length + gm_gap) + i) for n in range(count) for i in range(32 * length)}
    if rng.random() < 0.5:
        text = f"asc_copy_gm2ub {name} + {16 * block}, g + {at}, {count}, {length}, {gm_gap}, {ub_gap}"
        return Step(text, "PIPE_MTE2", gm, ub)
    text = f"asc_copy_ub2gm g + {at}, {name} + {16 * block}, {count}, {length}, {ub_gap}, {gm_gap}"
    if rng.random() < 0.3:
        return Step(f"asc_set_atomic_add_int8; {text}; asc_set_atomic_none", "PIPE_MTE3", ub, gm, atomic=True)
    return Step(text, "PIPE_MTE3", ub, gm)


def vector_call(rng, core):
    mask = rng.choice(
        [2**128 - 1, 2**128 - 1, rng.getrandbits(128) & rng.getrandbits(128), 1 << rng.randrange(128), 0xFF]
    )
    repeats = rng.randint(1, 2)

    def operand(name):
        block, block_stride, repeat_stride = rng.randrange(12), rng.randint(1, 2), rng.randint(0, 10)
        touched = {
            (core, name, 32 * (block + r * repeat_stride + lane // 16 * block_stride) + 2 * (lane % 16) + byte)
            for r in range(repeats)
            for lane in range(128)
            if mask >> lane & 1
            for byte in (0, 1)
        }
        return f"{name} + {16 * block}", block_stride, repeat_stride, touched

    (dst, dst_block, dst_repeat, written), (src, src_block, src_repeat, read) = map(operand, rng.sample("ab", 2))
    call = f"asc_shiftleft {dst}, {src}, 0, {repeats}, {dst_block}, {src_block}, {dst_repeat}, {src_repeat}"
    if mask == 2**128 - 1:
        return Step(call, "PIPE_V", read, written)
    return Step(f"asc_set_vector_mask {mask >> 64}, {mask % 2**64}; {call}; asc_init", "PIPE_V", read, written)


def stream(rng, core, meetings):
    """Draws from a few calls, so that lines recur and take the fast path."""
    calls = [rng.choice([burst_copy, vector_call])(rng, core) for _ in range(5)]
    caution, steps = rng.choice([0.3, 0.6, 0.8]), []
    for _ in range(24):
        if rng.random() > caution:
            steps.append(Step(**vars(rng.choice(calls))))
        elif rng.random() < 0.15:
            steps.append(Step("asc_sync", "PIPE_S", role=("all",)))
        elif rng.random() < 0.25:
            pipe = rng.choice(PIPES)
            steps.append(Step(f"asc_sync_pipe {pipe}", pipe, role=("barrier",)))
        else:
            source, target = rng.sample(PIPES, 2)
            event = f"{source}, {target}, {sum(step.role[:1] == ('notify',) for step in steps) % 8}"
            steps.append(Step(f"asc_sync_notify {event}", source, role=("notify", event)))
            wait = Step(f"asc_sync_wait {event}", target, role=("wait", event))
            steps.insert(len(steps) - rng.choice([0, 0, 0, 1, 3]), wait)
    for _ in range(meetings):
        pipe, at = rng.choice(PIPES), rng.randrange(len(steps))
        arrive = Step(f"asc_sync_inter_arrive {pipe}, 0", pipe, role=("arrive",))
        steps[at:at] = [arrive, Step("asc_sync_inter_wait PIPE_S, 0", "PIPE_S", role=("meet",))]
    return steps


def ancestors(steps):
    """For each step the steps that have finished before it starts, or None if the program deadlocks.

    A call has two nodes, its start and its end: a pipe starts its calls in order, and only a notify, an arrival or a
    barrier waits for their ends.
    """
    edges, signals, waits = defaultdict(set), defaultdict(list), defaultdict(list)
    for n, step in enumerate(steps):
        kind = step.role[0] if step.role else None
        edges["end", n].add(("start", n))
        for m, earlier in enumerate(steps[:n]):
            if earlier.core == step.core:
                if kind == "all" or (earlier.pipe == step.pipe and kind in ("notify", "arrive", "barrier")):
                    edges["end", n].add(("end", m))
                holds = earlier.role[:1] in (("wait",), ("barrier",))
                if earlier.pipe == "PIPE_S" or (earlier.pipe == step.pipe and holds):
                    edges["start", n].add(("end", m))
        if kind in ("notify", "arrive"):
            signals[step.core, step.role[1:]].append(n)
        elif kind in ("wait", "meet"):
            waits[step.core, step.role[1:]].append(n)
    for (core, event), waiting in waits.items():
        for turn, n in enumerate(waiting):
            senders = [key for key in signals if key[1] == event and (key[0] == core or not event)]
            edges["end", n] |= {("end", signals[key][turn]) for key in senders}
    before, visiting = {}, set()

    def visit(node):
        if node not in before:
            if node in visiting:
                raise RecursionError
            visiting.add(node)
            before[node] = set().union(*({other} | visit(other) for other in edges[node]))
        return before[node]

    try:
        for n in range(len(steps)):
            visit(("end", n))
    except RecursionError:
        return None
    return [{m for part, m in before["start", n] if part == "end"} for n in range(len(steps))]


def racing_lines(steps, done_before):
    lines = set()
    for n, later in enumerate(steps):
        for m, earlier in enumerate(steps[:n]):
            both_write = later.writes & earlier.writes and not (later.atomic and earlier.atomic)
            depends = both_write or later.writes & earlier.reads or later.reads & earlier.writes
            if (later.core, later.pipe) == (earlier.core, earlier.pipe) and later.pipe != "PIPE_V":
                depends = both_write
            if depends and m not in done_before[n] and n not in done_before[m]:
                lines.add(later.line)
    return lines


@pytest.mark.parametrize("seed", range(130))
def test_finds_the_races_of_the_naive_checker(seed, monkeypatch):
    if seed % 2:  # as in a long run, whose accesses go to the archive
        monkeypatch.setattr(shadow, "_MOST_CELLS", 1)
        monkeypatch.setattr(shadow, "_SHORT_LOG", 0)
    rng = random.Random(seed)
    cores = rng.choice([1, 1, 2, 3])
    meetings = rng.randint(0, 2) * (cores > 1)
    lines, steps = list(HEAD), []
    for core in rng.sample(range(cores), cores):
        lines += [f".core vector {core}", "asc_init"]
        for step in stream(rng, core, meetings):
            lines.append(step.text)
            step.line, step.core = len(lines), core
            steps.append(step)
    found = findings("\n".join(lines))
    done_before = ancestors(steps)
    assert (done_before is None) == any(finding.code == "deadlock" for finding in found)
    if done_before is not None:
        assert {finding.line for finding in found if finding.code == "race"} == racing_lines(steps, done_before)
        assert {finding.code for finding in found} <= {"race", "unmatched-event"}
