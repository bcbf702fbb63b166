"""Records a program that has started its recorder itself: see runtime/attaching.cpp.

Besides the messages of any session, it sends `module` for each file with device code, `start`, and `exit`.
"""

from __future__ import annotations

import os
import shutil
import socket
from contextlib import nullcontext, suppress
from pathlib import Path

from asc_isa.faults import Code, Fault
from asc_isa.products import Product
from ascsim.recording.building.build import Built
from ascsim.recording.building.objects import SourceNote, check_one_product, notes_in
from ascsim.recording.building.symbols import Module, SourceLines
from ascsim.recording.building.translation import ARCHITECTURES
from ascsim.recording.building.waiting_loops import WaitingLoops
from ascsim.recording.live.channel import Channel, Closed
from ascsim.recording.live.cut import Cut
from ascsim.recording.live.session import RecordingSession
from ascsim.recording.live.shared_memory import SharedMemory
from ascsim.recording.record import Run, record_running
from ascsim.recording.recording import Recording
from assembler.support.gc_pause import paused_collector

_CONNECTION, _MEMORY = 3, 4  # file descriptors


class _Program:
    """It is not our child, so we know its status only if it tells us."""

    def __init__(self, process: int) -> None:
        self.process = process
        self.status = 0

    def poll(self) -> int | None:
        return None  # its end closes the connection

    def wait(self, timeout: float) -> int:
        return self.status

    def send_signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.process, number)


class _AttachedChannel(Channel):
    """It stays open, and the program waits, until the findings are reported."""

    def close(self) -> int | None:
        return self._process.wait(0)

    def wait_for_exit(self) -> None:
        pass


class AttachedProgram:
    def __init__(self, process: int, name: str, scratch: Path) -> None:
        os.closerange(_MEMORY + 1, os.sysconf("SC_OPEN_MAX"))  # or the program's pipes would stay open
        self._connection = socket.socket(fileno=_CONNECTION)
        self._connection.set_inheritable(False)
        self._program = _Program(process)
        self._name = name
        self._has_exited = False
        self._scratch = scratch
        self._modules: list[Module] = []
        self._notes: list[SourceNote] = []
        self._remarks: list[str] = []

    def record(self, product: Product | None, trace: Path | None, run: Run) -> Recording:
        """Raises a `Fault` if it cannot run on one product, and `Closed` if it ends before it has begun."""
        channel = _AttachedChannel(self._connection, self._program, run.timeout)
        memory = SharedMemory(_MEMORY)
        while (message := channel.message()) != "start":
            self._add_module(*message.split("\t")[1:])
            channel.answer()
        products = {note.product for note in self._notes}
        chosen = product or max(products, key=list(Product).index, default=Product.A2)
        self._check_product(chosen)
        channel.answer()

        def add_late_module(*fields: str) -> None:
            self._add_module(*fields)
            try:
                self._check_product(chosen)
            except Fault as fault:
                raise Cut(f"{fault.message}; {fault.help}", code=fault.code) from None
            channel.answer()

        def extend(session: RecordingSession, _: Channel) -> None:
            session.handlers |= {"module": add_late_module, "exit": self._exit}

        loops = WaitingLoops(lambda: [loop for note in self._notes for loop in note.waiting_loops])
        built = Built(Path(self._name), chosen, [self._name], SourceLines(self._modules), loops)
        with paused_collector():
            recording = record_running(built, nullcontext((channel, memory)), trace, run, extend)
        recording.remarks += self._remarks
        return recording

    def release(self, must_fail: bool) -> None:
        """Lets the program end."""
        with self._connection, suppress(OSError):
            if must_fail and self._has_exited:
                self._connection.send(b"!")

    def _exit(self, status: str) -> None:
        self._program.status, self._has_exited = int(status), True
        raise Closed

    def _add_module(self, descriptor: str, base: str, start: str, end: str) -> None:
        copy = self._scratch / str(len(self._modules))
        shutil.copyfile(f"/proc/{self._program.process}/fd/{descriptor}", copy)
        notes = notes_in(copy)
        files = {file for note in notes for file in note.files}
        unsynchronised = {file for note in notes if not note.auto_sync for file in note.files}
        self._modules.append(Module(copy, files, unsynchronised, int(base), range(int(start), int(end))))
        self._notes += notes
        if notes and b"debug_line" not in copy.read_bytes():
            self._remarks.append(
                f"the code of {notes[0].source} has been stripped, so its findings have no source lines, and it "
                "gets no automatic synchronisation; build it without `strip`"
            )

    def _check_product(self, product: Product) -> None:
        check_one_product(self._notes)
        for note in self._notes:
            if ARCHITECTURES[note.product] != ARCHITECTURES[product]:
                message = f"{note.source} is compiled for {note.product}, and the program runs on {product}"
                way_out = f"run it with `ascsim exec --product {note.product}`, or change --npu-arch"
                raise Fault(Code.UNSUPPORTED_PRODUCT, message, help=way_out)
