"""Arithmetic lane by lane, and across the lanes of a register."""

from asc_isa.builtins.reg import tags
from asc_isa.builtins.reg.twins import MODE, choice, twin
from asc_isa.families.reg import arithmetic, reductions
from asc_isa.families.reg.forms import EVERY_WIDTH

LANEWISE = tuple(
    twin(name, instruction, MODE)
    for name, instruction in (
        ("vadd", arithmetic.ADD),
        ("vadds", arithmetic.ADD_SCALAR),
        ("vsub", arithmetic.SUB),
        ("vmul", arithmetic.MUL),
        ("vmuls", arithmetic.MUL_SCALAR),
        ("vdiv", arithmetic.DIV),
        ("vmod", arithmetic.REMAINDER),
        ("vmax", arithmetic.MAX),
        ("vmaxs", arithmetic.MAX_SCALAR),
        ("vmin", arithmetic.MIN),
        ("vmins", arithmetic.MIN_SCALAR),
        ("vmins", arithmetic.MIN_SCALAR_BFLOAT16),
        ("vabs", arithmetic.ABS),
        ("vneg", arithmetic.NEG),
        ("vabsdif", arithmetic.ABS_SUB),
        ("vrelu", arithmetic.RELU),
        ("vlrelu", arithmetic.LEAKY_RELU),
        ("vprelu", arithmetic.PRELU),
        ("vexp", arithmetic.EXP),
        ("vln", arithmetic.LN),
        ("vsqrt", arithmetic.SQRT),
        ("vaxpy", arithmetic.AXPY),
        ("vmadd", arithmetic.MADD),
        ("vmadd", arithmetic.MADD_BFLOAT16),
        ("vmula", arithmetic.ACCUMULATE),
    )
)
MULL = twin("vmull", arithmetic.MULL)
WITH_CARRY = tuple(
    twin(name + ending, instruction, form=form)
    for name, instruction in zip(("vaddc", "vsubc"), arithmetic.WITH_CARRY)
    for ending, form in zip(("", "s"), instruction.forms)
)

ARANGE = twin("vci", arithmetic.ARANGE, choice("order", tags.ORDER, "", "_descend", default="INC_ORDER"))
FILL = (
    twin("vdup", arithmetic.DUPLICATE_SCALAR, MODE, types=EVERY_WIDTH),
    twin("vbr", arithmetic.DUPLICATE_SCALAR, form=arithmetic.DUPLICATE_SCALAR.forms[1], types=EVERY_WIDTH),
)
DUPLICATE_LANE = twin(
    "vdup", arithmetic.DUPLICATE, choice("position", tags.POSITION, "", "_highest"), MODE, types=EVERY_WIDTH
)

REDUCTIONS = (
    *(
        twin(prefix + name, instruction, MODE, infix=infix)
        for name, instruction in (("add", reductions.SUM), ("max", reductions.MAX), ("min", reductions.MIN))
        for prefix, infix in (("vc", ""), ("vcg", "_datablock"))
    ),
    twin("vcpadd", reductions.PAIR_SUM, MODE),
)
_BIN = choice("bin", tags.BIN, "_bin0", "_bin1")
HISTOGRAMS = (twin("dhistv2", reductions.FREQUENCY, _BIN), twin("chistv2", reductions.CUMULATIVE, _BIN))
