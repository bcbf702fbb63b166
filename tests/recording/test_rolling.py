"""Loops, branches, tables and core ranges, judged by running the text that they are written as."""

import random
import struct
from functools import cache
from types import SimpleNamespace

import pytest

import ascsim
from asc_isa.dtypes import F32, I64
from asc_isa.products import Product, Unit
from ascsim.recording.lines.numbers import FLOAT_HOLES, PLAIN, WORD
from ascsim.recording.lines.tables import Tables
from ascsim.recording.lines.templates import END, VF, Piece
from ascsim.recording.live import launch as launches
from ascsim.recording.saving.writing import Writer
from ascsim.recording.spelling.calls import CallLines
from ascsim.recording.spelling.holes import Hole
from ascsim.recording.spelling.names import Names


def written(tmp_path, cores, hole=PLAIN, long_function=32):
    """Each core is a list of (site, number), or `.vf` or `.end`. The trace prints each site and number in turn."""
    names = Names()
    speller = SimpleNamespace(names=names, layout=SimpleNamespace(buffers=lambda *_: []))
    launch = launches.RecordedLaunch(0, "k", len(cores), speller, Tables(lambda name: names.new(name, True)))
    launch.cores = [launches.RecordedCore(Unit.VECTOR, number, number, 0) for number in range(len(cores))]

    @cache
    def variant(site):
        line = Piece(site) if site in (VF, END) else Piece(f".print 1 ? {hole} : 0  # {site}", (Hole(0),))
        site = None if site in (VF, END) else site
        return launch.variants.add(site, CallLines([line]), [None] * len(line.numbers), line.template != END).number

    for at in range(max(map(len, cores))):  # side by side, as cores that wait for each other
        for core, lines in zip(launch.cores, cores):
            for line in lines[at : at + 1]:
                core.batch.variants.append(variant(line if line in (VF, END) else line[0]))
                core.batch.numbers.extend([] if line in (VF, END) else [I64.wrap(line[1])])
                if line == END and (length := lines[at::-1].index(VF) + 1) >= long_function:
                    core.unrolled.take_all(core.batch)
                    launch.merge_function(core.unrolled, core.unrolled.variants[-length:])
                core.is_done = at == len(lines) - 1
                launch.keep_batch(core)
    launch.finish()
    nothing = SimpleNamespace(declared=[])
    session = SimpleNamespace(
        names=names, product=Product.A950, globals=nothing, tables=launch.tables, events=[launch], cut=None
    )
    Writer(session, [None] * 1000).write("").save(tmp_path / "t.asm")
    text, result = (tmp_path / "t.asm").read_text(), ascsim.run(tmp_path / "t.asm")
    assert result.ok, text
    sites = [line.partition("# ")[2] for line in ["", *text.splitlines()]]

    def number(stored):
        return int(stored[0] if hole == PLAIN else stored.view(f"u{stored.itemsize}")[0])

    assert [(each.position.number, sites[each.line], number(each.stored)) for each in result._machine.printed] == [
        (core, str(line[0]), line[1]) for core, lines in enumerate(cores) for line in lines if line not in (VF, END)
    ]
    return "\n".join(line.partition(" : 0  # ")[0] for line in text.replace("1 ? ", "").splitlines())


def test_nested_loops_and_a_last_core_with_a_tail(tmp_path):
    def core(block, rows):
        return [line for i in range(rows) for line in [*((1, 1000 * block - 50 * i + j) for j in range(20)), (2, 7)]]

    text = written(tmp_path, [core(block, 5 if block < 3 else 4) for block in range(4)])
    assert ".core vector 0..3\n.for i in 0..5\n  .for j in 0..20\n    .print 1000 * block_idx - 50 * i + j" in text
    assert ".core vector 3\n.for i in 0..4" in text


def test_the_numbers_alone_tell_nested_loops_buffers_that_take_turns_and_a_last_pass(tmp_path):
    nested = [(1, 1000 * i + j) for i in range(6) for j in range(5)]
    turns = [(2, 64 * (i % 2)) for i in range(20)]
    tail = [(3, 256)] * 20 + [(3, 100)]
    assert written(tmp_path, [nested + turns + tail]).endswith(
        ".for i in 0..6\n  .for j in 0..5\n    .print 1000 * i + j\n  .end\n.end\n"
        ".for i in 0..10\n  .print 0\n  .print 64\n.end\n"
        ".for i in 0..20\n  .print 256\n.end\n.print 100"
    )


def test_a_lookup_is_a_loop_over_one_table(tmp_path):
    def core(chance):
        rows = [chance.randrange(4096) for _ in range(100)]
        return [line for row in rows for line in [(1, row), *((2, 256 * row + 64 * j + 5) for j in range(4))]]

    text = written(tmp_path, [core(random.Random(block)) for block in range(3)])
    assert text.count(".table") == 1 and ".table int32_t values[300]" in text
    assert text.endswith("    .print 5 + 64 * j + 256 * values[100 * block_idx + i]\n  .end\n.end")


