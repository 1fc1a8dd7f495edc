"""The Jupyter kernel: a top level whose inputs are cells."""

from __future__ import annotations

import codecs
import html
import os
import re
import select
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel

import gvm
from gvm.cli.options import parse_command_line
from gvm.cli.repl_commands import obey
from gvm.cli.repl_state import Repl
from gvm.heap.page import html_page
from gvm.heap.report import build_report
from gvm.toplevel.names import completions
from gvm.toplevel.scanning import Scanner, first_word, is_command, split_inputs

_WIDTH = 100
_STREAMS = {1: "stdout", 2: "stderr"}
_CHUNK_BYTES = 1 << 20  # No less than a pipe holds.
_BATCH_SECONDS = 0.05  # A message for each line would swamp the browser.
_NAME_SO_FAR = re.compile(r"[A-Za-z][\w'.]*$")
_WARNING = re.compile(r"(.*?:\d+:\d+: )?warning: ")


class _Output:
    """Sends on what is written to the standard descriptors, by programs or by their children."""

    def __init__(self, send: Callable[[str, str], None]) -> None:
        self._send = send
        self._pipes = {descriptor: os.pipe() for descriptor in _STREAMS}
        decoder = codecs.getincrementaldecoder("utf-8")
        self._decoders = {descriptor: decoder("backslashreplace") for descriptor in _STREAMS}
        self._lock = threading.Lock()
        threading.Thread(target=self._keep_sending, daemon=True).start()

    @contextmanager
    def captured(self) -> Iterator[None]:
        usual = {descriptor: os.dup(descriptor) for descriptor in _STREAMS}
        for descriptor, (_, writing) in self._pipes.items():
            os.dup2(writing, descriptor)
        try:
            yield
        finally:
            for descriptor, copy in usual.items():
                os.dup2(copy, descriptor)
                os.close(copy)
            self.flush()

    def flush(self) -> None:
        with self._lock:
            for descriptor, (reading, _) in self._pipes.items():
                if select.select([reading], [], [], 0)[0]:
                    text = self._decoders[descriptor].decode(os.read(reading, _CHUNK_BYTES))
                    self._send(_STREAMS[descriptor], text)

    def _keep_sending(self) -> None:
        while True:
            select.select([reading for reading, _ in self._pipes.values()], [], [])
            time.sleep(_BATCH_SECONDS)
            self.flush()


class _CellRepl(Repl):
    """Keeps errors back, since Jupyter takes them apart from other output."""

    def __init__(self) -> None:
        super().__init__(parse_command_line(["repl"]))
        self.errors: list[str] = []

    def width(self) -> int:
        return _WIDTH

    def report(self, message: str) -> None:
        if _WARNING.match(message):
            super().report(message)
        else:
            self.errors.append(message.lstrip("\n"))


class SmlKernel(Kernel):  # type: ignore[misc]
    implementation = "gvm"
    implementation_version = gvm.__version__
    banner = f"gvm {gvm.__version__}: Standard ML '97"
    language_info = {  # noqa: RUF012
        "name": "sml",
        "file_extension": ".sml",
        "mimetype": "text/x-sml",
        "codemirror_mode": "text/x-sml",
        "pygments_lexer": "sml",
    }

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._repl = _CellRepl()
        self._is_silent = False
        self._cell: dict[str, Any] = {}  # The request that output belongs to.
        self._output = _Output(lambda name, text: self._publish("stream", name=name, text=text))

    async def do_execute(self, code: str, silent: bool, *_: Any, **__: Any) -> dict[str, Any]:
        repl = self._repl
        self._is_silent, self._cell = silent, self.get_parent()
        repl.errors, repl.is_interrupted = [], False
        usual_handler = signal.signal(signal.SIGINT, repl.note_interrupt)
        try:
            with self._output.captured():
                self._run(code)
        except SystemExit as end:
            repl.errors.append(f"the program exited with status {end.code}")
        finally:
            signal.signal(signal.SIGINT, usual_handler)
        if not repl.errors:
            reply = {"status": "ok", "payload": [], "user_expressions": {}}
            return {**reply, "execution_count": self.execution_count}
        lines = "\n".join(repl.errors).splitlines()
        failure = {"ename": "Error", "evalue": lines[0], "traceback": lines}
        self._publish("error", **failure)
        return {"status": "error", "execution_count": self.execution_count, **failure}

    async def do_complete(self, code: str, cursor_pos: int) -> dict[str, Any]:
        name = _NAME_SO_FAR.search(code[:cursor_pos][-200:])
        environment = self._repl.evaluator.session.front.environment
        return {
            "status": "ok",
            "matches": list(completions(environment, name[0])) if name else [],
            "cursor_start": cursor_pos - (len(name[0].rpartition(".")[2]) if name else 0),
            "cursor_end": cursor_pos,
            "metadata": {},
        }

    async def do_is_complete(self, code: str) -> dict[str, Any]:
        if not is_command(code) and self._repl.evaluator.is_incomplete(code):
            return {"status": "incomplete", "indent": ""}
        return {"status": "complete"}

    async def do_shutdown(self, restart: bool) -> dict[str, Any]:
        try:
            self._repl.evaluator.finish()
        except SystemExit:
            pass
        return {"status": "ok", "restart": restart}

    def _run(self, cell: str) -> None:
        repl = self._repl
        for text in _inputs(cell):
            if text.strip(" \n;") in (":hea", ":heap"):
                self._show_heap()
            elif is_command(text):
                obey(repl, text.strip())
            else:
                repl.evaluate(text)
            if repl.is_interrupted and not repl.errors:
                repl.errors.append("interrupted")
            if repl.errors:
                return

    def _show_heap(self) -> None:
        from gvm.cli.heap_text import report_text

        evaluator = self._repl.evaluator
        session = evaluator.session
        session.release()
        report = build_report(
            evaluator.machine, session.settings, session.sources, "session", now=True
        )
        # The frame keeps the page's styles out of the notebook.
        page = html.escape(html_page(report))
        frame = f'<iframe sandbox style="width:100%;height:40em;border:0" srcdoc="{page}"></iframe>'
        data = {"text/html": frame, "text/plain": report_text(report).decode(errors="replace")}
        self._output.flush()
        self._publish("display_data", data=data, metadata={})

    def _publish(self, kind: str, **content: Any) -> None:
        if not self._is_silent:
            self.session.send(self.iopub_socket, kind, content, self._cell)


def _inputs(cell: str) -> list[str]:
    """Each command has a line to itself, outside all brackets and comments."""
    inputs: list[str] = []
    scanner, code = Scanner(), ""
    for line in cell.splitlines():
        if re.match(r":[a-z]", line) and not (scanner.depth or scanner.comments):
            inputs += [*split_inputs(code), line]
            code = ""
        else:
            list(scanner.scan(line))
            code += line + "\n"
    inputs += split_inputs(code)
    return [text for text in inputs if first_word(text) not in ("", ";")]


if __name__ == "__main__":
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    IPKernelApp.launch_instance(kernel_class=SmlKernel, capture_fd_output=False)
