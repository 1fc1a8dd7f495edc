"""Compiles the compiler's passes, which also run, more slowly, as the plain Python they are."""

from __future__ import annotations

import re
from pathlib import Path

from gvm.buildglue import checkout, files, toolchain
from gvm.buildglue.translation import definitions, modules

_FOLDERS = ("primitives", "frontend", "ir", "vm")
# A module asks to be compiled in its first line. With `machine-int`, its `int` is a C integer.
_MARKER = re.compile(r"# translate: cython(, machine-int)?\n")
_GUARD = "frontend/stack_guard.pxd"

_DIRECTIVES = [
    *("annotation_typing=False", "binding=False", "auto_pickle=False", "overflowcheck=True"),
    "nonecheck=True",
]
_FLAGS = ["-O1", "-DCYTHON_USE_SYS_MONITORING=0"]


def build_passes() -> list[str]:
    Path(checkout.stamp_path("passes")).unlink(missing_ok=True)  # Old and new must never mix.
    texts = {source: (files.ROOT / source).read_text("utf-8") for source in _sources()}
    compile_passes("passes", texts, Path(checkout.PASSES))
    return files.with_folders([*texts, _GUARD])


def compile_passes(workspace_name: str, python_texts: dict[str, str], destination: Path) -> None:
    """Leave in `destination` an extension for each module that is worth it, and no others."""
    texts = _translate(python_texts) | {_GUARD: (files.ROOT / _GUARD).read_text("utf-8")}
    with files.locked(files.LOCKS / f"{workspace_name}-workspace"):
        _compile(toolchain.Workspace(workspace_name, texts), destination)


def _compile(workspace: toolchain.Workspace, destination: Path) -> None:
    texts, flags = workspace.texts, [*_FLAGS, *toolchain.all_or_none(toolchain.GCC_SHORTCUTS)]

    def build(source: str) -> Path:
        output = destination / (source.removesuffix(".pyx") + checkout.EXTENSION_SUFFIX)
        workspace.link([workspace.compile(source, _DIRECTIVES, flags)], output)
        return output

    sources = [source for source in texts if source.endswith(".pyx")]
    outputs = workspace.in_parallel("the compiler", build, sources)
    for path in destination.rglob("*" + checkout.EXTENSION_SUFFIX):
        if path not in outputs:
            path.unlink()


def _translate(texts: dict[str, str]) -> dict[str, str]:
    found: dict[str, definitions.Module] = {}
    for source, text in texts.items():
        name = files.module_name(source).removesuffix(".__init__")
        marker = _MARKER.match(text)
        if marker is None and text.startswith("# translate"):
            raise checkout.BuildError(f"{source}: its first line is not a known marker")
        small_ints = marker is not None and marker[1] is not None
        found[name] = definitions.Module(name, text, found, marker is not None, small_ints)
    definitions.link(found)
    return modules.translate(list(found.values()))


def _sources() -> list[str]:
    return [source for source in files.sources(*_FOLDERS) if source.endswith(".py")]
