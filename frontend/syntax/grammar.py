"""The grammar of Standard ML, and the LALR(1) tables that SLY makes of it when gvm is built.

A line at the margin names a nonterminal, and each line under it is one production: its symbols,
then `==>` and its action. Quoted terminals have no value. An action is one of:

    (none)        the first value
    [] or append  a list of the values; or the first value, a list, with the others added
    None, True, False
    declare       the first value, after putting the fixities that are the second into force
    a name        that class of `ast`, or function of `parser_actions` or `literals`, called with
                  the values and then the span

A terminal's value is its text, but that of INFIX_ID, STAR or EQUALS is a `fixity.Operator`.
"""

from __future__ import annotations

from gvm.frontend.syntax.grammar_tables import generate_tables

_NAMES = """
identifier
    ID                                                          ==> simple_name
    NONFIX_STAR                                                 ==> simple_name
name
    ID                                                          ==> simple_name
    INFIX_ID                                                    ==> operator_name
value_name
    identifier
    operator                                                    ==> operator_name
operator
    INFIX_ID
    STAR
qualified
    LONG_ID                                                     ==> long_name
long_name
    name
    qualified
module_name
    name                                                        ==> module_name
long_module
    module_name
    qualified                                                   ==> module_name
long_value
    identifier
    qualified
    "op" value_name                                             ==> enclosed
    "op" qualified                                              ==> enclosed
binder
    value_name
    "op" value_name
label
    value_name                                                  ==> label
    INT                                                         ==> numeric_label
constant
    INT                                                         ==> integer
    WORD                                                        ==> word
    REAL                                                        ==> real
    CHAR                                                        ==> character
    STRING                                                      ==> string
"""

_TYPES = """
ty
    tuple_ty
    tuple_ty "->" ty                                            ==> FunctionType
tuple_ty
    applied_ty
    factors                                                     ==> TupleType
factors
    applied_ty "*" applied_ty                                   ==> []
    factors "*" applied_ty                                      ==> append
applied_ty
    TYPE_VARIABLE                                               ==> TypeVariable
    long_name                                                   ==> nullary_type
    applied_ty long_name                                        ==> unary_type
    "(" tys ")" long_name                                       ==> NamedType
    "(" ty ")"                                                  ==> enclosed
    "{" nothing "}"                                             ==> RecordType
    "{" ty_fields "}"                                           ==> RecordType
    "[" sigexp "]"                                              ==> PackageType
tys
    ty "," ty                                                   ==> []
    tys "," ty                                                  ==> append
ty_field
    label ":" ty                                                ==> TypeField
optional_ty
                                                                ==> None
    ":" ty
optional_argument
                                                                ==> None
    "of" ty
tyvar
    TYPE_VARIABLE                                               ==> simple_name
tyvar_sequence
    tyvar                                                       ==> []
    "(" tyvars ")"
parameters
    nothing
    tyvar_sequence
nothing
                                                                ==> []
"""

_PATTERNS = """
atpat
    "_"                                                         ==> Wildcard
    constant                                                    ==> LiteralPattern
    long_value                                                  ==> identifier_pattern
    "(" or_pat ")"                                              ==> enclosed
    "(" nothing ")"                                             ==> TuplePattern
    "(" tuple_pats ")"                                          ==> TuplePattern
    "[" optional_pats "]"                                       ==> ListPattern
    "#" "[" optional_pats "]"                                   ==> VectorPattern
    "{" nothing "}"                                             ==> fixed_record_pattern
    "{" pat_fields "}"                                          ==> fixed_record_pattern
    "{" nothing "..." "}"                                       ==> flexible_record_pattern
    "{" pat_fields "," "..." "}"                                ==> flexible_record_pattern
tuple_pats
    or_pat "," or_pat                                           ==> []
    tuple_pats "," or_pat                                       ==> append
optional_pats
    nothing
    or_pats
pat_field
    label "=" or_pat                                            ==> FieldPattern
    value_name optional_ty                                      ==> punned_field
    value_name optional_ty "as" pat                             ==> layered_field
applied_pat
    atpat
    long_value atpat                                            ==> ConstructorPattern
pat_chain
    applied_pat operator applied_pat                            ==> []
    pat_chain operator applied_pat                              ==> append
pat
    applied_pat
    pat_chain                                                   ==> infix_pattern
    pat ":" ty                                                  ==> AnnotatedPattern
    applied_pat "as" pat                                        ==> layered
    pat_chain "as" pat                                          ==> layered_operand
    pat ":" ty "as" pat                                         ==> annotated_layered
or_pat
    pat
    alternatives                                                ==> OrPattern
alternatives
    pat "|" pat                                                 ==> []
    alternatives "|" pat                                        ==> append
"""

