"""Calls to C, all through ctypes."""

from __future__ import annotations

import ctypes
from functools import partial

from gvm.backends.reference.evaluator import INTERRUPTIONS, TailCall
from gvm.backends.reference.primitives.system import System
from gvm.backends.reference.values import UNIT, Unit, Value, builtin, checked_int
from gvm.frontend.foreign import CType, parse_description

TYPE_CHECKING = False
if TYPE_CHECKING:
    pass

_FIRST_PAGE = 4096
_C_TYPES: dict[str, Value] = {
    "v": None,
    "d": ctypes.c_double,
    "?": ctypes.c_int32,
    "s": ctypes.c_char_p,
    "b": ctypes.c_int8,
    "h": ctypes.c_int16,
    "i": ctypes.c_int32,
    "q": ctypes.c_int64,
    "B": ctypes.c_uint8,
    "H": ctypes.c_uint16,
    "I": ctypes.c_uint32,
    "Q": ctypes.c_int64,
    "p": ctypes.c_int64,
}


class Foreign:
    def __init__(self, system: System) -> None:
        self.addresses: dict[bytes, int] = {}
        self._system = system  # SML and C buffer their output apart, so each flushes in turn.
        self._callbacks: dict[object, Value] = {}  # Those that C may still call.
        self._failure: BaseException | None = None

    def foreign_call(self, description: bytes, argument: Value) -> Value:
        *parameters, result = parse_description(description)[1].parts
        values = [argument] if len(parameters) == 1 else list(argument)
        address = self.addresses[description]
        if not address:
            address, parameters = _checked(values.pop(0)), parameters[1:]
        copies: dict[int, tuple[CType, Value, Value]] = {}
        arguments = []
        for index, (kind, value) in enumerate(zip(parameters, values, strict=True)):
            if kind.letter in "({":
                arguments.append(_prototype(kind.parts)(partial(self._answer, kind, value)))
                key = (description, index) if kind.letter == "(" else object()
                self._callbacks[key] = arguments[-1]
            elif kind.letter in "sy[<&":
                arguments.append(copies.setdefault(id(value), (kind, value, _copy(kind, value)))[2])
            else:
                arguments.append(_to_c(kind, value))
        self._system.show_output()
        returned = _prototype([*parameters, result])(address)(*arguments)
        self._system.flush_c_output()
        for kind, value, copy in copies.values():
            if kind.letter == "y":
                value[:] = copy.raw[:-1]
            elif kind.letter in "[&":
                value[:] = [_from_c(kind.parts[0], item) for item in copy]
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure
        return _from_c(result, returned)

    def _answer(self, kind: CType, function: Value, *arguments: Value) -> Value:
        if self._failure is None:
            try:
                self._system.flush_c_output()
                values = tuple(map(_from_c, kind.parts, arguments))
                result = function(values[0] if len(values) == 1 else values)
                while type(result) is TailCall:
                    result = result.function(result.argument)
                self._system.show_output()
                return _to_c(kind.parts[-1], result)
            except INTERRUPTIONS as error:
                self._failure = error
        return 0

    def foreign_peek(self, address: int, size: int) -> bytes:
        return ctypes.string_at(_checked(address), size).ljust(8, b"\0")

    def foreign_poke(self, address: int, size: int, bits: bytes) -> Unit:
        ctypes.memmove(_checked(address), bits, size)
        return UNIT

    def foreign_host_call(self, key: Value, argument: Value) -> Value:
        raise builtin("Domain")  # Only a machine is ever given a Python function.


def _checked(address: int) -> int:
    if 0 <= address < _FIRST_PAGE:
        raise builtin("Domain")
    return address


def _prototype(kinds: list[CType]) -> Value:
    *parameters, result = [_C_TYPES.get(kind.letter, ctypes.c_void_p) for kind in kinds]
    return ctypes.CFUNCTYPE(result, *parameters)


def _copy(kind: CType, value: Value) -> Value:
    if kind.letter in "sy":
        return ctypes.create_string_buffer(bytes(value))
    item = kind.parts[0]
    return (_C_TYPES[item.letter] * len(value))(*[_to_c(item, each) for each in value])


def _to_c(kind: CType, value: Value) -> Value:
    if kind.letter in "qQ":
        return int.from_bytes(value, "little", signed=True)
    if kind.letter in "iI" and _C_TYPES[kind.letter](value).value != value:
        raise builtin("Overflow")
    return value


def _from_c(kind: CType, value: Value) -> Value:
    if kind.letter in "qQ":
        return value.to_bytes(8, "little", signed=True)
    if kind.letter == "s" and value is None:
        raise builtin("Domain")
    if kind.letter == "p":
        return checked_int(value)
    return UNIT if kind.letter == "v" else value != 0 if kind.letter == "?" else value
