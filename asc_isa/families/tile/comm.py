"""PTO's instructions between devices."""

from asc_isa.instruction import Instruction

_NAMES = "TBROADCAST TGET TGET_ASYNC TNOTIFY TPUT TPUT_ASYNC TREDUCE TTEST TWAIT"

BETWEEN_DEVICES = Instruction(
    "",
    "Communicate with other devices.",
    variants=dict.fromkeys([*_NAMES.split(), "comm::TGATHER", "comm::TSCATTER"]),
    refused="it runs one device, and this instruction needs several",
)
