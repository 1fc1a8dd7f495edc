"""Every back end must agree with the reference interpreter on programs that nobody wrote.

For a longer search, run `differential.py`.
"""

import subprocess
import sys

import pytest
from differential import shrink

from support import ROOT, program


@pytest.mark.parametrize(
    "search",
    [
        "1 300 --backends=vm",
        "601 650 --backends=vm --verify",
        "301 308 --backends=vm --verify --size=24 --depth=4 --batch=2",
        "401 425 --backends=c",
        "501 550 --backends=lua,luajit,js",
    ],
)
def test_the_back_ends_agree_with_the_reference(search):
    if "js" in search:
        program("node"), program("luajit"), program("lua5.4")
    command = [sys.executable, ROOT / "tests/language/differential.py", *search.split()]
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


def test_shrinking_keeps_only_what_a_failure_needs():
    assert shrink(list(range(40)), lambda rest: {7, 31} <= set(rest)) == [7, 31]
