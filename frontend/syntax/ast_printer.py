"""Shows a syntax tree as an indented outline, for `gvm dump --stage=ast`."""

from __future__ import annotations

from gvm.frontend.syntax import ast

_WIDTH = 100
# Past this depth lines are indented no further, so that the output stays linear in the tree.
_DEEPEST_INDENT = 40


def format_program(program: ast.Program) -> str:
    lines: list[str] = []
    for group in program.groups:
        for declaration in group:
            _outline(declaration, "", 0, lines)
    return "\n".join(lines)


def _outline(value: object, prefix: str, depth: int, lines: list[str]) -> None:
    margin = "  " * min(depth, _DEEPEST_INDENT) + prefix
    text = _one_line(value, _WIDTH - len(margin))
    if text is not None:
        lines.append(margin + text)
    elif isinstance(value, list):
        lines.append(margin.rstrip())
        for item in value:
            _outline(item, "", depth + 1, lines)
    else:
        assert isinstance(value, ast.Node)
        lines.append(margin + type(value).__name__)
        for name, part in _parts(value):
            _outline(part, f"{name}: ", depth + 1, lines)


def _one_line(value: object, room: int) -> str | None:
    """None if a compound value does not fit."""
    if isinstance(value, ast.Literal):
        return " ".join([line.strip() for line in value.span.text().splitlines()])
    if isinstance(value, ast.Name):
        return ".".join([*value.qualifiers, value.text])
    if isinstance(value, (ast.Identifier, ast.IdentifierPattern)):
        return ".".join([*value.qualifiers, value.name])
    if isinstance(value, list):
        opening, parts, closing = "[", [("", item) for item in value], "]"
    elif isinstance(value, ast.Node):
        opening, parts, closing = f"{type(value).__name__}(", _parts(value), ")"
    else:
        return str(value)
    texts = []
    room -= len(opening) + len(closing)
    for name, part in parts:
        prefix = f"{name}=" if name and len(parts) > 1 else ""
        text = _one_line(part, room - len(prefix)) if room > 0 else None
        if text is None:
            return None
        texts.append(prefix + text)
        room -= len(texts[-1]) + 2
    return opening + ", ".join(texts) + closing if room >= 0 else None


def _parts(node: ast.Node) -> list[tuple[str, object]]:
    """A node's fields, as they come in the source. Absent ones are left out."""
    names: tuple[str, ...] = node.__slots__
    fields = [(name, getattr(node, name)) for name in names]
    present = [field for field in fields if field[1] is not None and field[1] != []]
    return sorted(present, key=_source_order)


def _source_order(field: tuple[str, object]) -> int:
    value = field[1][0] if isinstance(field[1], list) else field[1]
    return value.span.start if isinstance(value, ast.Node) else -1
