"""Loops and core ranges, judged by assembling the text that they are written as."""

import random
from types import SimpleNamespace

import pytest

import ascsim
from asc_isa.products import Product, Unit
from ascsim.recording.lines.templates import PLAIN, Piece
from ascsim.recording.live.launch import RecordedCore, RecordedLaunch
from ascsim.recording.saving.writing import Writer
from ascsim.recording.spelling.names import Names


def written(tmp_path, cores):
    """Each core is a list of (site, number). The trace prints each number in turn."""
    launch = RecordedLaunch(0, "k", len(cores), SimpleNamespace(layout=SimpleNamespace(buffers=lambda *_: [])))
    for number, lines in enumerate(cores):
        launch.cores.append(RecordedCore(Unit.VECTOR, number, number, 0))
        launch.cores[-1].nodes = [launch.texts.node(Piece(f".print 0 + {PLAIN}", (n,)), site) for site, n in lines]
    nothing = SimpleNamespace(declared=[])
    session = SimpleNamespace(names=Names(), product=Product.A2, globals=nothing, tables={}, events=[launch], cut=None)
    Writer(session, [None] * 1000).write("").save(tmp_path / "t.asm")
    printed = ascsim.run(tmp_path / "t.asm")._machine.printed
    assert [(each.position.number, int(each.stored[0])) for each in printed] == [
        (core, n) for core, lines in enumerate(cores) for _, n in lines
    ]
    return (tmp_path / "t.asm").read_text()


def test_nested_loops_and_a_last_core_with_a_tail(tmp_path):
    def core(block, rows):
        return [line for i in range(rows) for line in [*((1, 1000 * block - 50 * i + j) for j in range(20)), (2, 7)]]

    text = written(tmp_path, [core(block, 5 if block < 3 else 4) for block in range(4)])
    assert ".core vector 0..3\n.for i in 0..5\n  .for j in 0..20\n    .print 0 + 1000 * block_idx - 50 * i + j" in text
    assert ".core vector 3\n.for i in 0..4" in text


@pytest.mark.parametrize("seed", range(20))
def test_random_programs_expand_to_what_was_recorded(tmp_path, seed):
    def body(chance, depth, counters):
        for _ in range(chance.randint(1, 3)):
            if depth < 3 and chance.random() < 0.6:
                inner = chance.random()
                for counter in range(chance.randint(0, 5)):
                    yield from body(random.Random(inner), depth + 1, [*counters, counter])
            else:
                power, site = chance.choice([1, 1, 1, 2]), chance.randrange(4)
                yield site, sum(chance.randint(-3, 3) * counter**power for counter in counters)

    written(tmp_path, [list(body(random.Random(seed), 0, [block])) for block in range(5)])
