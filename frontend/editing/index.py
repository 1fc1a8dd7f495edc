# translate: cython, machine-int
"""Records where each name of a file occurs, what it stands for, and what else is in scope there."""

from __future__ import annotations

from gvm.frontend.diagnostics import StaticError
from gvm.frontend.editing.repair import HOLE, Damage
from gvm.frontend.elaboration.context import FollowOnError, Problems
from gvm.frontend.source import Source, Span
from gvm.frontend.statics.bindings import STRUCTURE, VALUE, Binding, Bindings, Structure, Value
from gvm.frontend.statics.environment import Environment
from gvm.frontend.statics.scope import UNKNOWN, Change, Scope
from gvm.frontend.statics.symbols import Symbol
from gvm.frontend.statics.types import Type
from gvm.frontend.syntax import ast
from gvm.frontend.syntax.lexer import comment_end

_MOST_ERRORS = 100


class Visible:
    """The bindings that were in scope at one moment, as a list that starts with the newest.

    One with no `change` ends a `local`: on the way back, the links from `stop` to `start` are
    passed over.
    """

    __slots__ = ("change", "older", "start", "stop")

    def __init__(self, change: Change | None, older: Visible | None) -> None:
        self.change = change
        self.older = older
        self.start: Visible | None = None
        self.stop: Visible | None = None

    def changes(self) -> list[Change]:
        found: list[Change] = []
        hidden: dict[Visible | None, Visible | None] = {}
        link: Visible | None = self
        while link is not None:
            if link in hidden:
                link = hidden[link]
                continue
            if link.change is not None:
                found.append(link.change)
            elif link.stop is not None:
                hidden.setdefault(link.stop, link.start)
            link = link.older
        return found


class Occurrence:
    """One name in the text. Each part of `A.B.x` is one, and the part before is its `owner`."""

    __slots__ = (
        "binding",
        "instance",
        "is_declaration",
        "name",
        "namespace",
        "owner",
        "start",
        "visible",
    )

    def __init__(
        self, namespace: int, name: str, start: int, binding: Binding | None, visible: Visible
    ) -> None:
        self.namespace = namespace
        self.name = name
        self.start = start
        self.binding = binding  # None if it is unbound.
        self.visible = visible
        self.owner: Occurrence | None = None
        self.instance: Type | None = None  # The type of this use of a value.
        self.is_declaration: bool = False


class Matching:
    """A structure that the phrase `node` matches against a signature."""

    __slots__ = ("actual", "node", "specified")

    def __init__(self, node: ast.Node, specified: Bindings, actual: Bindings) -> None:
        self.node = node
        self.specified = specified
        self.actual = actual


class Index:
    __slots__ = ("imports", "matchings", "occurrences", "puns", "unbound_modules")

    def __init__(self) -> None:
        self.occurrences: dict[int, Occurrence] = {}  # By offset.
        self.puns: set[int] = set()  # The offsets of variables that are also labels, as in `{x}`.
        self.matchings: list[Matching] = []
        # Every name that was looked for outside the file. While they hold, so do the results.
        self.imports: dict[tuple[int, str], Binding | None] = {}
        self.unbound_modules: set[tuple[int, str]] = set()

    def holds_in(self, environment: Environment) -> bool:
        for key, binding in self.imports.items():
            if environment.find(key[0], key[1]) is not binding:
                return False
        return True


class Tolerance(Problems):
    """A declaration reports at most its first error, and none if it uses something doubtful."""

    __slots__ = ("damage", "doubtful_declarations", "is_muted")

    def __init__(self, damage: Damage) -> None:
        Problems.__init__(self)
        self.damage = damage
        self.is_muted: bool = False
        self.doubtful_declarations: int = 0

    def record(self, failure: StaticError) -> None:
        if self.is_silent():
            self.failures += 1
        else:
            Problems.record(self, failure)
        self.is_muted = True

    def is_silent(self) -> bool:
        return self.is_muted or len(self.errors) >= _MOST_ERRORS


