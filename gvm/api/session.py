"""Sessions: each has a compiler and a heap of its own."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from gvm.api import pickling
from gvm.api.embedded import EmbeddedSettings, describer
from gvm.api.members import Getter, getter_for, needs
from gvm.api.signatures import notes_on
from gvm.api.statistics import HeapStatistics
from gvm.api.structure import Structure
from gvm.backends.settings import DEFAULT_MAX_HEAP, DEFAULT_MAX_STACK, JIT_MODES, parse_size
from gvm.compile import large_stack
from gvm.ffi import errors
from gvm.ffi.bridge import HELPERS, Bridge
from gvm.ffi.shapes import shape_of
from gvm.frontend import diagnostics, typed
from gvm.frontend.statics import types
from gvm.frontend.statics.bindings import VALUE, Bindings, Value
from gvm.frontend.statics.environment import environment_of
from gvm.gc import registry
from gvm.program import CompileOptions, Inputs, Text
from gvm.sandbox.policy import Sandbox
from gvm.session import incremental
from gvm.session.engines import MachineEngine
from gvm.session.incremental import hide_it

if TYPE_CHECKING:
    from gvm.compile.pipeline import Checked
    from gvm.ffi.host import Handle
    from gvm.heap.difference import HeapSnapshot
    from gvm.session.retention import Pin

Path = str | os.PathLike[str]

_MAX_REMEMBERED = 128


class Session:
    """An ML top level. Later text sees what earlier text bound, and sessions share nothing.

    >>> with Session(timeout=2.0) as session:
    ...     session.eval("fun double x = 2 * x")
    ...     session.eval("map double")([1, 2, 3])
    [2, 4, 6]

    `timeout` bounds each run of ML code, in seconds. `link` names C libraries for `_import`, and
    `path_variables` are those of .mlb and .cm files. `arguments` are `CommandLine`'s.

    `sandbox` refuses all outside the heap but the standard streams and the allowed folders, and
    makes `timeout` bound the compiler too. `max_output` bounds the bytes that each run writes.
    """

    def __init__(
        self,
        *,
        gc: str = registry.DEFAULT,
        max_heap: int | str = DEFAULT_MAX_HEAP,
        max_stack: int | str = DEFAULT_MAX_STACK,
        timeout: float | None = None,
        gc_stress: bool = False,
        gc_options: Mapping[str, str | float] | None = None,
        gc_log: Path = "",
        jit: str = JIT_MODES[0],
        link: Path | Sequence[Path] = (),
        path_variables: Mapping[str, Path] | None = None,
        arguments: Sequence[str] = (),
        sandbox: bool = False,
        allow_read: Path | Sequence[Path] = (),
        allow_write: Path | Sequence[Path] = (),
        max_output: int | str | None = None,
    ) -> None:
        if jit not in JIT_MODES:
            raise ValueError(f"jit must be one of {', '.join(JIT_MODES)}, not {jit!r}")
        libraries = [link] if isinstance(link, (str, os.PathLike)) else link
        self._settings = settings = EmbeddedSettings(
            collector=gc,
            max_heap=parse_size(str(max_heap)),
            max_stack=parse_size(str(max_stack)),
            stress=gc_stress,
            gc_options=[f"{name}={value}" for name, value in (gc_options or {}).items()],
            gc_log=os.fspath(gc_log),
            jit="off" if sandbox else jit,
            arguments=[os.fsencode(word) for word in arguments],
            libraries=[os.fspath(library) for library in libraries],
        )
        variables = {name: os.fspath(path) for name, path in (path_variables or {}).items()}
        self._is_declaring = False
        # The code of recent expressions, by their text. Any declaration may change their meaning.
        self._expressions: dict[str | bytes, Handle] = {}
        self._names: dict[str, Callable[[], Any]] = {}  # Likewise, what fetches a name's value.
        options = CompileOptions(path_variables=variables)
        if sandbox and link:
            raise ValueError("a sandbox cannot link C libraries")
        if sandbox:
            options.sandbox = Sandbox(_paths(allow_read), _paths(allow_write))
        elif allow_read or allow_write:
            raise ValueError("allow_read and allow_write are only for sandbox=True")
        self._is_sandboxed = sandbox
        self._inner = incremental.Session(settings, options)
        engine = self._inner.engine
        assert isinstance(engine, MachineEngine) and isinstance(engine.machine, Bridge)
        self._machine = machine = engine.machine
        self._retention = engine.retention
        machine.describer = partial(describer, self._inner.sources, settings)
        with self._compiling():
            self._inner.admit(Inputs())  # Reports a missing library now.
            unit = self._inner.check_own(HELPERS)
            machine.adopt_helpers(self._run(unit, hide_it(unit).type))
        self.timeout = timeout
        _confine(engine, options.sandbox, max_output)

    @property
    def timeout(self) -> float | None:
        return self._machine.timeout or None

    @timeout.setter
    def timeout(self, seconds: float | None) -> None:
        if seconds is not None and not seconds > 0:
            raise ValueError(f"a timeout must be positive or None, not {seconds!r}")
        self._machine.timeout = seconds or 0

    def eval(self, text: str | bytes) -> Any:
        """Runs declarations. If an expression comes last, returns its value; else None."""
        if not isinstance(text, (str, bytes)):
            raise TypeError(f"ML text must be str or bytes, not {type(text).__name__}")
        thunk = self._expressions.get(text)
        if thunk is None or self._is_declaring:
            return self._eval(text)[1]
        return self._machine.force(thunk)

    def load(self, *paths: Path) -> Structure:
        """Runs .sml, .mlb or .cm files in order, and returns what they bind."""
        files = [os.fspath(path) for path in paths]
        with self._compiling():
            unit = self._check(files)
            self._run(unit, None)
            top = self._structure(", ".join(files), unit.environment.flattened())
        pickling.register(tuple(map(os.path.realpath, files)), self._machine, top)
        return top

    def define(self, name: str, ml_type: str, value: object) -> None:
        """Binds `name` to a Python function or value. Only a function may be polymorphic."""
        placeholder = (
            "fn _ => raise Match" if callable(value) and "->" in ml_type else "raise Match"
        )
        with self._compiling():
            unit = self._check([self._inner.text(f"val op {name} : {ml_type} = {placeholder}")])
            bound, declaration = unit.environment.find(VALUE, name), unit.declarations[-1]
            if not isinstance(bound, Value) or len(unit.declarations) > 1:
                raise ValueError(f"cannot bind {name!r} with the type {ml_type!r}")
            assert isinstance(declaration, typed.Val)
            self._machine.offer(value, shape_of(bound.type))
            operands = typed.Record([typed.Constant(0)] * 2, None, "", declaration.span)
            fetch = typed.Primitive("foreign_host_call")
            declaration.value = typed.Apply(fetch, operands, declaration.span)
            self._run(unit, None)

    def __getitem__(self, name: str) -> Any:
        """The structure, value or constructor that a name such as `List.map` stands for."""
        with self._machine:
            getter = self._names.get(name) or self._find(name)
            found = getter()
            if not isinstance(found, Structure):  # That would keep this session from being freed.
                _remember(self._names, name, getter)
        return found

    def heap(self, collect: bool = True) -> HeapStatistics:
        """By default it collects first, so that `live_bytes` is exact."""
        with self._machine:
            if collect:
                self._inner.release()
                self._machine.collect()
            figures = self._machine.statistics()
        return HeapStatistics(self._settings.collector, self._settings.max_heap, **figures)

    def snapshot(self) -> HeapSnapshot:
        """What is alive now, and what keeps it so. Subtract an earlier one to see what grew."""
        from gvm.heap.difference import take_snapshot

        with self._machine:
            self._inner.release()
            return take_snapshot(self._machine, self._inner.sources)

    def interrupt(self) -> None:
        """Makes the run that another thread has in progress raise KeyboardInterrupt."""
        self._machine.interrupt()

    def close(self) -> None:
        """Frees the heap and closes ML's files. Values that Python has converted remain."""
        self._machine.close()
        for name in ("_inner", "_retention"):  # They hold the compiler.
            self.__dict__.pop(name, None)
        self._forget()

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _eval(self, text: str | bytes) -> tuple[Checked, Any]:
        with self._compiling():
            unit = self._check([self._inner.text(text)])
            thunk = self._run(unit, _delay(unit) if unit.ends_in_expression else None)
            is_bare = len(unit.declarations) == 1 and not unit.environment.layers
            # A file may change, and a type that was left open must be open again next time.
            if unit.ends_in_expression and is_bare and not (unit.inputs.files or unit.diagnostics):
                _remember(self._expressions, text, thunk)
        return unit, self._machine.force(thunk) if unit.ends_in_expression else None

    def _find(self, name: str) -> Callable[[], Any]:
        *path, last = parts = name.split(".")
        visible = Bindings(0)
        for namespace, table in enumerate(visible.tables):
            if binding := self._inner.front.environment.find(namespace, parts[0]):
                table[parts[0]] = binding
        holder = self._structure("session", visible)
        for part in path:
            holder = holder[part]
            if not isinstance(holder, Structure):
                raise KeyError(name)
        return holder._getter(last)

    def _structure(self, name: str, bound: Bindings) -> Structure:
        pin = self._retention.pin([each for table in bound.tables for each in table.values()])
        return Structure._of_unit(name, bound, partial(self._fetch, pin))

    def _fetch(self, pin: Pin, value: Value, path: tuple[str, ...]) -> Getter:
        """`pin` keeps the value, even if its name has since been shadowed."""
        needed = list(map(self._compute, needs(value)))
        return getter_for(self._machine, value, path, needed, notes_on(path[-1], value))

    def _compute(self, value: Value) -> Getter:
        context = Bindings(0)
        context.values["wanted"] = value
        with self._compiling():
            unit = self._inner.check_own(b"val it = wanted", environment_of(context))
            thunk = self._run(unit, _delay(unit))
        return partial(self._machine.force, thunk)

    def _forget(self) -> None:
        self._expressions.clear()
        self._names.clear()

    @contextmanager
    def _compiling(self) -> Iterator[None]:
        with self._machine:
            if self._is_declaring:  # New code could read definitions that have yet to run.
                raise RuntimeError("a session cannot compile while it runs a declaration")
            self._is_declaring = True
            outer_patience = getattr(large_stack.patience, "seconds", None)
            large_stack.patience.seconds = self.timeout if self._is_sandboxed else None
            try:
                yield
            except large_stack.OutOfTime:
                message = f"the compiler ran for more than {self.timeout:g} seconds"
                raise errors.Timeout(message) from None
            except diagnostics.LimitError as error:
                raise errors.LimitError(str(error)) from None
            except diagnostics.StaticError as error:
                raise errors.StaticError(str(error)) from None
            finally:
                self._is_declaring = False
                large_stack.patience.seconds = outer_patience

    def _check(self, files: Sequence[str | Text]) -> Checked:
        unit = self._inner.check(self._inner.request(files))
        for warning in unit.diagnostics:
            if not warning.message.startswith("`it` is not polymorphic"):  # Python will settle it.
                warnings.warn(warning.render(), errors.StaticWarning, stacklevel=4)
        return unit

    def _run(self, unit: Checked, result_type: types.Type | None) -> Handle:
        shape = None if result_type is None else shape_of(result_type)
        if unit.environment.layers or unit.fixities != self._inner.front.fixities:
            self._forget()
        self._inner.run(unit)
        return self._machine.take_result(shape)


