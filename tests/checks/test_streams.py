"""Races between streams, against a checker that keeps every byte and every edge."""

import random
from typing import NamedTuple

import numpy as np
import pytest
from harness import findings, only_finding, run_silently

import ascsim
from ascsim.inputs import prepare
from ascsim.traces import open_program
from assembler.support.limits import Limits
from assembler.syntax.formatting import canonical
from interpreter.memory.in_flight import InFlight, TaskAccess

SIZE = 512  # bytes


class Touch(NamedTuple):
    line: int
    kind: str
    bytes: set


class NaiveHost:
    """Writes a random trace. Each task knows the set of all tasks that precede it."""

    def __init__(self, rng):
        self.rng = rng
        self.lines = [".product a2", f".gm float x[{SIZE // 4}] = 1", ".host"]
        self.tasks = []
        self.host, self.streams, self.events = set(), {0: set(), 1: set(), 2: set()}, {0: set(), 1: set()}
        self.races = {}  # by the later line: the earlier ones

    def add(self, text):
        self.lines.append(text)
        return len(self.lines)

    def task(self, stream, touches):
        before = self.host | self.streams.get(stream, set())
        for number, earlier_touches in enumerate(self.tasks):
            for earlier in earlier_touches:
                for later in touches:
                    conflicts = earlier.kind != later.kind or later.kind == "write"
                    if number not in before and conflicts and earlier.bytes & later.bytes:
                        self.races.setdefault(later.line, set()).add(earlier.line)
        (self.host if stream is None else self.streams[stream]).update(before | {len(self.tasks)})
        self.tasks.append(touches)

    def place(self, count):
        first, step = self.rng.randrange(SIZE // 4 - 12), self.rng.randint(1, 3)
        indices = range(first, first + count * step, step)
        return f"x[{first}:{indices.stop}:{step}]", {4 * index + byte for index in indices for byte in range(4)}

    def transfer(self, stream, option):
        (one, these), (other, those) = self.place(4), self.place(4)
        directive = self.rng.choice(["set", "read", "copy"])
        line = self.add(f".{directive} {one}{ {'set': ' = 1', 'read': '', 'copy': f' = {other}'}[directive] }{option}")
        touches = [Touch(line, "read" if directive == "read" else "write", these)]
        self.task(stream, touches + [Touch(line, "read", those)] * (directive == "copy"))

    def launch(self, stream, option):
        self.lines += [f".launch{option}", ".ub float t[16] = 1", "asc_init", "asc_duplicate_sync t, 1, 16"]
        touches = []
        for kind in self.rng.choices(["read", "write", "atomic"], k=2):
            first, gap = self.rng.randrange(SIZE // 4 - 32), self.rng.randrange(3)
            touched = {4 * first + 32 * (1 + gap) * burst + byte for burst in range(2) for byte in range(32)}
            self.add("asc_set_atomic_add_float" if kind == "atomic" else "asc_set_atomic_none")
            if kind == "read":
                line = self.add(f"asc_copy_gm2ub t, x + {first}, 2, 1, {gap}, 0")
            else:
                line = self.add(f"asc_copy_ub2gm x + {first}, t, 2, 1, 0, {gap}")
            self.add("asc_sync")
            touches.append(Touch(line, kind, touched))
        self.lines += ["asc_set_atomic_none", ".host"]
        self.task(stream, touches)

    def order(self):
        stream, event = self.rng.randrange(3), self.rng.randrange(2)
        choice = self.rng.choices(["record", "wait", "stream", "event", "device"], [4, 4, 2, 2, 1])[0]
        if choice == "record":
            self.add(f".record event={event} stream={stream}")
            self.events[event] = self.host | self.streams[stream]
        elif choice == "wait":
            self.add(f".wait event={event} stream={stream}")
            self.streams[stream] |= self.events[event]
        elif choice == "stream":
            self.add(f".sync stream={stream}")
            self.host |= self.streams[stream]
        elif choice == "event":
            self.add(f".sync event={event}")
            self.host |= self.events[event]
        else:
            self.add(".sync")
            self.host.update(*self.streams.values())

    def step(self):
        stream = self.rng.choice([None, 0, 1, 1, 2])
        option = "" if stream is None else f" stream={stream}"
        self.rng.choice([self.transfer, self.launch])(stream, option)
        for _ in range(self.rng.randrange(4)):
            self.order()


def test_random_hosts_get_the_races_of_the_naive_checker():
    raced = 0
    for seed in range(40):
        host = NaiveHost(random.Random(seed))
        for _ in range(12):
            host.step()
        found = [each for each in findings("\n".join(host.lines)) if each.code != "overlap"]
        assert {(each.line, each.code) for each in found} == {(line, "race") for line in host.races}, seed
        assert all(each.related[0].line in host.races[each.line] for each in found), seed
        raced += len(found)
    assert raced > 40


FILL = """\
.product a2
.gm float x[{size}]
.ub float t[8]
.launch fill stream=1
asc_duplicate_sync t, 1, 8
.for i in 0..{size} step 8
  asc_copy_ub2gm x + i, t, 32
.end
.host
"""


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (".read x[8]", ["the host reads `x[8]` while line 7 may still be writing it on stream 1", "synchronous copy"]),
        (".set x[8] = 1 stream=0", ["a copy on the default stream writes `x[8]`", "aclrtStreamWaitEvent"]),
        (".free x", ["the host frees", "`aclrtFree` waits for no stream", "aclrtSynchronizeStream"]),
    ],
)
def test_a_race_names_the_call_and_its_launch_and_has_a_fix_in_acl(line, words):
    race = only_finding(FILL.format(size=64) + line)
    assert (race.code, race.line, [each.line for each in race.related]) == ("race", 10, [7, 4])
    assert all(each in f"{race} {race.help}" for each in words)


