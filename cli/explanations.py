"""What each finding code means, and how it is usually fixed."""

from typing import NamedTuple


class Explanation(NamedTuple):
    summary: str
    meaning: str
    fix: str


EXPLANATIONS = {
    "syntax": Explanation(
        "the line is not in the trace language",
        "A line is a directive, an assignment or one call. What could be misread silently is refused too: "
        "preprocessor lines, `N // 2`, and C code behind a `;` that starts a comment.",
        "Follow the help under the error. For whole C++ programs use `ascsim record`.",
    ),
    "unknown-name": Explanation(
        "a name, type, field, option or product does not exist",
        "The trace's own names must be declared above their use, and their letter case counts.",
        "Check the spelling, or declare it. The vendor's call examples often leave out their `.gm` buffers.",
    ),
    "unknown-instruction": Explanation(
        "no instruction has this name",
        "It is in neither the Ascend C API nor PTO, on any product.",
        "Take the suggested spelling, or look through `ascsim isa`.",
    ),
    "unsupported-product": Explanation(
        "it exists only on other products",
        "The instruction, or this form, location or type of it, is not on the chosen chip. Many names work on UB on "
        "A2 and A3, but on registers on the 950.",
        "Change `.product`, or use a form from `ascsim isa NAME --product P`.",
    ),
    "no-overload": Explanation(
        "no form takes these operands",
        "A form is chosen by the number, names, memories and element types of the operands. Where only a scalar's "
        "type tells forms apart and C would find the call ambiguous, so does ascsim.",
        "Compare the call with the listed forms. Cast a scalar, as in (half)0, or a pointer, as in (int16_t*)x.",
    ),
    "range": Explanation(
        "a number or size is outside its documented range",
        "C++ would often narrow it without a word: a repeat count of 256 becomes 0, and the call does nothing.",
        "Split the work into several calls, or use the count form. Write a cast only if wrapping is meant.",
    ),
    "alignment": Explanation(
        "an address or size is not the documented multiple",
        "Operands in UB start at a multiple of 32 bytes, and plain copies move whole blocks of 32 bytes.",
        "Pad rows to 32 bytes on chip, move tails with the `_align` copies, and select part of a block with the mask.",
    ),
    "overlap": Explanation(
        "operands or buffers overlap in a forbidden way",
        "A vector call may work exactly in place. It may not overlap its source in part, nor read what an earlier "
        "repeat wrote. A buffer placed with `@` may not land on one that was placed automatically.",
        "Write to a buffer of its own. To alias buffers on purpose, place both with `@`.",
    ),
    "constraint": Explanation(
        "another documented rule is broken",
        "Layouts that do not pair, a lock without its unlock, and the like. As a note, it says that a call stands on "
        "the kind of core where the vendor's code leaves it out.",
        "`ascsim isa NAME` lists an instruction's rules.",
    ),
    "out-of-bounds": Explanation(
        "an access leaves its buffer or its memory",
        "It is a warning where it only reads past an on-chip buffer or into the padding of a global one, or writes "
        "on-chip bytes that belong to none. A buffer that the host has freed has no bytes. "
        "Lanes that a mask disables do not count, but the address itself must lie inside the memory.",
        "Check units first: sizes are often bytes or 32-byte blocks, and pointer offsets are elements. Then check the "
        "last pass and the last repeat.",
    ),
    "undefined": Explanation(
        "bytes that nothing wrote reach a result",
        "On a chip they hold what the previous kernel left. Computing on them is normal, and silent. Copying them to "
        "global memory is a warning; using them as a scalar or in a comparison is an error. It also reports a "
        "variable, or a mask, that nothing has set.",
        "Go to the line where they were first read. Copy only the valid count, fill the padding first, or mask it "
        "out of the reduction.",
    ),
    "race": Explanation(
        "two accesses overlap, one writes, and nothing orders them",
        "Pipes, cores and streams run side by side, so the result on a chip depends on timing, and is often right in "
        "tests. Within a launch it is a warning where both write the same values, between dependent calls of one "
        "compute pipe, and after a scalar store.",
        "Between pipes, put a notify after the first access and its wait before the second. A buffer that is reused "
        "needs an event back from its last reader too. Within a pipe, use `asc_sync_pipe`; between cores, a flag. "
        "Between streams, record an event and wait for it; before a synchronous copy or a free, wait for the stream.",
    ),
    "deadlock": Explanation(
        "a wait that nothing releases",
        "A chip hangs here until its watchdog fires. The finding lists every blocked pipe and what it waits for.",
        "Count notifies against waits, above all in the first pass, the last pass and the clean-up. Both pipes and "
        "the id must be the same on the two calls. A barrier among all blocks needs a core for each.",
    ),
    "unmatched-event": Explanation(
        "a notify has no wait of its own",
        "An event is one bit. Setting it twice can hang the core, and one that is left set lets the next kernel's wait "
        "through early. Flags between cores count up to 15, and only --pedantic minds one that is left over.",
        "Add the wait, skip the notify in the last pass, or use another id.",
    ),
    "stale-state": Explanation(
        "a kernel ends with atomics or counter mode on",
        "The mode outlives the kernel: the next one's copies would add to what they should overwrite, and its masks "
        "would be taken for counts. As a note, it marks a PTO call that runs under a mask or mode it does not expect.",
        "Call `asc_set_atomic_none` after the last atomic copy, and `asc_set_mask_norm` after the last counted call.",
    ),
    "stale-cache": Explanation(
        "the data cache may hide or undo a write",
        "The scalar unit reaches global memory through its core's cache, in lines of 64 bytes that nothing keeps up "
        "to date and that go back whole. ascsim shows the latest values; a chip may show older ones.",
        "Call `asc_dcci_single` on the address after a store that others read, and before loading what others wrote. "
        "Give each core's scalar stores 64 bytes of their own.",
    ),
    "mismatch": Explanation(
        "an `.expect` or a comparison failed",
        "Without a tolerance the comparison is bit for bit, so 0 and -0 differ. The finding names the lines that wrote "
        "the wrong elements, and any mask or atomic mode that they ran under.",
        "Start at the first line that it names; `ascsim run --why PLACE` follows an element back to the inputs.",
    ),
    "diverged": Explanation(
        "with these inputs, a recorded kernel would have taken another path",
        "A recording holds the calls of one run. Each value that the program acted on is kept as an `.assume`.",
        "Record the kernel again with the new inputs.",
    ),
    "overwritten-input": Explanation(
        "the host overwrites data that the run was given",
        "It is a warning. `--load` gives a buffer its first data only, so the lines behind a `.set` or a `.copy` into "
        "that buffer compute with something else. A program that uploads its input again after a warm-up does this.",
        "Remove that line, or give the new data to the program and record it again.",
    ),
    "disputed": Explanation(
        "the result rests on a point where the vendor's sources disagree",
        "It is a note. It says which reading ascsim took; no device has confirmed either.",
        "Avoid the case, or check it on a chip. docs/fidelity.md gives both readings.",
    ),
    "deprecated": Explanation(
        "the vendor has deprecated this name or form",
        "It is a note: the call works.",
        "Use the successor that it names.",
    ),
    "left-out": Explanation(
        "only some blocks have run",
        "It is a note, of a run or a recording with --only-blocks. It says which blocks ran, or how many elements "
        "were not compared because the others would have had a hand in them.",
        "Run all blocks before you rely on the kernel: a race between two blocks needs both.",
    ),
    "unused-allow": Explanation(
        "a comment `ascsim: allow(CODE)` accepts nothing",
        "It is a note. The finding has been fixed or has moved, this run did not reach it, or the code is misspelt.",
        "Delete the comment, or put it on the line that the finding names or on one of its callers.",
    ),
    "not-simulated": Explanation(
        "ascsim does not model this real instruction or mode",
        "It is refused, because skipping it or guessing would give a wrong answer with confidence.",
        "Use the alternative in the message. docs/fidelity.md lists what is refused, and why.",
    ),
    "file": Explanation(
        "a file cannot be used",
        "It is missing, is cut off, or has another type or number of elements than its buffer. A path in `file()` is "
        "relative to the trace.",
        "`ascsim show FILE` lists what a dump holds.",
    ),
    "limit": Explanation(
        "an input is past a stated limit",
        "Limits make it safe to run a trace from a stranger.",
        "If the size is meant, raise the limit with the --max-... flag in the message.",
    ),
}
