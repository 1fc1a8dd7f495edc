"""Runs Cython, the C compiler and the linker, skipping each step whose inputs are unchanged."""

from __future__ import annotations

import functools
import os
import re
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TypeVar

from Cython import __version__ as cython_version

from gvm.buildglue import files, store
from gvm.buildglue.checkout import BuildError
from gvm.buildglue.cython_workers import Workers
from gvm.buildglue.progress import Progress

Result = TypeVar("Result")

COMPILER = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC"))
_PLATFORM = f"{sys.version} {sysconfig.get_platform()}"
_CYTHON = ["-m", "cython"]  # As Python would be asked to run it.
_MACOS = sys.platform == "darwin"
_COMMON_FLAGS = [
    *("-fPIC", "-fwrapv", "-fno-strict-aliasing", "-DNDEBUG", "-fvisibility=hidden"),
    *("-ffunction-sections", "-fdata-sections", f"-I{sysconfig.get_path('include')}"),
    # The runtime library must hold machine code, since any compiler may later link it.
    "-fno-lto",
    # Newer compilers refuse these, so older ones must not let them in.
    *("-Werror=incompatible-pointer-types", "-Werror=implicit-function-declaration"),
    *("-Werror=int-conversion", "-Werror=implicit-int"),
]
# These skip work that takes GCC a tenth of its time, and gains nothing in what Cython writes.
GCC_SHORTCUTS = (
    *("-fno-tree-pta", "-fno-ipa-modref", "-fno-ipa-pure-const", "-fno-ipa-reference"),
    "-ftrack-macro-expansion=0",
)
_LINK_FLAGS = (
    ["-bundle", "-undefined", "dynamic_lookup", "-Wl,-dead_strip"]
    if _MACOS
    else ["-shared", "-Wl,--gc-sections"]
)
_CIMPORT = re.compile(
    r"^\s*(?:from\s+(gvm[\w.]*)\s+cimport\s+(\([^)]*\)|.*)|cimport\s+(gvm[\w.]*))", re.MULTILINE
)


def run(command: list[str], folder: Path | None = None) -> str:
    try:
        process = subprocess.run(
            command, cwd=folder, capture_output=True, errors="replace", check=False
        )
    except OSError as error:
        raise BuildError(f"cannot run {command[0]}: {error.strerror}") from None
    if process.returncode:
        raise BuildError((process.stdout + process.stderr).strip() or f"{command[0]} failed")
    return process.stdout


def supported(flags: tuple[str, ...]) -> list[str]:
    """Those of `flags` that this C compiler takes for this processor."""
    return all_or_none(flags) or [flag for flag in flags if all_or_none((flag,))]


@functools.cache
def all_or_none(flags: tuple[str, ...]) -> list[str]:
    try:
        run([*COMPILER, "-Werror", *flags, "-fsyntax-only", "-xc", os.devnull])
    except BuildError:
        return []
    return list(flags)


class Workspace:
    """A folder laid out as the installed package, with a copy of the texts to compile."""

    def __init__(self, name: str, texts: dict[str, str]) -> None:
        if not os.path.exists(f"{sysconfig.get_path('include')}/Python.h"):
            raise BuildError("Python's C headers are missing; on Debian, install python3-dev")
        self.folder = files.BUILD / "work" / name
        self.package = self.folder / "gvm"
        self.texts = texts
        self._cython = Workers(self.folder)
        for path in self.package.rglob("*.pxd"):
            if str(path.relative_to(self.package)) not in texts:
                path.unlink()
        for source, text in texts.items():
            files.write(self.package / source, text.encode())
            for parent in Path(source).parents:
                (self.package / parent / "__init__.py").touch()

    def in_parallel(
        self, label: str, work: Callable[[str], Result], sources: list[str]
    ) -> list[Result]:
        """Finish every source that can be finished, then report all failures together."""
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        pool, progress = ThreadPoolExecutor(cores), Progress(label, len(sources))
        try:
            longest_first = sorted(sources, key=lambda source: -len(self.texts[source]))
            futures = {source: pool.submit(work, source) for source in longest_first}
            for _ in as_completed(futures.values()):
                progress.advance()
        finally:
            progress.finish()
            pool.shutdown(cancel_futures=True)
            self._cython.close()
        errors = [future.exception() for future in futures.values()]
        messages = dict.fromkeys(str(error) for error in errors if isinstance(error, BuildError))
        if messages:
            raise BuildError("\n\n".join(messages))
        return [futures[source].result() for source in sources]

    def dependencies(self, source: str) -> list[str]:
        """`source`, and every declaration file that it reaches by `cimport`."""
        found: set[str] = set()
        pending = [source, os.path.splitext(source)[0] + ".pxd"]
        while pending:
            path = pending.pop()
            if path in found or path not in self.texts:
                continue
            found.add(path)
            for package, names, module in _CIMPORT.findall(self.texts[path]):
                candidates = [
                    package,
                    module,
                    *(f"{package}.{n}" for n in re.findall(r"\w+", names)),
                ]
                pending += [name[len("gvm.") :].replace(".", "/") + ".pxd" for name in candidates]
        return sorted(found)

    def compile(self, source: str, directives: list[str], flags: list[str]) -> Path:
        """Make an object file from a Cython or Python module."""
        module = files.module_name(source)
        c_file = self.folder / f"{module}.c"
        object_file = self.folder / f"{module}.o"
        cython = [
            *(*_CYTHON, "-3", "--no-docstrings", "-I."),
            *("-Xemit_code_comments=False", *(f"-X{directive}" for directive in directives)),
            *("--module-name", module, f"gvm/{source}", "-o", c_file.name),
        ]
        texts = [self.texts[path].encode() for path in self.dependencies(source)]
        self._make(c_file, cython, [cython_version.encode(), *texts])
        # The pinned flags come last, so that CFLAGS cannot undo them.
        flags = [*shlex.split(os.environ.get("CFLAGS", "")), *_COMMON_FLAGS, *flags]
        compiler = [*COMPILER, *flags, "-Igvm", "-c", c_file.name, "-o", object_file.name]
        headers = [text.encode() for path, text in self.texts.items() if path.endswith(".h")]
        self._make(object_file, compiler, [c_file.read_bytes(), *headers])
        return object_file

    def link(self, objects: list[Path], destination: Path) -> None:
        """Make an extension module."""
        output = self.folder / f"{objects[0].stem}.so"
        flags = [*_LINK_FLAGS, *shlex.split(os.environ.get("LDFLAGS", ""))]
        command = [*COMPILER, *flags, *(path.name for path in objects), "-lm", "-o", output.name]
        self._make(output, command, [path.read_bytes() for path in objects])
        files.write(destination, output.read_bytes())

    def archive(self, objects: list[Path], destination: Path) -> None:
        output = self.folder / destination.name
        command = [os.environ.get("AR", "ar"), "rcs", output.name, *(p.name for p in objects)]
        self._make(output, command, [path.read_bytes() for path in objects])
        files.write(destination, output.read_bytes())

    def _make(self, output: Path, command: list[str], inputs: list[bytes]) -> None:
        key = store.key([*map(os.fsencode, command), _PLATFORM.encode(), *inputs])

        def make() -> bytes:
            output.unlink(missing_ok=True)
            if command[: len(_CYTHON)] != _CYTHON:
                run(command, self.folder)
            elif messages := self._cython.translate(command[len(_CYTHON) :]):
                raise BuildError(messages)
            return output.read_bytes()

        files.write(output, store.get(f"{output.name}-{key}", make))
