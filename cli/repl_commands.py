"""The top level's commands, which start with a colon."""

from __future__ import annotations

import os
import shlex
import time
from itertools import count

from gvm.cli import terminal
from gvm.cli.options import STAGES
from gvm.compile import large_stack
from gvm.frontend.diagnostics import StaticError, quoted
from gvm.gc.registry import BUILT_IN, CollectorError
from gvm.toplevel.evaluator import INTERRUPTED
from gvm.toplevel.layout import fit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gvm.cli.repl_state import Repl
    from gvm.heap.difference import HeapSnapshot

_KEYS = """
Enter runs a complete input, and otherwise starts a new line; Alt-Enter always starts one.
A line that begins with `|` or `and` goes on with the function or datatype before it.
Tab completes a name, the arrows and Ctrl-R recall inputs, and Ctrl-C stops what is running."""


class CommandError(Exception):
    """The command was given wrongly, or cannot be done."""


def obey(repl: Repl, text: str) -> None:
    word, argument = [*text.split(None, 1), ""][:2]
    word = word.removesuffix(";")
    try:
        matches = [name for name in COMMANDS if name.startswith(word) and word != ":"]
        if not matches:
            raise CommandError(f"unknown command {quoted(word)}\n  hint: `:help` lists them")
        action, usage, _ = COMMANDS[matches[0]]
        argument = argument.removesuffix(";").rstrip()
        if (argument and not usage) or (not argument and usage[-1:] not in "]"):
            raise CommandError(f"usage: {matches[0]} {usage}".rstrip())
        action(repl, argument)
    except (CommandError, CollectorError) as error:
        repl.report(f"error: {error}")
    except StaticError as error:
        repl.report(str(error))
    except KeyboardInterrupt:
        repl.report(INTERRUPTED)


def _type(repl: Repl, expression: str) -> None:
    text = f"{' '.join(expression.splitlines())} : {repl.evaluator.type_of(expression)}"
    repl.answer(fit(text, repl.width(), hanging=2))


def _load(repl: Repl, files: str) -> None:
    try:
        names = shlex.split(files)
    except ValueError:
        raise CommandError("a file name's quotation is not closed") from None
    repl.evaluator.load([os.path.expanduser(name) for name in names])


def _reload(repl: Repl, _: str) -> None:
    if not repl.evaluator.loaded:
        raise CommandError("no file has been loaded yet")
    repl.evaluator.load(repl.evaluator.loaded)


def _time(repl: Repl, text: str) -> None:
    evaluator = repl.evaluator
    start = time.process_time()
    cost = evaluator.measure(text)
    if cost is not None:
        seconds, done = cost
        repl.answer(
            [
                f"(* ran in {seconds:.3f} s, of which {done['collecting_ns'] / 1e9:.3f} s in "
                f"{done['collections']:,} collections; allocated {done['allocated_bytes']:,} "
                f"bytes; {time.process_time() - start:.3f} s of CPU in all *)"
            ]
        )


def _trace(repl: Repl, argument: str) -> None:
    names = argument.replace(",", " ").split()
    reached = repl.evaluator.trace(names)
    lines = [
        f"tracing {name}"
        if name in reached
        else f"{name} will be traced once you declare or load it again"
        for name in names
    ]
    repl.answer(lines or ["tracing nothing"])


def _heap(repl: Repl, argument: str) -> None:
    match argument.split():
        case []:
            _show_heap(repl)
        case ["save", *names] if len(names) <= 1:
            _save_heap(repl, *names)
        case ["diff", *names] if len(names) <= 2:
            _compare_heaps(repl, *names)
        case _:
            raise CommandError("usage: `:heap`, `:heap save [NAME]` or `:heap diff [OLD [NEW]]`")


def _snapshot(repl: Repl) -> HeapSnapshot:
    from gvm.heap.difference import take_snapshot

    repl.evaluator.session.release()
    return take_snapshot(repl.evaluator.machine, repl.evaluator.session.sources)


def _save_heap(repl: Repl, name: str = "") -> None:
    name = name or next(str(n) for n in count(1) if str(n) not in repl.snapshots)
    snapshot = _snapshot(repl)
    repl.snapshots.pop(name, None)  # The latest comes last.
    repl.snapshots[name] = snapshot
    repl.answer([f"snapshot {name}: {snapshot.bytes:,} bytes in {snapshot.objects:,} objects"])


