"""Serves an editor by the Debug Adapter Protocol, on standard input and output.

One thread reads requests, and answers those that must not wait. The thread that runs the
program answers the others, in order; to have it do so, the program is stopped for a moment.
"""

from __future__ import annotations

import codecs
import io
import os
import sys
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, NoReturn, TypeVar

from gvm.backends.settings import Settings
from gvm.debugger.breakpoints import Breakpoint
from gvm.debugger.engine import Debugger, Motion, Stop
from gvm.debugger.frames import EvaluationError
from gvm.debugger.inspecting import Inspection, Places, UnknownNumber
from gvm.debugger.messages import Channel, Json
from gvm.debugger.threads import first_to_end
from gvm.frontend.diagnostics import StaticError
from gvm.program import CompileOptions, Request

_THREAD = 1
_CAPABILITIES = {
    "supportsConfigurationDoneRequest": True,
    "supportsConditionalBreakpoints": True,
    "supportsFunctionBreakpoints": True,
    "supportsEvaluateForHovers": True,
    "supportsExceptionInfoRequest": True,
    "supportsDelayedStackTraceLoading": True,
    "exceptionBreakpointFilters": [
        {"filter": "raised", "label": "Raised exceptions", "default": False},
        {"filter": "uncaught", "label": "Uncaught exceptions", "default": True},
    ],
}
_MOTIONS: dict[str, Callable[[int], Motion]] = {
    "continue": lambda _: Motion(),
    "next": Motion.next,
    "stepIn": Motion.step,
    "stepOut": Motion.finish,
}
_REASONS = {"return": "step", "raise": "exception", "uncaught": "exception"}
_CHUNK_BYTES = 65536

Field = TypeVar("Field")


class _Refusal(Exception):
    """The request cannot be met."""


class _Output(io.TextIOBase):
    """The machine writes a program's output to `sys.stdout` and `sys.stderr`."""

    def __init__(self, channel: Channel, category: str) -> None:
        self._channel, self._category = channel, category

    def write(self, text: str) -> int:
        if text:
            self._channel.event("output", category=self._category, output=text)
        return len(text)


def serve(options: CompileOptions, settings: Settings) -> int:
    """Raises ProtocolError."""
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    adapter = Adapter(channel, options, settings)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    reading, writing = os.pipe()  # For what child processes and C functions write.
    os.dup2(writing, 1)
    sys.stdout, sys.stderr = _Output(channel, "stdout"), _Output(channel, "stderr")

    def forward() -> int:
        chunks = iter(lambda: os.read(reading, _CHUNK_BYTES), b"")
        for text in codecs.iterdecode(chunks, "utf-8", "replace"):
            sys.stdout.write(text)
        return 0

    try:
        return first_to_end(forward, adapter.work, adapter.listen)
    finally:
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__