def load(*paths: Path, **options: Any) -> Structure:
    """`Session(**options).load(*paths)`. The session lasts for as long as any of its values."""
    return Session(**options).load(*paths)


def _paths(given: Path | Sequence[Path]) -> list[str]:
    paths = [given] if isinstance(given, (str, os.PathLike)) else given
    return [os.fspath(path) for path in paths]


def _confine(engine: MachineEngine, sandbox: Sandbox | None, max_output: int | str | None) -> None:
    if sandbox is None and max_output is None:
        return
    from gvm.sandbox.guard import Guard, check_image
    from gvm.vm import guarding

    if sandbox is not None:
        engine.check_image = check_image
        guarding.set_guard(engine.machine, Guard(sandbox))
    if max_output is not None:
        size = parse_size(max_output) if isinstance(max_output, str) else max_output
        if size < 1:
            raise ValueError(f"max_output must be positive or None, not {max_output!r}")
        guarding.limit_output(engine.machine, size)


def _remember(recent: dict[Any, Any], key: object, value: object) -> None:
    recent[key] = value
    if len(recent) > _MAX_REMEMBERED:
        del recent[next(iter(recent))]


def _delay(unit: Checked) -> types.Type:
    """Has the unit give `fn () => it`. A global would keep the value itself for ever."""
    it, last = hide_it(unit), unit.declarations[-1]
    assert isinstance(last, typed.Val) and unit.result is not None
    unit.result.name = ""  # Traces then speak of the top level.
    last.value = typed.Fn("", [typed.Rule([typed.Wildcard()], last.value)], last.span)
    return it.type
