"""Keeps a checkout from running stale code.

Each product has a stamp that lists the sources it was made from. A stale product is rebuilt when
it is first needed; stale compiled passes are just left aside. Every start in a checkout runs
this module, so it imports next to nothing.
"""

from __future__ import annotations

import marshal
import os
import sys
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    ModuleSpec,
    SourceFileLoader,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    # For each source file or folder: its modification time, size and digest.
    Stamp = dict[str, tuple[int, int, bytes]]

ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
BUILD = f"{ROOT}/build/{sys.implementation.cache_tag}"
# Both mirror the installed package.
PRODUCTS = f"{BUILD}/products"
PASSES = f"{BUILD}/passes"

EXTENSION_SUFFIX = EXTENSION_SUFFIXES[0]
SOURCE_SUFFIXES = (
    ".py",
    ".pyx",
    ".pxd",
    ".h",
    ".sml",
    ".sig",
    ".fun",
    ".mlb",
    ".txt",
    ".lua",
    ".js",
)
TABLES_MODULE = "gvm.frontend.syntax.tables"
# Built files that are not named after their product.
MADE_WITH = {"declarations": "environment", "fixities": "environment", "libgvm.a": "runtime"}

# The sources of every product that this process has used.
used_sources: set[str] = set()
_freshness: dict[str, bool] = {}
_unchanged: Stamp = {}  # Products share most of their sources.


class BuildError(ImportError):
    """Its message is ready to show."""


def module_path(name: str) -> str:
    """Where a module lies inside the installed package, without a suffix."""
    return name.removeprefix("gvm.").replace(".", "/")


def digest_source(path: str) -> bytes:
    """A folder's content is the list of the source files in it."""
    from importlib.util import source_hash  # Only once a file has been touched: it is slow to load.

    if os.path.isdir(path):
        names = sorted([name for name in os.listdir(path) if name.endswith(SOURCE_SUFFIXES)])
        return source_hash(os.fsencode("/".join(names)))
    with open(path, "rb") as file:
        return source_hash(file.read())


def stamp_path(product: str) -> str:
    return f"{BUILD}/stamps/{product}"


def is_fresh(product: str, unchanged: Stamp | None = None) -> bool:
    """Sources that are listed alike in `unchanged` are not looked at, and the rest are added."""
    unchanged = {} if unchanged is None else unchanged
    try:
        with open(stamp_path(product), "rb") as file:
            stamp: Stamp = marshal.loads(file.read())
        for source, facts in stamp.items():
            if unchanged.get(source) == facts:
                continue
            modified, size, digest = facts
            path = f"{ROOT}/{source}"
            status = os.stat(path)
            touched = status.st_mtime_ns != modified or status.st_size != size
            if touched and digest_source(path) != digest:
                return False
            unchanged[source] = facts
    except (OSError, EOFError, ValueError):
        return False
    used_sources.update(stamp)
    return True


def require(product: str) -> None:
    """Rebuild `product` if it is stale."""
    if product in _freshness:
        return
    keep_stale = os.environ.get("GVM_REBUILD") == "no" and os.path.exists(stamp_path(product))
    if not keep_stale and not is_fresh(product, _unchanged):
        _rebuild(product)
        is_fresh(product)  # Notes its sources.
    _freshness[product] = True


def _rebuild(product: str) -> None:
    import subprocess

    if os.isatty(2):
        print(f"gvm: building {product}", file=sys.stderr)
    build = subprocess.run(
        [sys.executable, "-m", "gvm.buildglue", product],
        cwd=ROOT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        check=False,
    )
    if build.returncode:
        raise BuildError(f"this checkout has changed, and rebuilding failed\n{build.stdout}")


def _passes_are_fresh() -> bool:
    # Decided once: compiled passes work only with each other.
    if "passes" not in _freshness:
        is_wanted = os.environ.get("GVM_PASSES") != "python"
        _freshness["passes"] = is_wanted and is_fresh("passes", _unchanged)
    return _freshness["passes"]


def _spec(name: str, path: str) -> ModuleSpec:
    """As `importlib.util.spec_from_file_location`, whose module is slow to import."""
    loader = SourceFileLoader if path.endswith(".py") else ExtensionFileLoader
    spec = ModuleSpec(name, loader(name, path), origin=path)
    spec.has_location = True
    return spec


class _BuiltModuleFinder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if not name.startswith("gvm."):
            return None
        stem = module_path(name)
        if name == TABLES_MODULE:
            require("tables")
            return _spec(name, f"{PRODUCTS}/{stem}.py")
        if _exists(f"{ROOT}/{stem}.pyx"):
            require(name)
            return _spec(name, f"{PRODUCTS}/{stem}{EXTENSION_SUFFIX}")
        if _exists(f"{PASSES}/{stem}{EXTENSION_SUFFIX}") and _passes_are_fresh():
            return _spec(name, f"{PASSES}/{stem}{EXTENSION_SUFFIX}")
        return _source_spec(name, path or ())


def _source_spec(name: str, folders: Sequence[str]) -> ModuleSpec | None:
    """Python would find it too, but only after listing each folder."""
    for folder in folders:
        stem = f"{folder}/{name.rpartition('.')[2]}"
        if _exists(f"{stem}.py"):
            return _spec(name, f"{stem}.py")
        if _exists(f"{stem}/__init__.py"):
            spec = _spec(name, f"{stem}/__init__.py")
            spec.submodule_search_locations = [stem]
            return spec
    return None


def _exists(path: str) -> bool:
    return os.access(path, os.F_OK)  # Unlike `os.path.exists`, it raises nothing inside.


def serve_built_modules() -> None:
    sys.meta_path.insert(0, _BuiltModuleFinder())
