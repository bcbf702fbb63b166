"""Events, barriers, locks and flags: what each orders, and what it does not."""

import pytest
from harness import findings, only_finding, passes, run_silently

import ascsim

HEAD = """
.gm int32_t x[64] = iota(0)
.gm int32_t y[64] = 0
.ub int32_t t[64] = 0
.ub int32_t u[64] = 0
.var int32_t s
"""
LOAD, STORE = "asc_copy_gm2ub t, x, 256", "asc_copy_ub2gm y, t, 256"


def trace(*lines):
    return HEAD + "\n".join(lines)


def event(source, target, number=0):
    return "".join(f"asc_sync_{half}(PIPE_{source}, PIPE_{target}, {number});" for half in ("notify", "wait"))


@pytest.mark.parametrize(
    "between",
    [
        event("MTE2", "MTE3"),
        event("MTE2", "V") + event("V", "MTE3"),
        event("MTE2", "S"),
        "asc_sync",
        "asc_sync_vec",
        "asc_sync_mte2 0",
        "pipe_barrier PIPE_ALL",
        "set_flag PIPE_MTE2, PIPE_MTE3, 7\nwait_flag PIPE_MTE2, PIPE_MTE3, 7",
    ],
)
@pytest.mark.parametrize("product", ["a2", "950"])
def test_orders_two_pipes(between, product):
    run_silently(trace(LOAD, between, STORE, ".expect y = iota(0)"), product)


@pytest.mark.parametrize(
    "between",
    [
        event("MTE3", "MTE2"),
        event("V", "MTE3") + event("MTE2", "V"),
        "asc_sync_pipe PIPE_MTE2",
        "asc_sync_mte3 0",
        "asc_sync_data_barrier DSB_ALL",
    ],
)
def test_does_not_order_them(between):
    passes(trace(LOAD, between, f"{STORE}  #~ race"))


def test_race_explains_itself():
    race = only_finding(trace("asc_copy_gm2ub t + 8, x, 64", STORE))
    assert all(part in race.message for part in ("PIPE_MTE3 reads `t[8:24]`", "line 7", "PIPE_MTE2"))
    assert race.related[0].line == 7
    assert "asc_sync_notify PIPE_MTE2, PIPE_MTE3" in race.help and "asc_sync_wait PIPE_MTE2, PIPE_MTE3" in race.help


def test_wait_may_come_first_and_observers_see_only_earlier_calls():
    run_silently(
        trace(
            "asc_sync_wait PIPE_MTE2, PIPE_MTE3, 0",
            STORE,
            ".expect t = 0",
            ".expect y = iota(0)",
            LOAD,
            "asc_sync_notify PIPE_MTE2, PIPE_MTE3, 0",
        )
    )


def test_queued_call_takes_variables_and_mask_as_they_were_at_issue():
    lines = ["asc_init", "s = 5", "asc_sync_wait PIPE_MTE2, PIPE_V, 0", "asc_duplicate t, s, 1, 1, 8", "s = 6"]
    run_silently(trace(*lines, "asc_set_vector_mask 0, 1", "asc_sync_notify PIPE_MTE2, PIPE_V, 0", ".expect t = 5"))


def test_race_is_at_the_call_issued_later_even_if_it_runs_first():
    lines = ["asc_sync_wait PIPE_V, PIPE_MTE3, 0", STORE, f"{LOAD}  #~ race", "asc_sync_notify PIPE_V, PIPE_MTE3, 0"]
    passes(trace(*lines))


@pytest.mark.parametrize(
    ("lines", "severity"),
    [
        (["asc_duplicate t, 1, 64", "asc_add u, t, t, 64"], "warning"),
        ([LOAD, "asc_copy_gm2ub t, x + 8, 32"], "error"),
        ([LOAD, LOAD], "warning"),
        (["t[3] = 1", STORE], "warning"),
        ([LOAD, "s = t[3]"], "error"),
        ([STORE, "t[3] = 1"], "error"),
    ],
)
def test_severity(lines, severity):
    race = only_finding(trace(*lines), "a2")
    assert (race.code, race.severity, race.line) == ("race", severity, 8)


@pytest.mark.parametrize(
    "lines",
    [
        ["s = t[3]", LOAD],
        ["t[3] = 1", "s = t[3]", event("S", "MTE3"), STORE],
        ["asc_duplicate t, 1, 64", event("V", "MTE2"), event("MTE2", "V"), "asc_add u, t, t, 64"],
        ["asc_init", "asc_set_vector_mask 0, 0x55", "asc_duplicate t, 1, 1, 1, 8", "s = t[1]"],
        ["asc_set_atomic_add_int", STORE, STORE, "asc_set_atomic_none"],
    ],
)
def test_silent(lines):
    run_silently(trace(*lines), "a2")


def test_atomic_update_races_with_a_plain_write():
    passes(trace(STORE, "asc_set_atomic_max_int", f"{STORE}  #~ race", "asc_set_atomic_none"))


