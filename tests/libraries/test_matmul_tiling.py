"""Matmul's tiling classes, against the constraints on the vendor's page for `TCubeTiling`."""

import random
from math import prod
from pathlib import Path
from types import SimpleNamespace

import pytest

from asc_isa.products import Product
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record_built

FIELD_NAMES = """usedCoreNum M N Ka Kb singleCoreM singleCoreN singleCoreK baseM baseN baseK depthA1 depthB1 stepM stepN
    isBias transLength iterateOrder shareMode shareL1Size shareL0CSize shareUbSize batchM batchN singleBatchM
    singleBatchN stepKa stepKb depthAL1CacheUB depthBL1CacheUB dbL0A dbL0B dbL0C"""
FIELDS = FIELD_NAMES.split()
GM, ND, NZ, VECTOR = 0, 0, 1, 7
FLOAT, HALF, INT8, INT4, FP8, FP4, STRING = 0, 1, 2, 29, 35, 37, 13
BITS = {FLOAT: 32, HALF: 16, INT8: 8, INT4: 4, FP8: 8, FP4: 4}
L1 = {"a2": 512 * 1024 - 256, "950": 512 * 1024}
L0C = {"a2": 128 * 1024, "950": 256 * 1024}
BIAS_TABLE = {"a2": 1024, "950": 4096}
L0AB = 64 * 1024


@pytest.fixture(scope="module")
def built(compiler, tmp_path_factory):
    sources = Sources([str(Path(__file__).with_name("matmul_tilings.cpp"))], [])
    return build(sources, Product.A2, tmp_path_factory.mktemp("tilings"))


@pytest.fixture
def tile(built, tmp_path, capfd):
    def tilings(*lines):
        (tmp_path / "calls").write_text("\n".join(lines))
        record_built(built, tmp_path / "t.asm", Run([str(tmp_path / "calls")]))
        printed = capfd.readouterr()
        tilings.reasons = printed.err.splitlines()
        rows = [list(map(int, line.split())) for line in printed.out.splitlines()]
        assert len(rows) == len(lines)
        return [
            SimpleNamespace(set=last, result=result, rest=words[len(FIELDS) :], **dict(zip(FIELDS, words)))
            for last, result, *words in rows
        ]

    return tilings


def product(m, n, k, more="", chip="a2", element=HALF):
    return f"{chip} SetAType {GM} {ND} {element} 0 SetBType {GM} {ND} {element} 0 SetShape {m} {n} {k} {more}"