def _compare_heaps(repl: Repl, old: str = "", new: str = "") -> None:
    from gvm.cli import printing

    saved = repl.snapshots
    if not saved:
        raise CommandError("there is no snapshot to compare with\n  hint: `:heap save` takes one")
    for name in (old, new):
        if name and name not in saved:
            raise CommandError(
                f"no snapshot is named {quoted(name)}; choose from {', '.join(saved)}"
            )
    difference = (saved[new] if new else _snapshot(repl)) - saved[old or list(saved)[-1]]
    repl.answer(printing.captured(printing.console(), difference).decode().splitlines())


def _show_heap(repl: Repl) -> None:
    from gvm.cli.heap_text import report_text
    from gvm.heap.report import build_report

    evaluator = repl.evaluator
    evaluator.session.release()
    session = evaluator.session
    report = build_report(evaluator.machine, session.settings, session.sources, "session", now=True)
    terminal.write(report_text(report))


def _gc(repl: Repl, name: str) -> None:
    evaluator = repl.evaluator
    settings = evaluator.session.settings
    if not name:
        repl.answer([f"the collector is {settings.collector}; choose from {', '.join(BUILT_IN)}"])
        return
    evaluator.session.release()
    if not evaluator.machine.switch_collector(name):
        raise CommandError(
            f"{name} has no room for the live data, so the collector is still {settings.collector}"
        )
    settings.collector = name
    repl.answer([f"the collector is now {name}"])


def _step(repl: Repl, argument: str) -> None:
    from gvm.cli.step import step_in_session

    step_in_session(repl.evaluator.steps, repl.evaluator.session.front.fixities, argument)


def _dump(repl: Repl, argument: str) -> None:
    stage, text = [*argument.split(None, 1), ""][:2]
    if stage not in STAGES or not text:
        stage, text = "opt", argument
    repl.answer(repl.evaluator.dump(text, stage).splitlines())


def _doc(repl: Repl, name: str) -> None:
    from gvm.toplevel.describing import Name

    front, width = repl.evaluator.session.front, repl.width()
    repl.answer(large_stack.call(lambda: Name(front, name).documentation(width)))


def _info(repl: Repl, name: str) -> None:
    from gvm.toplevel.describing import Name

    front = repl.evaluator.session.front
    repl.answer(large_stack.call(lambda: Name(front, name).information()))


def _browse(repl: Repl, name: str) -> None:
    from gvm.toplevel.describing import Name, own_bindings

    front = repl.evaluator.session.front
    if name:
        repl.answer(large_stack.call(lambda: Name(front, name).members()))
    else:
        repl.answer(large_stack.call(lambda: own_bindings(front, repl.evaluator.predefined)))


def _help(repl: Repl, _: str) -> None:
    lines = [f"{name + ' ' + usage:30}{text}" for name, (_, usage, text) in COMMANDS.items()]
    repl.answer([*lines, _KEYS])


def _quit(repl: Repl, _: str) -> None:
    repl.is_finished = True


# What each does, takes and is for. A prefix stands for the first command that it begins.
COMMANDS: dict[str, tuple[Callable[[Repl, str], None], str, str]] = {
    ":type": (_type, "EXPR", "show the type of EXPR without running it"),
    ":load": (_load, "FILE...", "load source or project files"),
    ":reload": (_reload, "", "load the latest files again"),
    ":time": (_time, "INPUT", "run INPUT, and show its time and allocation"),
    ":trace": (_trace, "[NAME...]", "show the calls of just these functions"),
    ":step": (_step, "[--lazy] [--tree] EXPR", "show how EXPR reduces, step by step"),
    ":dump": (_dump, "[STAGE] INPUT", "show INPUT as " + ", ".join(STAGES)),
    ":doc": (_doc, "NAME", "show the documentation of NAME"),
    ":info": (_info, "NAME", "show how and where NAME is declared"),
    ":browse": (_browse, "[MODULE]", "list the members of MODULE, or all your bindings"),
    ":gc": (_gc, "[NAME]", "switch to another collector"),
    ":help": (_help, "", "show this help"),
    ":heap": (_heap, "[save|diff] [NAME]", "show what fills the heap, or how it has changed"),
    ":quit": (_quit, "", "leave"),
}
