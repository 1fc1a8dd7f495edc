"""Each golden program, with a file for each declaration, passes its forms through interfaces."""

from pathlib import Path

import pytest
from unit_support import run

from gvm.compile import basis_image, large_stack
from gvm.frontend.source import Source
from gvm.frontend.syntax.parser import parse
from support import ROOT

GOLDEN = ROOT / "tests" / "golden"
PROGRAMS = sorted([*GOLDEN.glob("language/*.sml"), *GOLDEN.glob("types/*.sml")])


def split(program):
    """Plain `val`s in a row stay together, which keeps the files few."""
    data = program.read_bytes()
    tree = large_stack.call(lambda: parse(Source("", data), basis_image.fixities()))
    cuts, was_plain = [0], False
    for declaration in [each for group in tree.groups for each in group][1:]:
        start = declaration.span.start
        is_plain = data.startswith((b"val ()", b"val _"), start)
        if data[start - 1 : start] == b"\n" and not (is_plain and was_plain):
            cuts.append(start)
        was_plain = is_plain
    files = [Path(f"{number}.sml") for number in range(len(cuts))]
    for file, start, end in zip(files, cuts, [*cuts[1:], len(data)], strict=True):
        file.write_bytes(data[start:end])
    return files


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_split_program(program, capfd):
    files = split(program)
    expected = run(files, capfd, False)
    assert run(files, capfd, True) == expected
    files[-1].write_bytes(files[-1].read_bytes() + b"\n(* edited *)")
    assert run(files, capfd, True) == expected
