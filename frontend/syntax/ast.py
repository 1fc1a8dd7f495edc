# translate: cython, machine-int
"""The syntax tree of Standard ML '97 and gvm's extensions, after fixity resolution.

Every node has a span, which is its constructor's last argument. Nodes never change once parsed.
The parser checks the grammar alone: the restrictions of the Definition's sections 2.9 and 3.5
(duplicate labels and binders, reserved constructors, `val rec` without `fn`) are the elaborator's.
"""

from __future__ import annotations

from dataclasses import dataclass

from gvm.frontend.source import Span

# Values of `Literal.kind`.
INT = 0
WORD = 1
REAL = 2
CHAR = 3
STRING = 4


class Node:
    __slots__ = ("span",)

    def __init__(self, span: Span) -> None:
        self.span = span


@dataclass(slots=True, eq=False)
class Name(Node):
    """`A.B.x` has the qualifiers ("A", "B"). Binders have none. Type variables keep quotes."""

    qualifiers: tuple[str, ...]
    text: str
    span: Span


class Expr(Node):
    __slots__ = ()


class Pattern(Node):
    __slots__ = ()


class Type(Node):
    __slots__ = ()


class Declaration(Node):
    """Core and module declarations alike; the parser admits each only where it may stand."""

    __slots__ = ()


class StructureExpr(Node):
    """A functor expression is one too: see `statics.bindings.SOLE_FUNCTOR`."""

    __slots__ = ()


class SignatureExpr(Node):
    __slots__ = ()


class Spec(Node):
    __slots__ = ()


# Types.


@dataclass(slots=True, eq=False)
class TypeVariable(Type):
    """`name` keeps its quotes: `'a`, `''key`."""

    name: str
    span: Span


@dataclass(slots=True, eq=False)
class NamedType(Type):
    arguments: list[Type]
    name: Name
    span: Span


@dataclass(slots=True, eq=False)
class TupleType(Type):
    items: list[Type]
    span: Span


@dataclass(slots=True, eq=False)
class TypeField(Node):
    """A numeric label is its digits, here and in all records."""

    label: str
    type: Type
    span: Span


@dataclass(slots=True, eq=False)
class RecordType(Type):
    fields: list[TypeField]
    span: Span


@dataclass(slots=True, eq=False)
class FunctionType(Type):
    parameter: Type
    result: Type
    span: Span


@dataclass(slots=True, eq=False)
class PackageType(Type):
    """`[SIG]`, the type of a first-class module."""

    signature: SignatureExpr
    span: Span


# Expressions.


@dataclass(slots=True, eq=False)
class Literal(Expr):
    """`kind` is INT, WORD or CHAR with an int of any size, REAL (maybe infinite), or STRING."""

    kind: int
    value: int | float | bytes
    span: Span


@dataclass(slots=True, eq=False)
class Identifier(Expr):
    """A variable or constructor, with or without `op`."""

    qualifiers: tuple[str, ...]
    name: str
    span: Span


@dataclass(slots=True, eq=False)
class Apply(Expr):
    function: Expr
    argument: Expr
    span: Span


@dataclass(slots=True, eq=False)
class Infix(Expr):
    """Means `operator (left, right)`."""

    operator: Identifier
    left: Expr
    right: Expr
    span: Span


@dataclass(slots=True, eq=False)
class Tuple(Expr):
    """`()` has no items. Never has just one: parentheses leave no node."""

    items: list[Expr]
    span: Span


@dataclass(slots=True, eq=False)
class Field(Node):
    label: str
    value: Expr
    span: Span


@dataclass(slots=True, eq=False)
class Record(Expr):
    fields: list[Field]
    span: Span


@dataclass(slots=True, eq=False)
class Selector(Expr):
    """`#label`."""

    label: str
    span: Span


@dataclass(slots=True, eq=False)
class List(Expr):
    items: list[Expr]
    span: Span


@dataclass(slots=True, eq=False)
class Vector(Expr):
    items: list[Expr]
    span: Span


@dataclass(slots=True, eq=False)
class Sequence(Expr):
    """`(a; b)`, or such a body of a `let`; two steps or more."""

    steps: list[Expr]
    span: Span


@dataclass(slots=True, eq=False)
class Let(Expr):
    declarations: list[Declaration]
    body: Expr
    span: Span


