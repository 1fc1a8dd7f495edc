"""Puts a program's C together with the runtime library."""

from __future__ import annotations

import os
import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path

from gvm import built
from gvm.backends.c import toolchain
from gvm.backends.c.compiler import compile_units
from gvm.backends.c.partition import partition
from gvm.backends.c.printer import Printer
from gvm.backends.c.spelling import string_literal
from gvm.backends.settings import Settings
from gvm.ffi import linking
from gvm.frontend.source import Sources
from gvm.gc.registry import BUILT_IN, object_files
from gvm.ir.nodes import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.backends.target import ClosedProgram

_MAIN = """
extern const Module gvm_reporter;
const void *gvm_plugin_collector(void);

int main(int count, char **words) {{
    Settings defaults = {{{}}};
    return gvm_native_main(count, words, &gvm_program, &gvm_reporter, &defaults);
}}
"""


def write_source(program: ClosedProgram, settings: Settings, path: str) -> str:
    """Gives the command that compiles the file, once it has left its scratch folder."""
    Path(path).write_text(_printer(program, settings).whole(), "ascii")
    source = os.path.abspath(Path(path).parent.with_name(Path(path).name))
    command = toolchain.link_command([source, *_libraries(settings)], source.removesuffix(".c"))
    return shlex.join(command)


def write_executable(
    program: ClosedProgram, settings: Settings, path: str, tell: Callable[[str], None]
) -> None:
    toolchain.require_compiler()
    files = partition(_printer(program, settings), toolchain.core_count())
    with tempfile.TemporaryDirectory(dir=os.path.dirname(path)) as folder:
        objects = toolchain.compile_files(files, Path(folder), tell)
        toolchain.run(toolchain.link_command([*objects, *_libraries(settings)], path), tell)


def _printer(program: ClosedProgram, settings: Settings) -> Printer:
    # A missing function is reported at its `_import`, as on the VM, rather than by the linker.
    linking.find_addresses(program.inputs, settings.libraries)
    program.make_frames()
    sources = Sources(program.inputs.sources())
    module = compile_units([program.main, program.exit_actions], sources)
    printer = Printer(module, sources, "gvm_program", _main(settings, program.has_result))
    if settings.collector not in BUILT_IN:
        from gvm.vm.machine import hears_overwrites

        printer.hears_overwrites = hears_overwrites(settings.collector)
    return printer


def _main(settings: Settings, has_result: bool) -> str:
    texts = (settings.collector, ",".join(settings.gc_options), settings.gc_log)
    numbers = (settings.max_heap, settings.max_stack, settings.stress, has_result)
    fields = [string_literal(os.fsencode(text)) for text in texts] + [f"{n:d}" for n in numbers]
    plugin = "0" if settings.collector in BUILT_IN else "gvm_plugin_collector()"
    return _MAIN.format(", ".join([*fields, plugin]))


def _libraries(settings: Settings) -> list[str]:
    words = [built.path("reporter.o"), *object_files(settings.collector), built.path("libgvm.a")]
    for name in settings.libraries:
        words += linking.linker_words(linking.library_file(name))
    return words


def compile_reporter(unit: Program) -> bytes:
    """The object file that shows an uncaught exception's value: the same for every program."""
    text = Printer(
        compile_units([unit], Sources({})), Sources({}), "gvm_reporter", "", "reporter_"
    ).whole()
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-O1", "-g0", "-fPIC", "-fno-sanitize=all", "-fno-asynchronous-unwind-tables"]
        (output,) = toolchain.compile_files([(text, flags)], Path(folder), print)
        return Path(output).read_bytes()
