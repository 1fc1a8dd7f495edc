"""Recognises the top-level declarations that load files or configure CM.

In SML/NJ these are calls at run time. gvm checks a whole program before it runs any of it, so it
obeys them while it parses.
"""

from __future__ import annotations

from gvm.frontend.syntax import ast


class Setting:
    """`#set (CM.Anchor.anchor "a") (SOME "b")` has the control `Anchor.anchor` and the key `a`."""

    def __init__(self, control: str, key: ast.Literal | None, value: ast.Literal | None) -> None:
        self.control = control
        self.key = key
        self.value = value


def used_file(declaration: ast.Declaration) -> ast.Literal | None:
    """The argument of `use "file"`."""
    call = _effect(declaration)
    if isinstance(call, ast.Apply) and _name(call.function) == "use":
        return _string(call.argument)
    return None


def take_made_files(declaration: ast.Declaration) -> list[ast.Literal]:
    """The arguments of the calls of `CM.make` and `CM.autoload` that the declaration starts with.

    Each call becomes `true`, since a project that fails to load stops the whole program.
    """
    found: list[ast.Literal] = []
    if isinstance(declaration, ast.TopExpression):
        _take_calls(declaration.expr, found)
    elif isinstance(declaration, ast.Val) and declaration.plain:
        _take_calls(declaration.plain[0].value, found)
    return found


def _take_calls(expr: ast.Expr, found: list[ast.Literal]) -> bool:
    """Is `expr` nothing but such calls? Then what follows it is also reached at once."""
    if isinstance(expr, ast.Apply) and isinstance(expr.function, ast.Identifier):
        file = _string(expr.argument)
        if file is None or _name(expr.function) not in ("CM.make", "CM.autoload"):
            return _take_calls(expr.argument, found) and _name(expr.function) == "ignore"
        found.append(file)
        span = expr.span
        rule = ast.Rule(ast.Wildcard(span), ast.Identifier((), "true", span), span)
        expr.function = ast.Fn([rule], span)
        return True
    if isinstance(expr, ast.Sequence):
        return all(_take_calls(step, found) for step in expr.steps)
    if isinstance(expr, ast.AndAlso):
        return _take_calls(expr.left, found) and _take_calls(expr.right, found)
    if isinstance(expr, ast.OrElse):
        _take_calls(expr.left, found)
    elif isinstance(expr, ast.If):
        _take_calls(expr.test, found)
    elif isinstance(expr, ast.Case):
        _take_calls(expr.subject, found)
    return False


def cm_setting(declaration: ast.Declaration) -> Setting | None:
    """A call of `#set` on one of CM's controls, with constant arguments."""
    call = _effect(declaration)
    if not (isinstance(call, ast.Apply) and isinstance(call.function, ast.Apply)):
        return None
    selector, control, value = call.function.function, call.function.argument, call.argument
    if not (isinstance(selector, ast.Selector) and selector.label == "set"):
        return None
    if _name(control).startswith("CM.Control.") and _name(value) in ("true", "false"):
        return Setting("Control", None, None)
    if not isinstance(control, ast.Apply) or (key := _string(control.argument)) is None:
        return None
    kind = {"CM.Anchor.anchor": ast.STRING, "CM.symval": ast.INT}.get(_name(control.function))
    name = _name(control.function).removeprefix("CM.")
    if kind is not None and _name(value) == "NONE":
        return Setting(name, key, None)
    if isinstance(value, ast.Apply) and _name(value.function) == "SOME":
        given = value.argument
        if isinstance(given, ast.Literal) and given.kind == kind:
            return Setting(name, key, given)
    return None


def redefined_names(declaration: ast.Declaration) -> list[str]:
    """Which of `use` and `CM` the declaration gives a meaning of the program's own."""
    if isinstance(declaration, ast.StructureDeclaration):
        return ["CM" for binding in declaration.bindings if binding.name.text == "CM"]
    if isinstance(declaration, ast.Fun):
        return ["use" for function in declaration.functions if function.name.text == "use"]
    if isinstance(declaration, ast.Val):
        patterns = [binding.pattern for binding in declaration.plain + declaration.recursive]
        return ["use" for p in patterns if isinstance(p, ast.IdentifierPattern) and p.name == "use"]
    if isinstance(declaration, ast.Local):
        return [name for inner in declaration.body for name in redefined_names(inner)]
    return []


def _effect(declaration: ast.Declaration) -> ast.Expr | None:
    """The expression of `expr;`, `val _ = expr` or `val () = expr`."""
    if isinstance(declaration, ast.TopExpression):
        return declaration.expr
    if isinstance(declaration, ast.Val) and len(declaration.plain) == 1:
        pattern = declaration.plain[0].pattern
        is_unit = isinstance(pattern, ast.TuplePattern) and not pattern.items
        if (is_unit or isinstance(pattern, ast.Wildcard)) and not declaration.recursive:
            return declaration.plain[0].value
    return None


def _name(expr: ast.Expr) -> str:
    return ".".join((*expr.qualifiers, expr.name)) if isinstance(expr, ast.Identifier) else ""


def _string(expr: ast.Expr) -> ast.Literal | None:
    return expr if isinstance(expr, ast.Literal) and expr.kind == ast.STRING else None