def ceil_div(count, unit):
    return -(-count // unit)


def round_up(count, unit):
    return ceil_div(count, unit) * unit


def random_case(rng):
    case = SimpleNamespace(chip=rng.choice(["a2", "950"]), cores=rng.choice([1, 1, 2, 7, 20, 24, 48]))
    case.is_mx = case.chip == "950" and rng.random() < 0.3
    case.element = rng.choice([FP8, FP4] if case.is_mx else [FLOAT, HALF, HALF, INT8, INT4])
    case.format = rng.choice([ND, ND, NZ])
    unit = 64 if case.format == NZ else 1
    case.shape = [round_up(rng.choice([rng.randint(1, 200), rng.randint(1, 5000), 2**10]), unit) for _ in "mnk"]
    case.turns_a, case.turns_b, case.has_bias, case.splits_k = (int(rng.random() < 0.3) for _ in range(4))
    case.l1 = rng.choice([L1[case.chip], 64 * 1024, 20 * 1024])
    case.l0c = rng.choice([L0C[case.chip], L0C[case.chip], 16 * 1024])
    case.calls = (
        f"{case.chip} SetAType {GM} {case.format} {case.element} {case.turns_a} "
        f"SetBType {GM} {case.format} {case.element} {case.turns_b} SetShape {' '.join(map(str, case.shape))} "
        f"SetDim {case.cores} EnableBias {case.has_bias} EnableMultiCoreSplitK {case.splits_k} "
        f"SetMadType {2 * case.is_mx} SetBufferSpace {case.l1} {case.l0c} -1 -1"
    )
    return case


def test_random_products_get_tilings_within_the_constraints(tile):
    rng = random.Random(19)
    cases = [random_case(rng) for _ in range(400)]
    for case, t in zip(cases, tile(*(case.calls for case in cases))):
        bits = BITS[case.element]
        c0 = 256 // bits
        single = [t.singleCoreM, t.singleCoreN, t.singleCoreK]
        assert t.result == 0 and [t.M, t.N, t.Ka] == case.shape and t.Kb == t.Ka, case
        assert t.usedCoreNum == prod(map(ceil_div, case.shape, single)) <= case.cores, case
        assert t.singleCoreM <= round_up(t.M, 16) and t.singleCoreN <= round_up(t.N, 16), case
        assert case.splits_k or t.singleCoreK == t.Ka, case
        if case.format == NZ:
            assert t.singleCoreM % 16 == t.singleCoreN % 16 == t.singleCoreK % c0 == 0, case

        assert t.baseM % 16 == t.baseN % 16 == t.baseK % c0 == 0, case
        assert t.baseK % 16 == 0 or (case.turns_b and not case.turns_a), case
        assert not case.is_mx or (t.baseK % 64 == 0 and t.rest[-1] == 0x01010101), case
        of_a, of_b = t.baseM * t.baseK * bits // 8, t.baseN * t.baseK * bits // 8
        assert of_a * t.dbL0A <= L0AB and of_b * t.dbL0B <= L0AB and t.baseM * t.baseN * 4 * t.dbL0C <= case.l0c, case
        assert t.isBias == case.has_bias and case.has_bias * t.baseN * 4 <= BIAS_TABLE[case.chip], case

        assert t.depthA1 / (t.stepM * t.stepKa) in (1, 2) and t.depthB1 / (t.stepN * t.stepKb) in (1, 2), case
        loads_of_a, loads_of_b = (ceil_div(t.singleCoreK, t.baseK * steps) for steps in (t.stepKa, t.stepKb))
        assert 1 in (loads_of_a, t.stepM) and 1 in (loads_of_b, t.stepN), case  # MDL's further constraints
        assert loads_of_a % loads_of_b == 0 or loads_of_b % loads_of_a == 0, case
        scales = (t.depthA1 * t.baseM + t.depthB1 * t.baseN) * t.baseK // 32 if case.is_mx else 0
        assert t.depthA1 * of_a + t.depthB1 * of_b + scales + case.has_bias * t.baseN * 4 <= case.l1, case


def test_what_the_caller_fixes_is_kept(tile):
    base, single, aligned, ranged, small, order, apart, open_shape, sparse, gemv = tile(
        product(500, 600, 700, "SetFixSplit 80 64 -1"),
        product(500, 600, 700, "SetDim 9 SetSingleShape 200 -1 300"),
        product(1000, 1000, 64, "SetDim 24 SetAlignSplit 48 80 -1"),
        product(1000, 1000, 64, "SetDim 24 SetSingleRange -1 128 -1 300 -1 -1"),
        product(512, 512, 512, "SetSplitRange 32 64 16 -1 -1 -1"),
        product(512, 512, 512, "SetTraverse 2"),
        product(-1, -1, 30, "SetOrgShape 10 20 40 50"),
        product(-1, -1, 64, "SetOrgShape 256 256 64 64 SetDim 24 SetFixSplit 128 128 -1"),
        product(64, 64, 96, "SetSparse 1", element=INT8),
        product(1, 512, 2048, f"SetAType {GM} {VECTOR} {FP8} 0 SetMadType 2", chip="950", element=FP8),
    )
    assert (base.baseM, base.baseN) == (80, 64)
    assert (single.usedCoreNum, single.singleCoreM, single.singleCoreN, single.singleCoreK) == (9, 200, 600, 300)
    assert aligned.usedCoreNum > 12 and aligned.singleCoreM % 48 == aligned.singleCoreN % 80 == 0
    assert ranged.singleCoreM >= 300 and ranged.singleCoreN <= 128
    assert (small.baseM, small.baseN, small.baseK, order.iterateOrder) == (32, 64, 16, 1)
    assert (apart.M, apart.N, apart.Ka, apart.Kb) == (10, 20, 40, 50)
    assert (apart.singleCoreM, apart.singleCoreN, apart.singleCoreK) == (10, 20, 30)
    assert open_shape.baseM == open_shape.baseN == 128 <= min(open_shape.singleCoreM, open_shape.singleCoreN)
    assert sparse.baseK % 64 == 0 and gemv.baseK == 1024 and gemv.baseN * 1024 * gemv.dbL0B <= L0AB


def test_the_splits_that_the_vendors_samples_rely_on_are_the_vendors(tile):
    wanted = {
        (512, 128, 128, 2): (2, 512, 64),
        (512, 512, 128, 2): (2, 256, 512),
        (640, 1024, 512, 48): (40, 64, 256),
        (7680, 480, 320, 24): (24, 320, 480),
        (64, 64, 64, 24): (1, 64, 64),
        (31, 31, 31, 48): (1, 32, 32),
    }
    tilings = tile(*(product(m, n, k, f"SetDim {cores}") for m, n, k, cores in wanted))
    assert [(t.usedCoreNum, t.singleCoreM, t.singleCoreN) for t in tilings] == list(wanted.values())


def test_base_blocks_steps_and_order_are_the_vendors(tile):
    """The first is in the README of the vendor's `matmul_high_performance`. Its tiling library gives the others."""
    turned_b = f"SetBType {GM} {ND} {HALF} 1"
    wanted = {
        product(2048, 1536, 8192, f"{turned_b} SetFixSplit 128 256 64"): (128, 256, 64, 1, 1, 2, 4, 4, 8, 0),
        product(512, 512, 128): (128, 256, 64, 4, 2, 2, 2, 8, 4, 0),
        product(128, 4096, 1024): (128, 256, 64, 1, 1, 16, 2, 16, 4, 1),
        product(4096, 64, 1024): (512, 64, 32, 1, 1, 1, 32, 2, 32, 0),
        product(1403, 1539, 2100, chip="950"): (256, 256, 64, 1, 1, 3, 1, 6, 2, 0),
        product(2048, 2048, 1024, element=INT8): (128, 256, 128, 1, 1, 1, 1, 2, 2, 0),
        product(8192, 8192, 8192, "SetFixSplit 64 64 64"): (64, 64, 256, 1, 1, 4, 1, 8, 2, 0),
        product(-1, -1, 4096, "SetOrgShape 4096 4096 4096 4096 SetDim 24"): (128, 256, 64, 1, 1, 4, 4, 8, 8, 0),
    }
    names = ["baseM", "baseN", "baseK", "stepM", "stepN", "stepKa", "stepKb", "depthA1", "depthB1", "iterateOrder"]
    assert [tuple(getattr(t, name) for name in names) for t in tile(*wanted)] == list(wanted.values())


def test_each_schedule_gets_the_blocks_that_it_needs(tile):
    m_first, n_first, *threes = tile(
        product(512, 512, 32, "SetMatmulConfigParams 1 0 1 1 0"),
        product(512, 512, 32, "SetMatmulConfigParams 1 0 1 2 0"),
        product(300, 512, 300, "SetMatmulConfigParams 1 0 2 0 0"),
        product(1000, 512, 192, "SetDim 24 SetMatmulConfigParams 1 0 2 0 0"),
        product(1000, 512, 500, "SetDim 24 EnableMultiCoreSplitK 1 SetMatmulConfigParams 1 0 2 0 0"),
    )
    assert m_first.stepN >= 2 and n_first.stepM >= 2
    assert all(t.baseK == 32 and 2 * t.baseM * t.baseN * 4 <= L0C["a2"] for t in (m_first, n_first))
    for t in threes:
        assert t.stepM == ceil_div(t.singleCoreM, t.baseM) <= 3 and t.depthA1 == t.stepM * t.stepKa
        assert t.stepKa == t.stepKb == ceil_div(t.singleCoreK, t.baseK) <= 3


def test_a_batch_has_its_layouts(tile):
    named, normal = tile(
        product(32, 256, 64, "SetALayout 1 2 3 4 5 SetBLayout 6 7 8 9 10 SetCLayout 11 12 13 14 15 SetBatchNum 3"),
        product(32, 256, 64, "SetBatchInfoForNormal 1 90 32 256 64 SetBatchNum 90"),
    )
    assert named.rest == [*range(1, 16), 3, 0]
    assert normal.rest == [1, 32, 1, 1, 64, 90, 256, 1, 1, 64, 90, 32, 1, 1, 256, 90, 0]


def test_a_product_without_a_tiling_returns_minus_one_and_says_why(tile):
    reasons = {
        product(0, 16, 16): "at least 1",
        "a2": "must be given",
        product(16, 16, 16, element=STRING): "element type",
        product(16, 16, 16, "SetDim 0"): "one core",
        product(12, 64, 64, "SetFixSplit 32 64 -1"): "one core's share",
        product(256, 256, 256, "SetDim 8 SetFixSplit 128 128 -1"): "one core's share",
        product(512, 512, 512, "SetFixSplit 256 256 -1"): "L0C",
        product(512, 512, 512, "SetFixSplit 256 16 256"): "L0A",
        product(512, 512, 512, "EnableBias 1 SetFixSplit 16 512 -1"): "at most 256",
        product(512, 512, 512, "SetBufferSpace 512 -1 -1 -1"): "fits the buffers",
        product(512, 512, 512, "SetMatmulConfigParams 1 0 1 1 0"): "outer product",
        product(512, 512, 512, "SetDim 4 SetMatmulConfigParams 1 0 2 0 0"): "NBuffer33",
        product(32, 256, 64, "SetBatchNum 90"): "batch",
    }
    assert {t.result for t in tile(*reasons)} == {-1}
    assert len(tile.reasons) == len(reasons) and all(map(str.__contains__, tile.reasons, reasons.values()))


def test_setters_refuse_what_the_vendors_refuse(tile):
    refused = [
        "SetFixSplit 20 -1 -1",
        "SetFixSplit 0 -1 -1",
        "SetFixSplit -1 -1 8",
        "SetBatchNum 0",
        "SetBatchInfoForNormal 1 0 1 1 1",
        "SetBufferSpace -2 -1 -1 -1",
        "SetBufferSpace -1 -1 -1 2048",
        "SetBufferSpace 65536 -1 -1 -1 SetBufferSpace 131072 -1 -1 -1",
    ]
    assert {(t.set, t.result) for t in tile(*(product(64, 64, 64, calls) for calls in refused))} == {(-1, 0)}


def test_the_getters_describe_the_last_tiling(built, tmp_path, capfd):
    record_built(built, tmp_path / "t.asm", Run([]))
    single, cores, batch_cores, base = [128, 64, 32], [6, 2, 3], [1, 1, 1, 1, 1], [64, 64, 32]
    space = [(256 + 192) * 32 * 2, 64 * 64 * 4, 0]  # L1 holds both matrices, in whole base blocks
    assert list(map(int, capfd.readouterr().out.split())) == [*single, *cores, *batch_cores, *base, *space, 1, 0, 200]
