"""Rewrites a function's body, and finds a kind for each local that fits all its assignments."""

from __future__ import annotations

import ast
import copy
import pickle

from gvm.buildglue.translation import kinds
from gvm.buildglue.translation.definitions import Function, stored_names
from gvm.buildglue.translation.expressions import ExpressionRewriter, Facts
from gvm.buildglue.translation.kinds import PENDING, SMALL, UNKNOWN
from gvm.buildglue.translation.spelling import Spelling, code, is_typed_in

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_JUMPS = (ast.Return, ast.Raise, ast.Continue, ast.Break)


def translate_body(function: Function, spelling: Spelling) -> list[str]:
    """Its lines, not indented."""
    node = pickle.loads(pickle.dumps(function.node))  # Several times as fast as `deepcopy`.
    _rename_comprehension_variables(node)
    _TemporaryNamer().visit(node)
    # The trial runs spell types that the last may not need.
    rewriter = _BodyRewriter(function, Spelling(function.module), node)
    pickled_body, settled = pickle.dumps(node.body), None
    for _ in range(2):
        while settled != rewriter.locals:
            settled = dict(rewriter.locals)
            rewriter.rewrite(pickle.loads(pickled_body))
        rewriter.locals = {k: UNKNOWN if v is PENDING else v for k, v in rewriter.locals.items()}
    rewriter.spelling, rewriter.makes_calls = spelling, False
    body = rewriter.rewrite(node.body)

    lines = [
        f"cdef {spelling.c_type(kind)} {name}"
        for name, kind in rewriter.locals.items()
        if name not in {*rewriter.parameters, *rewriter.untyped}
        and is_typed_in(function.module, kind)
        and (kind != SMALL or function.module.small_ints)
    ]
    if rewriter.makes_calls:
        lines.append("check_stack()")
    lines += ast.unparse(ast.Module(body, [])).splitlines()
    if function.has_twin and function.is_initialiser:
        lines.append(f"return {rewriter.parameters[0]}")
    return lines


def _rename_comprehension_variables(function: ast.FunctionDef) -> None:
    """In Cython such a variable takes the type of any local of the same name."""
    comprehensions = [node for node in ast.walk(function) if isinstance(node, _COMPREHENSIONS)]
    for number, comprehension in enumerate(reversed(comprehensions)):
        bound = stored_names(*(clause.target for clause in comprehension.generators))
        outside = set(ast.walk(comprehension.generators[0].iter))
        for node in ast.walk(comprehension):
            if isinstance(node, ast.Name) and node.id in bound and node not in outside:
                node.id += f"_in_{number}"


class _TemporaryNamer(ast.NodeTransformer):
    """Puts `f()` of `f().count += 1` and of `a.x = b.x = f()` in a local.

    Cython loses the type of its own temporary there, and writes C with incompatible pointers.
    """

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        if len(node.targets) == 1 or not isinstance(node.value, ast.BoolOp | ast.IfExp | ast.Call):
            return [node]
        name = f"value_at_{node.lineno}"
        naming = ast.Assign([ast.Name(name, ast.Store())], node.value, lineno=node.lineno)
        node.value = ast.Name(name, ast.Load())
        return [naming, node]

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        target = node.target
        if not isinstance(target, ast.Attribute) or isinstance(target.value, ast.Name):
            return [node]
        name = f"owner_at_{node.lineno}"
        naming = ast.Assign([ast.Name(name, ast.Store())], target.value, lineno=node.lineno)
        target.value = ast.Name(name, ast.Load())
        return [naming, node]


