"""The messages between a vector core and its cube core, on which the Matmul library's client and server run."""

from asc_isa.dtypes import U8
from asc_isa.enums import PIPE
from asc_isa.families.sync.pipes import single_pipe
from asc_isa.instruction import Form, Instruction
from asc_isa.params import Param, option
from asc_isa.products import Unit

_CHANNEL = Param("channel", U8)
_ON_A_PIPE = Form((Param("pipe", PIPE), _CHANNEL, option("sub_block", U8, 0, high=1)))
_NOTES = [
    "The name is ascsim's own: a chip does this with a queue in memory, and with flags.",
    "Each vector core has its own channels to and from its cube core, which hold any number of messages. On the cube "
    "core, `sub_block` chooses the vector core.",
]

SEND_MESSAGE = Instruction(
    "message_send",
    "Send a message to the other kind of core, once `pipe` has finished its earlier calls.",
    [_ON_A_PIPE],
    rules=[single_pipe("pipe")],
    notes=_NOTES,
)
WAIT_FOR_MESSAGE = Instruction(
    "message_wait",
    "Hold `pipe` until the channel has a message, and take it.",
    [_ON_A_PIPE],
    rules=[single_pipe("pipe")],
    notes=_NOTES,
)
POLL_FOR_MESSAGE = Instruction(
    "message_poll",
    "Hold back every later call until either vector core has a message on this channel. It takes none, and orders "
    "nothing.",
    [Form((_CHANNEL,))],
    unit=Unit.CUBE,
    notes=_NOTES[:1],
)
