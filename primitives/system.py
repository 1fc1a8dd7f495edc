"""Primitives on descriptors, files, the process and clocks.

None raises an exception for the operating system. A call that fails returns ~1, or an empty string
or vector, and `os_error` then says why; an empty result that is no failure sets it to 0. Paths
are bytes without NUL. A list of names is one string, with a NUL after each name.
"""

from __future__ import annotations

from gvm.primitives.entry import PURE, WRITES, Entry

ENTRIES = [
    Entry("os_error", "", "int", WRITES),
    Entry("os_error_message", "int", "string", PURE),
    Entry("file_open", "string, int, int", "int", WRITES),  # As `open`: flags, then permissions.
    Entry("io_close", "int", "int", WRITES),  # Flushes first.
    # A new ref that holds the descriptor. Once the ref is unreachable, the descriptor is closed.
    Entry("io_own", "int", "int ref", WRITES),
    Entry("keep_alive", "'a", "unit", WRITES),  # Its argument is reachable until it has run.
    Entry("io_read", "int, int", "string", WRITES),  # Waits for one byte to this many, or the end.
    # One `read` or `write`, which fails if it would wait for a descriptor that is set not to.
    Entry("io_read_once", "int, int", "string", WRITES),
    Entry("io_write_once", "int, string", "int", WRITES),
    # Output is buffered by the back end, which can then flush it however the run ends.
    Entry("io_write", "int, string", "int", WRITES),
    Entry("io_write_char", "int, char", "int", WRITES),
    Entry("io_flush", "int", "int", WRITES),  # When it returns, the system has the bytes.
    # Sets the mode (0 none, 1 line, 2 block; ~1 leaves it) and returns it.
    Entry("io_buffering", "int, int", "int", WRITES),
    Entry("io_seek", "int, int, int", "int", WRITES),  # From 0 the start, 1 here, 2 the end.
    # Pairs of descriptor and events (1 in, 2 priority, 4 out), and microseconds to wait (~1 for
    # ever). Returns the events that are ready, one item a pair.
    Entry("io_poll", "int vector, int", "int vector", WRITES),
    # A status is #[kind, size, modified in microseconds, device, inode]. Kinds: 0 file,
    # 1 directory, 2 link, 3 terminal, 4 pipe, 5 socket, 6 device. A back end may add the mode,
    # links, user, group, and times of access and change.
    Entry("io_status", "int", "int vector", WRITES),
    Entry("file_status", "string, bool", "int vector", WRITES),  # Whether to follow a link.
    Entry("file_access", "string, int", "int", WRITES),  # 4 read, 2 write, 1 execute.
    Entry("file_set_time", "string, int", "int", WRITES),  # Microseconds.
    Entry("file_remove", "string", "int", WRITES),
    Entry("file_rename", "string, string", "int", WRITES),
    Entry("file_read_link", "string", "string", WRITES),
    Entry("file_real_path", "string", "string", WRITES),
    Entry("directory_change", "string", "int", WRITES),  # For this machine and its children only.
    Entry("directory_make", "string", "int", WRITES),
    Entry("directory_remove", "string", "int", WRITES),
    Entry("directory_list", "string", "string", WRITES),  # Without `.` and `..`.
    Entry("process_command_line", "", "string", WRITES),  # The program's name comes first.
    Entry("process_environment", "", "string", WRITES),  # Names of the form NAME=VALUE.
    # The shell's status, or 128 + its signal; plus 256 if a signal is known to have ended it.
    Entry("process_run", "string", "int", WRITES),
    Entry("process_exit", "int", "'a", WRITES),
    # Microseconds: 0 since 1970, 1 since the machine began, 2 user CPU, 3 system CPU, 4 collecting.
    Entry("clock_read", "int", "int", WRITES),
    # The local time zone at a number of seconds since 1970: #[seconds east, 1 if summer time].
    Entry("clock_zone", "int", "int vector", WRITES),
    Entry("clock_zone_name", "int", "string", WRITES),
    # Any other call that runtime/platform serves, by name. It gives the result, or the error
    # number negated; and the numbers and the text of the reply.
    Entry(
        "posix_call",
        "string, int vector, string vector",
        "int * int vector * string",
        WRITES,
        feature="Posix and sockets",
    ),
    Entry("gc_collect", "", "unit", WRITES),
    # 0 collections, 1 full ones; in bytes 2 allocated, 3 live, 4 peak live, 5 heap, 6 peak heap; in
    # nanoseconds 7 collecting, 8 the longest pause. Gives 0 where a back end has no such figure.
    Entry("gc_statistic", "int", "int", WRITES),
]

for _entry in ENTRIES:
    _entry.is_system, _entry.raises = True, False
