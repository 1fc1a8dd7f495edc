"""Builds the Cython sources: the runtime library, the VM and the other extension modules.

A `.pyx` file with a top-level `def` or class is a module for Python to import. Any other is plain
native code: it has no initialiser, and is linked into the extensions of its own layer and above.
"""

from __future__ import annotations

import re
import sys
from pathlib import Path

from gvm.buildglue import files, toolchain
from gvm.buildglue.checkout import EXTENSION_SUFFIX, BuildError, module_path

RUNTIME_LIBRARY = files.PRODUCTS / "built/libgvm.a"

_RUNTIME_FOLDERS = ("gc", "runtime")
_EXECUTABLES_ONLY = "runtime/native/"
# For an extension in each folder, the folders whose native code and declarations it may use.
_LAYERS = {
    "gc": ("gc",),
    "runtime": ("gc", "runtime"),
    "vm": ("gc", "runtime", "vm"),
    "ffi": ("gc", "runtime", "vm", "ffi"),
    "frontend": ("frontend",),
    "cli": ("cli",),
}

_DIRECTIVES = [
    *("cdivision=True", "cpow=True", "boundscheck=False", "wraparound=False"),
    *("initializedcheck=False", "auto_pickle=False"),
]
# Every opcode handler ends in a sibling call, which must become a bare jump.
_FLAGS = [
    *("-O2", "-foptimize-sibling-calls", "-fomit-frame-pointer", "-fno-stack-protector"),
    *("-fno-fast-math", "-fno-math-errno", "-ffp-contract=off"),
]
_OPTIONAL_FLAGS = (
    *("-fcf-protection=none", "-fno-plt", "-fno-semantic-interposition"),
    # Packing a handler's stores into vector pairs makes it much slower.
    *("-fno-tree-vectorize", "-fno-tree-slp-vectorize"),
)
# A collector's loops keep their state in registers only if all that they call is inlined.
_COLLECTOR_FLAGS = ("--param=max-inline-insns-single=300",)
# For the thousands of handlers, GCC makes nearly the same code this way, and much sooner.
_GCC_HANDLER_FLAGS = (
    *("-O1", "-fpeephole2", "-fcrossjumping", "-fschedule-insns2", "-falign-functions"),
    *("-falign-jumps", "-freorder-blocks-algorithm=stc", "-freorder-blocks-and-partition"),
    *toolchain.GCC_SHORTCUTS,
)
# With a static initialiser, the compiler drops it and with it every reference to Python.
_WITHOUT_INITIALISER = "-DPyMODINIT_FUNC=static PyObject*"


def compile_everything() -> None:
    """Put every object in the store. One product at a time would leave cores idle."""
    texts = _read(_cython_sources(tuple(_LAYERS))) | _generated_interpreter() | _generated_lexer()
    with files.locked(files.LOCKS / "native"):
        modules = [path for path in texts if path.endswith(".pyx")]
        _compile(toolchain.Workspace("native", texts), modules)


def build_runtime() -> list[str]:
    """Build the static library of collectors and primitives."""
    inputs = _cython_sources(_RUNTIME_FOLDERS)
    with files.locked(files.LOCKS / "native"):
        workspace = toolchain.Workspace("native", _read(inputs))
        workspace.archive(_compile(workspace, _native_modules(workspace)), RUNTIME_LIBRARY)
    return files.with_folders(inputs)


def build_extension(name: str) -> list[str]:
    source = module_path(name) + ".pyx"
    layers = _LAYERS[source.partition("/")[0]]
    inputs = [path for path in _cython_sources(layers) if not path.startswith(_EXECUTABLES_ONLY)]
    texts = _read(inputs)
    if source.startswith(("vm/", "ffi/")):
        texts |= _generated_interpreter()
        inputs += [path for path in files.sources("vm") if path.endswith(".txt")]
    if source.startswith("frontend/lexing/"):
        texts |= _generated_lexer()
    with files.locked(files.LOCKS / "native"):
        workspace = toolchain.Workspace("native", texts)
        objects = _compile(workspace, [source, *_native_modules(workspace)])
        _check_symbols(objects)
        workspace.link(objects, files.PRODUCTS / (module_path(name) + EXTENSION_SUFFIX))
    return files.with_folders(inputs)


def _generated_interpreter() -> dict[str, str]:
    from gvm.vm.interpreter.generate import cython_sources

    return {f"vm/interpreter/{file}": text for file, text in cython_sources().items()}


def _generated_lexer() -> dict[str, str]:
    from gvm.frontend.lexing.generate import cython_declarations

    return {"frontend/lexing/automaton.pxd": cython_declarations()}


def _cython_sources(folders: tuple[str, ...]) -> list[str]:
    return [path for path in files.sources(*folders) if path.endswith((".pyx", ".pxd", ".h"))]


def _read(paths: list[str]) -> dict[str, str]:
    return {path: (files.ROOT / path).read_text("utf-8") for path in paths}


def _native_modules(workspace: toolchain.Workspace) -> list[str]:
    texts = workspace.texts
    modules = [
        path for path in texts if path.endswith(".pyx") and not files.is_extension(texts[path])
    ]
    return sorted(modules, key=lambda path: -len(texts[path]))  # The order of linking.


def _compile(workspace: toolchain.Workspace, modules: list[str]) -> list[Path]:
    flags = [*_FLAGS, *toolchain.supported(_OPTIONAL_FLAGS)]
    collector_flags = toolchain.supported(_COLLECTOR_FLAGS)
    handler_flags = toolchain.all_or_none(_GCC_HANDLER_FLAGS)

    def compile_module(source: str) -> Path:
        extra = [] if files.is_extension(workspace.texts[source]) else [_WITHOUT_INITIALISER]
        extra += collector_flags if source.startswith("gc/") else []
        extra += handler_flags if source.startswith("vm/interpreter/handlers") else []
        return workspace.compile(source, _DIRECTIVES, flags + extra)

    return workspace.in_parallel("the runtime", compile_module, modules)


def _check_symbols(objects: list[Path]) -> None:
    """The linker lets an extension lack symbols, since Python supplies some when it loads."""
    listing = toolchain.run(["nm", "-g", *map(str, objects)])
    prefix = "_" if sys.platform == "darwin" else ""
    symbols = re.findall(rf" (\w) {prefix}(gvm_\w+)$", listing, re.MULTILINE)
    missing = {name for _, name in symbols} - {name for kind, name in symbols if kind != "U"}
    if missing:
        raise BuildError("no `cdef public` definition of " + ", ".join(sorted(missing)))