@dataclass(slots=True, eq=False)
class Annotated(Expr):
    expr: Expr
    type: Type
    span: Span


@dataclass(slots=True, eq=False)
class AndAlso(Expr):
    left: Expr
    right: Expr
    span: Span


@dataclass(slots=True, eq=False)
class OrElse(Expr):
    left: Expr
    right: Expr
    span: Span


@dataclass(slots=True, eq=False)
class If(Expr):
    test: Expr
    then: Expr
    otherwise: Expr
    span: Span


@dataclass(slots=True, eq=False)
class While(Expr):
    test: Expr
    body: Expr
    span: Span


@dataclass(slots=True, eq=False)
class Rule(Node):
    pattern: Pattern
    body: Expr
    span: Span


@dataclass(slots=True, eq=False)
class Case(Expr):
    subject: Expr
    rules: list[Rule]
    span: Span


@dataclass(slots=True, eq=False)
class Fn(Expr):
    rules: list[Rule]
    span: Span


@dataclass(slots=True, eq=False)
class Raise(Expr):
    exception: Expr
    span: Span


@dataclass(slots=True, eq=False)
class Handle(Expr):
    body: Expr
    rules: list[Rule]
    span: Span


@dataclass(slots=True, eq=False)
class Pack(Expr):
    """`[structure S as SIG]`."""

    structure: StructureExpr
    signature: SignatureExpr
    span: Span


@dataclass(slots=True, eq=False)
class Primitive(Expr):
    """`_primitive "name"`, in privileged source only."""

    name: str
    span: Span


@dataclass(slots=True, eq=False)
class Import(Expr):
    """`_import "symbol" attributes : type;`, where the symbol may be `*`."""

    symbol: str
    attributes: list[Name]
    type: Type
    span: Span


# Patterns.


class Wildcard(Pattern):
    __slots__ = ()


@dataclass(slots=True, eq=False)
class LiteralPattern(Pattern):
    literal: Literal
    span: Span


@dataclass(slots=True, eq=False)
class IdentifierPattern(Pattern):
    """A variable, or a constructor with no argument: only the environment can tell."""

    qualifiers: tuple[str, ...]
    name: str
    span: Span


@dataclass(slots=True, eq=False)
class ConstructorPattern(Pattern):
    """`a :: b` is here too, with a TuplePattern as its argument."""

    constructor: Name
    argument: Pattern
    span: Span


@dataclass(slots=True, eq=False)
class TuplePattern(Pattern):
    """`()` has no items. Never has just one."""

    items: list[Pattern]
    span: Span


@dataclass(slots=True, eq=False)
class FieldPattern(Node):
    """`{x : t as p}` arrives as `{x = x : t as p}`."""

    label: str
    pattern: Pattern
    span: Span


@dataclass(slots=True, eq=False)
class RecordPattern(Pattern):
    fields: list[FieldPattern]
    flexible: bool
    span: Span


@dataclass(slots=True, eq=False)
class ListPattern(Pattern):
    items: list[Pattern]
    span: Span


@dataclass(slots=True, eq=False)
class VectorPattern(Pattern):
    items: list[Pattern]
    span: Span


@dataclass(slots=True, eq=False)
class AnnotatedPattern(Pattern):
    pattern: Pattern
    type: Type
    span: Span


@dataclass(slots=True, eq=False)
class LayeredPattern(Pattern):
    """`name : type as pattern`."""

    name: Name
    type: Type | None
    pattern: Pattern
    span: Span


@dataclass(slots=True, eq=False)
class OrPattern(Pattern):
    alternatives: list[Pattern]
    span: Span


# Core declarations. Fixity declarations leave no node.


@dataclass(slots=True, eq=False)
class ValBinding(Node):
    pattern: Pattern
    value: Expr
    span: Span


@dataclass(slots=True, eq=False)
class Val(Declaration):
    """`recursive` holds all the bindings after the first `rec`."""

    type_variables: list[Name]
    plain: list[ValBinding]
    recursive: list[ValBinding]
    span: Span


@dataclass(slots=True, eq=False)
class Clause(Node):
    """An infix clause has its two operands as one TuplePattern."""

    patterns: list[Pattern]
    result_type: Type | None
    body: Expr
    span: Span


