"""The top level on a real pseudo-terminal, as a terminal emulator shows it."""

import os
import re
import time

import pexpect
import pyte
import pytest

from support import COMMAND, ROOT, gvm

UP = "\x1b[A"
LEFT = "\x1b[D"


class Terminal:
    def __init__(self, folder, columns=50, **environment):
        self.screen = pyte.Screen(columns, 60)
        self.stream = pyte.ByteStream(self.screen)
        self.process = pexpect.spawn(
            COMMAND[0],
            COMMAND[1:],
            env={**os.environ, "TERM": "xterm", "XDG_STATE_HOME": str(folder)} | environment,
            dimensions=(60, columns),
            cwd=folder,
        )
        self.process.delaybeforesend = None
        self.wait_for("-")

    def lines(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip().split("\n")

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "\n".join(self.lines())
            try:
                self.stream.feed(self.process.read_nonblocking(1 << 16, 0.1))
            except pexpect.TIMEOUT:
                pass

    def wait_for(self, *last_lines):
        self.wait_until(lambda: tuple(self.lines()[-len(last_lines) :]) == last_lines)

    def type(self, keys, *last_lines):
        self.process.send(keys)
        self.wait_for(*last_lines)

    def leave(self):
        self.process.sendeof()
        self.process.expect(pexpect.EOF)
        return self.process.wait()


@pytest.fixture
def terminal(tmp_path):
    opened = Terminal(tmp_path)
    yield opened
    opened.process.close(force=True)


def test_edits_lines_and_needs_no_semicolon(terminal):
    terminal.type("1 + 1\r", "- 1 + 1", "val it = 2 : int", "-")
    terminal.type(f"2 * 3{LEFT}1\r", "- 2 * 13", "val it = 26 : int", "-")
    terminal.type("let val x = 5\r", "- let val x = 5", "=")
    terminal.type("in x end\r", "= in x end", "val it = 5 : int", "-")
    terminal.type("1\x1b\r+ 2\r", "- 1", "= + 2", "val it = 3 : int", "-")
    terminal.type("fun f 0 = true\r", "  not matched: 1", "val f = fn : int -> bool", "-")
    terminal.type("| f _ = false\r", "- | f _ = false", "val f = fn : int -> bool", "-")
    terminal.type("(f 0, f 1)\r", "val it = (true, false) : bool * bool", "-")
    terminal.type("(1\r\r\r", "  hint: close the `(` with `)`", "-")
    assert terminal.leave() == 0


def test_pastes_and_fits_the_width(terminal):
    pasted = "fun g 0 = 10\r\t| g n = n * 100;\rList.tabulate (14, g)"
    terminal.type(
        f"\x1b[200~{pasted}\x1b[201~\r",
        "val g = fn : int -> int",
        "val it =",
        "  [10, 100, 200, 300, 400, 500, 600, 700, 800,",
        "   900, 1000, 1100, 1200, 1300] : int list",
        "-",
    )


def test_completes_and_highlights(terminal):
    terminal.type("val marmalade = 1\r", "val marmalade = 1 : int", "-")
    terminal.type("if marm\t", "- if marmalade")
    terminal.type(" < List.len\t", "- if marmalade < List.length")
    row = terminal.screen.buffer[terminal.screen.cursor.y]
    assert (row[2].fg, row[5].fg) == ("magenta", "default")
    terminal.process.send("\x03List.fold\t")
    terminal.wait_until(lambda: all(f"fold{side}" in "".join(terminal.lines()) for side in "lr"))
    assert any("foldl" in line and "'a * 'b" in line for line in terminal.lines())


def test_ctrl_c_returns_to_the_prompt(terminal):
    terminal.type("val kept = [1]\r", "val kept = [1] : int list", "-")
    terminal.type('(print "go\\n"; while true do ())\r', "go")
    terminal.type("\x03", "interrupted", "-")
    terminal.type("half typed", "- half typed")
    terminal.type("\x03", "- half typed", "-")
    terminal.type("kept\r", "val it = [1] : int list", "-")


def test_a_program_reads_the_terminal(terminal):
    terminal.type('(print "?\\n"; TextIO.inputLine TextIO.stdIn)\r', "?")
    terminal.type("hi\r", 'val it = SOME "hi\\n" : string option', "-")


def test_history_lasts_across_runs(terminal, tmp_path):
    terminal.type('("é" ^\r"x")\r', 'val it = "\\195\\169x" : string', "-")
    assert terminal.leave() == 0
    with (tmp_path / "gvm/history").open("ab") as history:
        history.write(b'"half \xff writ')
    second = Terminal(tmp_path)
    second.type(UP, '- ("é" ^', '= "x")')
    second.type("\r", 'val it = "\\195\\169x" : string', "-")
    assert second.leave() == 0


def test_an_editors_dumb_terminal_gets_plain_prompts(tmp_path):
    terminal = Terminal(tmp_path, TERM="dumb")
    terminal.type("1 +\r", "- 1 +", "=")
    terminal.type("1;\r", "= 1;", "val it = 2 : int", "-")
    assert terminal.leave() == 0


def test_a_line_that_cannot_start_an_input_continues_the_last(terminal):
    terminal.type("hd [] + 1\r", "-")
    terminal.type("handle Empty => 4\r", "val it = 4 : int", "-")
    terminal.type("it + 1\r", "val it = 5 : int", "-")
    terminal.type("* 10\r", "val it = 14 : int", "-")  # `it` is still 4 there.
    terminal.type("> 13\r", "val it = true : bool", "-")
    terminal.type("andalso false\r", "val it = false : bool", "-")
    terminal.type("val items = [length [1]]\r", "val items = [1] : int list", "-")
    terminal.type("val items = 2 :: items\r", "val items = [2, 1] : int list", "-")
    terminal.type("@ items\r", "val items = [2, 1, 1] : int list", "-")
    terminal.type("7\r:: items\r", "val it = [7, 2, 1, 1] : int list", "-")


def test_the_tutorial_is_what_happens(tmp_path):
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    by_kind = {kind: "".join(text for each, text in blocks if each == kind) for kind, _ in blocks}
    (tmp_path / "greet.sml").write_text(by_kind["sml"])
    for example in by_kind["console"].split("$ gvm ")[1:]:
        command, _, output = example.partition("\n")
        assert gvm(*command.split(), cwd=tmp_path) == (0, output, "")

    terminal = Terminal(tmp_path, columns=100)
    for exchange in re.split(r"^(?=- )", by_kind["repl"], flags=re.MULTILINE)[1:]:
        lines = exchange.splitlines()
        typed = [line[2:] for line in lines if line.startswith(("- ", "= "))]
        # Where a line has no indentation, Ctrl-U takes back what it has copied.
        keys = "".join(f"{line}\r" if line[0] == " " else f" \x15{line}\r" for line in typed)
        terminal.type(keys, *lines, "-")
    assert terminal.leave() == 0


def test_ctrl_c_stops_the_compiler(terminal, tmp_path):
    os.mkfifo(tmp_path / "slow.sml")
    terminal.type("val kept = 1\r", "val kept = 1 : int", "-")
    terminal.process.send('use "slow.sml"\r')
    with (tmp_path / "slow.sml").open("w") as file:  # It opens once the compiler is reading.
        terminal.process.send("\x03")
        terminal.wait_until(lambda: "^C" in terminal.lines()[-1])
        file.write("val kept = 2 val _ = while true do ()")
    terminal.wait_for("interrupted", "-")
    terminal.type("kept\r", "val it = 1 : int", "-")
