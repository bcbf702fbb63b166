"""Times the debugger's steps back from the end of a flat trace: python benchmarks/step_back.py [LINES]"""

import sys
from time import perf_counter, process_time

import numpy as np

from ascsim.debugging.session import Session
from ascsim.inputs import prepare
from ascsim.traces import open_program
from interpreter.history.history import History

TILE = 64
LINES_PER_TILE = 6


def flat_add(tiles: int) -> str:
    head = [".product a2", *(f".gm float {name}[{tiles * TILE}]" for name in "xyz")]
    head += [*(f".ub float {name}l[{TILE}]" for name in "xyz"), "asc_init"]
    body = (
        f"asc_copy_gm2ub xl, x + {at}, {4 * TILE}\n"
        f"asc_copy_gm2ub yl, y + {at}, {4 * TILE}\n"
        "asc_sync_notify PIPE_MTE2, PIPE_V, EVENT_ID0\n"
        "asc_sync_wait PIPE_MTE2, PIPE_V, EVENT_ID0\n"
        f"asc_add_sync zl, xl, yl, {TILE}\n"
        f"asc_copy_ub2gm_sync z + {at}, zl, {4 * TILE}"
        for at in range(0, tiles * TILE, TILE)
    )
    return "\n".join([*head, *body])


def timed(what: str, action) -> None:
    wall, cpu = perf_counter(), process_time()
    action()
    print(f"{what:<28}{process_time() - cpu:7.3f} s of CPU {perf_counter() - wall:7.3f} s in all")


def main(lines: int) -> None:
    tiles = -(-lines // LINES_PER_TILE)
    x, y = np.random.default_rng(1).random((2, tiles * TILE), np.float32)
    inputs = {"x": x, "y": y}
    session = Session(History(prepare(open_program(None, flat_add(tiles), given=inputs), inputs)))
    timed("continue to the end", session.resume)
    print(f"{session.history.step:,} steps")
    last = f"z[{tiles * TILE - 1}]"
    assert session.look(last).stored[0] == x[-1] + y[-1]
    timed("back", lambda: session.back(1))
    assert session.look(last).undefined[0]
    timed("back again", lambda: session.back(1))
    timed("why z[5]", lambda: session.why("z[5]"))
    timed("back half the run", lambda: session.back(lines // 2))
    timed("back there", lambda: session.back(1))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
