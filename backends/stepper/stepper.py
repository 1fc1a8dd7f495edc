"""Runs the declarations that an expression needs, then shows each step of its reduction."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from gvm.backends.stepper import nodes
from gvm.backends.stepper.basis import Basis
from gvm.backends.stepper.building import Builder, Notes
from gvm.backends.stepper.focus import Focus, Wishes
from gvm.backends.stepper.host import Host
from gvm.backends.stepper.layout import Layout, Line
from gvm.backends.stepper.node_phrases import NodePhrases
from gvm.backends.stepper.nodes import Label, Node, StepError, follow
from gvm.backends.stepper.reduction import Reduction
from gvm.backends.stepper.rules import Redex, Rules
from gvm.backends.stepper.spelling import commented, quote
from gvm.backends.stepper.toplevel import TopLevel, long_names
from gvm.backends.stepper.tree import Tree
from gvm.frontend import typed

UNSEEN_STEPS = 250_000  # In one declaration or one call of the Basis.
_DEEPEST_CALLBACK = 2000  # Each may take room on the C stack.
_MORE = "\n  hint: a larger --steps=N allows more"


@dataclass
class Style:
    steps: int
    lazy: bool = False
    tree: bool = False
    standalone: bool = False  # Each line declares the local functions and exceptions that it names.


@dataclass
class Picture:
    """The program between two steps, or a comment on what the last step printed."""

    line: Line
    tree: list[Line]


class _Reached(Exception):
    """The call to start at is the next step."""

    def __init__(self, call: Node) -> None:
        assert isinstance(call, nodes.Apply)
        self.call = nodes.Apply(call.function, call.argument)  # Nothing waits for this copy.


class Stepper:
    def __init__(self, host: Host, top: TopLevel, notes: Notes, style: Style, focus: Focus) -> None:
        self.host = host
        self.style = style
        self.builder = Builder(notes, Basis(host, top, style.lazy, self._reduce_unseen))
        self.rules = Rules(self.builder, style.lazy)
        self.rules.repeats_declarations = style.standalone
        self._most_unseen = max(UNSEEN_STEPS, style.steps)
        self._unseen = 0
        self._depth = 0
        self._focus = focus
        self._calls_to_go = 0  # Until the one to start at, while that is being sought.
        self._unseen_work = "it"
        for access, definition in focus.opened:
            self.builder.opened[id(host.evaluate(access))] = definition

    def root_of(self, declarations: list[typed.Declaration], code: typed.Expr) -> Node:
        self._prepare(declarations)
        self._name_declared()
        return self.builder.build(code, {})

    def find_call(
        self, declarations: list[typed.Declaration], code: typed.Expr | None, wishes: Wishes
    ) -> Node:
        """In the expression; or, if there is none, in the declarations."""
        try:
            if code is None:
                self._calls_to_go = wishes.ordinal
                self._prepare(declarations)
            else:
                root = self.root_of(declarations, code)
                self._calls_to_go, self._unseen = wishes.ordinal, 0
                self._unseen_work = "reaching that call"
                result = self._reduce_unseen(nodes.Whole(root) if self.style.lazy else root)
                if isinstance(result, nodes.Raise):
                    raise StepError(f"{self._text(result.exception)} is raised before that call", 1)
        except _Reached as reached:
            self._depth = 0
            self._name_declared()
            self.host.printed.clear()
            return reached.call
        count = wishes.ordinal - self._calls_to_go
        times = f"called only {count:,} time{'s' * (count != 1)}" if count else "never called"
        raise StepError(f"`{wishes.start}` is {times}", 1)

    def _prepare(self, declarations: list[typed.Declaration]) -> None:
        for declaration in declarations:
            self._unseen = 0
            try:
                self._declare(declaration)
            except StepError as error:
                assert isinstance(declaration, typed.Val)
                message = f"cannot run the declaration at {declaration.span.location()}: {error}"
                raise StepError(message, error.status) from None

    def _name_declared(self) -> None:
        for name, value in long_names(self.builder.top.own):
            self._entitle(name, value.access)
        self.host.is_preparing = False

    def _declare(self, declaration: typed.Declaration) -> None:
        env: nodes.Environment = {}
        value = None
        if isinstance(declaration, typed.Val):
            value = self.builder.build(declaration.value, env)
        while isinstance(ready := self.rules.declare(declaration, value, env), Node):
            result = self._reduce_unseen(ready)
            if isinstance(result, nodes.Raise):
                raise StepError(f"it raises {self._text(result.exception)}", 1)
        if ready is None:
            raise StepError("it raises Bind", 1)
        ready()
        self.builder.globals.update(env)

    def _entitle(self, name: str, access: typed.Expr) -> None:
        """Lets a function, an exception, a ref or a delayed value go by its top-level name."""
        root = typed.root_variable(access)
        if root is not None and root.serial in self.builder.globals:
            node = follow(self.builder.path(access, {}))
            has_identity = isinstance(node, (nodes.Cell, nodes.Opaque, nodes.ExceptionConstructor))
            is_declared = isinstance(node, nodes.Closure) and node.group is not None
            if (has_identity or is_declared or nodes.computes(node)) and not (
                node.label and node.label.is_fixed
            ):
                node.label = Label(name, True)
            elif node.label is not None and node.label.name == name:
                node.label.is_top_level = True

    def _reduce_unseen(self, node: Node) -> Node:
        if self._depth == _DEEPEST_CALLBACK:
            raise StepError(f"calls through the Basis are nested {_DEEPEST_CALLBACK:,} deep")
        rules, repeats = self.rules, self.rules.repeats_declarations
        if not (self.host.is_preparing or self._calls_to_go):
            rules.repeats_declarations = True  # Nobody will have seen them.
        self._depth += 1
        reduction = Reduction(rules, node)
        while (redex := reduction.next_redex()) is not None:
            self._unseen += 1
            if self._unseen > self._most_unseen:
                most = f"{self._most_unseen:,} steps"
                raise StepError(f"{self._unseen_work} takes more than {most}{_MORE}")
            if self._calls_to_go and redex.callee in self._focus.starts:
                self._calls_to_go -= 1
                if not self._calls_to_go:
                    raise _Reached(redex.node)
            reduction.step(redex)
        self._depth -= 1
        rules.repeats_declarations = repeats
        return follow(node)

    def run(self, root: Node, show: Callable[[Picture], None]) -> None:
        """Raises StepError unless it ends in a value."""
        if self.style.lazy:
            root = nodes.Whole(root)
        reduction = Reduction(self.rules, root, joins_lists=not self.style.lazy)
        transcript = _Transcript(show, self.style.steps)
        try:
            while (redex := reduction.next_redex()) is not None:
                transcript.add(self._picture(root, redex), redex.may_look_same)
                transcript.check_room()
                self._unseen = 0
                reduction.step(self._in_focus(redex))
                transcript.add_output(self.host.printed)
            transcript.add(self._picture(root, None), False)
        finally:
            transcript.release()
            transcript.add_output(self.host.printed)
        result = follow(root)
        if isinstance(result, nodes.Raise):
            raise StepError(f"uncaught exception {self._text(result.exception)}", 1)

    def _in_focus(self, redex: Redex) -> Redex:
        if redex.callee not in self._focus.skipped:
            self._unseen_work = "a call of the Basis"
            return redex
        self._unseen_work = "a call that is stepped over"
        return Redex(redex.node, lambda: self._reduce_unseen(redex.contract()))

    def _layout(self, root: Node, redex: Redex | None) -> Layout:
        phrase = NodePhrases(self.builder, None if redex is None else redex.node).phrase(root)
        return Layout(phrase, self.builder.top)

    def _picture(self, root: Node, redex: Redex | None) -> Picture:
        layout = self._layout(root, redex)
        return Picture(layout.line, Tree(layout).lines if self.style.tree else [])

    def _text(self, node: Node) -> str:
        return self._layout(node, None).line.text


class _Transcript:
    """Counts the steps, and leaves out those that change nothing in the text."""

    def __init__(self, show: Callable[[Picture], None], most_steps: int) -> None:
        self._show = show
        self._most_steps = most_steps
        self._room = most_steps + 1
        self._held: Picture | None = None

    def add(self, picture: Picture, next_may_look_same: bool) -> None:
        if self._held is not None and self._held.line.text != picture.line.text:
            self.release()
        self.check_room()
        self._held = picture
        if not next_may_look_same:
            self.release()

    def release(self) -> None:
        picture, self._held = self._held, None
        if picture is not None:
            self._room -= 1
            self._show(picture)

    def check_room(self) -> None:
        if not self._room:
            count = f"{self._most_steps:,} step{'s' * (self._most_steps != 1)}"
            raise StepError(f"stopped after {count}{_MORE}; --from, --over and --only show less")

    def add_output(self, printed: bytearray) -> None:
        if printed:
            self.release()
            self._show(Picture(Line(f"(* prints {commented(quote(bytes(printed)))} *)"), []))
            printed.clear()
