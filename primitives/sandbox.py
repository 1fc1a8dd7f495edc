"""The table's column for the sandbox: what each primitive needs in order to run there.

It also has rows for the calls that share `posix_call`. Whatever has no row is refused.
"""

from __future__ import annotations

from gvm.primitives import control, core, numbers

NOTHING = 0  # It reaches only the heap, the clocks, or what the caller has chosen to give.
OWN_DESCRIPTOR = 1  # Its first argument must be a standard descriptor, or one that it opened.
OWN_DESCRIPTORS = 2  # Likewise for the descriptors that it polls.
OPENED_DESCRIPTOR = 3  # A standard descriptor is shared with the caller, so it will not do.
READABLE_PATH = 4
WRITABLE_PATHS = 5
PATH_BY_FLAGS = 6  # One of those two, as the flags of `open` say.
BY_NAME = 7  # Its first argument names another row.


def _rows(need: int, names: str) -> dict[str, int]:
    return dict.fromkeys(names.split(), need)


NEEDS = {
    # The Basis checks the arguments of those named `unsafe_*`, and `Unsafe` is out of scope.
    **{entry.name: NOTHING for entry in core.ENTRIES + numbers.ENTRIES + control.ENTRIES},
    **_rows(NOTHING, "os_error os_error_message keep_alive gc_collect gc_statistic"),
    **_rows(NOTHING, "clock_read clock_zone clock_zone_name times sysconf"),
    **_rows(NOTHING, "process_command_line process_exit foreign_host_call"),
    # The platform layer checks these itself, since they do not go by name.
    **_rows(OWN_DESCRIPTOR, "io_own io_read io_read_once io_write io_write_char io_flush"),
    **_rows(OWN_DESCRIPTOR, "io_write_once io_close io_buffering io_status"),
    **_rows(OWN_DESCRIPTORS, "io_poll"),
    **_rows(OPENED_DESCRIPTOR, "io_seek"),
    **_rows(READABLE_PATH, "file_status file_access file_read_link file_real_path directory_list"),
    **_rows(WRITABLE_PATHS, "file_remove file_rename file_set_time"),
    **_rows(WRITABLE_PATHS, "directory_make directory_remove"),
    **_rows(PATH_BY_FLAGS, "file_open"),
    **_rows(BY_NAME, "posix_call"),
}

# The primitives that have no row, but which the platform layer refuses only when they are called.
# A program that holds any other primitive with no row does not start.
REFUSED_WHEN_CALLED = {
    "process_run": "running the command",
    "process_environment": "reading the environment",
    "directory_change": "changing the current folder to",
}
