"""Type errors in expressions and patterns. Each function is called just after `unify` fails."""

from __future__ import annotations

from gvm.frontend.diagnostics import Label, StaticError, error, fix, quoted
from gvm.frontend.explaining import advice
from gvm.frontend.explaining.clashes import Clash, head_of
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import STRUCTURE, VALUE, Structure, Value
from gvm.frontend.statics.builtin import BOOL, INT, REAL
from gvm.frontend.statics.printing import TypePrinter
from gvm.frontend.statics.scope import Scope
from gvm.frontend.statics.types import ARROW, GENERIC, Type, resolve
from gvm.frontend.statics.unification import DIFFERENT, Unifier
from gvm.frontend.syntax import ast

_NEGATION = "negation is written `~`, as in `~1`; `-` only subtracts"
_LETTERS = "abcdefgh"


def misfit(
    unifier: Unifier, expected: Type, actual: Type, span: Span, headline: str
) -> StaticError:
    """A pattern or an annotation, against what is known already."""
    clash = Clash(unifier, expected, actual)
    labels = [clash.origin(expected, span), clash.origin(actual, span)]
    return clash.error(span, headline, _present(labels))


def wrong_type(
    scope: Scope,
    unifier: Unifier,
    expected: Type,
    actual: Type,
    node: ast.Expr,
    headline: str,
    cause: Label | None,
) -> StaticError:
    """`cause` is the phrase that `expected` is the type of."""
    clash = Clash(unifier, expected, actual)
    while isinstance(node, (ast.Let, ast.Sequence)):
        node = node.body if isinstance(node, ast.Let) else node.steps[-1]
    labels = [cause or clash.origin(expected, node.span), _source(scope, clash, node)]
    # Advice to use a function is no help to one who already does.
    words = set(node.span.text().replace("(", " ").replace(")", " ").split())
    hints = [
        hint
        for hint in advice.advice(clash)
        if not ("toString" in hint and hint.split("`")[1] in words)
    ]
    return clash.error(node.span, headline, _present(labels), hints)


def wrong_call(
    scope: Scope, unifier: Unifier, call: ast.Expr, function: Type, argument: Type
) -> StaticError:
    is_function = resolve(function).head is ARROW
    if isinstance(call, ast.Apply):
        if is_function:
            return _wrong_argument(scope, unifier, call, function, argument)
        return _not_a_function(scope, call, function)
    assert isinstance(call, ast.Infix)
    if is_function:
        return _wrong_operands(scope, unifier, call, resolve(function).arguments[0], argument)
    return _not_a_function(scope, ast.Apply(call.operator, call.right, call.span), function)


def _wrong_argument(
    scope: Scope, unifier: Unifier, node: ast.Apply, function: Type, argument: Type
) -> StaticError:
    clash = Clash(unifier, resolve(function).arguments[0], argument)
    head, given = _spine(node.function)
    name, span = _function_name(head), node.argument.span
    culprit = node.argument
    if isinstance(culprit, ast.Tuple) and clash.path:
        culprit = culprit.items[clash.path[0]]
    value = _value_of(scope, head)
    origin = clash.origin(clash.expected, node.span)
    hints = _calling_advice(head, given, function, node.argument, clash) or advice.advice(clash)
    if head.span.text() == "not" and span.source.data[span.end :].lstrip()[:1] in (
        b"=",
        b"<",
        b">",
    ):
        hints = ["`not` binds tighter than a comparison; write `not (a = b)`"]
    if value and value.span and origin and _is_call(origin.span, head):
        keyword = _word_before(value.span)
        if keyword not in (b"fun", b"and", b"rec"):
            hints = [advice.on_monomorphic_name(head.span.text(), keyword == b"val")]
    labels = [origin or _declaration(head, value), _source(scope, clash, culprit)]
    which = f" as its argument number {given + 1}" if given else " argument"
    failure = clash.error(span, f"{name} cannot take this{which}", _present(labels), hints)
    if value is not None and value.span is None:
        failure.diagnostic.message += f"\n{name} has the type `{_type_text(value.type)}`"
    return failure


def _calling_advice(
    head: ast.Expr, given: int, function: Type, argument: ast.Expr, clash: Clash
) -> list[str]:
    if clash.path:
        return []
    call = head.span.text() if isinstance(head, ast.Identifier) else "f"
    if call == "!" and head_of(clash.actual) is BOOL.head:
        return [
            fix(
                "`!` reads a reference; the opposite of a `bool` is `not b`", "not ", span=head.span
            )
        ]
    if advice.is_pair_or_more(clash.expected) and not advice.is_pair_or_more(clash.actual):
        parts = ", ".join(_LETTERS[: head_of(clash.expected).arity])
        return [f"`{call}` takes its arguments as one tuple: write `{call} ({parts})`"]
    if isinstance(argument, ast.Tuple) and 2 <= len(argument.items) <= (
        advice.curried_count(function)
    ):
        parts = " ".join(_LETTERS[: given + len(argument.items)])
        hint = f"`{call}` is curried, so takes its arguments one by one: write `{call} {parts}`"
        return [fix(hint, " ".join(map(_as_argument, argument.items)))]
    if head_of(clash.actual) is ARROW and isinstance(argument, ast.Identifier):
        inner = argument.span.text()
        return [
            f"`{inner}` is passed as a function; to pass its result, write `{call} ({inner} x)`"
        ]
    return []


