"""On random programs, the fast path gives the same memories and findings as the full path."""

import random

import pytest
from both_paths import assert_same, outcome, run_fast, run_in_full

from ascsim.inputs import prepare
from ascsim.traces import open_program
from interpreter.memory import crowd, links, shadow


def recurring(rng, calls, stretches=4):
    """Returns lines in which a few of the calls recur, in loops or written out, and mostly with barriers."""
    lines = [".const i = 1"]
    for _ in range(stretches):
        share_synced, body = rng.choice([1, 1, 0.7]), []
        for call in rng.choices(calls, k=rng.randint(1, 4)):
            body += [call, "asc_sync"] if rng.random() < share_synced else [call]
        lines += [".for i in 0..4", *body, ".end"] if rng.random() < 0.5 else body * 3
    return lines


def expecting_zeros(*names):
    """A mismatch names the lines that wrote the elements, so this compares the shadows too."""
    return [f".expect {name} = 0" for name in names]


def vector_tails(rng):
    """Buffers turn undefined and defined again, and offsets run out of bounds."""

    def call():
        to, one, other = (f"{rng.choice('abc')} + {rng.choice([0, 32])}" for _ in range(3))
        count, at = rng.choice([8, 20, 32]), rng.choice(["0", "32", "32 * i", "96 - 32 * i"] * 4 + ["48 * i"])
        return rng.choice(
            [
                f"asc_add {to}, {one}, {other}, {count}",
                f"asc_shiftleft {to}, {one}, 0, {count}",
                f"asc_duplicate {to}, {rng.randint(1, 9)}, {count}",
                f"asc_copy_ub2ub {to}, {one}, 64",
                f"asc_copy_gm2ub {to}, g + {at}, {count // 8 * 32}",
                f"asc_copy_gm2ub {to}, g + {at}, 2, 1, 1, 2",
                f"asc_copy_ub2gm {rng.choice('gh')} + {at}, {one}, {count // 8 * 32}",
                f"asc_copy_ub2gm {rng.choice('gh')} + {at}, {one}, 2, 1, 1, 2",
            ]
        )

    head = [".product a2", ".gm int32_t g[128], h[128]", ".set g[0:80] = iota(1)"]
    head += [f".ub int32_t a[64] = iota(2), b[64]{rng.choice(['', ' = 3'])}, c[64]"]
    return [*head, *recurring(rng, [call() for _ in range(8)], 5), *expecting_zeros(*"abcgh")]


def tiles(rng):
    """Strided loads and stores, and reductions that leave their scratch tile undefined."""

    def call():
        to, one, other = (rng.choice(["a", "b", "c", "a", "b", "c", "tmp"]) for _ in range(3))
        corner = rng.choice(["8 * i, 0", "i, 32 * i", "0, 0", "0, 128 * (i % 2)", "16, 40 * i"])
        return rng.choice(
            [
                f"TLOAD {to}, g[{corner}]",
                f"TLOAD {to}, g[{corner}]",
                f"TSTORE {rng.choice(['g', 'out'])}[{corner}], {one}",
                f"TADD {to}, {one}, {other}",
                f"TMULS {to}, {one}, 0.5",
                f"TMOV {to}, {one}",
                f"{rng.choice(['TROWMAX', 'TROWSUM'])} top, {rng.choice('abc')}, tmp",
                f"TROWEXPANDSUB {to}, {one}, top",
            ]
        )

    valid = rng.choice(["", "valid=[8, 72]", "valid=[5, 100]"])
    head = [f".product {rng.choice(['a2', '950'])}", ".gm float g[40, 256], out[40, 256]"]
    head += [f".set g[0:{rng.choice([10240, 10240, 5000])}] = random(1, -9, 9)"]
    head += [f".tile Vec float {name}[8, 128] {valid} = random({seed}, -9, 9)" for seed, name in enumerate("ab")]
    head += [f".tile Vec float {name}[8, 128] {valid}" for name in ("c", "tmp")]
    head += [f".tile Vec float top[8, 1] layout=DN {'valid=[5, 1]' if '5' in valid else ''} = 1"]
    return [*head, *recurring(rng, [call() for _ in range(8)]), *expecting_zeros(*"abc", "g", "out")]