_EXPRESSIONS = """
atexp
    constant
    ID                                                          ==> variable
    NONFIX_STAR                                                 ==> variable
    NONFIX_EQUALS                                               ==> variable
    qualified                                                   ==> identifier
    "op" value_name                                             ==> identifier
    "op" equals                                                 ==> identifier
    "op" qualified                                              ==> identifier
    "#" label                                                   ==> Selector
    "(" exp ")"                                                 ==> enclosed
    "(" nothing ")"                                             ==> Tuple
    "(" tuple_exps ")"                                          ==> Tuple
    "(" steps ")"                                               ==> Sequence
    "(" steps ";" ")"                                           ==> Sequence
    "(" exp ";" ")"                                             ==> enclosed
    "[" optional_exps "]"                                       ==> List
    "#" "[" optional_exps "]"                                   ==> Vector
    "{" nothing "}"                                             ==> Record
    "{" fields "}"                                              ==> Record
    "let" decs "in" let_body "end"                              ==> Let
    "[" "structure" strexp "as" sigexp "]"                      ==> Pack
    "_primitive" STRING                                         ==> primitive
    IMPORT symbol attributes ":" ty ";"                         ==> c_import
symbol
    STRING                                                      ==> c_name
    STAR                                                        ==> operator_name
attributes
                                                                ==> []
    attributes name                                             ==> append
equals
    EQUALS                                                      ==> operator_name
    NONFIX_EQUALS                                               ==> simple_name
tuple_exps
    exp "," exp                                                 ==> []
    tuple_exps "," exp                                          ==> append
optional_exps
    nothing
    exps
steps
    exp ";" exp                                                 ==> []
    steps ";" exp                                               ==> append
let_body
    exp
    exp ";"
    steps                                                       ==> Sequence
    steps ";"                                                   ==> Sequence
field
    label "=" exp                                               ==> Field
    value_name                                                  ==> punned_row
application
    atexp
    application atexp                                           ==> Apply
exp_operator
    operator
    EQUALS
chain
    application exp_operator application                        ==> []
    chain exp_operator application                              ==> append
exp
    application
    chain                                                       ==> infix_expression
    exp ":" ty                                                  ==> Annotated
    exp "andalso" exp                                           ==> AndAlso
    exp "orelse" exp                                            ==> OrElse
    exp "handle" rules                                          ==> Handle
    "raise" exp                                                 ==> Raise
    "if" exp "then" exp "else" exp                              ==> If
    "while" exp "do" exp                                        ==> While
    "case" exp "of" rules                                       ==> Case
    "fn" rules                                                  ==> Fn
rule
    or_pat "=>" exp                                             ==> Rule
"""

