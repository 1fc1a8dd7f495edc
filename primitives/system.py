"""Primitives on descriptors, files, the process and clocks.

None raises an exception for the operating system. A call that fails returns ~1, or an empty string
or vector, and `os_error` then says why; an empty result that is no failure sets it to 0. Paths
are bytes without NUL. A list of names is one string, with a NUL after each name.
"""

from __future__ import annotations

from gvm.primitives.entry import (
    ALLOWED,
    BY_NAME,
    OPENED_DESCRIPTOR,
    OWN_DESCRIPTOR,
    OWN_DESCRIPTORS,
    PATH_BY_FLAGS,
    PURE,
    READABLE_PATH,
    REFUSED_WHEN_CALLED,
    WRITABLE_PATHS,
    WRITES,
    Entry,
)

ENTRIES = [
    Entry("os_error", "", "int", WRITES, sandbox=ALLOWED),
    Entry("os_error_message", "int", "string", PURE),
    # As `open`: flags, then permissions.
    Entry("file_open", "string, int, int", "int", WRITES, sandbox=PATH_BY_FLAGS),
    Entry("io_close", "int", "int", WRITES, sandbox=OWN_DESCRIPTOR),  # Flushes first.
    # A new ref that holds the descriptor. Once the ref is unreachable, the descriptor is closed.
    Entry("io_own", "int", "int ref", WRITES, sandbox=OWN_DESCRIPTOR),
    # Its argument is reachable until it has run.
    Entry("keep_alive", "'a", "unit", WRITES, sandbox=ALLOWED),
    # Waits for one byte to this many, or the end.
    Entry("io_read", "int, int", "string", WRITES, sandbox=OWN_DESCRIPTOR),
    # One `read` or `write`, which fails if it would wait for a descriptor that is set not to.
    Entry("io_read_once", "int, int", "string", WRITES, sandbox=OWN_DESCRIPTOR),
    Entry("io_write_once", "int, string", "int", WRITES, sandbox=OWN_DESCRIPTOR),
    # Output is buffered by the back end, which can then flush it however the run ends.
    Entry("io_write", "int, string", "int", WRITES, sandbox=OWN_DESCRIPTOR),
    Entry("io_write_char", "int, char", "int", WRITES, sandbox=OWN_DESCRIPTOR),
    # When it returns, the system has the bytes.
    Entry("io_flush", "int", "int", WRITES, sandbox=OWN_DESCRIPTOR),
    # Sets the mode (0 none, 1 line, 2 block; ~1 leaves it) and returns it.
    Entry("io_buffering", "int, int", "int", WRITES, sandbox=OWN_DESCRIPTOR),
    # From 0 the start, 1 here, 2 the end.
    Entry("io_seek", "int, int, int", "int", WRITES, sandbox=OPENED_DESCRIPTOR),
    # Pairs of descriptor and events (1 in, 2 priority, 4 out), and microseconds to wait (~1 for
    # ever). Returns the events that are ready, one item a pair.
    Entry("io_poll", "int vector, int", "int vector", WRITES, sandbox=OWN_DESCRIPTORS),
    # A status is #[kind, size, modified in microseconds, device, inode]. Kinds: 0 file,
    # 1 directory, 2 link, 3 terminal, 4 pipe, 5 socket, 6 device. A back end may add the mode,
    # links, user, group, and times of access and change.
    Entry("io_status", "int", "int vector", WRITES, sandbox=OWN_DESCRIPTOR),
    # Whether to follow a link.
    Entry("file_status", "string, bool", "int vector", WRITES, sandbox=READABLE_PATH),
    # 4 read, 2 write, 1 execute.
    Entry("file_access", "string, int", "int", WRITES, sandbox=READABLE_PATH),
    Entry("file_set_time", "string, int", "int", WRITES, sandbox=WRITABLE_PATHS),  # Microseconds.
    Entry("file_remove", "string", "int", WRITES, sandbox=WRITABLE_PATHS),
    Entry("file_rename", "string, string", "int", WRITES, sandbox=WRITABLE_PATHS),
    Entry("file_read_link", "string", "string", WRITES, sandbox=READABLE_PATH),
    Entry("file_real_path", "string", "string", WRITES, sandbox=READABLE_PATH),
    # For this machine and its children only.
    Entry("directory_change", "string", "int", WRITES, sandbox=REFUSED_WHEN_CALLED),
    Entry("directory_make", "string", "int", WRITES, sandbox=WRITABLE_PATHS),
    Entry("directory_remove", "string", "int", WRITES, sandbox=WRITABLE_PATHS),
    # Without `.` and `..`.
    Entry("directory_list", "string", "string", WRITES, sandbox=READABLE_PATH),
    # The program's name comes first.
    Entry("process_command_line", "", "string", WRITES, sandbox=ALLOWED),
    # Names of the form NAME=VALUE.
    Entry("process_environment", "", "string", WRITES, sandbox=REFUSED_WHEN_CALLED),
    # The shell's status, or 128 + its signal; plus 256 if a signal is known to have ended it.
    Entry("process_run", "string", "int", WRITES, sandbox=REFUSED_WHEN_CALLED),
    Entry("process_exit", "int", "'a", WRITES, sandbox=ALLOWED),
    # Microseconds: 0 since 1970, 1 since the machine began, 2 user CPU, 3 system CPU, 4 collecting.
    Entry("clock_read", "int", "int", WRITES, sandbox=ALLOWED),
    # The local time zone at a number of seconds since 1970: #[seconds east, 1 if summer time].
    Entry("clock_zone", "int", "int vector", WRITES, sandbox=ALLOWED),
    Entry("clock_zone_name", "int", "string", WRITES, sandbox=ALLOWED),
    # Any other call that runtime/platform serves, by name. It gives the result, or the error
    # number negated; and the numbers and the text of the reply.
    Entry(
        "posix_call",
        "string, int vector, string vector",
        "int * int vector * string",
        WRITES,
        feature="Posix and sockets",
        sandbox=BY_NAME,
    ),
    Entry("gc_collect", "", "unit", WRITES, sandbox=ALLOWED),
    # 0 collections, 1 full ones; in bytes 2 allocated, 3 live, 4 peak live, 5 heap, 6 peak heap; in
    # nanoseconds 7 collecting, 8 the longest pause. Gives 0 where a back end has no such figure.
    Entry("gc_statistic", "int", "int", WRITES, sandbox=ALLOWED),
]

# The calls by `posix_call` that the sandbox allows, besides those that are primitives too.
HARMLESS = ("times", "sysconf")

for _entry in ENTRIES:
    _entry.is_system, _entry.raises = True, False