@dataclass(slots=True, eq=False)
class Function(Node):
    """The parser has checked that the clauses agree in name and number of patterns."""

    name: Name
    clauses: list[Clause]
    span: Span


@dataclass(slots=True, eq=False)
class Fun(Declaration):
    type_variables: list[Name]
    functions: list[Function]
    span: Span


@dataclass(slots=True, eq=False)
class TypeBinding(Node):
    parameters: list[Name]
    name: Name
    type: Type
    span: Span


@dataclass(slots=True, eq=False)
class TypeDeclaration(Declaration):
    bindings: list[TypeBinding]
    span: Span


@dataclass(slots=True, eq=False)
class ConstructorBinding(Node):
    """Also describes an exception in a signature."""

    name: Name
    argument: Type | None
    span: Span


@dataclass(slots=True, eq=False)
class DatatypeBinding(Node):
    parameters: list[Name]
    name: Name
    constructors: list[ConstructorBinding]
    span: Span


@dataclass(slots=True, eq=False)
class Datatype(Declaration):
    bindings: list[DatatypeBinding]
    withtypes: list[TypeBinding]
    span: Span


@dataclass(slots=True, eq=False)
class Replication(Declaration):
    """`datatype name = datatype original`."""

    name: Name
    original: Name
    span: Span


@dataclass(slots=True, eq=False)
class Abstype(Declaration):
    bindings: list[DatatypeBinding]
    withtypes: list[TypeBinding]
    body: list[Declaration]
    span: Span


@dataclass(slots=True, eq=False)
class ExceptionBinding(Node):
    """`name`, `name of argument` or `name = original`."""

    name: Name
    argument: Type | None
    original: Name | None
    span: Span


@dataclass(slots=True, eq=False)
class ExceptionDeclaration(Declaration):
    bindings: list[ExceptionBinding]
    span: Span


@dataclass(slots=True, eq=False)
class Local(Declaration):
    hidden: list[Declaration]
    body: list[Declaration]
    span: Span


@dataclass(slots=True, eq=False)
class Open(Declaration):
    structures: list[Name]
    span: Span


@dataclass(slots=True, eq=False)
class Overload(Declaration):
    """`_overload + = Int32.+`, in privileged source only."""

    name: Name
    instance: Identifier
    span: Span


# Structures.


@dataclass(slots=True, eq=False)
class Struct(StructureExpr):
    """Also the argument of `F (declarations)`."""

    declarations: list[Declaration]
    span: Span


@dataclass(slots=True, eq=False)
class NamedStructure(StructureExpr):
    name: Name
    span: Span


@dataclass(slots=True, eq=False)
class Ascription(StructureExpr):
    """Also stands for the signature in `structure S : SIG = ...` and on a functor's result."""

    structure: StructureExpr
    signature: SignatureExpr
    opaque: bool
    span: Span


@dataclass(slots=True, eq=False)
class NamedFunctor(StructureExpr):
    name: Name
    span: Span


@dataclass(slots=True, eq=False)
class FunctorParameter(Node):
    """For `(specs)`, `name` is None and `signature` a Sig, which is open in what follows."""

    name: Name | None
    signature: SignatureExpr
    span: Span


@dataclass(slots=True, eq=False)
class FunctorAbstraction(StructureExpr):
    """The right side of `functor name (parameter) = body`. A curried one's body is another."""

    name: str
    parameter: FunctorParameter
    body: StructureExpr
    span: Span


@dataclass(slots=True, eq=False)
class FunctorApplication(StructureExpr):
    functor: StructureExpr
    argument: StructureExpr
    span: Span


@dataclass(slots=True, eq=False)
class LetStructure(StructureExpr):
    declarations: list[Declaration]
    body: StructureExpr
    span: Span


@dataclass(slots=True, eq=False)
class Unpack(StructureExpr):
    """The right side of `structure X as SIG = package`, which may also stand in a core `let`."""

    package: Expr
    signature: SignatureExpr
    span: Span


@dataclass(slots=True, eq=False)
class StructureBinding(Node):
    """Binds a structure, or a functor in a FunctorDeclaration."""

    name: Name
    structure: StructureExpr
    span: Span


