"""Holds a running program to the table's column for the sandbox."""

from __future__ import annotations

import marshal
import os
import struct

from gvm.ffi.errors import Denied
from gvm.primitives import PRIMITIVES, RUNTIME_FUNCTIONS, sandbox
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


class Guard:
    def __init__(self, policy: Sandbox) -> None:
        self._policy = policy
        self.failure: BaseException | None = None

    def check_call(self, call: Call) -> None:
        paths = [os.fsdecode(text) for text in call.texts]
        match sandbox.NEEDS.get(call.name):
            case sandbox.NOTHING:
                pass
            case sandbox.OWN_DESCRIPTOR:
                _check_descriptors(call, call.numbers[:1])
            case sandbox.OWN_DESCRIPTORS:
                _check_descriptors(call, call.numbers[:-1:2])
            case sandbox.OPENED_DESCRIPTOR:
                descriptor, *move = call.numbers
                _check_descriptors(call, [descriptor])
                if descriptor <= _LAST_STANDARD_DESCRIPTOR and move != [0, os.SEEK_CUR]:
                    raise _refusal("seeking in a standard stream")
            case sandbox.READABLE_PATH:
                self._check_reading(paths[0])
            case sandbox.WRITABLE_PATHS:
                for path in paths:
                    self._check_writing("changing", path)
            case sandbox.PATH_BY_FLAGS:
                flags, permissions = call.numbers
                if flags & _WRITING_FLAGS:
                    self._check_writing("writing", paths[0])
                self._check_reading(paths[0])
                if permissions & ~_PLAIN_PERMISSIONS:
                    raise _refusal("special permissions for", paths[0])
            case _:
                action = sandbox.REFUSED_WHEN_CALLED.get(call.name)
                raise _refusal(action, *paths) if action else _refusal("the system call", call.name)

    def _check_reading(self, path: str) -> None:
        if not self._policy.may_read(path):
            raise _refusal("reading", path)

    def _check_writing(self, action: str, path: str) -> None:
        if not self._policy.may_write(path):
            raise _refusal(action, path)


def check_image(image: bytes) -> None:
    """Raises Denied if the code could call a primitive that no guard would hear of."""
    for number, link in _OPCODE_AND_LINK.iter_unpack(marshal.loads(image)[_OPS_IN_IMAGE]):
        if number % CONSUMES in _CALLING:
            name = RUNTIME_FUNCTIONS[link]
            if name not in sandbox.NEEDS and name not in sandbox.REFUSED_WHEN_CALLED:
                raise Denied(f"the sandbox refuses `{PRIMITIVES[name].feature or name}`")


def _check_descriptors(call: Call, descriptors: list[int]) -> None:
    for descriptor in descriptors:
        if not call.is_own(descriptor):
            raise _refusal(f"the descriptor {descriptor}, which the program does not have open")


def _refusal(action: str, *subjects: str) -> Denied:
    """A subject is the program's own text, so its control characters are escaped."""
    shown = [f"`{repr(subject[:_MAX_SHOWN])[1:-1]}`" for subject in subjects]
    return Denied(" ".join(["the sandbox refuses", action, *shown]))
