"""Vector functions of the 950, with cycles worked out by hand from asc_isa/timing/register_rates.py."""

import pytest

import ascsim

START = 23
LOAD, STORE = 6, 9  # latencies


def cycles(body):
    text = f"""
        .product 950
        .ub float t[32768] = 1
        .vf
        .reg vector_float a, b, c, sum
        .reg vector_uint32_t low, high, first, second, first_2, second_2
        .reg vector_int64_t x, y, z
        .reg vector_bool all, all_2, all_3
        {body}
        .end
    """
    pipes = ascsim.profile(text=text, clock_ghz=1).to_json()["launches"][0]["pipes"]
    return next(round(use["busy_us"] * 1000, 6) for use in pipes if use["pipe"] == "PIPE_V") - START


def cycles_a_pass(body):
    """What 200 more passes add to a long loop."""
    long, short = (cycles(f".for i in 0..{passes}\n{body}\n.end") for passes in (400, 200))
    return (long - short) / 200


def test_a_chain_takes_the_sum_of_its_latencies():
    body = "asc_loadalign a, t\nasc_exp a, a, all\nasc_mul b, a, a, all\nasc_storealign t, b, all"
    assert cycles(body) == LOAD + 13 + 5 + STORE


def test_a_barrier_waits_for_the_store_before_it():
    copy = "asc_loadalign a, t\nasc_storealign t + 64, a, all\n"
    assert cycles(copy + copy) == LOAD + 1 + STORE
    assert cycles(f"{copy}asc_mem_bar VST_VLD\n{copy}") == LOAD + STORE + 8 + LOAD + STORE


@pytest.mark.parametrize(
    ("body", "each"),
    [
        ("asc_abs a, a, all\nasc_storealign t + 64 * i, a, all", 1),  # one store in a cycle
        ("asc_loadalign b, t\nasc_storealign t + 64 * i, b, all", 1.5),  # two accesses
        ("asc_exp a, a, all\nasc_ln a, a, all", (4 + 4) / 2),  # passes overlap, on two units
        ("asc_add b, a, a, all\nasc_add c, a, a, all", 1),
        ("asc_reduce_max b, a, all\nasc_reduce_max c, a, all", 2),  # only one unit has these
        ("asc_add sum, sum, a, all", 4),  # each pass waits for the last
        ("asc_add sum, a, a, all, merging=true", 4),
        ("asc_axpy sum, a, 2, all", 5),
        ("asc_storealign t + 8 * i, a, 8, 0, all", 16),  # all 8 blocks meet in one group of banks
        ("asc_storealign t + 8 * i, a, 9, 0, all", 2),
    ],
)
def test_a_loop_goes_at_the_rate_of_its_busiest_port_or_its_chain(body, each):
    assert cycles_a_pass(f"asc_loadalign a, t + 64 * i\n{body}") == pytest.approx(each, rel=0.03)


def test_chains_that_outgrow_the_queue_hardly_overlap():
    """Of 116 sums in a row, the first 58 must have started before the next pass gets into the queue."""
    chain = "asc_add a, a, a, all\n" * 116
    assert 116 * 4 / 2 <= cycles_a_pass(f"asc_loadalign a, t\n{chain}") < 116 * 4


def test_64_bit_arithmetic_takes_the_vendors_routine():
    parting, product, joining = 1 + 4, 3 * 4, 4  # the second source is parted a cycle after the first
    assert cycles("vmul_b64 z, x, y, all") == parting + product + joining


def test_a_tensor_of_two_registers_takes_one_routine_and_no_shuffles():
    body = """
        asc_intlv first, second, low, high
        asc_intlv_b32 all_2, all_3, all, all
        vmul_b64 (vector_int64_t)first_2, (vector_int64_t)first, 3, all_2
        vmul_b64 (vector_int64_t)second_2, (vector_int64_t)second, 3, all_3
        asc_deintlv low, high, first_2, second_2
    """
    assert cycles(body) == 3 * 4
