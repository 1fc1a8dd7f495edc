"""Makes the units of a program into a script, or into a library."""

from __future__ import annotations

import os
from collections.abc import Callable

from gvm.backends.reference.primitives.system import ERROR_NAMES
from gvm.backends.scripting.context import Context
from gvm.backends.scripting.exports import Converters, Path
from gvm.backends.scripting.host import Host
from gvm.backends.scripting.javascript import JavaScript
from gvm.backends.scripting.lacking import REFUSAL, replace_lacking
from gvm.backends.scripting.lowering import Lowering
from gvm.backends.scripting.lua import Lua
from gvm.backends.scripting.luajit import LuaJIT
from gvm.backends.scripting.places import RaiseSites
from gvm.backends.scripting.reporting import BRIEF_REPORTER, declares_elaborate_exception
from gvm.backends.scripting.walking import all_lets
from gvm.frontend.diagnostics import WARNING, Diagnostic
from gvm.frontend.statics.types import Type
from gvm.ir.nodes import Program

_HOSTS: dict[str, Callable[[], Host]] = {
    "lua": Lua,
    "luajit": LuaJIT,
    "js": JavaScript,
}


class Script:
    def __init__(
        self,
        backend: str,
        main: Program,
        finish: Program,
        reporter: Callable[[], Program],
        compile: Callable[[bytes], Program],
    ) -> None:
        """`compile` adds a unit to the program, from text that sees the inside of the Basis."""
        self._host = _HOSTS[backend]()
        lets = all_lets([main])
        refusal = compile(REFUSAL)
        self.warnings = [
            Diagnostic(
                WARNING, None, f"--backend={backend} lacks {user}, which will raise OS.SysErr"
            ).render()
            for user in replace_lacking(lets, refusal.main)
        ]
        is_elaborate = declares_elaborate_exception(lets)
        shower = reporter() if is_elaborate else compile(BRIEF_REPORTER)
        self._units = [main, finish, shower, refusal]

    def limit(self, max_heap: int, max_stack: int) -> None:
        self._host.define_constant("max_heap", str(max_heap))
        self._host.define_constant("max_stack", str(max_stack))

    def program(self, has_result: bool, sources: dict[str, bytes], in_worker: bool) -> str:
        """`sources` are the user's texts, by name. Only JavaScript can run `in_worker`."""
        names = ", ".join(self._define_units(RaiseSites(sources))[:3])
        start = f"run_program({names}, {str(has_result).lower()})"
        return self._host.program(f"with_own_heap(() => {start});" if in_worker else f"{start};")

    def library(self, exports: dict[Path, Type]) -> str:
        host = self._host
        main, _, reporter, _ = self._define_units(RaiseSites({}))
        host.define_constant("library_reporter", reporter)
        host.define_constant("members", f"load_library({main})")
        return host.program(host.export(Converters(host).exports(exports, "members")))

    def _define_units(self, places: RaiseSites) -> list[str]:
        """Gives the names of the functions that run them."""
        host = self._host
        context = Context(host, self._units, places)
        for function in context.functions:
            host.define(Lowering(context, function).routine())
        host.define_constant("has_writable_strings", str(context.has_writable_strings).lower())
        files = {str(n): host.literal(os.fsencode(name)) for n, name in enumerate(places.files)}
        host.define_constant("source_files", host.table(files))
        messages = {number: os.strerror(number) for number in ERROR_NAMES}
        for name, table in (("error_names", ERROR_NAMES), ("error_messages", messages)):
            text = "".join(f"|{number} {table[number]}" for number in sorted(table))
            host.define_constant(name, host.literal(text.encode()))
        return [context.name(unit.main) for unit in self._units]
