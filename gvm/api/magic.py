"""`%load_ext gvm` gives IPython `%%sml` cells and `%sml` lines, which share one session."""

from __future__ import annotations

from typing import Any

from gvm.api.session import Session, _delay
from gvm.compile import large_stack
from gvm.frontend.statics.bindings import Bindings, Value
from gvm.frontend.statics.descriptors import describe
from gvm.frontend.statics.environment import environment_of
from gvm.toplevel.answers import binding_lines, printable_values

SESSION_NAME = "sml_session"
_WIDTH = 100


def load_ipython_extension(shell: Any) -> None:
    def sml(line: str, cell: str | None = None) -> Any:
        """Run Standard ML, show what it binds, and give the value of a final expression.

        The session is the variable `sml_session`, which you may replace with your own.
        """
        session = shell.user_ns.get(SESSION_NAME)
        if session is None:
            session = shell.user_ns[SESSION_NAME] = Session()
        unit, value = session._eval("\n".join(filter(None, [line, cell])))
        values = printable_values(unit.environment)
        shown = dict(zip(values, _as_ml(session, list(values.values())), strict=True))
        for each in large_stack.call(lambda: binding_lines(unit.environment, shown, _WIDTH)):
            print(each)
        return value

    sml._ipython_magic_no_var_expand = True  # type: ignore[attr-defined]  # ML has { } and $.
    shell.register_magic_function(sml, "line_cell")
    if SESSION_NAME not in shell.user_ns:
        shell.user_ns[SESSION_NAME] = Session()


def _as_ml(session: Session, values: list[Value]) -> list[str]:
    if not values:
        return []
    fixities = session._inner.front.fixities
    descriptions = large_stack.call(lambda: [describe(value.type, fixities) for value in values])
    context, calls = Bindings(0), []
    for index, description in enumerate(descriptions):
        context.values[f"value{index}"] = values[index]
        literal = "".join([f"\\{byte:03}" for byte in description])
        calls.append(f'Show_.brief "{literal}" value{index}')
    with session._compiling():
        text = f"val it = [{', '.join(calls)}]".encode()
        unit = session._inner.check_own(text, environment_of(context))
        thunk = session._run(unit, _delay(unit))
    return list(session._machine.force(thunk))