_DECLARATIONS = """
decs
                                                                ==> []
    decs dec                                                    ==> append
    decs directive                                              ==> declare
    decs ";"
dec
    core_dec
    local_dec
    "structure" unpackings                                      ==> StructureDeclaration
local_dec
    "local" decs "in" decs "end"                                ==> Local
abstype_dec
    "abstype" datbinds withtypes "with" decs "end"              ==> Abstype
core_dec
    "val" valbinds                                              ==> val
    "val" tyvar_sequence valbinds                               ==> scoped_val
    "fun" functions                                             ==> fun
    "fun" tyvar_sequence functions                              ==> Fun
    "do" exp                                                    ==> do
    "type" typbinds                                             ==> TypeDeclaration
    "datatype" datbinds withtypes                               ==> Datatype
    "datatype" typdesc "=" "datatype" long_name                 ==> replication
    abstype_dec
    "exception" exbinds                                         ==> ExceptionDeclaration
    "open" long_modules                                         ==> Open
    "_overload" value_name "=" long_value                       ==> overload
valbind
    or_pat "=" exp                                              ==> ValBinding
    "rec" valbind                                               ==> recursive
function
    clauses                                                     ==> function
clause
    clause_head optional_ty "=" exp                             ==> clause
clause_head
    atpat                                                       ==> []
    clause_head atpat                                           ==> append
    clause_head operator                                        ==> append
typbind
    parameters name "=" ty                                      ==> TypeBinding
datbind
    typdesc "=" conbinds                                        ==> datatype_binding
typdesc
    parameters name                                             ==> TypeDescription
conbind
    binder optional_argument                                    ==> ConstructorBinding
withtypes
    nothing
    "withtype" typbinds
exbind
    binder optional_argument                                    ==> new_exception
    binder "=" long_value                                       ==> exception_alias
directive
    "infix" precedence fixity_names                             ==> infix_left
    "infixr" precedence fixity_names                            ==> infix_right
    "nonfix" fixity_names                                       ==> nonfix
precedence
                                                                ==> None
    INT                                                         ==> precedence
fixity_name
    value_name
    equals
"""

_MODULES = """
strexp
    "struct" strdecs "end"                                      ==> Struct
    long_module                                                 ==> NamedStructure
    strexp opaque sigexp                                        ==> ascription
    functor_application
    "let" strdecs "in" strexp "end"                             ==> LetStructure
functor_application
    named_functor functor_argument                              ==> FunctorApplication
    functor_application functor_argument                        ==> FunctorApplication
functor_argument
    "(" strexp ")"
    "(" bare_struct ")"
named_functor
    long_module                                                 ==> NamedFunctor
funexp
    named_functor
    functor_application
    "let" strdecs "in" funexp "end"                             ==> LetStructure
bare_struct
    strdecs                                                     ==> Struct
opaque
    ":"                                                         ==> False
    ":>"                                                        ==> True
strdecs
                                                                ==> []
    strdecs strdec                                              ==> append
    strdecs directive                                           ==> declare
    strdecs ";"
strdec
    core_dec
    local_strdec
    "structure" strbinds                                        ==> StructureDeclaration
    "functor" funbinds                                          ==> FunctorDeclaration
local_strdec
    "local" strdecs "in" strdecs "end"                          ==> Local
strbind
    module_name definition                                      ==> StructureBinding
    unpacking
definition
    "=" strexp
    opaque sigexp "=" strexp                                    ==> result_ascription
unpacking
    module_name "as" sigexp "=" exp                             ==> unpacking
sigexp
    "sig" specs "end"                                           ==> Sig
    named_signature
    sigexp "where" "type" realisations                          ==> Where
    sigexp "where" equations                                    ==> Where
named_signature
    module_name                                                 ==> NamedSignature
realisation
    parameters long_name "=" ty                                 ==> TypeBinding
equations
    equation                                                    ==> []
    equations "and" equation                                    ==> append
    equations "AND_TYPE" realisation                            ==> append
equation
    long_module "=" long_module                                 ==> StructureEquation
specs
                                                                ==> []
    specs spec                                                  ==> append
    specs ";"
spec
    "val" valdescs                                              ==> ValSpec
    "type" typdescs                                             ==> type_spec
    "eqtype" typdescs                                           ==> eqtype_spec
    "type" typbinds                                             ==> AbbreviationSpec
    "datatype" datbinds withtypes                               ==> DatatypeSpec
    "datatype" typdesc "=" "datatype" long_name                 ==> replication_spec
    "exception" exdescs                                         ==> ExceptionSpec
    "structure" strdescs                                        ==> StructureSpec
    "include" included                                          ==> Include
    "functor" fundescs                                          ==> FunctorSpec
    "sharing" sharings                                          ==> Sharing
sharings
    "type" shared_types_equation                                ==> []
    shared_structures_equation                                  ==> []
    sharings "AND_TYPE" shared_types_equation                   ==> append
    sharings "and" shared_structures_equation                   ==> append
shared_types_equation
    shared_types                                                ==> type_sharing
shared_structures_equation
    shared_structures                                           ==> structure_sharing
fundesc
    module_name functor_parameters ":" sigexp                   ==> functor_description
    module_name ":" named_funsig                                ==> SignatureBinding
named_funsig
    module_name                                                 ==> NamedFunctorSignature
valdesc
    binder ":" ty                                               ==> ValDescription
strdesc
    module_name ":" sigexp                                      ==> SignatureBinding
    module_name ":" sigexp "=" long_module                      ==> defined_structure
included
    sigexp                                                      ==> []
    named_signatures
named_signatures
    named_signature named_signature                             ==> []
    named_signatures named_signature                            ==> append
shared_types
    long_name "=" long_name                                     ==> []
    shared_types "=" long_name                                  ==> append
shared_structures
    long_module "=" long_module                                 ==> []
    shared_structures "=" long_module                           ==> append
sigbind
    module_name "=" sigexp                                      ==> SignatureBinding
funbind
    module_name functor_parameters definition                   ==> functor_binding
    module_name functor_definition                              ==> StructureBinding
functor_definition
    "=" funexp
    opaque named_funsig "=" funexp                              ==> result_ascription
functor_parameter
    "(" module_name ":" sigexp ")"                              ==> FunctorParameter
    "(" bare_sig ")"                                            ==> opened_parameter
funsigbind
    module_name functor_parameters "=" sigexp                   ==> functor_description
bare_sig
    specs                                                       ==> Sig
topdec
    core_dec
    local_topdec
    "structure" strbinds                                        ==> StructureDeclaration
    "signature" sigbinds                                        ==> SignatureDeclaration
    "functor" funbinds                                          ==> FunctorDeclaration
    "FUNSIG" funsigbinds                                        ==> FunctorSignatureDeclaration
local_topdec
    "local" inner_topdecs "in" inner_topdecs "end"              ==> Local
inner_topdecs
                                                                ==> []
    inner_topdecs topdec                                        ==> append
    inner_topdecs directive                                     ==> declare
    inner_topdecs ";"
topdecs
                                                                ==> []
    topdecs topdec                                              ==> append
    topdecs directive                                           ==> declare
top_exp
    exp                                                         ==> TopExpression
group
    topdecs
    top_exp                                                     ==> []
"""

