"""Each machine back end has exactly the primitives of the table, and the layout is written once."""

import re
import subprocess

from gvm import built
from gvm.ir.low.operations import OPERATIONS
from gvm.primitives import PRIMITIVES, RUNTIME_FUNCTIONS, control, generate
from gvm.primitives.entry import GUARDED, INLINE, LOWERED, OVERFLOWS
from gvm.vm.emit.operations import RULES
from support import ROOT

IN_PLACE = [entry for entry in PRIMITIVES.values() if entry.made in (INLINE, GUARDED)]


def test_the_vm_has_a_rule_for_just_what_is_done_in_place():
    keys = {"integer_key", "tag_key"}  # Only a switch reads these.
    assert {*RULES, *keys} == {entry.name for entry in IN_PLACE + OPERATIONS}


def test_the_prelude_defines_just_what_is_done_in_place():
    prelude = (ROOT / "backends/c/prelude.h").read_text()
    defined = set(re.findall(r"^(?:#define|INLINE \w+) (\w+)", prelude, re.MULTILINE))
    wanted = {check.test for entry in IN_PLACE for check in entry.checks} - {""}
    for entry in IN_PLACE:
        is_shortcut = entry.made == GUARDED and entry.collects
        suffix = "_overflows" if OVERFLOWS in entry.checks else "_is_big" if is_shortcut else ""
        wanted.add(entry.name + suffix)
    assert wanted - defined == set()
    assert defined & set(PRIMITIVES) - wanted == set()


def test_the_runtime_defines_just_the_rest():
    listing = subprocess.check_output(["nm", "-g", built.path("libgvm.a")], text=True, timeout=60)
    defined = set(re.findall(r" T _?gvm_(\w+)$", listing, re.MULTILINE))
    only_in_vm = {"foreign_call", "foreign_host_call", *control.NAMES}
    assert defined & set(PRIMITIVES) | only_in_vm == set(RUNTIME_FUNCTIONS)


def test_no_back_end_is_left_to_implement_what_lowering_does():
    assert not {name for name in RULES if name in PRIMITIVES and PRIMITIVES[name].made == LOWERED}


def test_the_copies_of_the_layout_are_current():
    stale = [path for path, text in generate.current_texts().items() if path.read_text() != text]
    assert not stale, "run python -m gvm.primitives.generate"
