"""A small printer for uncaught exceptions, used unless the program declares one that needs more."""

from __future__ import annotations

from gvm.ir.nodes import BLOCK, Const, Let

# Showing any value takes much code. This is enough for the exceptions of most programs.
BRIEF_REPORTER = rb"""
fun show (OSError_.SysErr (message, _)) = concat ["SysErr (\"", message, "\", ...)"]
  | show e =
      case _primitive "exception_type" e of
        "string" => concat [exnName e, " \"", _primitive "unsafe_exception_argument" e, "\""]
      | _ => exnName e
val it =
  case _primitive "uncaught_exception" () of
    IO.Io {cause, function, name} =>
      concat ["Io {cause = ", show cause, ", function = \"", function, "\", name = \"", name, "\"}"]
  | e => show e
"""


def declared_exceptions(lets: list[Let]) -> list[tuple[bytes, bytes]]:
    """The name of each, and the description of its argument."""
    declared = []
    for let in lets:
        if let.op == BLOCK and let.name == "exception":
            name, argument_type = (arg.value for arg in let.args if isinstance(arg, Const))
            assert isinstance(name, bytes) and isinstance(argument_type, bytes)
            declared.append((name, argument_type))
    return declared


def is_any_elaborate(exceptions: list[tuple[bytes, bytes]]) -> bool:
    """Is there any that the brief reporter cannot show? The Basis declares its own first."""
    expected = {b"Io", b"SysErr"}
    for name, argument_type in exceptions:
        if argument_type not in (b"", b"string") and name not in expected:
            return True
        expected -= {name}
    return False
