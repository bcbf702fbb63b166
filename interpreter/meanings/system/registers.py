from asc_isa.enums import STORE_ATOMIC_CONFIG
from asc_isa.families.system import registers
from asc_isa.faults import NOTE, Code, Fault
from asc_isa.instruction import Call
from asc_isa.products import VL
from interpreter.meanings import meaning, no_effect
from interpreter.plans.call_context import CallContext, Setting

_CYCLE_READS = Setting("reads of the cycle counter", 0)
_FLAG_ADDRESS = Setting("address of the cross-core flags", 0)
_STORE_ATOMIC = Setting("atomic store", 0)

no_effect(registers.NO_OPERATION)
meaning(registers.CHIP_CONSTANTS)(lambda call, context: context.result(0))
meaning(registers.CORE_ID)(lambda call, context: context.result(context.position.number))
meaning(registers.VECTOR_LENGTH)(lambda call, context: context.result(VL))
meaning(registers.BUFFER_ADDRESS)(lambda call, context: context.result(call["offset"]))
meaning(registers.SET_FLAG_ADDRESS)(lambda call, context: context.set(_FLAG_ADDRESS, call["config"]))
meaning(registers.GET_FLAG_ADDRESS)(lambda call, context: context.result(context.get(_FLAG_ADDRESS)))
meaning(registers.GET_STORE_ATOMIC)(lambda call, context: context.update("config", context.get(_STORE_ATOMIC)))
meaning(registers.STORE_ATOMIC_WORD)(lambda call, context: context.result(context.get(_STORE_ATOMIC)))


@meaning(registers.SET_STORE_ATOMIC)
def set_store_atomic(call: Call, context: CallContext) -> None:
    word = STORE_ATOMIC_CONFIG.put(0, "atomic_type", call["type"])
    context.set(_STORE_ATOMIC, STORE_ATOMIC_CONFIG.put(word, "atomic_op", call["op"]))


@meaning(registers.ARCHITECTURE)
def architecture(call: Call, context: CallContext) -> None:
    context.update("core_version", registers.architecture_number(call.product))


@meaning(registers.CYCLES)
def cycles(call: Call, context: CallContext) -> None:
    context.set(_CYCLE_READS, context.get(_CYCLE_READS) + 1)
    context.result(context.get(_CYCLE_READS))


@meaning(registers.STATUS)
def status(call: Call, context: CallContext) -> None:
    message = "ascsim keeps no flags for overflow, underflow and NaN: this gives 0 whatever has happened"
    context.report(Fault(Code.NOT_SIMULATED, message, help="check the results themselves", severity=NOTE))
    context.result(0)
