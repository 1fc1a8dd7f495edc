"""A piped top level and `TextIO.stdIn` take their turns at one input."""

import pytest

from support import gvm


def answers(text):
    result = gvm(stdin=text)
    assert (result.status, result.err) == (0, "")
    return [line.partition(" = ")[2].partition(" : ")[0] for line in result.out.splitlines()]


def test_a_program_reads_the_lines_after_its_own():
    text = "TextIO.inputLine TextIO.stdIn;\nhello\n1;\nTextIO.inputAll TextIO.stdIn;\n2;\n"
    assert answers(text) == [r'SOME "hello\n"', "1", r'"2;\n"']


def test_what_a_program_leaves_of_a_line_is_the_top_level_s():
    text = "TextIO.inputN (TextIO.stdIn, 2);\nab1;\nTextIO.lookahead TextIO.stdIn;\n23;\n"
    assert answers(text) == ['"ab"', "1", 'SOME #"2"', "23"]


def test_buffered_input_counts_as_ready():
    assert answers("TextIO.canInput (TextIO.stdIn, 2);\n1;\n") == ["SOME 2", "1"]


def test_nothing_is_lost_past_the_first_buffer():
    data = "x" * 100_000
    text = f"size (valOf (TextIO.inputLine TextIO.stdIn));\n{data}\n(* {data} *) 7;\n"
    assert answers(text) == ["100001", "7"]


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_any_line_ending_works(ending):
    lines = ["1", "+ 1;", ":type 3", '"a\\', '\\b";', "TextIO.input1 TextIO.stdIn;", "x4;"]
    result = gvm(stdin=ending.join(lines))
    assert result == gvm(stdin="\n".join(lines))
    assert result.out.endswith('val it = SOME #"x" : char option\nval it = 4 : int\n')
