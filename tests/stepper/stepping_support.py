"""Steps in this process, which spares each case the loading of the Basis."""

import ast
import functools
import re
from unittest import mock

from gvm.backends.stepper.focus import Wishes
from gvm.backends.stepper.nodes import StepError
from gvm.backends.stepper.stepper import Style
from gvm.compile import basis_image, large_stack
from gvm.compile.pipeline import FrontEnd
from gvm.program import Request, Text
from gvm.session.stepping import check_exercise, step_through

COURSE = """
fun fact 0 = 1 | fact n = n * fact (n - 1)
fun append ([], ys) = ys | append (x :: xs, ys) = x :: append (xs, ys)
fun square x = x * x
fun add x y = x + y
fun member (x, []) = false | member (x, y :: ys) = x = y orelse member (x, ys)
fun from n = n :: from (n + 1)
fun take (0, _) = [] | take (_, []) = [] | take (n, x :: rest) = x :: take (n - 1, rest)
datatype 'a tree = Leaf | Node of 'a tree * 'a * 'a tree
fun insert (x, Leaf) = Node (Leaf, x, Leaf)
  | insert (x, t as Node (l, y, r)) =
      case Int.compare (x, y) of
        LESS => Node (insert (x, l), y, r)
      | GREATER => Node (l, y, insert (x, r))
      | EQUAL => t
exception Negative of int
fun check n = if n < 0 then raise Negative n else n
val primes = [2, 3]
infixr 5 ++
datatype path = End | ++ of int * path
structure Shape = struct
  datatype t = Dot | Box of {width : int, height : int}
  exception Flat
  fun area Dot = raise Flat | area (Box {width, height}) = width * height
  fun double shape = 2 * area shape
end
functor Max (Order : sig type t val compare : t * t -> order end) = struct
  fun max (a, b) = if Order.compare (a, b) = LESS then b else a
end
structure Chars = Max (struct open Char type t = char end)
"""

_declarations = functools.cache(basis_image.declarations)


def exercise(expression, program=COURSE):
    request = Request([Text("program.sml", program.encode())])
    steps, fixities = large_stack.call(lambda: FrontEnd().read(request))
    return check_exercise(steps, fixities, expression.encode(), True, Wishes())


def pictures(expression, program=COURSE, steps=1000, **style):
    """And the message that it ended with, if any."""
    shown = []
    with mock.patch.object(basis_image, "declarations", _declarations):
        try:
            step_through(exercise(expression, program), Style(steps, **style), shown.append)
        except StepError as error:
            return shown, str(error)
    return shown, None


def lines(expression, program=COURSE, **style):
    shown, problem = pictures(expression, program, **style)
    return [picture.line.text for picture in shown] + [f"error: {problem}"] * bool(problem)


def printed(texts):
    """All that the comments among these lines say was printed."""
    quoted = [text[len("(* prints ") : -len(" *)")] for text in texts if text.startswith("(* pr")]
    escape = re.compile(r"\\(\d{3}|.)")
    return "".join(
        escape.sub(
            lambda found: (
                chr(int(found[1])) if found[1].isdigit() else ast.literal_eval(f'"{found[0]}"')
            ),
            text[1:-1],
        )
        for text in quoted
    )
