"""The products of the build. Each recipe makes one, and names the sources that it read."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import marshal
import os
import py_compile
import sys
from collections.abc import Callable
from pathlib import Path

from gvm.buildglue import checkout, files, store

# What a compiled program depends on, besides its own text.
_COMPILER_FOLDERS = ("gvm", *(name for name in files.FOLDERS if name not in ("cli", "perf")))
# How many earlier versions of a product are tried before it is made again.
_VERSIONS_TRIED = 30
_PLATFORM = f"{sys.platform}-{os.uname().machine}"

# The files made, by their place in the package; and the sources read, other than by import.
Made = tuple[dict[str, bytes], list[str]]


def _tables() -> Made:
    from gvm.frontend.syntax.grammar import tables_source

    return {checkout.module_path(checkout.TABLES_MODULE) + ".py": tables_source().encode()}, []


def _environment() -> Made:
    from gvm.compile.image_builder import elaborate_basis
    from gvm.frontend.diagnostics import StaticError

    try:
        parts = elaborate_basis()
    except StaticError as error:
        raise checkout.BuildError(str(error)) from None
    return {f"built/{name}": data for name, data in parts.items()}, files.sources("basis")


def _library() -> Made:
    from gvm.compile.image_builder import optimise_basis

    return {"built/library": optimise_basis()}, []


def _reporter() -> Made:
    from gvm.compile.image_builder import compile_reporter

    return {"built/reporter": compile_reporter()}, []


def _native_reporter() -> Made:
    from gvm.compile.image_builder import compile_native_reporter

    return {"built/reporter.o": compile_native_reporter()}, files.sources("backends/c")


def _identity() -> Made:
    sources = files.sources(*_COMPILER_FOLDERS)
    digests = [checkout.digest_source(str(files.ROOT / source)) for source in sources]
    # The cache holds machine code, and unlike computers may share a home folder.
    identity = hashlib.blake2b(b"".join([_PLATFORM.encode(), *digests])).digest()
    return {"built/identity": identity}, files.with_folders(sources)


def _runtime() -> list[str]:
    from gvm.buildglue.native import build_runtime

    return build_runtime()


def _extension(name: str) -> list[str]:
    from gvm.buildglue.native import build_extension

    return build_extension(name)


def _passes() -> list[str]:
    from gvm.buildglue.passes import build_passes

    return build_passes()


# These depend on CC and CFLAGS too; the store holds their single steps.
_NATIVE_RECIPES = {"passes": _passes, "runtime": _runtime}
_DATA_RECIPES: dict[str, Callable[[], Made]] = {
    "tables": _tables,
    "environment": _environment,
    "library": _library,
    "reporter": _reporter,
    "reporter.o": _native_reporter,
    "identity": _identity,
}
NAMES = [*_NATIVE_RECIPES, *_DATA_RECIPES]


def build(product: str) -> None:
    """Make a product of NAMES or an extension module, and stamp it. Call once a process."""
    with files.locked(files.LOCKS / product):
        if product in _DATA_RECIPES and checkout.is_fresh(product):
            return
        before = _describe_sources()  # So an edit during the build leaves the product stale.
        checkout.used_sources.clear()
        if product in _DATA_RECIPES:
            inputs = _restore(product, before) or _make_data(product, before)
        else:
            recipe = _NATIVE_RECIPES.get(product, functools.partial(_extension, product))
            inputs = _all_inputs(recipe(), before)
        stamp = {source: before[source] for source in inputs}
        files.write(Path(checkout.stamp_path(product)), marshal.dumps(stamp))
    store.trim()


def _make_data(product: str, sources: checkout.Stamp) -> list[str]:
    outputs, read = _DATA_RECIPES[product]()
    _install(outputs)
    inputs = _all_inputs(read, sources)
    digests = {source: sources[source][2] for source in inputs}
    after = _describe_sources()
    if all(after.get(source) == sources[source] for source in inputs):
        name = f"{_store_prefix(product)}-{store.key(digests.values())}"
        store.get(name, lambda: marshal.dumps(digests) + marshal.dumps(outputs))
    return inputs


def _restore(product: str, sources: checkout.Stamp) -> list[str]:
    """Install a stored version that was made from these very sources, and name them."""
    for entry in store.entries(_store_prefix(product))[:_VERSIONS_TRIED]:
        with contextlib.suppress(FileNotFoundError), entry.open("rb") as file:
            digests: dict[str, bytes] = marshal.load(file)
            if all(name in sources and sources[name][2] == digests[name] for name in digests):
                _install(marshal.load(file))
                os.utime(entry)
                return list(digests)
    return []


def _store_prefix(product: str) -> str:
    return f"{product}.{sys.implementation.cache_tag}.{_PLATFORM}"


def _install(outputs: dict[str, bytes]) -> None:
    for name, data in outputs.items():
        path = files.PRODUCTS / name
        files.write(path, data)
        if path.suffix == ".py":
            mode = py_compile.PycInvalidationMode.CHECKED_HASH
            py_compile.compile(str(path), invalidation_mode=mode)


def _all_inputs(read: list[str], sources: checkout.Stamp) -> list[str]:
    return sorted({*read, *checkout.used_sources, *_imported_sources()} & sources.keys())


def _describe_sources() -> checkout.Stamp:
    stamp = {}
    for source in files.with_folders(files.sources(*_COMPILER_FOLDERS, "buildglue")):
        path = files.ROOT / source
        status = path.stat()
        stamp[source] = (status.st_mtime_ns, status.st_size, checkout.digest_source(str(path)))
    return stamp


def _imported_sources() -> list[str]:
    """Every path at which a loaded module of gvm might have its source."""
    stems = [checkout.module_path(name) for name in sys.modules if name.startswith("gvm.")]
    return [
        f"{folder}{stem}{suffix}"
        for stem in stems
        for folder in ("", "gvm/")
        for suffix in (".py", "/__init__.py")
    ]
