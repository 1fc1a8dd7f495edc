"""The reducer must agree with the reference interpreter, and each line must mean the same."""

import os
import sys

import pytest
from stepping_support import COURSE, lines, printed

from gvm.backends.settings import Settings
from gvm.compile import basis_image, large_stack
from gvm.frontend.source import Source
from gvm.frontend.syntax.parser import parse
from gvm.session import Session
from support import ROOT, output_of

sys.path.append(str(ROOT / "tests/language"))
from random_programs import generate

FIRST, LAST = map(int, os.environ.get("GVM_RANDOM_SEEDS", "1-6").split("-"))
REPORT = "val () = report "

PURE = [
    "insert (2, insert (3, insert (1, Leaf)))",
    "let fun even 0 = true | even n = odd (n - 1) and odd 0 = false | odd n = even (n - 1) "
    "in even 3 end",
    "let val x = 1 + 1 val f = fn y => x + y val x = 10 in f x * f 1 end",
    "let fun twice f x = f (f x) in twice (twice (add (fact 2))) 0 end",
    "let fun outer n = let fun go 0 = n | go k = outer (k - 1) + go 0 in go n end in outer 2 end",
    "let val x = 1 local val x = 2 + 0 in val y = x end in (x, y) end",
    "(fn primes => fn f => f primes) 1 (fn x => x :: primes)",
    "let exception E of int in (case check 1 of 0 => 0 | n => raise E n) handle E n => n end",
    "case Shape.Box {height = 2, width = 1 + 2} of Shape.Dot => 0 | box => Shape.double box",
    "(fn p => #1 (p : int * int)) (1, 2) + (fn (a ++ _) => a | End => 0) (1 + 1 ++ End)",
    'String.tokens Char.isSpace (String.map (fn c => if c = #"," then #" " else c) "a,\\"b")',
    "(Int.fromString (Int.toString ~3), real 1 / 4.0, 0w3 * 0w5, member ([1], [[2], [1]]))",
    "let val op + = op * in foldr op + 1 (primes @ [1 + 4]) end",
    "Vector.foldl op + 0 (Vector.map square #[1, 1 + 1])",
]
IMPERATIVE = [
    "let val a = ref 0 val b = ref 0 val c = a in c := 1; b := 2; (!a, !b, a = c, a = b) end",
    "let fun make () = let val n = ref 0 in fn () => (n := !n + 1; !n) end "
    "val (f, g) = (make (), make ()) in [f (), f (), g ()] end",
    "let val i = ref 0 val all = ref [] "
    "in while !i < 2 do (all := !i :: !all; i := !i + 1); !all end",
    "let val a = Array.array (2, 0.5) "
    "in RealArray.modify (fn x => x + 1.0) a; Array.sub (a, 1) end",
    "let val p = (ref 1, 2) in #1 p := 5; !(#1 p) end",
    "let val r = ref 0 in app (fn x => r := !r + x) primes; !r end",
]


@pytest.fixture(scope="module")
def reference():
    with Session(Settings(backend="reference")) as session:
        assert session.execute(COURSE).kind == "finished"
        yield lambda text: session.evaluate(text).result


@pytest.mark.parametrize(
    ("expression", "lazy"),
    [(text, False) for text in PURE + IMPERATIVE] + [(text, True) for text in PURE],
)
def test_every_line_is_sml_with_the_same_value(reference, expression, lazy):
    expected = reference(expression)
    shown = lines(expression, lazy=lazy, standalone=True)
    assert expected is not None and len(shown) > 1
    assert {text: reference(text) for text in shown} == dict.fromkeys(shown, expected)


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_random_programs_print_what_the_reference_prints(seed):
    """Most run out of sight, inside `app`. The shortest runs in sight too."""
    first, *rest = generate(seed, 12).split("\n" + REPORT)
    reports, program = [], first
    for part in rest:
        cut = min(part.find(start) % (len(part) + 1) for start in ("\nval ", "\nfun", "\nstruct"))
        reports.append(part[:cut])
        program += part[cut:]
    seen = sorted(reports, key=len)[len(reports) // 2]
    program += f"\nfun all () = app report [{', '.join(reports)}]\n"
    expression = f"(app all [()]; report {seen})"
    output = output_of(f'{program} val () = (print "@"; {expression})', "--backend=reference")

    shown = lines(expression, program, steps=5000, standalone=True)
    assert shown[-1].startswith("()")
    assert printed(shown) == output.partition("@")[2]
    fixities = basis_image.fixities()
    whole = [
        text for text in shown[:: len(shown) // 30 + 1] if "..." not in text.replace("...}", "")
    ]
    large_stack.call(lambda: [parse(Source("line", text.encode()), fixities) for text in whole])
