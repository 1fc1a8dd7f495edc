"""Runs the C compiler."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# These come after CFLAGS, since a program's meaning depends on some: its tail calls must be jumps,
# and each real operation must be rounded.
_FLAGS = (
    *("-O2", "-foptimize-sibling-calls", "-fno-fast-math", "-ffp-contract=off"),
    *("-fno-math-errno", "-fomit-frame-pointer", "-fno-stack-protector", "-fcf-protection=none"),
    *("-fno-tree-vectorize", "-fno-tree-slp-vectorize", "-fno-lto"),
)
_LINK_FLAGS = (
    "-Wl,-dead_strip" if sys.platform == "darwin" else "-Wl,--gc-sections",
    *("-pthread", "-lm"),
)
_PATIENCE_SECONDS = 2  # Progress is shown for a build that takes longer.
_MAX_MESSAGE_LINES = 30


class ToolError(Exception):
    """Its message is ready to show."""


def _words(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise ToolError(f"cannot read {variable}: {error}") from None


def compiler() -> list[str]:
    found = [name for name in ("cc", "gcc", "clang") if shutil.which(name)]
    return _words("CC") or found[:1] or ["cc"]


def require_compiler() -> None:
    name = compiler()[0]
    if not shutil.which(name):
        raise ToolError(
            f"the C back end needs a C compiler, and {name!r} was not found\n"
            "  hint: install GCC or Clang (`apt install gcc`, `dnf install gcc` or "
            "`xcode-select --install`), or set CC"
        )


def compile_command() -> list[str]:
    return [*compiler(), *_words("CFLAGS"), *_FLAGS]


def link_command(inputs: list[str], output: str) -> list[str]:
    # Link-time optimisation cannot keep variables in fixed registers, so LDFLAGS has no say in it.
    flags = [*_LINK_FLAGS, *_words("LDFLAGS"), "-fno-lto"]
    return [*compile_command(), *inputs, *flags, "-o", output]


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def run(command: list[str], tell: Callable[[str], None]) -> None:
    try:
        process = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise ToolError(f"cannot run {command[0]}: {error.strerror}") from None
    message = "\n".join(process.stdout.strip().splitlines()[:_MAX_MESSAGE_LINES])
    if process.returncode:
        raise ToolError(f"{command[0]} failed with status {process.returncode}\n{message}".strip())
    if message:
        tell(message)


def compile_files(
    files: list[tuple[str, list[str]]], folder: Path, tell: Callable[[str], None]
) -> list[str]:
    """Compile each text with its further flags, side by side. Gives the object files."""

    def compile_file(number: int) -> str:
        text, flags = files[number]
        source, output = folder / f"part{number}.c", folder / f"part{number}.o"
        source.write_text(text, "ascii")
        run([*compile_command(), *flags, "-c", str(source), "-o", str(output)], tell)
        return str(output)

    objects: list[str] = []
    quiet_until = time.monotonic() + _PATIENCE_SECONDS
    with ThreadPoolExecutor(core_count()) as pool:
        for output in pool.map(compile_file, range(len(files))):
            objects.append(output)
            if len(files) > 4 and len(objects) < len(files) and time.monotonic() > quiet_until:
                tell(f"gvm: compiled {len(objects)} of {len(files)} C files")
                quiet_until = time.monotonic() + _PATIENCE_SECONDS
    return objects
