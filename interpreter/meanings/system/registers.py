from asc_isa.enums import STORE_ATOMIC_CONFIG
from asc_isa.families.system import registers
from asc_isa.faults import NOTE, Fault
from asc_isa.instruction import Call
from asc_isa.products import VL, Product
from interpreter.issue import Issue, Setting
from interpreter.meanings import meaning

_CYCLE_READS = Setting("reads of the cycle counter", 0)
_FLAG_ADDRESS = Setting("address of the cross-core flags", 0)
_STORE_ATOMIC = Setting("atomic store", 0)

meaning(registers.CHIP_CONSTANTS)(lambda call, issue: issue.result(0))
meaning(registers.CORE_ID)(lambda call, issue: issue.result(issue.position.number))
meaning(registers.VECTOR_LENGTH)(lambda call, issue: issue.result(VL))
meaning(registers.BUFFER_ADDRESS)(lambda call, issue: issue.result(call["offset"]))
meaning(registers.SET_FLAG_ADDRESS)(lambda call, issue: issue.set(_FLAG_ADDRESS, call["config"]))
meaning(registers.GET_FLAG_ADDRESS)(lambda call, issue: issue.result(issue.get(_FLAG_ADDRESS)))
meaning(registers.GET_STORE_ATOMIC)(lambda call, issue: issue.update("config", issue.get(_STORE_ATOMIC)))


@meaning(registers.SET_STORE_ATOMIC)
def set_store_atomic(call: Call, issue: Issue) -> None:
    word = STORE_ATOMIC_CONFIG.put(0, "atomic_type", call["type"])
    issue.set(_STORE_ATOMIC, STORE_ATOMIC_CONFIG.put(word, "atomic_op", call["op"]))


@meaning(registers.ARCHITECTURE)
def architecture(call: Call, issue: Issue) -> None:
    issue.update("core_version", 3510 if call.product is Product.A950 else 2201)


@meaning(registers.CYCLES)
def cycles(call: Call, issue: Issue) -> None:
    issue.set(_CYCLE_READS, issue.get(_CYCLE_READS) + 1)
    issue.result(issue.get(_CYCLE_READS))


@meaning(registers.STATUS)
def status(call: Call, issue: Issue) -> None:
    message = "ascsim keeps no flags for overflow, underflow and NaN: this gives 0 whatever has happened"
    issue.report(Fault("not-simulated", message, help="check the results themselves", severity=NOTE))
    issue.result(0)
