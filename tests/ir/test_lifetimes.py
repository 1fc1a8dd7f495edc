"""A top-level value is freed at its last use, whatever surrounds that."""

import pytest

from support import output_of

# Held from its head, each stream would take more than twice the heap.
STREAMS = """
datatype s = C of int * s Lazy.susp
fun from n = C (n, Lazy.delay (fn () => from (n + 1)))
fun drop (0, s) = s | drop (n, C (_, t)) = drop (n - 1, Lazy.force t)
fun head (C (x, _)) = x
fun say n = print (Int.toString n ^ " ")
val zero = length (CommandLine.arguments ())
val far = 500000
"""
FILLER = 'val () = if zero > 0 then print "never" else ()\n' * 40
LONG = '; print (if zero > 0 then Int.toString (zero * 3) else "")' * 12
USES = {
    "if": "val () = if head (drop (far, s)) > 0 then say far else say 0",
    "case": "val () = case drop (far, s) of C (0, _) => say 0 | C (n, _) => say n",
    "handle": "val () = say (head (drop (far, s))) handle Div => say 0",
    "pattern": "val (n, C (m, _)) = (head s, drop (far, s)) val () = say (n + m)",
    "earlier use": "val x = head s val r = drop (far, s) val () = say (head r + x)",
    "far away": f"{FILLER} val () = say (head (drop (far, s)))",
    "loop": "val r = ref s val () = (while head (!r) < far do r := drop (1, !r); say (head (!r)))",
    "local function": "val () = let fun go 0 = head (drop (far, s)) | go n = go (n - 1) "
    "in say (go (zero + 1)) end",
    "main": f"fun main () = (say (head (drop (far, s))){LONG}) val () = main ()",
    "second call": f"fun nth n = head (drop (n, s)) before (ignore n{LONG}) "
    "val x = nth 0 val () = say (x + nth far)",
    "suspension": "val t = C (0, Lazy.delay (fn () => s)) val () = say (head (drop (far + 1, t)))",
    "closure": "val later = if zero = 0 then Lazy.delay (fn () => s) else Lazy.value s "
    "val () = say (head (drop (far, Lazy.force later)))",
    "structure": "structure S = struct val t = s end "
    "val () = if zero = 0 then say (head (drop (far, S.t))) else ()",
    "shared function": "fun first n = if n = 0 then head s else 1 + first (n - 1) "
    "val x = first zero val y = first (zero + 1) "
    "val () = if y > x then say (head (drop (far, s))) else ()",
    "after a shared function": "fun rest n = if n = 0 then s else drop (1, rest (n - 1)) "
    "val t = rest zero val () = if zero = 0 then say (head (drop (far, t))) else ()",
}


@pytest.mark.parametrize("use", USES)
def test_a_stream_is_not_held_by_its_name(use):
    program = f"{STREAMS} val s = from zero {USES[use]}"
    assert output_of(program, "--max-heap=8M") == "500000 "


@pytest.mark.parametrize("backend", ["c", "lua", "luajit", "js"])
def test_on_the_other_back_ends(backend):
    program = STREAMS + "\n".join(f"val s = from zero {use}" for use in USES.values())
    limit = "--max-heap=8M" if backend == "c" else "--max-heap=32M"
    assert output_of(program, f"--backend={backend}", limit, timeout=180) == "500000 " * len(USES)


def test_a_value_lives_while_a_closure_can_read_it():
    program = """
        val table = Array.tabulate (3, fn n => n * n)
        fun look n = if n > 2 then look (n - 3) + 1 else Array.sub (table, n)
        val () = OS.Process.atExit (fn () => print (Int.toString (look 5)))
        val () = if look 1 > 0 then print "first " else ()
        val () = print "last "
    """
    assert output_of(program, "--gc-stress") == "first last 5"