def test_many_distinct_accesses_to_one_buffer_still_race():
    fills = [".for n in 1..200", "asc_duplicate big, 1, n", "asc_sync_pipe PIPE_V", ".end"]
    passes(trace(".ub int32_t big[256] = 0", *fills, "asc_copy_ub2gm y, big, 32  #~ race"), "a2")


@pytest.mark.parametrize(
    ("body", "is_race"),
    [
        (".vf\nasc_storealign t, a, m\nasc_loadalign b, t\n.end", True),
        (".vf\nasc_storealign t, a, m\nasc_mem_bar VLD_VST\nasc_loadalign b, t\n.end", True),
        (".vf\nasc_storealign t, a, m\nasc_mem_bar VST_VLD\nasc_loadalign b, t\n.end", False),
        (".vf\nasc_storealign t, a, m\nasc_loadalign a, t\n.end", False),
        (".vf\nasc_loadalign b, t\nasc_storealign t, a, m\n.end", False),
        (".vf\nasc_storealign t, a, m\n.end\n.vf\nasc_loadalign b, t\n.end", False),
        ("asc_storealign t, a, m\nasc_loadalign b, t", False),
        (".vf\nasc_storealign t, a, m\n.load t[0] = 1\n.end", True),
        (".vf\nasc_storealign t, a, m\nasc_mem_bar VST_LD\n.load t[0] = 1\n.end", False),
        (".vf\n.store t[0] = 1\nasc_loadalign b, t\n.end", True),
        (".vf\n.store t[0] = 1\nasc_mem_bar ST_VLD\nasc_loadalign b, t\n.end", False),
        (".vf\n.store t[0] = 1\n.load t[0] = 1\n.end", False),
        (".vf\nasc_storealign t, a, m\n.end\n.vf\n.load t[0] = 1\n.end", False),
    ],
)
def test_store_and_load_in_a_vector_function(body, is_race):
    found = findings(trace(".reg vector_int32_t a = 1, b", ".reg vector_bool m = 0xff", body), "950")
    assert [(finding.code, finding.severity) for finding in found] == [("race", "warning")] * is_race


def test_unmatched_events():
    notify, wait = "asc_sync_notify PIPE_V, PIPE_S, 2", "asc_sync_wait PIPE_V, PIPE_S, 2"
    passes(f"{notify}\n{notify}  #~ unmatched-event\n{wait}\n{wait}")
    passes(f"{notify}  #~ unmatched-event\n.launch\n{wait}  #~ deadlock")


@pytest.mark.parametrize(
    "call", ["asc_sync_notify PIPE_V, PIPE_V, 0", "wait_flag PIPE_ALL, PIPE_V, 0", "asc_sync_pipe PIPE_S"]
)
def test_pipes_that_make_no_event_or_barrier(call):
    passes(f"{call}  #~ constraint")


def test_deadlock_is_at_its_cause_and_lists_every_blocked_pipe():
    deadlock = only_finding("""\
        .ub half t[16]
        asc_sync_notify PIPE_MTE2, PIPE_V, 0
        asc_sync_wait PIPE_MTE2, PIPE_V, 0
        asc_sync_wait PIPE_V, PIPE_MTE3, 1
        asc_sync_wait PIPE_MTE2, PIPE_V, 0
        asc_sync_notify PIPE_V, PIPE_MTE3, 1
        .expect t = 1
        asc_sync
    """)
    assert (deadlock.code, deadlock.line) == ("deadlock", 5)
    assert {2, 4, 5, 8} <= {related.line for related in deadlock.related}


def test_waits_that_hold_up_each_other():
    passes("""
        asc_sync_wait PIPE_MTE2, PIPE_V, 0  #~ deadlock
        asc_sync_wait PIPE_V, PIPE_MTE2, 0
        asc_sync_notify PIPE_MTE2, PIPE_V, 0
        asc_sync_notify PIPE_V, PIPE_MTE2, 0
    """)


def locked(pipe, call, number=0, mode=""):
    return f"asc_lock PIPE_{pipe}, {number}{mode}\n{call}\nasc_unlock PIPE_{pipe}, {number}{mode}"


def test_locks():
    passes(trace(locked("MTE2", LOAD), locked("MTE3", STORE)), "950")
    passes(trace(locked("MTE2", LOAD), locked("MTE3", f"{STORE}  #~ race", 1)), "950")
    passes(trace(locked("MTE2", LOAD), locked("MTE3", f"{STORE}  #~ race", 0, ", ASC_LOCK_NON_BLOCK")), "950")
    passes(trace(locked("MTE2", LOAD, 0, ", ASC_LOCK_NON_BLOCK"), locked("MTE3", STORE)), "950")
    passes(trace(locked("MTE2", LOAD), locked("MTE2", "asc_copy_gm2ub t, x + 8, 32  #~ race")), "950")


@pytest.mark.parametrize(
    "text",
    [
        "asc_unlock PIPE_V, 0  #~ constraint",
        "asc_lock PIPE_V, 0\nasc_unlock PIPE_MTE2, 0  #~ constraint",
        "asc_lock PIPE_V, 0\nasc_lock PIPE_MTE2, 0  #~ constraint\nasc_unlock PIPE_MTE2, 0\nasc_unlock PIPE_V, 0",
        "asc_lock PIPE_V, 0\nasc_lock PIPE_MTE2, 0  #~ deadlock",
        "asc_lock PIPE_V, 0  #~ unmatched-event",
        "asc_lock PIPE_V, 32  #~ range",
    ],
)
def test_misused_locks(text):
    passes(text, "950")