# Lists of one item or more: the list, the item and the separator. A `|` may also come first.
_LISTS = """
    ty_fields ty_field ","      tyvars tyvar ","            or_pats or_pat ","
    pat_fields pat_field ","    exps exp ","                fields field ","
    rules rule "|"              clauses clause "|"          conbinds conbind "|"
    valbinds valbind "and"      functions function "and"    typbinds typbind "and"
    datbinds datbind "and"      exbinds exbind "and"        strbinds strbind "and"
    unpackings unpacking "and"  valdescs valdesc "and"      typdescs typdesc "and"
    exdescs conbind "and"       strdescs strdesc "and"      sigbinds sigbind "and"
    funbinds funbind "and"      long_modules long_module -  fixity_names fixity_name -
    fundescs fundesc "and"      funsigbinds funsigbind "and"
    realisations realisation "AND_TYPE"     functor_parameters functor_parameter -
"""

# Loosest first. The forms on the first level extend as far to the right as they can.
# `andalso` and `orelse` mean the same either way; grouped to the right, they are a chain of tests.
_PRECEDENCE = [
    ("right", "fn of => else do raise as"),
    ("right", "handle"),
    ("right", "|"),
    ("right", "orelse"),
    ("right", "andalso"),
    ("left", ":"),
    ("right", "where and AND_TYPE"),  # After `where A = B`, an `and` continues the `where`.
]

# A production of one of these adds a level of nesting, unless it only passes a value on.
_NESTING = """
    ty tuple_ty applied_ty atpat applied_pat pat_chain pat or_pat atexp application chain exp
    clause_head local_dec local_strdec local_topdec abstype_dec strexp sigexp
    functor_application funexp
"""


def tables_source() -> str:
    """The text of the module `gvm.frontend.syntax.tables`."""
    rules = _NAMES + _TYPES + _PATTERNS + _EXPRESSIONS + _DECLARATIONS + _MODULES
    return generate_tables(rules, _LISTS, _PRECEDENCE, _NESTING.split(), start="group")
