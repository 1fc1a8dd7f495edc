"""Native executables, through C."""

from __future__ import annotations

import os

from gvm.backends.settings import Settings
from gvm.backends.target import BuildFailure
from gvm.gc.registry import BUILT_IN, object_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gvm.backends.target import ClosedProgram


def write(
    program: ClosedProgram, settings: Settings, path: str, tell: Callable[[str], None]
) -> str | None:
    from gvm.backends.c.executable import write_executable, write_source
    from gvm.backends.c.toolchain import ToolError

    try:
        if path.endswith(".c"):
            return write_source(program, settings, path)
        write_executable(program, settings, path, tell)
    except ToolError as error:
        raise BuildFailure(str(error)) from None
    return None


def cache_key(settings: Settings) -> tuple[object, ...]:
    variables = map(os.environ.get, ("CC", "CFLAGS", "LDFLAGS"))
    plugins = [(path, os.stat(path).st_mtime_ns) for path in object_files(settings.collector)]
    return (*variables, *plugins, *[(name, _library_versions(name)) for name in settings.libraries])


def _library_versions(name: str) -> list[tuple[str, int]]:
    """An executable records which version a library's name led to when it was linked."""
    from gvm.ffi.linking import candidate_files  # ctypes is slow to import.

    found = filter(os.path.exists, [*candidate_files(name), "/etc/ld.so.cache"])
    return [(os.path.realpath(path), os.stat(path).st_mtime_ns) for path in found]


def invocation(path: str, settings: Settings) -> tuple[list[str], dict[str, str]]:
    return [path], {
        "GVM_RUN_AS": os.fsdecode(settings.program_name),
        "GVM_RUN_GC": settings.collector,
        "GVM_RUN_OPTIONS": ",".join(settings.gc_options),
        "GVM_RUN_LOG": settings.gc_log,
        "GVM_RUN_STRESS": str(int(settings.stress)),
        "GVM_RUN_HEAP": str(settings.max_heap),
        "GVM_RUN_STACK": str(settings.max_stack),
    }


def check_collector(settings: Settings) -> None:
    """For a caller that builds one executable, and then chooses the collector for each run."""
    if settings.collector not in BUILT_IN:
        raise BuildFailure(
            f"an executable must be built for the plug-in collector {settings.collector!r} alone"
            f"\n  hint: use --backend=vm, or choose {', '.join(BUILT_IN)}"
        )
