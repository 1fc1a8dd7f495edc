"""Makes the units of a program into a script, or into a library."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable

from gvm.backends.scripting.context import Context
from gvm.backends.scripting.exports import Converters
from gvm.backends.scripting.expressions import Expression, fill, joined, top_level
from gvm.backends.scripting.host import Host
from gvm.backends.scripting.javascript import JavaScript
from gvm.backends.scripting.lacking import REFUSAL, replace_lacking
from gvm.backends.scripting.lowering import Lowering
from gvm.backends.scripting.lua import Lua
from gvm.backends.scripting.luajit import LuaJIT
from gvm.backends.scripting.places import RaiseSites
from gvm.backends.scripting.reporting import BRIEF_REPORTER, declared_exceptions, is_any_elaborate
from gvm.backends.scripting.walking import all_lets
from gvm.frontend.source import Sources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.backends.settings import Settings
    from gvm.backends.target import ClosedProgram

_HOSTS: dict[str, Callable[[], Host]] = {"lua": Lua, "luajit": LuaJIT, "js": JavaScript}
# What the runtime's own calls can fail with. The messages of all errors would take 3 KB.
_FILE_ERRORS = [*range(1, errno.EDOM), errno.ENAMETOOLONG, errno.ENOSYS, errno.ENOTEMPTY]
_FILE_ERRORS += [errno.ELOOP, errno.EOVERFLOW, errno.ECONNRESET, errno.ESTALE, errno.EDQUOT]


def make_script(program: ClosedProgram, settings: Settings) -> tuple[str, list[str]]:
    """Gives its text, and the warnings."""
    host = _HOSTS[settings.backend]()
    sources = Sources(program.inputs.sources())
    program.make_frames()
    refusal = program.own_unit(REFUSAL)
    exceptions = declared_exceptions(all_lets([program.main]))
    # A library's exceptions carry their values to the host, which can show them.
    is_elaborate = program.exports is None and is_any_elaborate(exceptions)
    shower = program.reporter() if is_elaborate else program.own_unit(BRIEF_REPORTER)
    units = [program.main, program.exit_actions, shower, refusal]
    warnings = replace_lacking(units, refusal.main, host, settings.backend, sources)

    places = RaiseSites(sources if program.exports is None else Sources({}))
    context = Context(host, units, places)
    for function in context.functions:
        routine = Lowering(context, function).routine()
        # A library is downloaded, and much of it may be the Basis's code for large numbers.
        routine.favours_size = program.exports is not None and function.origin is None
        host.define(routine)
    _define_constants(context, settings)

    main, finish, reporter, _ = (top_level(context.name(unit.main)) for unit in units)
    if program.exports is None:
        return host.program(joined([main, finish, reporter, _truth(program.has_result)])), warnings
    host.define_constant("library_reporter", reporter)
    converters = Converters(host)
    exports = converters.exports(program.exports, top_level("members"))
    steps = converters.preparations(sorted({each for _, each in exceptions if each}))
    host.define_constant("members", fill("load_library($0, $1)", main, host.sequence(steps)))
    if settings.backend == "js":
        _drop_unused_system(host, [main.text, reporter.text])
    return host.library(exports), warnings


def _drop_unused_system(host: Host, roots: list[str]) -> None:
    """A library that only computes then has no `await`, and no mention of Node."""
    if {"channels", "fs", "node_module"}.isdisjoint(host.definitions.needed_by(roots)):
        host.define_constant("modules_found", _truth(True))
        host.define_constant("flush_channels", top_level("unchanged"))


def _truth(holds: bool) -> Expression:
    return Expression(str(holds).lower())


def _define_constants(context: Context, settings: Settings) -> None:
    """Those that the runtime needs."""
    host = context.host
    host.define_constant("max_heap", host.literal(settings.max_heap))
    host.define_constant("max_stack", host.literal(settings.max_stack))
    host.define_constant("has_writable_strings", _truth(context.has_writable_strings))
    if not context.has_writable_strings:
        host.define_constant("text_of", top_level("unchanged"))
    files = {str(n): host.literal(os.fsencode(name)) for name, n in context.places.files.items()}
    host.define_constant("source_files", host.table(files))
    codes = _FILE_ERRORS if context.shows_only_own_errors else sorted(errno.errorcode)
    messages = "".join(f"|{code} {os.strerror(code)}" for code in codes)
    host.define_constant("error_messages", host.literal(messages.encode()))
