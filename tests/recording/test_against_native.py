"""Random scalar C++ gives the same bytes when it is recorded, when it is replayed, and when it runs natively.

`CXX=clang++` tries the other compiler, and `SEEDS=100:160` other programs.
"""

import os
import random
import shlex
import subprocess

import numpy as np
import pytest

import ascsim
from asc_isa.products import Product
from ascsim.recording.building.build import Sources, build
from ascsim.recording.record import Run, record_built

SEEDS = range(*map(int, os.environ.get("SEEDS", "18:30").split(":")))
BLOCKS, SIZE = 2, 256  # bytes of GM, and of UB, for each block
TYPES = {"uint8_t": 1, "int16_t": 2, "uint32_t": 4, "uint64_t": 8}

COMMON = """
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>

struct Pair { uint16_t a, b; };
struct Record { uint32_t key; Pair pair; uint8_t tail[8]; };
struct Bits {
    uint32_t low : 3, middle : 9, high : 20;
    __aicore__ void set_middle(uint32_t value) { middle = value; }
};
union Either { uint32_t word; uint8_t bytes[4]; };
using LocalByte = __ubuf__ uint8_t;
typedef __ubuf__ uint32_t* LocalWords;

__aicore__ uint32_t sum_of(Record record) { return record.key + record.pair.b + record.tail[3]; }
template <class P> __aicore__ Pair swapped(P* pair) { return {pair->b, pair->a}; }
"""
NATIVE = """
#define __aicore__
#define __gm__
#define __ubuf__
#define COPY_IN memcpy
#define COPY_OUT memcpy
#define TAKE_TURNS
%s
int main(int, char** arguments) {
    alignas(32) uint8_t x[2 * 256];
    if (!fread(x, sizeof x, 1, stdin)) return 1;
    for (int block = 0; block < 2; ++block) bodies[atoi(arguments[1])](x + 256 * block);
    fwrite(x, sizeof x, 1, stdout);
}
"""
RECORDED = """
#include "acl/acl.h"
#define COPY_IN(to, from, size) asc_dcci_entire_out(), asc_sync(), asc_copy_gm2ub_sync(to, from, size)
#define COPY_OUT(to, from, size) asc_dcci_entire_out(), asc_sync(), asc_copy_ub2gm_sync(to, from, size)
#define TAKE_TURNS asc_sync_inter_arrive(PIPE_MTE3, 0), asc_sync_inter_wait(PIPE_S, 0)
%s
__vector__ __global__ void kernel(__gm__ uint8_t* x, int which) { bodies[which](x + 256 * block_idx); }

int main(int, char** arguments) {
    uint8_t host[2 * 256], *x;
    FILE* file = fopen(arguments[2], "r+b");
    if (!fread(host, sizeof host, 1, file)) return 1;
    aclrtMalloc((void**)&x, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(x, sizeof host, host, sizeof host, ACL_MEMCPY_HOST_TO_DEVICE);
    kernel<<<2>>>(x, atoi(arguments[1]));
    aclrtSynchronizeDevice();
    aclrtMemcpy(host, sizeof host, x, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
    rewind(file), fwrite(host, sizeof host, 1, file), fclose(file);
}
"""