def test_a_race_with_an_access_that_the_shadow_has_archived():
    text = FILL.format(size=4096) + ".read x[9]\n.sync\n.read x"
    text = text.replace(".host", "asc_sync\nasc_copy_gm2ub t, x + 80, 32\n.host")
    assert (only_finding(text).line, only_finding(text).related[0].line) == (12, 7)


@pytest.mark.parametrize("line", [".read x[5]", ".set x = 1 stream=1", ".free x"])
def test_the_host_cannot_use_a_freed_buffer(line):
    error = only_finding(f".gm float x[8] = 1\n.host\n.free x\n{line}\n.expect x = 2")
    assert (error.code, error.line, error.related[0].line) == ("out-of-bounds", 4, 3)


def test_a_wait_in_a_loop_that_has_no_passes_orders_nothing():
    assert only_finding(FILL.format(size=64) + ".for i in 0..0\n.sync\n.end\n.read x").code == "race"


def test_one_stream_keeps_no_accesses(monkeypatch):
    monkeypatch.delattr(InFlight, "add")
    again = ".launch stream=1\nasc_copy_gm2ub t, x, 32\n.host\n"
    assert run_silently(FILL.format(size=64) + again * 3 + ".sync stream=1\n.read x\n.free x")["x"].sum() == 64


def test_work_on_two_streams_is_looked_at_a_fixed_number_of_times(monkeypatch):
    looks, bytes_below = [], TaskAccess.bytes_below
    monkeypatch.setattr(TaskAccess, "bytes_below", lambda self, size: looks.append(1) or bytes_below(self, size))
    text = ".gm float x[1000]\n.host\n.for i in 0..1000\n.set x[i * 7 % 1000] = 1 stream=i % 2\n.end"
    assert not ascsim.run(text=text).findings
    assert 1000 < len(looks) <= 2000


def test_a_copy_follows_the_given_data_and_overwriting_that_is_a_warning():
    text = ".gm float x[4] = 1\n.gm float y[4]\n.set x[0] = 5 recorded\n.host\n.copy y = x\n"
    given = np.arange(4, dtype=np.float32)
    assert run_silently(text, x=given)["y"].tolist() == [0, 1, 2, 3]
    for line in (".set x[1] = 2", ".copy (x + 1)[0:1] = y[0]"):
        warning = only_finding(text + line, x=given)
        assert (warning.code, warning.severity, warning.line) == ("overwritten-input", "warning", 6)
        run_silently(text + line)
    assert given.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("call", "severity"),
    [
        ("asc_copy_gm2ub_sync t, x, 64", "warning"),
        ("asc_copy_gm2ub_sync t, x + 1, 64", "error"),
        ("asc_copy_gm2ub_sync t, x - 1, 32", "error"),
        ("asc_copy_ub2gm_sync x, t, 32", "error"),
    ],
)
@pytest.mark.parametrize("checks", [True, False])
def test_only_reading_the_padding_is_a_warning(call, severity, checks):
    text = f".product a2\n.gm float x[5] padding=44\n.ub float t[16] = 1\n{call}"
    machine = prepare(open_program(None, text, None, ["x"], None), {"x": np.ones(5, np.float32)}, checks)
    machine.run()
    assert [(each.code, each.severity) for each in machine.report.findings] == [("out-of-bounds", severity)]
    assert machine.stopped == (severity == "error")


def test_the_canonical_form_keeps_options_tight():
    text = (
        ".gm float x[4] padding=48 = 1\n.host\n.copy x[0] = x[1] stream=1\n.read x stream=1\n.wait event=0 stream=2\n"
    )
    assert canonical(text.replace("=", " = "), Limits()) == text
