"""Has Linux confine this thread for good, in case a program gets past gvm's own checks.

Landlock limits the files, and seccomp the system calls. A kernel that lacks one does without it.
"""

from __future__ import annotations

import ctypes
import errno
import os
import struct
import sys

import gvm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.sandbox.policy import Sandbox

_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2

# From <linux/landlock.h>. The numbers of its calls are the same on every processor.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _RULE_PATH_BENEATH = 1
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(1, 6))
_MAKE_DIR, _MAKE_REG, _REFER, _TRUNCATE = (1 << bit for bit in (7, 8, 13, 14))
_READING = _READ_FILE | _READ_DIR
_WRITING = _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_REG | _REFER | _TRUNCATE
_FILE_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}  # How many there are; 16 after these.
_TIME_ZONES = ("/etc/localtime", "/usr/share/zoneinfo")

# From <linux/filter.h>, <linux/seccomp.h> and <linux/audit.h>.
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER_OFFSET, _ARCHITECTURE_OFFSET = 0, 4
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.EPERM
_X32_CALLS = 0x40000000
_PROCESSORS = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}  # A column below, and a code.
_REFUSED_CALLS = {
    "clone": (56, 220),
    "clone3": (435, 435),
    "fork": (57, None),
    "vfork": (58, None),
    "execve": (59, 221),
    "execveat": (322, 281),
    "socket": (41, 198),
    "connect": (42, 203),
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "io_uring_setup": (425, 425),
}


def confine(sandbox: Sandbox) -> list[str]:
    """Gives the names of the layers that took effect."""
    if sys.platform != "linux":
        return []
    libc = ctypes.CDLL(None)
    if libc.prctl(*_words(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) != 0:
        return []
    layers = {"Landlock": _limit_files(libc, sandbox), "seccomp": _limit_calls(libc)}
    return [name for name, has_effect in layers.items() if has_effect]


def _limit_files(libc: ctypes.CDLL, sandbox: Sandbox) -> bool:
    version = libc.syscall(*_words(_CREATE_RULESET, 0, 0, _ASK_VERSION))
    if version < 1:
        return False
    handled = (1 << _FILE_RIGHTS_BY_VERSION.get(version, 16)) - 1
    ruleset = libc.syscall(*_words(_CREATE_RULESET, struct.pack("=Q", handled), 8, 0))
    if ruleset < 0:
        return False
    # Reporting a failure imports more of gvm and of Python's library.
    own = [*gvm.__path__, os.path.dirname(os.__file__), *_TIME_ZONES]
    rights = dict.fromkeys([*own, *sandbox.readable], _READING)
    rights |= dict.fromkeys(sandbox.writable, _READING | _WRITING)
    for path, granted in rights.items():
        if os.path.exists(path):
            place = os.open(path, os.O_PATH)
            granted &= handled if os.path.isdir(path) else _READ_FILE
            rule = struct.pack("=Qi", granted, place)
            libc.syscall(*_words(_ADD_RULE, ruleset, _RULE_PATH_BENEATH, rule, 0))
            os.close(place)
    result: int = libc.syscall(*_words(_RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)
    return result == 0


def _limit_calls(libc: ctypes.CDLL) -> bool:
    if os.uname().machine not in _PROCESSORS or sys.maxsize < 1 << 32:
        return False
    column, architecture = _PROCESSORS[os.uname().machine]
    refuse = (_RETURN, 0, 0, _REFUSE)
    # An instruction is an operation, how many to skip if it holds and if not, and an operand.
    program = [(_LOAD, 0, 0, _ARCHITECTURE_OFFSET), (_IF_EQUAL, 1, 0, architecture), refuse]
    program += [(_LOAD, 0, 0, _NUMBER_OFFSET), (_IF_AT_LEAST, 0, 1, _X32_CALLS), refuse]
    for numbers in _REFUSED_CALLS.values():
        if (number := numbers[column]) is not None:
            program += [(_IF_EQUAL, 0, 1, number), refuse]
    program.append((_RETURN, 0, 0, _ALLOW))
    code = ctypes.create_string_buffer(b"".join([struct.pack("=HBBI", *each) for each in program]))
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    result: int = libc.prctl(*_words(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, header, 0, 0))
    return result == 0


def _words(*arguments: int | bytes) -> list[ctypes.c_long | bytes]:
    return [each if isinstance(each, bytes) else ctypes.c_long(each) for each in arguments]