def test_a_path_that_depends_on_data_takes_no_more_lines_for_being_long(tmp_path):
    def core(chance):
        for bag in range(200):
            yield 1, bag
            for _ in range(chance.randrange(9)):
                yield 2, chance.randrange(99)
                yield chance.choice([3, 4, 5]), bag
            if chance.random() < 0.5:
                yield from [VF, *((6, j) for j in range(chance.randrange(3, 9))), END]
            yield 7, 2 * bag

    text = written(tmp_path, [list(core(random.Random(block))) for block in range(3)])
    assert len(text.splitlines()) < 90 and text.count(".core") == 1 and ".print 2 * i\n" in text
    assert not any(".if" in function.partition(".end")[0] for function in text.split(VF)[1:])


def test_a_function_whose_counts_and_strides_come_from_data_is_written_once(tmp_path):
    def core(chance):
        for row in range(30):
            count, stride = chance.randrange(11, 40), chance.randrange(50, 999)
            yield from [VF, *((1, row + stride * j + k) for j in range(3) for k in range(count)), (2, stride), END]

    text = written(tmp_path, [list(core(random.Random(block))) for block in range(2)])
    assert text.endswith(
        ".for i in 0..30\n  .vf\n    .for j in 0..3\n      .for k in 0..counts[30 * block_idx + i]\n"
        "        .print i + (values[30 * block_idx + i]) * j + k\n      .end\n    .end\n"
        "    .print values[30 * block_idx + i]\n  .end\n.end"
    )


def test_a_function_may_have_no_numbers(tmp_path):
    assert ".vf" in written(tmp_path, [[VF, END, (1, 5)]], long_function=2)


def test_a_function_whose_numbers_outgrow_an_int32_keeps_them(tmp_path):
    functions = [[VF, *((1, first + 64 * j) for j in range(40)), END] for first in (0, 2**31 - 100, 0)]
    written(tmp_path, [[line for function in functions for line in function]])


def test_a_long_period_needs_no_branch(tmp_path):
    chance = random.Random(0)
    start, end = ([chance.randrange(3) for _ in range(length)] for length in (100, 60))
    text = written(tmp_path, [[(site, tile) for tile in range(40) for site in [*start, *[0, 1, 3] * 20, *end]]])
    assert ".if" not in text and len(text.splitlines()) < 500


def test_cores_with_loops_of_different_lengths_share_their_lines(tmp_path):
    cores = [[(site, tile) for tile in range(50 + core) for site in (0, 1, 3, 4, 5, 6) * 2] for core in range(60)]
    assert len(written(tmp_path, cores).splitlines()) < 60


def test_lines_in_no_order_become_one_loop_that_chooses(tmp_path):
    chance = random.Random(0)
    text = written(tmp_path, [[(chance.randrange(12), at) for at in range(length)] for length in (700, 0, 500)])
    assert text.count(".for") == 1 and text.count(".print") == 12


@pytest.mark.parametrize(
    ("hole", "numbers"),
    [
        (PLAIN, [i << 29 for i in range(20)]),
        (PLAIN, [(-3) ** i for i in range(39)]),
        (WORD, [(1 << 64) - 1 >> i for i in range(20)]),
        (FLOAT_HOLES[F32], [*struct.unpack("20I", struct.pack("20f", *range(20))), 1 << 31, 0x7FC00001, 0xFF800000]),
    ],
)
def test_wide_numbers_and_floats_keep_their_bits(tmp_path, hole, numbers):
    assert ".table" in written(tmp_path, [[(1, number) for number in numbers]], hole)


def random_program(seed, block):
    """The same loops and branches for each block, some of which go by data that differs."""
    data = random.Random(seed * 100 + block)

    def body(shape, depth, counters, is_inside):
        chance = random.Random(shape)
        for _ in range(chance.randint(1, 3)):
            kind, inner, by_data = chance.random(), chance.random(), seed % 2 and chance.random() < 0.5
            if depth < 3 and kind < 0.55:
                for counter in range((data if by_data else chance).randint(0, 4)):
                    yield from body(inner, depth + 1, [*counters, counter], is_inside)
            elif depth < 3 and kind < 0.65:
                yield from body(inner + (by_data and data.randrange(3)), depth + 1, counters, is_inside)
            elif kind < 0.72 and not is_inside:
                yield from [VF, *body(inner, depth, counters, True), END]
            else:
                power, site = chance.choice([1, 1, 1, 2]), chance.randrange(6)
                number = sum(chance.randint(-3, 3) * counter**power for counter in counters)
                yield site, data.randrange(9) if by_data else number

    return [line for counter in range(6) for line in body(seed, 0, [block, counter], False)] + [(0, 0)]


@pytest.mark.parametrize("seed", range(12))
def test_random_programs_expand_to_what_was_recorded(tmp_path, seed, monkeypatch):
    if seed % 3 == 0:  # as a long recording, which is rolled up in parts
        monkeypatch.setattr(launches, "_MOST_UNROLLED", 100)
        monkeypatch.setattr(launches, "_FOR_EACH_RUNNING_CORE", 30)
    written(tmp_path, [random_program(seed, block) for block in range(3)], long_function=2 + seed % 4 * 4)
