"""Finds the sources, and writes outputs so that concurrent builds and runs are safe."""

from __future__ import annotations

import fcntl
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gvm.buildglue import checkout

ROOT = Path(checkout.ROOT)
BUILD = Path(checkout.BUILD)
PRODUCTS = Path(checkout.PRODUCTS)
LOCKS = BUILD / "locks"

# The top-level folders that install inside the `gvm` package.
FOLDERS = (
    *("backends", "basis", "cli", "ffi", "frontend", "gc", "ir", "lib", "perf", "primitives"),
    *("runtime", "shaders", "vm"),
)


def sources(*folders: str) -> list[str]:
    """The source files in and under `folders`, relative to the root."""
    return sorted(
        str(path.relative_to(ROOT))
        for folder in folders
        for path in (ROOT / folder).rglob("*")
        if path.name.endswith(checkout.SOURCE_SUFFIXES) and not path.name.startswith(".")
    )


def is_extension(cython_text: str) -> bool:
    """Does it define anything for Python to import?"""
    return re.search(r"^(def|cpdef|class|cdef class) ", cython_text, re.MULTILINE) is not None


def extension_sources() -> list[str]:
    modules = [path for path in sources(*FOLDERS) if path.endswith(".pyx")]
    return [path for path in modules if is_extension((ROOT / path).read_text("utf-8"))]


def with_folders(paths: list[str]) -> list[str]:
    """`paths` and their folders: a stamp that has a folder notices a new file there."""
    return sorted({*paths, *map(os.path.dirname, paths)})


def module_name(source: str) -> str:
    return "gvm." + os.path.splitext(source)[0].replace("/", ".")


def write(path: Path, data: bytes) -> None:
    """Replace `path` in one step, unless it holds `data` already."""
    if path.exists() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_bytes(data)
    draft.replace(path)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def link_tree() -> None:
    """Lay out `build/tree/gvm` as the installed package, of links, for mypy and editors."""
    package = ROOT / "build/tree/gvm"
    package.mkdir(parents=True, exist_ok=True)
    for link in [*package.iterdir(), *package.parent.iterdir()]:
        if link.is_symlink():
            link.unlink()
    for target in [*(ROOT / "gvm").iterdir(), *(ROOT / name for name in (*FOLDERS, "buildglue"))]:
        if target.name != "__pycache__":
            (package / target.name).symlink_to(os.path.relpath(target, package))
    (package.parent / "setup.py").symlink_to("../../setup.py")
