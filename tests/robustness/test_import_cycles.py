"""No module imports itself by way of others: not inside a function, nor just for annotations."""

import re
from graphlib import CycleError, TopologicalSorter

import pytest

from gvm.buildglue.files import FOLDERS
from support import ROOT

IMPORT = re.compile(
    r"^\s*(?:from (gvm[\w.]*) c?import (\([^)]*\)|.*)|c?import (gvm[\w.]*))", re.MULTILINE
)


def sources():
    """Each module's name and text. A Cython module's declarations are a module of their own."""
    for folder in {*FOLDERS, "gvm", "buildglue"}:
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".py", ".pyx", ".pxd"):
                parts = path.relative_to(ROOT).with_suffix("").parts
                name = ".".join(["gvm", *parts[folder == "gvm" :]]).removesuffix(".__init__")
                yield name + ".pxd" * (path.suffix == ".pxd"), path.read_text("utf-8")


def imported(text, modules):
    for match in IMPORT.finditer(text):
        package, members, whole = match.groups()
        suffix = ".pxd" if "cimport" in match[0] else ""
        names = [f"{package}.{name}" for name in re.findall(r"\w+", members or "")]
        submodules = [name + suffix for name in names if name + suffix in modules]
        yield from submodules
        if whole or len(submodules) < len(names):
            yield (whole or package) + suffix


def check(modules):
    graph = {name: set(imported(text, modules)) - {name} for name, text in modules.items()}
    # The package loads its API on demand, and every module is inside the package.
    graph["gvm"] = set()
    TopologicalSorter(graph).prepare()


@pytest.mark.parametrize(
    "line", ["import gvm.a", "from gvm import c, a", "  from gvm.a import (\n f,\n)"]
)
def test_each_form_of_import_is_seen(line):
    with pytest.raises(CycleError):
        check({"gvm.a": "from gvm.b import g", "gvm.b": line})


def test_there_is_no_cycle():
    check(dict(sources()))