class Adapter:
    def __init__(self, channel: Channel, options: CompileOptions, settings: Settings) -> None:
        self._channel, self._options, self._settings = channel, options, settings
        self._debugger = Debugger(self)
        self._requests: SimpleQueue[Json] = SimpleQueue()
        self._places = Places({})
        self._inspection: Inspection | None = None
        self._breakpoints: dict[str, list[Breakpoint]] = {}  # By file; "" for functions.
        self._launch: Json | None = None
        self._is_configured = self._is_at_entry = self._is_debugging = False

    def listen(self) -> int:
        while (request := self._channel.next_request()) is not None:
            match request.get("command"):
                case "disconnect":
                    self._channel.respond(request, {})
                    break
                case "threads":
                    self._channel.respond(request, {"threads": [{"id": _THREAD, "name": "main"}]})
                case "pause":
                    self._channel.respond(request, {})
                    self._debugger.pause()
                case _:
                    self._requests.put(request)
                    self._debugger.ask_for_attention()
        return 0

    def work(self) -> NoReturn:
        while not (self._launch and self._is_configured):
            self._answer(self._requests.get())
        self._is_at_entry = bool(self._launch.get("stopOnEntry"))
        status = self._debugger.run(Motion.step(1) if self._is_at_entry else Motion())
        self._channel.event("exited", exitCode=status)
        self._channel.event("terminated")
        while True:
            self._answer(self._requests.get())

    # The debugger's listener.

    def stopped(self, stop: Stop) -> Motion:
        if not self._is_debugging:
            return Motion()
        if stop.complaint:
            self.report(f"the breakpoint's condition failed: {stop.complaint}")
        reason = _REASONS.get(stop.reason, stop.reason)
        body: Json = {"reason": "entry" if self._is_at_entry else reason}
        if reason == "exception" and stop.value:
            body["text"] = stop.value.text()
        if stop.breakpoints:
            body["hitBreakpointIds"] = [each.number for each in stop.breakpoints]
        self._inspection, self._is_at_entry = Inspection(stop, self._places), False
        self._channel.event("stopped", threadId=_THREAD, allThreadsStopped=True, **body)
        while (request := self._requests.get()).get("command") not in tuple(_MOTIONS):
            self._answer(request)
        self._inspection = None
        self._channel.respond(request, {"allThreadsContinued": True})
        return _MOTIONS[request["command"]](stop.frame.depth)

    def attend(self) -> None:
        """A request that needs a stop is refused, since the editor has heard of none."""
        while not self._requests.empty():
            self._answer(self._requests.get())

    def result(self, text: str) -> None:
        self._channel.event("output", category="stdout", output=text + "\n")

    def report(self, message: str) -> None:
        self._channel.event("output", category="stderr", output=message + "\n")

    # Requests.

    def _answer(self, request: Json) -> None:
        command = str(request.get("command"))
        try:
            if command in _MOTIONS:
                raise _Refusal("the program is not stopped")
            if not hasattr(self, f"_on_{command}"):
                raise _Refusal(f"gvm does not support the request `{command}`")
            body = getattr(self, f"_on_{command}")(_field(request, "arguments", {}))
        except (_Refusal, StaticError, EvaluationError, UnknownNumber) as failure:
            self._channel.refuse(request, str(failure))
            return
        self._channel.respond(request, body or {})
        if command == "launch":  # Only now can breakpoints be checked.
            self._channel.event("initialized")

    def _on_initialize(self, arguments: Json) -> Json:
        self._places = Places(arguments)
        return _CAPABILITIES

    def _on_launch(self, arguments: Json) -> None:
        if self._launch is not None:
            raise _Refusal("a program has been launched already")
        files, expression = _texts(arguments, "program"), _field(arguments, "expression", "")
        if not (files or expression):
            raise _Refusal("the launch configuration needs a `program`: a file, or a list of them")
        try:
            os.chdir(_field(arguments, "cwd", "") or ".")
            with open(_field(arguments, "stdin", "") or os.devnull, "rb") as file:
                os.dup2(file.fileno(), 0)
            env = _field(arguments, "env", Json())
            os.environ.update({name: _field(env, name, "") for name in env})
        except (OSError, ValueError) as failure:
            raise _Refusal(str(failure)) from None
        self._options.entry = _field(arguments, "entry", self._options.entry)
        self._settings.arguments = list(map(os.fsencode, _texts(arguments, "args")))
        self._settings.program_name = os.fsencode(files[-1] if files else "gvm")
        request = Request(files, os.fsencode(expression) or None, self._options)
        try:
            self._debugger.load(request, self._settings)
        except StaticError as failure:
            self.report(str(failure))
            raise _Refusal(str(failure).partition("\n")[0]) from None
        for warning in self._debugger.program.warnings:
            self.report(warning)
        self._launch, self._is_debugging = arguments, not arguments.get("noDebug")

    def _on_configurationDone(self, _: Json) -> None:
        self._is_configured = True

    def _on_setBreakpoints(self, arguments: Json) -> Json:
        source = _field(arguments, "source", Json())
        file = _field(source, "path", "") or _field(source, "name", "") or "that source"
        shift = 1 - self._places.first_line
        return self._replace(file, arguments, lambda each: ("", _field(each, "line", 0) + shift))

    def _on_setFunctionBreakpoints(self, arguments: Json) -> Json:
        return self._replace("", arguments, lambda each: (_field(each, "name", "").strip(), 0))

    def _replace(
        self, file: str, arguments: Json, place: Callable[[Json], tuple[str, int]]
    ) -> Json:
        if self._launch is None:
            raise _Refusal("no program has been launched")
        self._debugger.remove_breakpoints(self._breakpoints.get(file, []))
        self._breakpoints[file], answers = [], []
        for wanted in _field(arguments, "breakpoints", list[Json]()):
            (function, line), condition = place(wanted), _field(wanted, "condition", "").strip()
            try:
                added = self._debugger.add_breakpoint(function, file, line, condition)
            except StaticError as failure:
                answers.append({"verified": False, "message": failure.diagnostic.message})
                continue
            self._breakpoints[file].append(added)
            where = self._places.of(added.first_site)
            del where["column"]  # It holds for the whole line.
            answers.append({"id": added.number, "verified": True, **where})
        return {"breakpoints": answers}

    def _on_setExceptionBreakpoints(self, arguments: Json) -> None:
        filters = _texts(arguments, "filters")
        self._debugger.stops_at_uncaught = "uncaught" in filters
        self._debugger.stops_at_raise = bool if "raised" in filters else None

    def _on_source(self, arguments: Json) -> Json:
        number = _field(arguments, "sourceReference", 0)
        if not 0 < number <= len(self._places.texts):
            raise UnknownNumber("source")
        return {"content": self._places.texts[number - 1]}

    def _present(self) -> Inspection:
        if self._inspection is None:
            raise _Refusal("the program is not stopped")
        return self._inspection

    def _on_stackTrace(self, arguments: Json) -> Json:
        start, count = _field(arguments, "startFrame", 0), _field(arguments, "levels", 0)
        return self._present().stack(start, count)

    def _on_scopes(self, arguments: Json) -> Json:
        return self._present().scopes(_field(arguments, "frameId", 0))

    def _on_variables(self, arguments: Json) -> Json:
        start, count = _field(arguments, "start", 0), _field(arguments, "count", 0)
        reference, kind = _field(arguments, "variablesReference", 0), arguments.get("filter")
        return self._present().variables(reference, start, count, kind != "named")

    def _on_evaluate(self, arguments: Json) -> Json:
        frame = self._present().frame(_field(arguments, "frameId", 0))
        text = _field(arguments, "expression", "")
        if arguments.get("context") == "hover" and not all(
            part.replace("'", "_").isidentifier() for part in text.split(".")
        ):
            raise _Refusal("only a name is evaluated under the pointer")  # It can have no effects.
        return self._present().described(self._debugger.evaluate(frame, text), "result")

    def _on_exceptionInfo(self, _: Json) -> Json:
        stop = self._present().stop
        if stop.value is None or stop.reason == "return":
            raise _Refusal("no exception is being raised")
        text, mode = stop.value.text(), "always" if stop.reason == "raise" else "unhandled"
        return {"exceptionId": text.split()[0], "description": text, "breakMode": mode}


def _field(holder: object, name: str, default: Field) -> Field:
    """It must be of the default's type; a number must be one that could count something."""
    value: Any = holder.get(name) if isinstance(holder, dict) else holder
    if value is None:
        return default
    is_out_of_range = type(value) is int and not 0 <= value < 1 << 53
    if is_out_of_range or type(value) is not type(default):
        raise _Refusal(f"`{name}` is not as the protocol specifies")
    return value


def _texts(holder: Json, name: str) -> list[str]:
    """One stands for a list of it."""
    given = holder.get(name) or []
    return [_field({name: each}, name, "") for each in (given if type(given) is list else [given])]
