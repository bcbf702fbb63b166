"""What the assembler makes of a text, beyond what a trace's marks can say."""

import random
from fractions import Fraction
from pathlib import Path

import exact
import numpy as np
import pytest
from harness import findings, only_finding, run_silently

import ascsim
from asc_isa.dtypes import F16
from assembler.syntax.formatting import canonical

ROOT = Path(__file__).parents[2]
SAMPLES = sorted(
    [*(ROOT / "tests/language").glob("*.asm"), *(ROOT / "traces/bugs").glob("*.asm"), ROOT / "traces/ring.asm"]
)


def codes(text):
    return sorted(finding.code for finding in findings(text))


@pytest.mark.parametrize(
    ("name", "product"),
    [
        ("A2", "a2"),
        ("910b", "a2"),
        ("Ascend910B3", "a2"),
        ("dav-2201", "a2"),
        ("a3", "a3"),
        ("a5", "950"),
        ("dav-3510", "950"),
    ],
)
def test_spellings_of_products(name, product):
    assert run_silently(f".product {name}").product == run_silently("", name).product == product


@pytest.mark.parametrize(
    "name",
    [
        "Atlas 200I/500 A2",
        "310b",
        "Atlas inference series AI Core",
        "atlas-inference-vector-core",
        "310P",
        "Atlas training series",
        "910",
    ],
)
def test_other_products_are_known_by_name(name):
    assert (
        only_finding(f".product {name}\nasc_init").code == only_finding("asc_init", name).code == "unsupported-product"
    )


def test_unknown_product():
    assert only_finding(".product h100").code == "unknown-name"


def test_product_is_the_first_that_supports_every_line_unless_one_is_named():
    text = ".reg vector_bool m\nm = asc_create_mask_b8 PAT_ALL"
    assert (run_silently("asc_init").product, run_silently(text).product) == ("a2", "950")
    assert run_silently(f".product a2\n{text}", "950").product == "950"
    assert run_silently(f"{text}\n.product 950").product == "950"


def test_later_format_is_refused_by_name():
    assert "version 2" in only_finding(".ascsim 2\nwhatever comes later").message


def test_semicolon_comment_that_looks_like_code():
    assert only_finding("asc_init() ; asc_sync();").code == "syntax"


def test_error_has_column_rule_value_and_way_out():
    finding = only_finding(".ub uint16_t x[16]\nasc_shiftleft(x, x,\n    17, 3)")
    assert (finding.line, finding.column, finding.excerpt) == (2, 5, (3, "    17, 3)", 4, 6))
    assert ("bit width" in finding.message, "17" in finding.found, finding.help) == (True, True, "use 0 to 16")


@pytest.mark.parametrize(
    ("text", "nearest"),
    [
        ("asc_shiftlfet", "asc_shiftleft"),
        (".const TILE = 1\n.const B = TIEL", "TILE"),
        ("asc_sync_pipe PIPE_MET2", "PIPE_MTE2"),
    ],
)
def test_nearest_spelling(text, nearest):
    assert f"`{nearest}`" in only_finding(text).help


def test_lines_that_share_a_shape_keep_their_own_offset_line_and_mark():
    copies = [
        f"asc_copy_gm2ub_sync t, x + {at}, 32\n.expect t = iota({int(at, 8 if at[0] == '0' else 10)})"
        for at in ("8", "0", "100", "010", "16")
    ]
    finding = only_finding(
        "\n".join([".gm int32_t x[128] = iota(0)", ".ub int32_t t[8]", *copies, "asc_copy_gm2ub_sync t, x + 1000, 32"])
    )
    assert (finding.code, finding.line) == ("out-of-bounds", 13)
    assert finding.excerpt.text[finding.excerpt.start : finding.excerpt.end] == "x + 1000"


def test_a_line_seen_before_follows_a_name_that_shadows_an_enum():
    text = "asc_sync_notify PIPE_V, PIPE_S, EVENT_ID0\nasc_sync_wait PIPE_V, PIPE_S, EVENT_ID0\n"
    assert codes(f"{text}.const EVENT_ID0 = 8\n{text}") == ["range", "range"]


def test_nested_loops_past_the_limit_are_refused_before_they_start():
    assert codes(".for i in 0..1000000\n.for j in 0..1000000\nasc_init\n.end\n.end") == ["limit"]


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (".gm half x[1024]", {"gm_bytes": 2047}),
        (".core vector 0..9", {"cores": 8}),
        (".const N = ((1))", {"nesting": 1}),
        (".if 1\n.if 1\n.end\n.end", {"nesting": 1}),
        ("asc_init", {"line_length": 7}),
        (".const N = 1 << 64", {"constant_bits": 64}),
        ("asc_init\nasc_init", {"lines": 1}),
    ],
)
def test_limits_can_be_set(text, limit):
    assert ascsim.check(text=text) == []
    (finding,) = ascsim.check(text=text, limits=ascsim.Limits(**limit))
    assert finding.code == "limit" and "--max-" in finding.help


@pytest.mark.parametrize("seed", range(12))
def test_iota_is_rounded_once(seed):
    rng = random.Random(seed)
    start, step = f"{rng.uniform(-2100, 2100):.{rng.randint(0, 22)}f}", f"{rng.uniform(0, 3):.{rng.randint(1, 4)}f}"
    got = run_silently(f".gm half x[200] = iota({start}, {step})")["x"].view(np.uint16)
    assert got.tolist() == [exact.code_of(Fraction(start) + i * Fraction(step), F16) for i in range(200)]


