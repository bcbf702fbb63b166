import pytest
from harness import passes, run_silently

WORKED = [
    ("add", "int32_t", 10, "5", 15),
    ("sub", "int32_t", 10, "3", 7),
    ("max", "int32_t", 10, "20", 20),
    ("min", "int32_t", 10, "3", 3),
    ("and", "uint32_t", 15, "6", 6),
    ("or", "uint32_t", 0, "5", 5),
    ("xor", "uint32_t", 0, "1", 1),
    ("inc", "uint32_t", 0, "9", 1),
    ("dec", "uint32_t", 5, "9", 4),
    ("exch", "int32_t", 10, "20", 20),
    ("cas", "int32_t", 10, "10, 20", 20),
]
EDGES = [
    ("add", "int32_t", 2**31 - 1, "1", -(2**31)),
    ("sub", "uint64_t", 0, "1", 2**64 - 1),
    ("add", "float", 2**24, "1", 2**24),
    ("sub", "float", "inf", "inf", "nan"),
    ("max", "float", "-0.0", "0.0", "0.0"),
    ("max", "uint32_t", 2**31, "1", 2**31),
    ("min", "int64_t", 2**62 + 1, str(2**62), 2**62),
    ("or", "int64_t", 6, "3", 7),
    ("xor", "int64_t", 6, "-1", -7),
    ("inc", "uint64_t", 9, "9", 0),
    ("dec", "uint64_t", 0, "9", 9),
    ("dec", "uint32_t", 10, "8", 8),
    ("cas", "float", 1.5, "2.5, 7", 1.5),
]


@pytest.mark.parametrize(("operation", "dtype", "before", "operands", "after"), WORKED + EDGES)
def test_values(operation, dtype, before, operands, after):
    run_silently(f"""
        .gm {dtype} x[2] = {before}
        .var {dtype} old
        old = asc_atomic_{operation}(x + 1, {operands})
        .expect old = {before}
        .expect x = [{before}, {after}]
        """)


def test_cores_draw_different_tickets():
    result = run_silently("""
        .gm uint32_t next[1] = 0
        .gm int8_t taken[4] = 0
        .core vector 0..4
        asc_store_dev taken + asc_atomic_add(next, 1), block_idx + 1
        """)
    assert (result["next"][0], sorted(result["taken"])) == (4, [1, 2, 3, 4])


def test_an_atomic_races_with_a_copy():
    passes("""
        .gm int32_t x[8] = 0
        .ub int32_t y[8] = 1
        asc_copy_ub2gm x, y, 32
        asc_atomic_add x + 3, 1  #~ race
        """)


def test_undefined_memory_matters_only_where_it_is_used():
    passes("""
        .gm int32_t x[3]
        .var int32_t old
        asc_atomic_exch x, 4
        asc_atomic_cas x + 1, 77, 4  #~ undefined
        old = asc_atomic_exch(x + 2, 4)  #~ undefined
        .expect x[0:3:2] = 4
        """)


@pytest.mark.parametrize("store", ["asc_store_dev x, 5", "x[0] = 5  #~ stale-cache"])
def test_another_core_sees_an_uncached_store(store):
    passes(f"""
        .product 950
        .gm int32_t x[1] = 0
        .core cube 0
        {store}
        asc_sync_block_arrive PIPE_S, 1
        .core vector 0..2
        asc_sync_block_wait PIPE_S, 1
        asc_atomic_add x, 1
        .host
        .expect x = 7
        """)


def test_an_atomic_passes_by_a_store_of_its_own_core():
    passes("""
        .gm int32_t x[1]
        x[0] = 10  #~ stale-cache
        asc_atomic_add x, 5
        x[0] = 10
        asc_dcci_single x
        asc_atomic_add x, 5
        """)