class _BodyRewriter(ExpressionRewriter):
    def __init__(self, function: Function, spelling: Spelling, node: ast.FunctionDef) -> None:
        super().__init__(function, spelling)
        self.parameters = [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)]
        self.locals = dict.fromkeys(stored_names(*node.body), PENDING)
        self._declare_parameters()
        for inner in ast.walk(ast.Module(node.body, [])):
            self._survey(inner)

    def _declare_parameters(self) -> None:
        function = self.function
        self.locals |= dict.fromkeys(self.parameters, UNKNOWN)
        self.annotated.update(self.parameters)
        for parameter, kind in zip(function.parameters, function.parameter_kinds, strict=True):
            self.locals[parameter.arg] = kind
            if not (function.has_twin and is_typed_in(function.original.module, kind)):
                self.untyped.add(parameter.arg)
        owner = function.owner
        decorators = list(map(ast.unparse, function.node.decorator_list))
        if owner and owner.is_native and decorators in ([], ["property"]):
            self.locals[function.node.args.args[0].arg] = kinds.instance_of(owner)

    def _survey(self, node: ast.AST) -> None:
        """Note annotations, and locals that are bound in ways that inference does not follow."""
        match node:
            case ast.AnnAssign(target=ast.Name(id=name)) if name not in self.annotated:
                self.locals[name] = self.module.kind_of(node.annotation)
                self.annotated.add(name)
            case ast.NamedExpr():
                self.unstable.add(node.target.id)
            case ast.Global(names=names) | ast.Nonlocal(names=names):
                self._give_up(*names)
            case ast.Delete(targets=targets):
                self._give_up(*stored_names(*targets))
            case ast.alias():
                self._give_up((node.asname or node.name).partition(".")[0])
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                self._give_up(name, *stored_names(node))
            case ast.ExceptHandler(name=str(name)) | ast.MatchMapping(rest=str(name)):
                self._give_up(name)
            case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                self._give_up(name)

    def _give_up(self, *names: str) -> None:
        for name in names:
            self.locals[name] = UNKNOWN
            self.annotated.add(name)
            self.unstable.add(name)

    def rewrite(self, body: list[ast.stmt]) -> list[ast.stmt]:
        self._block(body, {})
        return body

    def _block(self, body: list[ast.stmt], facts: Facts) -> Facts | None:
        """What holds after it; None if it never reaches its end."""
        self.facts = dict(facts)
        body[:] = [self._statement(statement) for statement in body]
        return None if body and isinstance(body[-1], _JUMPS) else self.facts

    def _statement(self, node: ast.stmt) -> ast.stmt:
        match node:
            case ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
                return ast.Pass()
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                return self._statement(ast.Assign([target], value, lineno=node.lineno))
            case ast.Assign():
                assigned = self.whole(node.value)
                node.value = assigned.node
                node.targets = [self.assign(target, assigned.kind) for target in node.targets]
            case ast.AugAssign():
                return self._update(node)
            case ast.If():
                self._if(node)
            case ast.While() | ast.For():
                self._loop(node)
            case ast.Assert():
                learnt = self.implied(node.test, True)
                node.test = self.whole(node.test).node
                self.facts |= learnt
            case ast.Return(value=None) if self.function.has_twin and self.function.is_initialiser:
                node.value = code(self.parameters[0])
            case ast.Return(value=ast.expr() as value) | ast.Expr(value=value):
                node.value = self.whole(value).node
            case ast.Match():
                self._match(node)
            case ast.Try():
                handlers = [handler.body for handler in node.handlers]
                self._independent(node, [node.body, *handlers, node.orelse, node.finalbody])
            case ast.With():
                self._give_up(*stored_names(*node.items))
                self._independent(node, [node.body])
            case ast.FunctionDef():
                is_scope_statement = isinstance(node.body[0], ast.Nonlocal | ast.Global)
                node.body.insert(is_scope_statement, ast.Expr(code("check_stack()")))
            case ast.Raise():
                self.children(node)
        return node

    def _update(self, node: ast.AugAssign) -> ast.stmt:
        current = self.whole(copy.deepcopy(node.target))
        if isinstance(node.target, ast.Attribute) and current.kind == SMALL:
            # Spelt out, so that the field is read before the operand is computed.
            old = copy.deepcopy(node.target)
            old.ctx = ast.Load()
            new = ast.BinOp(old, node.op, node.value)
            return self._statement(ast.Assign([node.target], new, lineno=node.lineno))
        operand = self.whole(node.value)
        result = self.arithmetic(ast.BinOp(node.target, node.op, node.value), current, operand)
        is_container = current.kind.name in ("list", "dict", "set")
        target = self.assign(node.target, current.kind if is_container else result.kind)
        assert isinstance(target, ast.Name | ast.Attribute | ast.Subscript)
        node.target, node.value = target, operand.node
        return node

    def _if(self, node: ast.If) -> None:
        then, otherwise = self.implied(node.test, True), self.implied(node.test, False)
        node.test = self.whole(node.test).node
        before = self.facts
        ends = [self._block(node.body, before | then), self._block(node.orelse, before | otherwise)]
        first, *others = [facts for facts in ends if facts is not None] or [{}]
        self.facts = {k: v for k, v in first.items() if all(o.get(k) is v for o in others)}

    def _lasting_facts(self, node: ast.stmt) -> Facts:
        changed = stored_names(node)
        return {name: known for name, known in self.facts.items() if name not in changed}

    def _loop(self, node: ast.While | ast.For) -> None:
        lasting = self._lasting_facts(node)
        learnt: Facts = {}
        if isinstance(node, ast.For):
            source = self.whole(node.iter)
            node.iter = self.typed(source)
            node.target = self.assign(node.target, kinds.item_of(source.kind))
        else:
            self.facts = dict(lasting)
            learnt = self.implied(node.test, True)
            node.test = self.whole(node.test).node
        self._block(node.body, lasting | learnt)
        self._block(node.orelse, lasting)
        self.facts = lasting

    def _match(self, node: ast.Match) -> None:
        lasting, before = self._lasting_facts(node), self.facts
        for case in node.cases:
            learnt: Facts = {}
            if isinstance(node.subject, ast.Name) and isinstance(case.pattern, ast.MatchClass):
                learnt = self.fact(node.subject.id, case.pattern.cls)
            self._block(case.body, before | learnt)
        self.facts = lasting

    def _independent(self, node: ast.stmt, blocks: list[list[ast.stmt]]) -> None:
        lasting = self._lasting_facts(node)
        for block in blocks:
            self._block(block, lasting)
        self.facts = lasting