def cube(rng):
    """The way of a product from global memory through L1 and L0 and back, with and without unit flags."""
    corner = rng.choice(["16 * i, 0", "i, 16 * i"])
    loads = [f"TLOAD a1, g[{corner}]", f"TLOAD b1, g[{corner}]", "TMOV a0, a1", "TMOV b0, b1"]
    products = ["TMATMUL acc, a0, b0", "TMATMUL_ACC acc, acc, a0, b0"]
    store = f"TSTORE out[{corner}], acc"
    flagged = f"{products[0]}, Phase=Final\n{store}, Phase=Final"
    head = [f".product {rng.choice(['a2', '950'])}", ".gm half g[96, 96] = random(1, -2, 2)", ".gm float out[96, 96]"]
    head += [f".tile Mat half {name}[32, 32] layout=NZ" for name in ("a1", "b1")]
    head += [f".tile {tile}[32, 32]" for tile in ("Left half a0", "Right half b0", "Acc float acc")]
    start = [f"{call}\nasc_sync" for call in (*loads, products[0]) if rng.random() < 0.9]
    calls = [*loads, *products, store, "\nasc_sync\n".join([*loads, products[1], store]), flagged]
    first, *rest = recurring(rng, calls)
    return [*head, first, *start, *rest, *expecting_zeros("acc", "out")]


def mixed_cores(rng):
    """A cube core and its two vector cores share L1, UB and global memory, and wait for each other now and then."""

    def place():
        return f"g + {rng.choice(['0', '256', '256 * i', '768 - 256 * i', '1024 + 256 * i'])}"

    on_cube = [
        "asc_copy_l12l0a a, m, 0, 0, 1, 1, 1, 1",
        "asc_copy_l12l0a a, m + 256, 0, 0, 1, 1, 1, 1",
        f"asc_copy_gm2l1_nd2nz m, {place()}, 32, 0, 16, 16, 0, false",
        "asc_copy_l12ub u, m, 0, 1, 16, 0, 0",
    ]
    on_vector = [
        f"asc_copy_ub2l1 m + {rng.choice([0, 256])}, u, 512",
        "asc_copy_ub2ub v, u, 512",
        "asc_copy_ub2ub u, v, 512",
        *(f"asc_copy_gm2ub {name}, {place()}, 512" for name in "uv"),
        *(f"asc_copy_ub2gm {place()}, {name}, 512" for name in "uv"),
    ]
    cube_lines, vector_lines = recurring(rng, on_cube, 3), recurring(rng, on_vector, 3)
    if rng.random() < 0.6:
        signalling, waiting = rng.sample([cube_lines, vector_lines], 2)
        pipes = ["MTE1", "MTE2", "S"] if waiting is cube_lines else ["MTE2", "MTE3", "S"]
        signalling.append("asc_sync\nasc_sync_block_arrive PIPE_S, 1")
        waiting.append(f"asc_sync_block_wait PIPE_{rng.choice(pipes)}, 1")
        waiting += [line for line in waiting[1:-1] if rng.random() < 0.5 or line != "asc_sync"]
    head = [".product 950", ".gm half g[2048] = random(1, -9, 9)", ".l1 half m[512] @ 0 = 1"]
    head += [".ub half u[256] @ 0 = 2", ".ub half v[256] @ 512 = 3"]
    cores = [[".core cube 0", ".l0a half a[256]", "asc_set_gm2l1_nz_para 0x1000010001", *cube_lines]]
    cores += [[".core vector 0..2", *vector_lines]]
    rng.shuffle(cores)
    return [*head, *cores[0], *cores[1], ".host", *expecting_zeros("g")]