def publish(cores, signal):
    store = "asc_copy_ub2gm y + 8 * (block_idx * 2 + sub_block_idx), sevens, 32"
    return f".core {cores}\n.ub int32_t sevens[8] = 7\n{store}\n{signal}"


def test_block_flag_waits_for_both_vector_cores_of_its_own_block():
    vectors = publish("vector 0..4", "asc_sync_block_arrive PIPE_MTE3, 3")
    cube = ".core cube 0\nasc_sync_block_wait PIPE_S, 3\ns = y[0] + y[8]\n.expect s = 14"
    passes(trace(vectors, cube), "a2")
    passes(trace(cube, vectors), "a2")
    passes(trace(vectors, cube, "s = y[16]  #~ race"), "a2")


def test_cube_core_signals_both_of_its_vector_cores():
    cube = ".core cube 0\ny[0] = 9\nasc_dcci_single y\nasc_sync_block_arrive PIPE_FIX, 0"
    passes(trace(".core vector 0..2", "asc_sync_block_wait PIPE_S, 0", "s = y[0]", ".expect s = 9", cube), "a2")


def test_subblock_flag():
    lines = publish("vector 0..2", "asc_sync_subblock_arrive PIPE_MTE3, 0\nasc_sync_subblock_wait PIPE_S, 0")
    passes(trace(".core cube 0", lines, "s = y[0] + y[8]", ".expect s = 14"), "a2")


def test_wait_between_cores_holds_one_pipe_on_the_950_and_all_on_a2():
    text = trace(
        f".core vector 0\n{STORE}\nasc_sync_inter_arrive PIPE_MTE3, 0",
        ".core vector 1\nasc_sync_inter_arrive PIPE_MTE3, 0\nasc_sync_inter_wait PIPE_V, 0\nasc_copy_gm2ub t, y, 32",
    )
    assert (findings(text, "a2"), only_finding(text, "950").code) == ([], "race")


def test_intra_block_ids_tell_the_vector_cores_apart():
    vectors = publish("vector 0..2", "asc_sync_intra_arrive PIPE_MTE3, 2")
    passes(trace(vectors, ".core cube 0", "asc_sync_intra_wait PIPE_S, 18", "s = y[8]", "s = y[0]  #~ race"), "950")
    waits = ".core vector 1\nasc_sync_intra_wait PIPE_V, 4\n.core vector 0\nasc_sync_intra_wait PIPE_V, 4  #~ deadlock"
    passes(f".core cube 0\nasc_sync_intra_arrive PIPE_FIX, 20\n{waits}", "950")
    passes(".core vector 0\nasc_sync_intra_arrive PIPE_V, 16  #~ range", "950")


def test_core_that_never_arrives_is_named():
    deadlock = only_finding(
        ".core vector 0..3\n.if block_idx\nasc_sync_inter_arrive PIPE_V, 0\nasc_sync_inter_wait PIPE_S, 0\n.end"
    )
    assert deadlock.code == "deadlock" and "missing: vector core 0" in deadlock.message


@pytest.mark.parametrize("cube_first", [True, False])
@pytest.mark.parametrize(("count", "codes"), [(15, []), (16, ["unmatched-event"])])
def test_flags_count_to_15_in_any_order(count, codes, cube_first):
    cube = f".core cube 0\n.for i in 0..{count}\nasc_sync_block_arrive PIPE_FIX, 0\n.end"
    vectors = f".core vector 0..2\n.for i in 0..{count - 1}\nasc_sync_block_wait PIPE_S, 0\n.end"
    assert [f.code for f in findings(f"{cube}\n{vectors}" if cube_first else f"{vectors}\n{cube}")] == codes


def test_flags_with_answers_never_overflow():
    loop = ".for i in 0..40\nasc_sync_block_arrive PIPE_MTE3, {}\nasc_sync_block_wait PIPE_S, {}\n.end"
    run_silently(f".core cube 0\n{loop.format(0, 1)}\n.core vector 0..2\n{loop.format(1, 0)}")


def test_the_end_of_a_launch_orders_cores():
    passes(trace(".core vector 0", STORE, ".launch", ".core vector 1", "asc_copy_gm2ub t, y, 256"))


def test_call_on_the_other_kind_of_core_does_nothing_and_says_so():
    note = only_finding(trace(".core cube 0", "asc_duplicate t, 1, 64", ".expect t = 0"))
    assert (note.code, note.severity) == ("constraint", "note")


def test_checks_can_be_switched_off_and_warnings_made_to_fail():
    text = trace(LOAD, STORE, "asc_sync_notify PIPE_V, PIPE_S, 0")
    assert ascsim.run(text=text, checks=False).findings == []
    assert ascsim.run(text=trace(LOAD, LOAD)).ok and not ascsim.run(text=trace(LOAD, LOAD), strict=True).ok