def _as_argument(node: ast.Expr) -> str:
    is_atomic = isinstance(node, (ast.Identifier, ast.Literal, ast.Tuple, ast.List, ast.Record))
    return node.span.text() if is_atomic else f"({node.span.text()})"


def _wrong_operands(
    scope: Scope, unifier: Unifier, node: ast.Infix, parameter: Type, operands: Type
) -> StaticError:
    clash = Clash(unifier, parameter, operands)
    name = node.operator.name
    left, right = operands.arguments
    operator = _value_of(scope, node.operator)
    declared = _declaration(node.operator, operator)
    if not clash.path:
        return clash.error(node.span, f"`{name}` cannot take these operands", _present([declared]))
    is_right = clash.narrow()
    operand = node.right if is_right else node.left
    hints = advice.on_operator(name, node.operator.span, clash, left, right)
    is_function = head_of(left) is ARROW and head_of(right) is not ARROW
    if name == "-" and is_function and node.operator.span.end == node.right.span.start:
        hints = [fix(_NEGATION, "~", span=node.operator.span)]
    cause = clash.origin(clash.expected, node.span) or declared
    is_generic = operator is not None and operator.type.level == GENERIC
    if is_right and is_generic and cause is None and clash.fault == DIFFERENT:
        cause = Label(node.left.span, f"because the left operand is {clash.quote(left)}")
    labels = _present([cause, _source(scope, clash, operand, node.span)])
    headline = f"{quoted(name)} cannot take this {'right' if is_right else 'left'} operand"
    return clash.error(operand.span, headline, labels, hints)


def _not_a_function(scope: Scope, node: ast.Apply, actual: Type) -> StaticError:
    head, given = _spine(node.function)
    value = _value_of(scope, head)
    labels = _present([_declaration(head, value)])
    found = f"found: {_type_text(actual)}"
    source = node.span.source
    hints = []
    if b"\n" in source.data[node.function.span.end : node.argument.span.start]:
        hints = ["a new line does not end an expression; is a `;` missing before it?"]
    elif isinstance(node.argument, ast.List) and advice.is_pair_or_more(actual):
        hints = ["take a tuple's first part with `#1`, or with a pattern"]
    elif isinstance(node.argument, ast.List) and len(node.argument.items) == 1:
        hints = ["take an item with `List.nth (xs, i)`, `Array.sub (a, i)` or `String.sub (s, i)`"]
    elif head_of(actual) in (INT.head, REAL.head) and not given:
        hints = ["is an operator or a comma missing?"]
    if not given:
        message = f"this is applied to an argument, but is not a function\n{found}"
        return error(node.function.span, message, labels, hints)
    name = _function_name(head)
    message = f"{name} is given too many arguments: it takes {given}"
    if value is not None and not labels:
        message += f"\n{name} has the type `{_type_text(value.type)}`"
    hints = hints or ["an argument that is itself a call needs parentheses, as in `f (g x)`"]
    return error(node.argument.span, message, labels, hints)


def _source(scope: Scope, clash: Clash, node: ast.Expr, blamed: Span | None = None) -> Label | None:
    """Why `node` has the type that was found."""
    head = _spine(node)[0]
    origin = clash.origin(clash.actual, blamed or node.span)
    return origin or _declaration(head, _value_of(scope, head))


def _declaration(name: ast.Expr, value: Value | None) -> Label | None:
    if value is None or value.span is None:
        return None
    shown = _type_text(value.type)
    return Label(value.span, f"{_function_name(name)} is declared here, with the type `{shown}`")


def _value_of(scope: Scope, node: ast.Expr) -> Value | None:
    """None also if the name was local to the phrase, which has ended."""
    if not isinstance(node, ast.Identifier):
        return None
    steps = [*((STRUCTURE, name) for name in node.qualifiers), (VALUE, node.name)]
    found = scope.find(*steps[0])
    for step in steps[1:]:
        found = found.member(*step) if isinstance(found, Structure) else None
    return found if isinstance(found, Value) else None


def _spine(node: ast.Expr) -> tuple[ast.Expr, int]:
    """What is applied, and to how many arguments."""
    count = 0
    while isinstance(node, ast.Apply):
        node, count = node.function, count + 1
    return node, count


def _function_name(head: ast.Expr) -> str:
    if isinstance(head, ast.Identifier):
        return quoted(".".join([*head.qualifiers, head.name]))
    return "the function"


def _is_call(argument: Span, function: ast.Expr) -> bool:
    return _word_before(argument).rpartition(b"(")[2] == function.span.text().encode()


def _word_before(span: Span) -> bytes:
    return b"".join(span.source.data[max(0, span.start - 200) : span.start].split()[-1:])


def _type_text(subject: Type) -> str:
    return TypePrinter([subject], abbreviate=True).show(subject)


def _present(labels: list[Label | None]) -> list[Label]:
    by_place = {(each.span.source, each.span.start): each for each in reversed(labels) if each}
    return list(reversed(by_place.values()))