@pytest.mark.parametrize("dtype", ["half", "bfloat16_t", "float", "int8_t"])
def test_random_stays_in_its_range(dtype):
    values = run_silently(f".gm {dtype} x[20000] = random(7, -3, 5)")["x"].astype(np.float64)
    assert -3 <= values.min() < -2.9 and 4 <= values.max() < 5


def mutated(rng):
    text = rng.choice(SAMPLES).read_text(encoding="utf-8")
    pieces = text.replace("\n", " \n ").replace(",", " ,").replace("(", "( ").replace("[", "[ ").split(" ")
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(pieces))
        pieces[at : at + rng.randint(0, 2)] = rng.sample(
            [*pieces, *'()[]{}:?=;"&*.-@', "1e400", "nan", "-1", "1 << 70"], rng.randint(0, 2)
        )
    return " ".join(pieces).replace(" \n ", "\n")


@pytest.mark.parametrize("seed", range(200))
def test_any_text_runs_or_gives_findings_and_fmt_changes_nothing(seed):
    text = mutated(random.Random(seed)) if seed >= len(SAMPLES) else SAMPLES[seed].read_text(encoding="utf-8")
    before = codes(text)
    formatted = canonical(text, ascsim.Limits())
    if not {"syntax", "limit"} & set(before):
        assert canonical(formatted, ascsim.Limits()) == formatted
        assert codes(formatted) == before


def test_canonical_form():
    text = """

        .FOR i IN 0 .. 2 STEP 1 // twice


    ASC_Duplicate( ( half * )y+i*16,- 1,count = i>0?2:3 ) ;
    m=asc_create_mask_b8(PAT_ALL);asc_sync();
    .End
    .expect y [ 0 : 4 ]=[ 1,0 ... ] atol = 1e-3
    .tile Vec half t[4,16]@0 valid = [1,2] layout = ND=iota( 1 )
    __ubuf__ half *p=&y[16];
    """
    assert canonical(text.replace(") ;", ");"), ascsim.Limits()).splitlines() == [
        ".for i in 0..2 step 1  # twice",
        "",
        "  asc_duplicate (half*)y + i * 16, -1, count=i > 0 ? 2 : 3",
        "  m = asc_create_mask_b8 PAT_ALL",
        "  asc_sync",
        ".end",
        ".expect y[0:4] = [1, 0...] atol=1e-3",
        ".tile Vec half t[4, 16] @ 0 valid=[1, 2] layout=ND = iota(1)",
        "__ubuf__ half* p = &y[16];",
    ]


@pytest.mark.parametrize(
    "lines", ["v = block_idx", "mine += 1", ".if block_idx\n.const a = 1\n.end", ".for i in 0..block_num\nv += 1\n.end"]
)
def test_above_the_cores_only_a_declaration_depends_on_the_core(lines):
    text = f".var int32_t v = 0\n.var int32_t mine = block_idx\n{lines}\n"
    run_silently(text)
    finding = only_finding(text + ".core vector 0..2")
    assert (finding.code, finding.line) == ("syntax", 3)


def test_nothing_is_dropped_silently():
    assert codes("asc_set_l13d_fmatrix {l1_height=8, l1_width=1, l1_height=9}") == ["syntax"]
    assert codes(".expect 1 << 64 = 0") == ["range"]
    assert codes(".for i in 0..2\nint a[2];\n.if !i\na[0] = 1\n.end\n.assume a[0] || 1\n.end") == ["undefined"]


@pytest.mark.parametrize("line", ["half(a, b);", "auto(a);", "asc_l13d_fmatrix_config(a);"])
def test_fmt_makes_no_declaration_of_a_wrong_call(line):
    assert codes(canonical(line, ascsim.Limits())) == codes(line) != []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (".print (__gm__ int32_t*)0x100[0:(1 << 63)]", "out-of-bounds"),
        (".for i in 0..1\n.const n = 1 / i\n.if n\n.end\n.for j in 0..n\n.end\n.end", "range"),
        (".tile Vec float t[8, 8]\n.var int32_t at = 64\nTASSIGN t, at\n.if addr(t)\n.end", "syntax"),
        (
            ".tile Vec float t[8, 8]\n.var int32_t at = 64\n.for i in 0..2\n.if addr(t)\n.end\nTASSIGN t, at\n.end",
            "syntax",
        ),
    ],
)
def test_what_cannot_be_worked_out_is_one_error(text, code):
    assert [finding.code for finding in ascsim.check(text=text)] == [code]


@pytest.mark.parametrize(("kib", "fits_on_950"), [(193, True), (256, True), (257, False)])
def test_a_buffer_that_is_too_large_names_the_product_with_room(kib, fits_on_950):
    finding = only_finding(f".ub uint8_t t[{kib} * 1024]", "a2")
    assert finding.code == "out-of-bounds"
    assert ("it fits on 950" in finding.help) is fits_on_950


@pytest.mark.parametrize("directive", ["set", "assume", "expect"])
def test_a_place_in_an_inner_loop_is_checked_for_every_outer_pass(directive):
    text = f".gm int32_t x[8] = 0\n.host\n.for i in 0..3\n.for j in 0..4\n.{directive} x[4 * i + j] = 0\n.end\n.end"
    assert [(finding.code, finding.line) for finding in ascsim.check(text=text)] == [("out-of-bounds", 5)]