def statement(rng):
    """Works on the 256 bytes at `g` and at `u`, and on the variable `s`."""

    def pointer(type_, size, count=1):
        space, base = rng.choice([("__gm__", "g"), ("__ubuf__", "u"), ("__ubuf__", "alias")])
        return f"(({space} {type_}*){base} + {rng.randrange(SIZE // size - count + 1)})"

    def element():
        type_, size = rng.choice(list(TYPES.items()))
        return f"{pointer(type_, size, 4)}[{rng.choice(['0', '3', 's % 4'])}]"

    def word():
        return pointer("uint32_t", 4)

    def some_bytes():
        return pointer("uint8_t", 1, 40)

    n, bits, record, pair = rng.randrange(1, 40), pointer("Bits", 4), pointer("Record", 16), pointer("Pair", 4)
    row, other = pointer("uint16_t", 2, 40), rng.choice(["(__gm__ uint16_t*)g", "(__ubuf__ uint16_t*)u"])
    return rng.choice(
        [
            f"{element()} = s * 7 + {n};",
            f"s += {element()};",
            f"{element()} ^= {element()};",
            f"{{ auto* p = {word()}; *p += {rng.choice([0, n])}; s ^= *p; ++*p; }}",
            f"{{ auto* p = {row}; for (int i = 0; i < {n}; ++i) p[i] += i; }}",
            f"for (int i = 0; i < {n}; ++i) s += {row}[i * i % 37];",
            f"for (int i = 0; i < {n}; i += 3) {row}[i] = s + i;",
            f"{bits}->{rng.choice(['low', 'middle', 'high'])} {rng.choice(['=', '=', '|='])} s;",
            f"{bits}->set_middle({n});",
            f"s += {bits}->middle;",
            f"{{ Record r = *{record}; r.key += s; *{pointer('Record', 16)} = r; }}",
            f"*{record} = *{pointer('Record', 16)};",
            f"*{record} = *{record};",
            f"s += sum_of(*{record});",
            f"{{ auto* p = {pair}; *p = swapped({rng.choice(['p', pointer('Pair', 4)])}); }}",
            f"{{ auto* e = {pointer('Either', 4)}; e->bytes[1] = s; s += e->word; }}",
            f"memmove({some_bytes()}, {some_bytes()}, {n});",
            f"{{ uint8_t t[40]; memcpy(t, {some_bytes()}, {n}); s += t[0]; memcpy({some_bytes()}, t, {n}); }}",
            f"memset({some_bytes()}, s, {n});",
            f"s += memcmp({some_bytes()}, {some_bytes()}, {n}) > 0;",
            f"s += strnlen((const char*){some_bytes()}, {n}) + !memchr({some_bytes()}, 1, {n});",
            f"std::{rng.choice(['sort', 'reverse'])}({row}, {row} + {n});",
            f"std::fill_n({row}, {n}, uint16_t(s));",
            f"s += std::accumulate({row}, {row} + {n}, 0u) + std::equal({row}, {row} + {n}, {other});",
            f"s += *std::max_element({row}, {row} + {n});",
            f"std::swap(*{word()}, *{word()});",
            f"s += __atomic_fetch_add({word()}, {n}, __ATOMIC_RELAXED) * {rng.choice([0, 1])};",
            f"__sync_fetch_and_or({word()}, {n});",
            f"COPY_IN(u + {32 * rng.randrange(4)}, g + {32 * rng.randrange(4)}, 128);",
            f"COPY_OUT(g + {32 * rng.randrange(7)}, u + {32 * rng.randrange(7)}, 64);",
            "TAKE_TURNS;",
        ]
    )


def bodies():
    text = COMMON
    for seed in SEEDS:
        rng = random.Random(seed)
        # Short programs leave most of the input unread, so that a replay with other bytes can go through.
        statements = "\n    ".join(statement(rng) for _ in range(rng.choice([3, 6, 40])))
        text += f"""
__aicore__ void body{seed}(__gm__ uint8_t* g) {{
    alignas(32) LocalByte u[256];
    LocalWords alias = (LocalWords)(uint64_t)u;
    uint32_t s = {seed};
    COPY_IN(u, g, 256);
    {statements}
    COPY_OUT(g + 128, u + {32 * rng.randrange(5)}, 128);
    g[0] = s;
}}
"""
    return text + f"void (*bodies[])(uint8_t*) = {{{', '.join(f'body{seed}' for seed in SEEDS)}}};\n"


@pytest.fixture(scope="module")
def programs(compiler, tmp_path_factory):
    folder, text = tmp_path_factory.mktemp("native"), bodies()
    (folder / "native.cpp").write_text(NATIVE % text)
    (folder / "recorded.cpp").write_text(RECORDED % text)
    command = [*shlex.split(os.environ.get("CXX", "c++")), "-w", "native.cpp", "-o", "native"]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "native", build(Sources([str(folder / "recorded.cpp")]), Product.A2, folder)


def codes(result):
    """The programs mix scalar stores with copies, and take no care of the data cache."""
    return [finding.code for finding in result.findings if finding.code != "stale-cache"]


def test_recorded_and_replayed_scalar_code_matches_a_native_run(programs, tmp_path):
    native, built = programs
    trace, data, went_through = tmp_path / "t.asm", tmp_path / "x.bin", 0

    def natively(which, x):
        return subprocess.run([native, str(which)], input=x.tobytes(), capture_output=True, check=True).stdout

    for which, seed in enumerate(SEEDS):
        rng = np.random.default_rng(seed)
        x = rng.integers(0, rng.choice([3, 256]), BLOCKS * SIZE, np.uint8)
        data.write_bytes(x.tobytes())
        recording = record_built(built, trace, Run([str(which), str(data)]))
        assert recording.ok and not codes(recording), (seed, recording)
        assert data.read_bytes() == natively(which, x) == ascsim.run(trace)["x"].tobytes(), seed

        # With another input, a replay is right or says that it cannot be.
        for _ in range(12):
            other = x.copy()
            other[rng.integers(0, len(x), 4)] ^= rng.integers(1, 256, 4, np.uint8)
            result = ascsim.run(trace, inputs={"x": other})
            if result.ok:
                assert result["x"].tobytes() == natively(which, other), seed
            else:
                assert codes(result) == ["diverged"], seed
            went_through += result.ok
    assert went_through >= len(SEEDS)
