"""z = x + y on eight vector cores, written in Python: `python traces/add.py [add.asm]`."""

import sys

import numpy as np

import ascsim

CORES, TILE, N = 8, 256, 16384
xs, ys = np.random.default_rng(0).random((2, N), np.float32)

k = ascsim.Recorder(product="a2")
x, y, z = k.gm("x", xs), k.gm("y", ys), k.gm("z", dtype="float", shape=N)
xl, yl, zl = (k.ub(name, dtype="float", shape=TILE) for name in ("xl", "yl", "zl"))

for core in k.cores(CORES):
    k.asc_init()
    for at in range(core * N // CORES, (core + 1) * N // CORES, TILE):
        k.asc_copy_gm2ub(xl, x + at, 4 * TILE)
        k.asc_copy_gm2ub(yl, y + at, 4 * TILE)
        k.asc_sync_notify("PIPE_MTE2", "PIPE_V", 0)
        k.asc_sync_wait("PIPE_MTE2", "PIPE_V", 0)
        k.asc_add_sync(zl, xl, yl, count=TILE)
        k.asc_copy_ub2gm_sync(z + at, zl, 4 * TILE)

k.host()
k.expect(z, xs + ys)

if len(sys.argv) > 1:
    k.save(sys.argv[1])
result = k.run()
print(result)
sys.exit(not result.ok)
