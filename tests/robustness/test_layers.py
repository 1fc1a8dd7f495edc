"""Imports run downward only, as the table in docs/architecture.md says."""

import re

from gvm.buildglue.files import FOLDERS
from support import ROOT

# What each folder builds on. It may also import whatever those do.
BELOW = {
    "cli": ["perf"],
    "perf": ["gvm"],
    "gvm": ["backends"],
    "backends": ["ffi"],
    "ffi": ["vm"],
    "vm": ["ir", "runtime"],
    "runtime": ["gc"],
    "ir": ["frontend"],
    "frontend": ["shaders", "primitives"],
    "primitives": [],
    "lib": [],
    "shaders": [],
    "gc": [],
    "basis": [],
}
EXCEPTIONS = {
    ("gvm/__main__.py", "cli"),  # The entry point.
    ("gvm/__init__.py", "buildglue"),  # A checkout builds itself.
    ("gvm/built.py", "buildglue"),
    ("backends/c/executable.py", "gvm"),  # `gvm.built` finds the runtime library.
}
IMPORT = re.compile(
    r"^\s*(?:from|import|cimport) gvm\b(?:\.(\w+)| import ([\w, ]+))?", re.MULTILINE
)


def reachable(folder):
    return {folder}.union(*map(reachable, BELOW[folder]))


def imported_folders(text):
    for module, names in IMPORT.findall(text):
        for name in (module or names).split(","):
            yield name.strip() if name.strip() in (*BELOW, "buildglue") else "gvm"


def test_every_folder_has_a_layer():
    assert set(FOLDERS) <= set(BELOW)


def test_each_form_of_import_is_seen():
    text = "from gvm.vm.x cimport y\n  import gvm.ir.nodes\nfrom gvm import cli, cache\nimport gvm"
    assert list(imported_folders(text)) == ["vm", "ir", "cli", "gvm", "gvm"]


def test_imports_run_downward():
    upward = {
        (path.relative_to(ROOT).as_posix(), imported)
        for folder in BELOW
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd")
        for imported in imported_folders(path.read_text("utf-8"))
        if imported not in reachable(folder)
    }
    assert upward - EXCEPTIONS == set()