def blocked_pipes(rng):
    """Calls wait in a pipe's queue while later ones run, and an observer may wait with them."""
    by_pipe = {
        "MTE2": ["asc_copy_gm2ub a, g + 64 * i, 256", "asc_copy_gm2ub b, g, 256"],
        "V": ["asc_add b, a, b, 64", "asc_duplicate a, 7, 64"],
        "MTE3": ["asc_copy_ub2gm g + 64 * i, b, 256", "asc_copy_ub2gm g, a, 256"],
    }

    def blocked():
        source, target = rng.sample(list(by_pipe), 2)
        event = f"PIPE_{source}, PIPE_{target}, EVENT_ID0"
        queued, overtaking = rng.choice(by_pipe[target]), rng.choice(by_pipe[source])
        observer = rng.choice(["", ".print b[0:2]"])
        return f"asc_sync_wait {event}\n{queued}\n{observer}\n{overtaking}\nasc_sync_notify {event}"

    calls = [*(call for calls in by_pipe.values() for call in calls), *(blocked() for _ in range(4))]
    head = [".product a2", ".gm int32_t g[256] = iota(1)", ".ub int32_t a[64] = 1, b[64] = 2"]
    return [*head, *recurring(rng, calls), *expecting_zeros(*"abg")]


def scalar_stores(rng):
    """Stores through the data cache and past it, which another core then reads."""
    stores = ["g[8 * i] = 1", "g[8] = 2", "asc_store_dev g + 8 * i, 3", "asc_store_dev g, 4", "asc_dcci_single g"]
    stores += ["v = asc_atomic_add(g + 8 * i, 5)\ng[1] = v"]
    reads = ["asc_copy_gm2ub a, g + 8 * i, 32", "asc_copy_gm2ub a, g + 24 - 8 * i, 32"]
    writer = [".core vector 0", *recurring(rng, stores, 2), "asc_sync_inter_arrive PIPE_S, 0"]
    reader = [".core vector 1", ".ub int32_t a[8]", "asc_sync_inter_arrive PIPE_S, 0", "asc_sync_inter_wait PIPE_S, 0"]
    head = [".product 950", ".gm int32_t g[32] = 0", ".var int32_t v"]
    return [*head, *writer, "asc_sync_inter_wait PIPE_S, 0", *reader, *recurring(rng, reads, 1)]


def masked_stores(rng):
    """Accesses that depend on a mask register, a division that may meet a zero, and calls with two results."""
    calls = [
        "asc_loadalign a, x",
        "asc_loadalign b, x + 64",
        "asc_loadalign b, unset",
        "asc_gt some, a, b, every",
        "some = asc_create_mask_b32 PAT_M3",
        "asc_add a, a, b, some",
        "asc_sub b, b, b, some",
        "asc_div c, a, b, every",
        "asc_intlv a, b, b, a",
        "asc_storealign x, a, some",
        "asc_storealign x + 64, c, some",
    ]
    head = [".product 950", ".ub int32_t x[128] = random(1, 1, 99), unset[64]", ".reg vector_bool every, some"]
    head += [".reg vector_int32_t a = iota(1), b = 9, c = 1"]
    head += [f"{mask} = asc_create_mask_b32 PAT_ALL" for mask in ("every", "some")]
    return [*head, *recurring(rng, calls, 6), *expecting_zeros("x", "a")]


