import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gvm.frontend.diagnostics import LimitError, StaticError
from gvm.frontend.source import Source
from gvm.frontend.syntax import ast, tokens
from gvm.frontend.syntax.ast_printer import format_program
from gvm.frontend.syntax.parser import MAX_NESTING, IncompleteInput, parse

FIXITIES = parse(Source("t", b"infix 7 * infix 6 + - infixr 5 :: infix 4 = infix o"), {}).fixities


def program(text):
    return parse(Source("t", text.encode()), FIXITIES)


def shape(node):
    """A tree without its spans."""
    if isinstance(node, list):
        return [shape(item) for item in node]
    if isinstance(node, ast.Node):
        return type(node).__name__, [shape(getattr(node, field)) for field in node.__slots__]
    return node


@pytest.mark.parametrize(
    ("text", "explicit"),
    [
        ("a - b - c * d", "(a - b) - (c * d)"),
        ("a :: b + c :: d = e", "(a :: ((b + c) :: d)) = e"),
        ("f a b + g c : t", "(((f a) b) + (g c)) : t"),
        ("a orelse b andalso c : t orelse d", "a orelse ((b andalso (c : t)) orelse d)"),
        ("a orelse b handle E => c orelse d", "(a orelse b) handle E => (c orelse d)"),
        ("raise a handle E => b", "raise (a handle E => b)"),
        ("if a then b else c handle E => d", "if a then b else (c handle E => d)"),
        ("a andalso if b then c else d orelse e", "a andalso (if b then c else (d orelse e))"),
        ("while a do b : t", "while a do (b : t)"),
        ("fn a => fn b => c | d => e", "fn a => (fn b => c | d => e)"),
        ("x : a * b c -> d -> e", "x : (a * (b c)) -> (d -> e)"),
        ("fn a as b :: c : t => a", "fn a as ((b :: c) : t) => a"),
        ("fn a :: b as c :: d => a", "fn a :: (b as (c :: d)) => a"),
        ("fn A b :: c => a", "fn op :: (A b, c) => a"),
        ("fn {a, b : t, c as d} => a", "fn {a = a, b = b : t, c = c as d} => a"),
        ("fn A | B => a", "fn (A | B) => a"),
        ("val x = a = b", "val x = (a = b)"),
        ("fun a + b = c", "fun op + (a, b) = c"),
        ("fun (a :: b) + c = d", "fun op + (a :: b, c) = d"),
        ("fun (f o g) x = c", "fun op o (f, g) x = c"),
        ("datatype t = + of u", "datatype t = op + of u"),
        ("structure A : S = B", "structure A = B : S"),
        ("structure A = F (val x = 1)", "structure A = F (struct val x = 1 end)"),
        ("let infix 8 + in a * b + c end + d * e", "let in a * (b + c) end + (d * e)"),
        ("let nonfix = in = (a, b) end", "let in op = (a, b) end"),
        ("nonfix = * val x : a * b = * a", "val x : a * b = op * a"),
    ],
)
def test_groups_phrases_as_the_definition_does(text, explicit):
    assert shape(program(text).groups) == shape(program(explicit).groups)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("infix a b nonfix c", "a b c"),
        ("local infix a in infix b end", "b"),
        ("local infix a in local infix b in infix c end infix a end", "a c"),
        ("abstype t = T with infix a end", "a"),
        ("structure S = struct infix a end structure T = F (infix b)", ""),
        ("structure S = let infix a in S end val x = let infix b in 1 end", ""),
    ],
)
def test_a_file_passes_on_only_the_fixities_in_scope_at_its_end(text, names):
    before = dict(FIXITIES)
    assert sorted(program(text).fixities) == names.split()
    assert before == FIXITIES


def test_and_after_where_type_continues_either_phrase():
    text = "signature A = S where type t = u and type v = w and B = S"
    first, second = program(text).groups[0][0].bindings
    assert [each.name.text for each in first.signature.realisations] == ["t", "v"]
    assert second.name.text == "B"


def test_top_level_semicolons_make_groups():
    groups = program("val a = (1; 2) val b = 2;; local val c = 1; in end; a").groups
    assert [len(group) for group in groups] == [2, 1, 1]


