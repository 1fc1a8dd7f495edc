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
    Entry("os_error_name", "int", "string", PURE),  # "noent" for ENOENT; "" if it has none.
    # Modes: 0 read, 1 create or truncate, 2 append, 3 create a private file that must be new.
    Entry("io_open", "string, int", "int", WRITES),
    Entry("io_close", "int", "int", WRITES),  # Flushes. Descriptors 0 to 2 stay the host's.
    Entry("io_read", "int, int", "string", WRITES),  # Waits for one byte to this many, or the end.
    # Output is buffered by the back end, which can then flush it however the run ends.
    Entry("io_write", "int, string", "int", WRITES),
    Entry("io_write_char", "int, char", "int", WRITES),
    Entry("io_flush", "int", "int", WRITES),  # Standard output may lag by 10 ms, but keeps order.
    Entry("io_drain", "int", "int", WRITES),  # A flush that never lags.
    # Sets the mode (0 none, 1 line, 2 block; ~1 leaves it) and returns it.
    Entry("io_buffering", "int, int", "int", WRITES),
    Entry("io_seek", "int, int, int", "int", WRITES),  # From 0 the start, 1 here, 2 the end.
    # Pairs of descriptor and events (1 in, 2 priority, 4 out), and microseconds to wait (~1 for
    # ever). Returns the events that are ready, one item a pair.
    Entry("io_poll", "int vector, int", "int vector", WRITES),
    # A status is #[kind, size, modified in microseconds, device, inode]. Kinds: 0 file,
    # 1 directory, 2 link, 3 terminal, 4 pipe, 5 socket, 6 device.
    Entry("io_status", "int", "int vector", WRITES),
    Entry("file_status", "string, bool", "int vector", WRITES),  # Whether to follow a link.
    Entry("file_access", "string, int", "int", WRITES),  # 4 read, 2 write, 1 execute.
    Entry("file_set_time", "string, int", "int", WRITES),  # Microseconds.
    Entry("file_remove", "string", "int", WRITES),
    Entry("file_rename", "string, string", "int", WRITES),
    Entry("file_read_link", "string", "string", WRITES),
    Entry("file_real_path", "string", "string", WRITES),
    Entry("directory_make", "string", "int", WRITES),
    Entry("directory_remove", "string", "int", WRITES),
    Entry("directory_list", "string", "string", WRITES),  # Without `.` and `..`.
    Entry("process_command_line", "", "string", WRITES),  # The program's name comes first.
    Entry("process_environment", "", "string", WRITES),  # Names of the form NAME=VALUE.
    Entry("process_run", "string", "int", WRITES),  # The shell's status, or 128 + its signal.
    Entry("process_exit", "int", "'a", WRITES),
    # Microseconds: 0 since 1970, 1 since the machine began, 2 user CPU, 3 system CPU, 4 collecting.
    Entry("clock_read", "int", "int", WRITES),
    # The local time zone at a number of seconds since 1970: #[seconds east, 1 if summer time].
    Entry("clock_zone", "int", "int vector", WRITES),
    Entry("clock_zone_name", "int", "string", WRITES),
    Entry("gc_collect", "", "unit", WRITES),
    # 0 collections, 1 full ones; in bytes 2 allocated, 3 live, 4 peak live, 5 heap, 6 peak heap; in
    # nanoseconds 7 collecting, 8 the longest pause. Gives 0 where a back end has no such figure.
    Entry("gc_statistic", "int", "int", WRITES),
]

for _entry in ENTRIES:
    _entry.is_system, _entry.raises = True, False