def sweeps(rng):
    """Long sweeps over global memory, which the fast path only logs, and single calls that reach across them."""

    def stretch():
        copy = rng.choice(["asc_copy_gm2ub a, {}, {}", "asc_copy_ub2gm {}, a, {}"])
        first, kind = rng.choice([0, 0, 256, 640]), rng.choice(["loop", "lines", "wide", "scattered"])
        if kind == "scattered":
            return [".for i in 0..70", copy.format(f"g + {first} + 37 * i % 70 * 12", 32), "asc_sync", ".end"]
        if kind == "loop":
            return [".for i in 0..70", copy.format(f"g + {first} + 8 * i", 32), "asc_sync", ".end"]
        if kind == "lines":
            return [f"{copy.format(f'g + {first + 8 * i}', 32)}\nasc_sync" for i in range(rng.choice([6, 70]))]
        return [f"{copy.format(f'g + {start}', 2560)}\nasc_sync" for start in (1280, first)]

    lines = [".product a2", ".gm int32_t g[2048] = iota(0)"]
    for core in rng.sample(range(2), 2):
        lines += [f".core vector {core}", f".ub int32_t a[640] = {core}"]
        lines += [line for _ in range(rng.randint(1, 3)) for line in stretch()]
    return [*lines, ".host", *expecting_zeros("g")]


def numbers_from_tables(rng):
    """Scalars, on-chip addresses and counts differ in every pass, and now and then overlap or leave their buffer."""

    def call():
        to, one, other = (
            f"{rng.choice('aab')} + {rng.choice(['0', 'at[i]', 'at[i]', 'at[23 - i]'])}" for _ in range(3)
        )
        count = rng.choice(["8", "8", "8", "n[i]"])
        return rng.choice(
            [
                f"asc_add {to}, {one}, {other}, {count}",
                f"asc_add_scalar {to}, {one}, k[i], {count}",
                f"asc_duplicate {to}, k[i], {count}",
                f"asc_copy_gm2ub {to}, g + at[i], 32",
                f"asc_copy_ub2gm h + 8 * i, {one}, 32",
                f"asc_set_atomic_add_int\nasc_copy_ub2gm {rng.choice('gh')} + at[i], {one}, 32\nasc_set_atomic_none",
                "g[at[i]] = k[i]",
                f"{rng.choice('ab')}[at[i] + 1] = k[i]",
                "v = a[at[i]]\nasc_sync\nb[i] = v",
                ".load fixed[i] = k[i]",
                ".load fixed[i:i + 2] = k[i:i + 2]",
                ".load copy[i] = k[i]",
                ".store a[i:i + 3] = k[i:i + 3]",
                "v = copy[i]\n.assume v == k[i]",
                f"asc_sync_wait {EVENT}\nasc_add_scalar {to}, {to}, k[i], 8\nasc_sync_notify {EVENT}",
            ]
        )

    places = [8 * rng.randrange(16) for _ in range(24)]
    places[rng.randrange(12, 24)] = rng.choice([0] * 6 + [128])
    numbers = [rng.randrange(-99, 99) for _ in range(26)]
    loaded = [number + (rng.random() < 0.01) for number in numbers]
    head = [".product a2", ".gm int32_t g[136] = iota(1), h[192]", f".gm int32_t copy[26] = {loaded}", ".var int32_t v"]
    head += [f".table int32_t at[24] = {places}", f".table int32_t k[26] = {numbers}"]
    head += [f".table int32_t n[24] = {[rng.randint(1, 8) for _ in range(24)]}"]
    head += [f".ub int32_t fixed[26] = {loaded}, a[128] = iota(2), b[128]{rng.choice(['', ' = 3'])}"]
    lines = []
    for _ in range(3):
        share_synced = rng.choice([1, 1, 0.6])
        body = [call() + "\nasc_sync" * (rng.random() < share_synced) for _ in range(rng.randint(1, 4))]
        lines += [".for i in 0..24", *body, ".end"]
    return [*head, *lines, *expecting_zeros(*"abh")]