def test_spans_cover_parentheses():
    assert program(" (a + b) * (c) ").groups[0][0].expr.span.text() == "(a + b) * (c)"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("val x = «)»", "expected an expression, but found `)`"),
        ("val «=» 1", "expected a pattern"),
        ("val x = (1)«)»", "this `)` has nothing to close"),
        ("val x = «'a'»", 'written `#"a"`'),
        ("fun f x «=>» 1", "expected `=`, but"),
        ("datatype t = A «int»", "follows `of`"),
        ("val x : «=» 1", "expected a type"),
        ("val x = (1, 2«]»", "expected `,` or `)`"),
        ("val x = let val y = 1 in y «val» z = 2", "this `let` is still open"),
        ("val x = if a then b «val» y = 1", "every `if` needs an `else`"),
        ("val x = 1 + «if» a then b else c", "needs parentheses"),
        ("val x = f «fn» y => y", "needs parentheses"),
        ("val x = foldl («+») 0", "write `op +`"),
        ("val x = «-»1", "negation is written `~`"),
        ("val x = fn a «->» a", "expected `=>`"),
        ("fun f 0 = case a of A => 1 | f n «=» 2", "inside a clause in parentheses"),
        ("fun f 0 = 1 | «g» n = 2", "defines `g`, not `f`"),
        ("fun f 0 = 1 | «f SOME n = 2»", "has 2 arguments, but the first has 1"),
        ("fun f x «::» y = 1", "needs parentheses"),
        ("fun «f» = 1", "needs an argument"),
        ("fun «(f)» x = 1", "name of the function"),
        ("val «(a, b)» as c = 1", "only a variable"),
        ("val «(a)» as c = 1", "only a variable"),
        ("val «type» = 1", "`type` is a reserved word"),
        ("val op «=» = 1", "expected a name"),
        ("val x = {«0» = 1}", "numeric label"),
        ("infix «10» a", "one digit"),
        ("infixr 6 ++ val x = a + b «++» c", "opposite directions"),
        ("datatype «'a t» = datatype u", "takes no type variables"),
        ("structure «++» = S", "alphanumeric"),
        ("structure S = «sig» end", "expected a structure"),
        ("structure S = struct «signature» T = U end", "only at the top level"),
        ("val x = let structure S «=» T in 1 end", "expected `as`"),
        ("signature S = sig «fun» f : t end", "with `val`"),
        ("type t = u «1» + 2;", "needs a `;` before it"),
        ('val x = «_»primitive "p"', "expected an expression"),
    ],
)
def test_points_at_a_syntax_error_and_explains_it(text, message):
    with pytest.raises(StaticError) as failure:
        program(re.sub("[«»]", "", text))
    span = failure.value.diagnostic.span
    assert (span.start, span.end) == (text.index("«"), text.index("»") - 1)
    assert message in str(failure.value)
    assert not isinstance(failure.value, IncompleteInput)


@pytest.mark.parametrize("text", ["val x =", "let val x = 1;", "(* a", '"a\\\n', "(1; "])
def test_knows_when_more_text_could_help(text):
    with pytest.raises(IncompleteInput):
        program(text)


NESTINGS = [
    ("", "(", "1", ")"),
    ("", "f (", "1", ")"),
    ("", "let val x = ", "1", " in x end"),
    ("", "fn x => ", "1", ""),
    ("", "if a then b else ", "c", ""),
    ("", "1 :: ", "nil", ""),
    ("", "", "a", " andalso b"),
    ("type t = ", "", "int", " list"),
    ("", "local in ", "", " end"),
    ("structure S = ", "struct structure S = ", "T", " end"),
]


@pytest.mark.parametrize(("head", "before", "middle", "after"), NESTINGS)
def test_nesting_is_limited(head, before, middle, after):
    def nested(depth):
        return program(head + before * depth + middle + after * depth)

    assert len(nested(MAX_NESTING - 2).groups) == 1
    with pytest.raises(LimitError, match="10,000"):
        nested(MAX_NESTING + 1)


def test_long_sequences_are_not_nesting():
    count = MAX_NESTING + 1
    text = f"[{'1,' * count}1]; ({'1;' * count}1); fn {'1 => 1 |' * count} _ => 1"
    items, steps, rules = [group[0].expr for group in program(text).groups]
    assert len(items.items) == len(steps.steps) == len(rules.rules) == count + 1


@given(st.lists(st.sampled_from([*tokens.RESERVED, "x", "+", "A.b", "'a", "1", '"']), max_size=8))
@settings(derandomize=True, max_examples=300)
def test_any_tokens_give_a_tree_or_a_located_error(words):
    try:
        assert isinstance(format_program(program(" ".join(words))), str)
    except StaticError as failure:
        assert re.match(r"t:1:\d+: error: ", str(failure))


def test_prints_a_tree():
    assert format_program(program("f (A.x, 1)")) == (
        "TopExpression(Apply(function=f, argument=Tuple([A.x, 1])))"
    )
