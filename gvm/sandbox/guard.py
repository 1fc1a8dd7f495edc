"""Holds a running program to the column `sandbox` of the table of primitives."""

from __future__ import annotations

import marshal
import os
import struct

from gvm.ffi.errors import Denied
from gvm.primitives import PRIMITIVES, RUNTIME_FUNCTIONS, entry, system
from gvm.vm.opcodes import CONSUMES, OPCODES, PRIMITIVE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.sandbox.policy import Sandbox
    from gvm.vm.guarding import Call

_OPS_IN_IMAGE = 2
_OPCODE_AND_LINK = struct.Struct("=Q16xq")
_CALLING = {opcode.number for opcode in OPCODES.values() if opcode.link == PRIMITIVE}
_LAST_STANDARD_DESCRIPTOR = 2
_WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_PLAIN_PERMISSIONS = 0o777
_MAX_SHOWN = 200
_REFUSED_ACTIONS = {
    "process_run": "running the command",
    "process_environment": "reading the environment",
    "directory_change": "changing the current folder to",
}


class Guard:
    def __init__(self, policy: Sandbox) -> None:
        self._policy = policy
        self.failure: BaseException | None = None

    def check_call(self, call: Call) -> None:
        paths = [os.fsdecode(text) for text in call.texts]
        match _need_of(call.name):
            case entry.ALLOWED:
                pass
            case entry.OWN_DESCRIPTOR:
                _check_descriptors(call, call.numbers[:1])
            case entry.OWN_DESCRIPTORS:
                _check_descriptors(call, call.numbers[:-1:2])
            case entry.OPENED_DESCRIPTOR:
                descriptor, *move = call.numbers
                _check_descriptors(call, [descriptor])
                if descriptor <= _LAST_STANDARD_DESCRIPTOR and move != [0, os.SEEK_CUR]:
                    raise _refusal("seeking in a standard stream")
            case entry.READABLE_PATH:
                self._check_reading(paths[0])
            case entry.WRITABLE_PATHS:
                for path in paths:
                    self._check_writing("changing", path)
            case entry.PATH_BY_FLAGS:
                flags, permissions = call.numbers
                if flags & _WRITING_FLAGS:
                    self._check_writing("writing", paths[0])
                self._check_reading(paths[0])
                if permissions & ~_PLAIN_PERMISSIONS:
                    raise _refusal("special permissions for", paths[0])
            case _:
                action = _REFUSED_ACTIONS.get(call.name)
                raise _refusal(action, *paths) if action else _refusal("the system call", call.name)

    def _check_reading(self, path: str) -> None:
        if not self._policy.may_read(path):
            raise _refusal("reading", path)

    def _check_writing(self, action: str, path: str) -> None:
        if not self._policy.may_write(path):
            raise _refusal(action, path)


def _need_of(call: str) -> int:
    if call in PRIMITIVES:
        return PRIMITIVES[call].sandbox
    return entry.ALLOWED if call in system.HARMLESS else entry.REFUSED


def check_image(image: bytes) -> None:
    """Raises Denied if the code could call a primitive that no guard would hear of."""
    for number, link in _OPCODE_AND_LINK.iter_unpack(marshal.loads(image)[_OPS_IN_IMAGE]):
        if number % CONSUMES in _CALLING:
            name = RUNTIME_FUNCTIONS[link]
            if PRIMITIVES[name].sandbox == entry.REFUSED:
                raise Denied(f"the sandbox refuses `{PRIMITIVES[name].feature or name}`")


def _check_descriptors(call: Call, descriptors: list[int]) -> None:
    for descriptor in descriptors:
        if not call.is_own(descriptor):
            raise _refusal(f"the descriptor {descriptor}, which the program does not have open")


def _refusal(action: str, *subjects: str) -> Denied:
    """A subject is the program's own text, so its control characters are escaped."""
    shown = [f"`{repr(subject[:_MAX_SHOWN])[1:-1]}`" for subject in subjects]
    return Denied(" ".join(["the sandbox refuses", action, *shown]))