def in_place(rng):
    """Rows are read and written back, or only added to, in any order. Now and then a wait lacks, or two cores meet."""
    lines = [".product a2", ".gm int32_t g[1024] = iota(0)"]
    rows, only_adds = rng.sample(range(64), 64), rng.random() < 0.2
    for core in range(2):
        own = rows[32 * core :][:32]
        own[rng.randrange(8, 32)] = rng.choice([own[7], own[-1], rows[20], *rows[32 * core :][:2]])
        lines += [f".core vector {core}", f".ub int32_t a[16], b[16] = {core + 1}", f".table int32_t at[32] = {own}"]
        load = f"asc_copy_gm2ub a, g + 16 * at[{rng.choice(['i', 'i', '(i + 2) % 32'])}], 64"
        body = [f".if i != {rng.randrange(64)}", "asc_sync", ".end", "asc_copy_ub2gm g + 16 * at[i], b, 64", "asc_sync"]
        lines += ["asc_set_atomic_add_int"] * only_adds
        lines += [".for i in 0..32", *[load] * (not only_adds), *body, ".end", "asc_set_atomic_none"]
        lines += [f"asc_copy_gm2ub a, g + {16 * rows[60 - 32 * core]}, 64"] * (rng.random() < 0.4)
    return [*lines, ".host", *expecting_zeros("g")]


def partial_masks(rng):
    """Repeats under masks that findings blame, in runs that have a finding at the end, on the way, or none."""

    def call():
        to, one = rng.choices("abc", k=2)
        return rng.choice(
            [
                f"asc_set_vector_mask 0, {rng.choice([0xFF, 0xFFFF, 2**64 - 1])}",
                f"asc_add {to}, {one}, {one}, 1, 1, 1, 1, 8, 8, 8",
                f"asc_add_scalar {to}, {one}, i, 1, 1, 1, 8, 8",
                f"asc_add {to}, {one}, {one}, {rng.choice([16, 64])}",
                f"asc_copy_ub2gm g + 64 * i, {one}, 256",
            ]
        )

    head = [
        ".product a2",
        ".gm int32_t g[256] = 0",
        f".ub int32_t a[64] = 1, b[64] = 2, c[64]{rng.choice(['', '= 3'])}",
    ]
    ending = rng.choice([[], expecting_zeros(*"abg")])
    return [*head, "asc_set_vector_mask 0, 0xF", *recurring(rng, [call() for _ in range(8)], 5), *ending]


EVENT = "PIPE_MTE2, PIPE_V, EVENT_ID0"
KINDS = [vector_tails, tiles, cube, mixed_cores, blocked_pipes, scalar_stores, masked_stores, sweeps]
KINDS += [numbers_from_tables, partial_masks, in_place]
SEEDS = range(25)


@pytest.mark.parametrize("make", KINDS)
def test_the_fast_path_changes_nothing(make, monkeypatch):
    monkeypatch.setattr(shadow, "_SHORT_LOG", 16)  # so that short programs reach the archive
    monkeypatch.setattr(shadow, "_FEW_STEPS_BACK", 2)
    monkeypatch.setattr(shadow, "_READS_OF_AN_INPUT", 8)
    took_fast_path = 0
    for seed in SEEDS:
        text = "\n".join(make(random.Random(seed)))
        machine = prepare(open_program(None, text), {}, checks=seed % 8 != 7)
        fast, full = run_fast(machine), run_in_full(machine)
        print("seed", seed)  # pytest shows it on a failure
        assert_same(outcome(fast), outcome(full))
        took_fast_path += fast.tick < full.tick  # it spends one tick on a call, and the full path two
    assert took_fast_path >= 15, "too few of these programs reach the fast path to test anything"


@pytest.mark.parametrize("make", [numbers_from_tables, vector_tails, mixed_cores, blocked_pipes])
def test_a_crowded_memory_has_the_same_races(make, monkeypatch):
    monkeypatch.setattr(crowd, "_FEW", 2)
    for seed in range(10):
        machine = prepare(open_program(None, "\n".join(make(random.Random(seed)))), {})
        monkeypatch.setattr(links, "_CROWDED", 1000)
        linked = outcome(run_fast(machine))
        monkeypatch.setattr(links, "_CROWDED", seed % 2)
        assert_same(outcome(run_fast(machine)), linked)