@dataclass(slots=True, eq=False)
class StructureDeclaration(Declaration):
    bindings: list[StructureBinding]
    span: Span


# Signatures.


@dataclass(slots=True, eq=False)
class Sig(SignatureExpr):
    specs: list[Spec]
    span: Span


@dataclass(slots=True, eq=False)
class NamedSignature(SignatureExpr):
    name: Name
    span: Span


@dataclass(slots=True, eq=False)
class FunctorSignature(SignatureExpr):
    """`(parameter) : result`. A curried one's result is another."""

    parameter: FunctorParameter
    result: SignatureExpr
    span: Span


@dataclass(slots=True, eq=False)
class NamedFunctorSignature(SignatureExpr):
    name: Name
    span: Span


@dataclass(slots=True, eq=False)
class StructureEquation(Node):
    """SML/NJ's `where name = original`. With no `name`, it is the whole of the signature."""

    name: Name | None
    original: Name
    span: Span


@dataclass(slots=True, eq=False)
class Where(SignatureExpr):
    """One or more `where`s, to be applied in order. The names of the types may be qualified."""

    signature: SignatureExpr
    realisations: list[TypeBinding | StructureEquation]
    span: Span


@dataclass(slots=True, eq=False)
class ValDescription(Node):
    name: Name
    type: Type
    span: Span


@dataclass(slots=True, eq=False)
class ValSpec(Spec):
    descriptions: list[ValDescription]
    span: Span


@dataclass(slots=True, eq=False)
class TypeDescription(Node):
    parameters: list[Name]
    name: Name
    span: Span


@dataclass(slots=True, eq=False)
class TypeSpec(Spec):
    """`type t`, or `eqtype t`."""

    descriptions: list[TypeDescription]
    equality: bool
    span: Span


@dataclass(slots=True, eq=False)
class AbbreviationSpec(Spec):
    """`type t = ty and ...`."""

    bindings: list[TypeBinding]
    span: Span


@dataclass(slots=True, eq=False)
class DatatypeSpec(Spec):
    bindings: list[DatatypeBinding]
    withtypes: list[TypeBinding]
    span: Span


@dataclass(slots=True, eq=False)
class ReplicationSpec(Spec):
    name: Name
    original: Name
    span: Span


@dataclass(slots=True, eq=False)
class ExceptionSpec(Spec):
    descriptions: list[ConstructorBinding]
    span: Span


@dataclass(slots=True, eq=False)
class SignatureBinding(Node):
    """Binds a signature or funsig, or describes a structure or functor in a specification."""

    name: Name
    signature: SignatureExpr
    span: Span


@dataclass(slots=True, eq=False)
class StructureSpec(Spec):
    descriptions: list[SignatureBinding]
    span: Span


@dataclass(slots=True, eq=False)
class FunctorSpec(Spec):
    descriptions: list[SignatureBinding]
    span: Span


@dataclass(slots=True, eq=False)
class Include(Spec):
    signatures: list[SignatureExpr]
    span: Span


@dataclass(slots=True, eq=False)
class SharingEquation(Node):
    """`sharing type` or structure `sharing`; it constrains the specs before it in its Sig."""

    names: list[Name]
    of_types: bool
    span: Span


@dataclass(slots=True, eq=False)
class Sharing(Spec):
    equations: list[SharingEquation]
    span: Span


# The top level.


@dataclass(slots=True, eq=False)
class SignatureDeclaration(Declaration):
    bindings: list[SignatureBinding]
    span: Span


@dataclass(slots=True, eq=False)
class FunctorSignatureDeclaration(Declaration):
    bindings: list[SignatureBinding]
    span: Span


@dataclass(slots=True, eq=False)
class FunctorDeclaration(Declaration):
    bindings: list[StructureBinding]
    span: Span


@dataclass(slots=True, eq=False)
class TopExpression(Declaration):
    """`expr;`, which means `val it = expr`."""

    expr: Expr
    span: Span


@dataclass(slots=True, eq=False)
class Program:
    """A file's top-level declarations, in the groups that its top-level semicolons make.

    Each group is one `topdec`: overloading and flexible records are settled by its end.
    `fixities` holds those that the file declares for what follows it: see fixity.py.
    """

    groups: list[list[Declaration]]
    fixities: dict[str, int]
