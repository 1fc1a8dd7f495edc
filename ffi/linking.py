"""Finds the C functions that a program imports, before any of it runs."""

from __future__ import annotations

import ctypes
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    from gvm.frontend.diagnostics import StaticError

    Import = tuple[bytes, str, int, int]

    class Inputs(Protocol):
        imports: list[Import]

        def sources(self) -> dict[str, bytes]: ...


# By name on Linux, where the whole process would also show whatever Python was linked with.
_DEFAULT_LIBRARIES = ("libc.so.6", "libm.so.6") if sys.platform == "linux" else (None,)
_IS_MACOS = sys.platform == "darwin"
_SUFFIX = ".dylib" if _IS_MACOS else ".so"


def find_addresses(inputs: Inputs, names: Sequence[str]) -> dict[bytes, int]:
    """By description; 0 where the address is an argument. Raises StaticError."""
    libraries, missing = [], []
    for name in names:
        try:
            libraries.append(_open(name))
        except OSError as error:
            missing.append(f"cannot load the library `{name}`\n{error}")
    libraries += map(ctypes.CDLL, _DEFAULT_LIBRARIES)
    addresses = {}
    for entry in inputs.imports:
        symbol = entry[0].partition(b" ")[0].decode()
        address = 0 if symbol == "*" else _find(symbol, libraries)
        if address is None and missing:
            raise import_error(inputs, entry, missing[0])
        if address is None:
            message = f"there is no C function `{symbol}` in {', '.join([*names, 'libc or libm'])}"
            raise import_error(inputs, entry, message, "add its library with --link NAME_OR_PATH")
        addresses[entry[0]] = address
    if missing:
        raise import_error(inputs, inputs.imports[0] if inputs.imports else None, missing[0])
    return addresses


def import_error(inputs: Inputs, entry: Import | None, message: str, *hints: str) -> StaticError:
    from gvm.frontend.diagnostics import error
    from gvm.frontend.source import Source, Span

    if entry is None:
        return error(None, message, hints=list(hints))
    _, file, start, end = entry
    return error(Span(Source(file, inputs.sources()[file]), start, end), message, hints=list(hints))


def library_file(name: str) -> str:
    """A path, or a name that the dynamic loader finds."""
    return _open(name)._name


def linker_words(file: str) -> list[str]:
    """What makes the C compiler link a `library_file`."""
    folder, name = os.path.split(file)
    if folder and os.path.exists(file):
        return [file, "-Xlinker", "-rpath", "-Xlinker", folder]
    searched = [f"-L{each}" for each in _searched_folders()]
    if not _IS_MACOS:
        return [*searched, f"-l:{name}"]
    # Apple's own libraries are in no file, and its linker takes only their short names.
    if ".framework" in folder:
        return ["-framework", name]
    return [*searched, "-l" + name.removeprefix("lib").removesuffix(".dylib")]


def candidate_files(name: str) -> list[str]:
    """Where the dynamic loader looks for a library before it turns to the system's."""
    files = (name, f"lib{name}{_SUFFIX}")
    return [os.path.join(folder, file) for folder in ("", *_searched_folders()) for file in files]


def _searched_folders() -> list[str]:
    variable = "DYLD_LIBRARY_PATH" if _IS_MACOS else "LD_LIBRARY_PATH"
    return [folder for folder in os.environ.get(variable, "").split(os.pathsep) if folder]


def _open(name: str) -> ctypes.CDLL:
    """`name` is a path, a file's name such as libz.so.1, or what follows -l."""
    if "/" in name or (_SUFFIX in name and os.path.isfile(name)):
        return ctypes.CDLL(os.path.abspath(name))
    try:
        return ctypes.CDLL(name if _SUFFIX in name else f"lib{name}{_SUFFIX}")
    except OSError:
        from ctypes.util import find_library  # It is slow, but knows libraries' version numbers.

        found = find_library(name.removeprefix("lib")) if name else None
        if found is None:
            raise
        return ctypes.CDLL(found)


def _find(symbol: str, libraries: list[ctypes.CDLL]) -> int | None:
    for library in libraries:
        try:
            return ctypes.cast(library[symbol], ctypes.c_void_p).value
        except AttributeError:
            pass
    return None
