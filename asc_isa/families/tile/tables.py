"""Gathers from a table in global memory, and scatters to one."""

from asc_isa.dtypes import BF16, F16, F32, FLOAT8, I8, I16, I32, U32, DType
from asc_isa.families.tile.checks import UP_TO_32_BITS, ends_in_fractals, has_layout, only_if
from asc_isa.families.tile.in_ub import INDEX_32, by_product, requires
from asc_isa.families.tile.lanes import IN_ORDER
from asc_isa.faults import Code
from asc_isa.instruction import Call, Form, Instruction, is_950
from asc_isa.params import Default, Location, T, U, option, tile, view
from asc_isa.products import A2_A3, ONLY_950, Pipe
from asc_isa.rules import Breach, Rule, one_of, rule
from asc_isa.tile_enums import COALESCE, GATHER_EXEC, GATHER_OOB, SCATTER_ATOMIC, SCATTER_CONFLICT, SCATTER_OOB

_ON_A2 = [(dtype, index) for dtype in UP_TO_32_BITS for index in INDEX_32]
_ON_950 = [*_ON_A2, *((dtype, index) for dtype in FLOAT8 for index in INDEX_32)]


def _has_entries(table: str) -> Rule:
    def check(call: Call) -> Breach | None:
        return Breach(table, f"found shape={list(call[table].shape)}") if 0 in call[table].shape else None

    return Rule(Code.RANGE, "every extent of the table must be at least 1", check)


def _ub_rules(table: str, held: str, mode: str) -> tuple[Rule, ...]:
    def fits(call: Call) -> bool:
        given, (rows, cols) = call["indexes"].valid, call[held].valid
        if call[mode] == "Elem":
            return given == (rows, cols)
        return given == (1, rows) or (is_950(call) and given == (rows, 1))

    text = f"`indexes` must be a row (on the 950, or a column) of one per valid row of `{held}`, or for Elem its like"
    return (
        _has_entries(table),
        requires("indexes", text, fits),
        *only_if(
            lambda call: not is_950(call),
            "on A2 and A3",
            has_layout("indexes", "ND"),
            has_layout(table, "ND", "NZ"),
            requires(held, f"`{held}` must have the table's layout", lambda c: c[held].layout == c[table].layout),
            requires(
                held, "an NZ tile must have whole fractals", lambda c: c[held].layout != "NZ" or c[held].rows % 16 == 0
            ),
            *only_if(lambda call: call[table].layout == "NZ", "in NZ", ends_in_fractals(table)),
        ),
        *only_if(
            lambda call: is_950(call) and call[mode] == "Row",
            "for rows on the 950",
            requires(
                held,
                "the table must have as many columns as are valid",
                lambda call: call[held].valid[1] == call[table].shape[4],
            ),
        ),
    )


def _to_l1(forms: list[Form]) -> list[Form]:
    rules = (
        requires(
            "dst", "`dst` must be a Mat tile", lambda call: call["dst"].location is Location.MAT, Code.NO_OVERLOAD
        ),
        has_layout("dst", "NZ"),
        has_layout("src", "ND"),
        _has_entries("src"),
    )
    return [form._replace(pipe=Pipe.MTE2, rules=rules + form.rules) for form in forms]


_TABLE, _OOB = view("src", T), option("Mode", GATHER_OOB, "Undefined")
_ROWS = (option("CMode", COALESCE, "Row"), _OOB)
_THROUGH_SCRATCH = (_TABLE, view("indexes", U), view("scratch", T), option("CMode", COALESCE, "Elem"), _OOB)

MGATHER = Instruction(
    "MGATHER",
    "Gather rows or elements of a table in global memory.",
    [
        *by_product(
            (tile("dst"), _TABLE, tile("indexes", dtype=U), *_ROWS),
            _ON_A2,
            _ON_950,
            "ub",
            *_ub_rules("src", "dst", "CMode"),
            IN_ORDER,
        ),
        *_to_l1(by_product((tile("dst", Location.MAT), _TABLE, view("indexes", U), *_ROWS), _ON_A2, _ON_950, "rows")),
        *_to_l1(by_product((tile("dst", Location.MAT), *_THROUGH_SCRATCH), _ON_A2, _ON_950, "elements")),
        *_to_l1(
            [
                Form(  # of any location, since both kinds of core take part
                    (tile("dst", None), *_THROUGH_SCRATCH, option("Exec", GATHER_EXEC, Default.REQUIRED)),
                    "elements",
                    products=ONLY_950,
                    types=_ON_950,
                    rules=only_if(lambda call: call["Exec"] == "Simt", "with Simt", one_of("CMode", "Elem")),
                )
            ]
        ),
    ],
    pipe=Pipe.V,
    notes=[
        "Indices are unsigned. `Mode` says what one past the table gives: it is used, clamped or wrapped, or gives 0.",
        "Into UB, A2 and A3 read the indices on PIPE_S, copy rows on PIPE_MTE2 and elements on PIPE_S, and order the "
        "pipes around that. The 950 takes the table's rows as dense.",
        "Into L1 it gathers rows, or with `scratch` elements, which it lays out there first. With `Exec=Simt` the "
        "first vector core does that, and tells the cube core through sync id 2.",
    ],
)


def _atomic_types(call: Call) -> tuple[DType, ...]:
    if not is_950(call):
        return (I8, I16, I32, F16, BF16, F32) if call["Atomic"] == "Add" else ()
    return (I32, U32, F32, F16, BF16) if call["Atomic"] == "Add" else (I32, U32, F32)


@rule(
    Code.CONSTRAINT,
    "A2 and A3 add signed integers and floats; the 950 adds 32-bit types and floats, and has Max and Min for 32 bits",
)
def has_atomic(call: Call) -> Breach | None:
    is_known = call["Atomic"] == "None" or call.dtype in _atomic_types(call)
    return None if is_known else Breach("Atomic", f"found {call['Atomic']} of {call.dtype}")


_SCATTER = (
    view("dst", T),
    tile("src"),
    tile("indexes", dtype=U),
    option("Mode", COALESCE, "Row"),
    option("Atomic", SCATTER_ATOMIC, "None"),
    option("Oob", SCATTER_OOB, "Undefined"),
)

MSCATTER = Instruction(
    "MSCATTER",
    "Scatter rows or elements to a table in global memory, or combine them with it.",
    [
        Form(_SCATTER, products=A2_A3, types=_ON_A2),
        Form((*_SCATTER, option("Conflict", SCATTER_CONFLICT, "Last")), products=ONLY_950, types=_ON_950),
    ],
    pipe=Pipe.V,
    rules=[*_ub_rules("dst", "src", "Mode"), has_atomic],
    notes=[
        "Indices are unsigned, and the last of equal ones wins; with `Conflict=Default` any may.",
        "A2 and A3 read the indices on PIPE_S, copy rows on PIPE_MTE3 and elements on PIPE_S, and order the pipes "
        "around that. Their Add of elements is not atomic between cores.",
    ],
)