class RecordingScope(Scope):
    __slots__ = ("index", "moments", "source", "symbols", "tolerance")

    def __init__(self, outer: Environment, source: Source, tolerance: Tolerance) -> None:
        Scope.__init__(self, outer)
        self.source = source
        self.tolerance = tolerance
        self.index: Index = Index()
        self.symbols: list[Symbol] = []
        self.moments: list[Visible] = [Visible(None, None)]  # After each number of `changes`.

    def bind(self, namespace: int, name: str, binding: Binding) -> None:
        Scope.bind(self, namespace, name, binding)
        self.moments.append(Visible(self.changes[-1], self.moments[-1]))
        if binding.symbol is None and isinstance(binding, Value):
            span = binding.span
            if span is not None and span.source is self.source:
                self.declare(VALUE, name, span, binding)

    def leave(self, mark: int) -> None:
        Scope.leave(self, mark)
        del self.moments[mark + 1 :]

    def hide(self, start: int, stop: int) -> None:
        Scope.hide(self, start, stop)
        if start < stop:
            ending = Visible(None, self.moments[-1])
            ending.start, ending.stop = self.moments[start], self.moments[stop]
            self.moments[-1] = ending

    def bound_since(self, mark: int, level: int) -> Bindings:
        """A structure simply lacks the members whose declarations failed."""
        bindings = Scope.bound_since(self, mark, level)
        if self.tolerance.failures:
            for table in bindings.tables:
                for name in [name for name in table if table[name] is UNKNOWN]:
                    del table[name]
        return bindings

    def exports(self, level: int) -> Bindings:
        return Scope.bound_since(self, 0, level)

    def find_outside(self, namespace: int, name: str) -> Binding | None:
        key = (namespace, name)
        if key not in self.index.imports:
            self.index.imports[key] = self.outer.find(namespace, name)
        return self.index.imports[key]

    def declare(self, namespace: int, name: str, span: Span, binding: Binding) -> None:
        """Give a binding its own symbol. `span` starts with its name, or with `op` or `(`."""
        start = name_start(span, name)
        if span.end - start < len(name):  # A hole, or the `it` of a short expression.
            return
        symbol = binding.symbol = Symbol(
            namespace, name, Span(span.source, start, start + len(name))
        )
        self.symbols.append(symbol)
        if name != "it" or symbol.span.text() == name:
            self.add(namespace, name, start, binding).is_declaration = True

    def declare_visible(self, namespace: int, name: ast.Name, extent: Span) -> None:
        """Declare what was just bound to `name`."""
        binding = self.find(namespace, name.text)
        assert binding is not None
        self.declare(namespace, name.text, name.span, binding)
        if binding.symbol is not None:
            binding.symbol.extent = extent

    def declare_alias(self, namespace: int, name: ast.Name, copy: Binding) -> None:
        """`name` was just bound to an older binding, which keeps its symbol."""
        change: Change = self.visible[namespace][name.text]
        change.binding = copy
        self.declare(namespace, name.text, name.span, copy)

    def add(self, namespace: int, name: str, start: int, binding: Binding | None) -> Occurrence:
        occurrence = Occurrence(namespace, name, start, binding, self.moments[-1])
        self.index.occurrences[start] = occurrence
        return occurrence

    def note_use(self, namespace: int, qualifiers: tuple[str, ...], name: str, span: Span) -> None:
        """Gives up at once on an unbound name that would not be reported: to explain is slow."""
        first = qualifiers[0] if qualifiers else name
        first_namespace = STRUCTURE if qualifiers else namespace
        found = self.find(first_namespace, first)
        if found is None:
            if first_namespace >= STRUCTURE:
                self.index.unbound_modules.add((first_namespace, first))
        elif found.symbol is not None and found.symbol.is_doubtful:
            self.tolerance.is_muted = True
        last = self.note_path(namespace, qualifiers, name, span, found)
        if last.binding is None and (self.tolerance.is_silent() or self._may_be_lost(last.name)):
            raise FollowOnError

    def note_path(
        self,
        namespace: int,
        qualifiers: tuple[str, ...],
        name: str,
        span: Span,
        first: Binding | None,
    ) -> Occurrence:
        """`first` is the meaning of its first part. Gives the last, or the first unbound one."""
        start = name_start(span, name)
        found = None if first is UNKNOWN else first
        if not qualifiers:
            return self.add(namespace, name, start, found)
        last = result = self.add(STRUCTURE, qualifiers[0], start, found)
        for depth in range(1, len(qualifiers) + 1):
            part = qualifiers[depth] if depth < len(qualifiers) else name
            space = STRUCTURE if depth < len(qualifiers) else namespace
            start = _after_dot(span.source.data, start + len(last.name), part)
            owner = last.binding
            found = owner.bindings.tables[space].get(part) if isinstance(owner, Structure) else None
            member = self.add(space, part, start, found)
            member.owner, last = last, member
            if result.binding is not None:
                result = member
        return result

    def _may_be_lost(self, name: str) -> bool:
        """Might a syntax error have taken its declaration out of scope?"""
        damage = self.tolerance.damage
        if name == HOLE or name in damage.lost_names:
            return True
        return bool(damage.offsets) and name in [symbol.name for symbol in self.symbols]


def name_start(span: Span, name: str) -> int:
    """The offset of the name in a phrase that may begin with parentheses, comments and `op`."""
    data: bytes = span.source.data
    position = span.start
    if span.end - position == len(name):
        return position
    while position < span.end:
        code = data[position]
        if code == 40 and data.startswith(b"(*", position):
            position = _after_comment(span, position)
        elif code <= 32 or code == 40:
            position += 1
        elif code == 111 and _is_op(data, position):
            position += 2
        else:
            break
    return position


def _after_comment(span: Span, start: int) -> int:
    try:
        return min(comment_end(span.source, start), span.end)
    except StaticError:  # A line comment, or one that is not closed.
        return span.source.line_end(start)


def _is_op(data: bytes, position: int) -> bool:
    following = data[position + 2 : position + 3]
    return data.startswith(b"op", position) and not (following.isalnum() or following in b"_'.")


def _after_dot(data: bytes, position: int, name: str) -> int:
    """SML/NJ allows spaces around the dot."""
    while position < len(data) and data[position] <= 32:
        position += 1
    position += 1
    while name != HOLE and position < len(data) and data[position] <= 32:
        position += 1
    return position
