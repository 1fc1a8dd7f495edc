"""A long compilation shows a line on a terminal, and takes it away again."""

import os
import sys
from pathlib import Path

import pexpect
import pyte

# The compiler waits at the pipe until the test has seen the line.
PROGRAM = 'use "slow.sml";\nval () = print "done\\n"\n'


def test_the_line_comes_and_goes():
    os.mkfifo("slow.sml")
    Path("main.sml").write_text(PROGRAM)
    words = ["-m", "gvm", "run", "main.sml"]
    process = pexpect.spawn(sys.executable, words, env={**os.environ, "TERM": "xterm"}, timeout=60)
    process.expect(rb"\[\d+ s\] compiling")
    shown = process.before + process.after
    Path("slow.sml").write_text("val x = 1")
    screen = pyte.Screen(80, 3)
    pyte.ByteStream(screen).feed(shown + process.read())
    assert [line.rstrip() for line in screen.display] == ["done", "", ""]
