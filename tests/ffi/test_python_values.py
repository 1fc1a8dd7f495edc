"""Values and functions that cross between Python and ML."""

import array
import gc
import pickle
import weakref

import pytest

import gvm
from support import COLLECTORS

DECLARATIONS = """
datatype 'a tree = Leaf | Node of 'a tree * 'a * 'a tree
datatype shape = Dot | Circle of real | Box of {w : int, h : int} | Tagged of string option
datatype 'a wrapper = Wrap of 'a
datatype chain = End | Link of int * chain
fun size Leaf = 0 | size (Node (l, _, r)) = size l + 1 + size r
fun sum items = foldl op + 0 items
structure Stack :> sig
  type 'a t
  val new : unit -> 'a t
  val push : 'a t * 'a -> unit
  val top : 'a t -> 'a
end = struct
  type 'a t = 'a list ref
  fun new () = ref []
  fun push (s, x) = s := x :: !s
  fun top s = hd (!s)
end
abstype secret = Secret of int with val secret = Secret 7 fun reveal (Secret n) = n end
exception Carrying of int tree * string option
"""


@pytest.fixture(scope="module")
def ml():
    with gvm.Session() as session:
        session.eval(DECLARATIONS)
        yield session


@pytest.mark.parametrize(
    ("ml_type", "text", "value"),
    [
        ("int", "~4611686018427387904", -(2**62)),
        ("word", "0wx7FFFFFFFFFFFFFFF", 2**63 - 1),
        ("Int8.int * Word16.word", "(~128, 0w65535)", (-128, 65535)),
        (
            "Int64.int * Word64.word",
            "(~9223372036854775808, 0wxFFFFFFFFFFFFFFFF)",
            (-(2**63), 2**64 - 1),
        ),
        (
            "IntInf.int list",
            f"[0, {2**62}, ~{2**62}, ~{2**64}, {10**50}]",
            [0, 2**62, -(2**62), -(2**64), 10**50],
        ),
        ("string * char", '("caf\\195\\169\\255", #"\\200")', ("café\udcff", "\udcc8")),
        ("Word8Vector.vector", "Word8Vector.fromList [0w0, 0w255]", b"\0\xff"),
        ("bool * unit", "(true, ())", (True, None)),
        ("{a : int, b : string list}", '{b = ["x"], a = 1}', {"a": 1, "b": ["x"]}),
        ("{only : int}", "{only = 1}", {"only": 1}),
        ("int option list", "[NONE, SOME 0]", [None, 0]),
        ("(int * int) option", "SOME (1, 2)", (1, 2)),
        (
            "int option option list",
            "[NONE, SOME NONE, SOME (SOME 1)]",
            [None, gvm.Some(None), gvm.Some(1)],
        ),
        ("int vector vector", "#[#[], #[1, 2]]", [[], [1, 2]]),
        (" * ".join(["int"] * 70), str(tuple(range(70))), tuple(range(70))),
    ],
)
def test_converts_both_ways(ml, ml_type, text, value):
    found, is_equal = ml.eval(f"let val x : {ml_type} = {text} in (x, fn y => x = y) end")
    assert found == value
    assert is_equal(value) is True


def test_reals_keep_their_bits(ml):
    numbers = [0.1, -0.0, 1e300, 5e-324, float("inf")]
    assert repr(ml.eval("map (fn x : real => x)")(numbers)) == repr(numbers)
    assert ml["Math.sqrt"](4) == 2.0


@pytest.mark.parametrize(
    ("ml_type", "wrong", "error"),
    [
        ("int", ["1", 1.0, True, None, [1]], TypeError),
        ("int", [2**62, -(2**62) - 1, 10**5000], OverflowError),
        ("Word8.word", [256, -1], OverflowError),
        ("Word64.word", [2**64, -1], OverflowError),
        ("word", [2**63, -1], OverflowError),
        ("real", ["1.0", None, True], TypeError),
        ("char", ["", "ab", "é", 97], TypeError),
        ("int * int", [(1,), (1, 2, 3), [1, 2], (1, "2")], TypeError),
        ("{a : int}", [{}, {"a": 1, "b": 2}, {"a": None}, 1], TypeError),
        ("string list", ["abc", [1], ["a", None], {"a"}], TypeError),
        ("int -> int", [1, None], TypeError),
        ("int tree", [0, (1, 2, 3), None], TypeError),
        ("Word8Array.array", [[1], array.array("d", [1])], TypeError),
    ],
)
def test_refuses_what_does_not_fit(ml, ml_type, wrong, error):
    function = ml.eval(f"fn _ : {ml_type} => ()")
    for value in wrong:
        with pytest.raises(error, match=r"expected|does not fit"):
            function(value)


def test_argument_styles(ml):
    assert ml.eval("fn (a, b) => a - b")(5, 3) == 2
    assert ml.eval("fn a => fn b => a - b")(5, 3) == 2
    assert ml.eval("fn {from, to} => to - from")(**{"from": 3, "to": 5}) == 2
    assert ml.eval("fn (a, x) => real a * x").__call__(2, 1e300) == 2e300
    assert ml.eval("fn (a, b, c, d, e, f, g, h, i) => a+b+c+d+e+f+g+h+i")(*range(9)) == 36
    assert ml.eval("fn () => {x = 1}")().x == 1
    assert ml["foldl"](lambda x, total: x + total, 0, [1, 2, 3]) == 6
    assert ml["map"](sum, [(1, 2), (3, 4)]) == [3, 7]


def test_datatypes_match(ml):
    class Ml:
        Leaf, Node, Box, Dot, Circle = map(ml.__getitem__, ["Leaf", "Node", "Box", "Dot", "Circle"])

    def show(value):
        match value:
            case Ml.Leaf:
                return "."
            case Ml.Dot():
                return "dot"
            case Ml.Node(left, item, right):
                return f"({show(left)}{item}{show(right)})"
            case Ml.Box(w=w, h=h):
                return f"{w}x{h}"
            case Ml.Circle(radius):
                return f"r{radius}"

    tree = Ml.Node(Ml.Node(Ml.Leaf, 1, Ml.Leaf()), 2, Ml.Leaf)
    assert (show(tree), ml["size"](tree)) == ("((.1.)2.)", 2)
    assert tree == ml.eval("Node (Node (Leaf, 1, Leaf), 2, Leaf)") != Ml.Node(Ml.Leaf, 2, Ml.Leaf)
    assert repr(tree) == "Node(Node(Leaf, 1, Leaf), 2, Leaf)"
    shapes = ml.eval("[Dot, Circle 1.5, Box {w = 2, h = 3}]")
    assert [show(shape) for shape in shapes] == ["dot", "r1.5", "2x3"]
    assert len({*shapes, Ml.Box(w=2, h=3), Ml.Dot}) == 3
    assert ml.eval("fn Wrap (a, b) => a + b")(ml["Wrap"](1, 2)) == 3
    assert ml.eval('Tagged (SOME "x")').value == "x"


def test_a_datatype_called_option_is_not_the_basis_one():
    with gvm.Session() as session:
        session.eval("datatype option = Call of int | Put of int val bought = Call 3")
        assert isinstance(session["bought"], session["Call"])


def test_a_field_may_be_called_value(ml):
    entry = ml.eval("datatype entry = Entry of {cls : string, value : int}") or ml["Entry"]
    assert entry(cls="a", value=1).value == 1
    assert entry(cls="a", value=1) != entry(cls="b", value=1)


def test_deep_values_need_no_recursion(ml):
    build = ml.eval("fn n => foldl Link End (List.tabulate (n, fn i => i))")
    assert build(20_000) == build(20_000)
    assert repr(build(20_000)).startswith("Link(19999, Link(19998, ")
    endless = []
    endless.append(endless)
    with pytest.raises(RecursionError):
        ml["rev"](endless)


def test_polymorphic_functions_check_their_arguments(ml):
    rev, stack = ml["rev"], ml["Stack"]
    assert (rev([1, 2]), rev(["a", "b"]), rev([None, 1.5])) == ([2, 1], ["b", "a"], [1.5, None])
    assert rev([({"a": b"x"}, 2**70)]) == [({"a": b"x"}, 2**70)]
    numbers = stack.new()
    with pytest.raises(TypeError):
        stack.push(numbers, ["a", 1])
    stack.push(numbers, 1)  # The failed call fixed nothing.
    words = ml["Node"](ml["Leaf"], "a", ml["Leaf"])
    for wrong in (
        lambda: rev([1, "a"]),
        lambda: stack.push(numbers, "a"),
        lambda: stack.push(numbers, numbers),
        lambda: ml["map"](ml["sum"])([["a"]]),
        lambda: ml["Node"](words, 1, words),
        lambda: ml.eval("fn t : int tree => size t")(words),
        lambda: ml.eval("fn (x, y) => [x] = [y]")(1.0, 1.0),
        lambda: ml["map"](lambda n: n or "zero", [1, 0]),
        lambda: ml["reveal"](7),
        lambda: ml["reveal"](numbers),
    ):
        with pytest.raises(TypeError, match="expected"):
            wrong()
    assert stack.top(numbers) == 1


def test_abstract_values_stay_opaque(ml):
    secret = ml["secret"]
    assert (type(secret), secret.ml_type, ml["reveal"](secret)) == (gvm.Handle, "secret", 7)
    with gvm.Session() as other:
        with pytest.raises(TypeError, match="another session"):
            other.eval(DECLARATIONS + "; reveal")(secret)
        assert other["map"](ml["sum"], [[1, 2], [3]]) == [3, 3]


def test_a_polymorphic_python_function_cannot_mix_its_calls(ml):
    seen = []
    ml.define("first", "'a -> 'a", lambda x: seen.append(x) or seen[0])
    assert ml.eval("first 1") == 1
    with pytest.raises(TypeError):
        ml.eval('String.size (first "a")')
    with pytest.raises(gvm.StaticError):
        ml.define("cell", "'a list ref", [])


def test_define(ml):
    ml.define("shout", "string -> string", str.upper)
    ml.define("minus", "int -> int -> int", lambda a, b: a - b)
    ml.define("twice", "(int -> int) * int -> int", lambda f, x: f(f(x)))
    ml.define("limits", "{low : int, high : int}", {"low": 1, "high": 9})
    ml.define("ask", "string -> int", ml.eval)
    assert ml.eval('(shout "a", twice (minus (#high limits), 2), ask "6 * 7")') == ("A", 2, 42)
    with pytest.raises(RuntimeError, match="while it runs a declaration"):
        ml.eval('val n = ask "1"')
    with pytest.raises(TypeError):
        ml.define("n", "int", "one")


def test_arrays_take_buffers(ml):
    reals, data, numbers = array.array("d", [1, 2]), bytearray(b"abcd"), [1, 2]
    ml.eval("RealArray.modify")(ml.eval("fn x => x * 1E300"))(reals)
    increment = ml.eval("Word8Array.modify (fn b => b + 0w1)")
    increment(data)
    increment(memoryview(data)[::2])
    increment(b"read only")
    ml.eval("fn a => fn x => Array.update (a, 0, x)")(numbers, 9)
    assert (list(reals), data, numbers) == ([1e300, 2e300], b"ccee", [9, 2])


def test_buffers_of_reals_may_be_strided_or_empty(ml):
    negate = ml.eval("RealArray.modify ~")
    doubles = array.array("d", [1, 2, 1e300, 4])
    for buffer in (memoryview(doubles)[::2], array.array("d")):
        negate(buffer)
    assert list(doubles) == [-1, 2, -1e300, 4]
    assert ml.eval("RealVector.foldl op + 0.0")(memoryview(doubles)[1::2].toreadonly()) == 6


def test_arrays_and_refs_are_shared(ml):
    ml.eval(
        'val cell = ref "a" val table = Array.array (3, [0]) val raw = Word8Array.array (2, 0w7)'
    )
    cell, table, raw = ml["cell"], ml["table"], ml["raw"]
    cell.value, table[-1], raw[0] = "b", [1, 2], 255
    assert ml.eval("(!cell, Array.sub (table, 2), Word8Array.sub (raw, 0))") == ("b", [1, 2], 255)
    assert (list(table), table[1:], bytes(raw)) == ([[0], [0], [1, 2]], [[0], [1, 2]], b"\xff\7")
    assert cell == ml["cell"] != ml.eval('ref "b"')
    with pytest.raises(TypeError):
        cell.value = 1
    with pytest.raises(IndexError):
        table[3] = []


def raised_by(ml, text):
    with pytest.raises(gvm.MLException) as caught:
        ml.eval(text)
    return caught.value


def test_the_argument_of_an_exception_can_be_passed_back(ml):
    tree, _ = raised_by(ml, "raise Carrying (Node (Leaf, 1, Leaf), NONE)").value
    assert ml["size"](tree) == 1
    assert ml["size"](ml["Node"](tree, 2, tree._1)) == 2
    with pytest.raises(TypeError):
        ml["size"](ml["Node"](tree, "two", tree))
    ml.eval("structure Other = struct datatype 'a tree = Leaf | Node of 'a end")
    with pytest.raises(TypeError):
        ml.eval("fn Other.Node _ => 1 | Other.Leaf => 0")(tree)


def test_an_exception_can_be_pickled(ml):
    for text, value in [
        ("raise Div", None),
        ('raise Fail "x"', "x"),
        ("raise Carrying (Leaf, NONE)", None),
    ]:
        error = raised_by(ml, text)
        copy = pickle.loads(pickle.dumps(error))
        assert (copy.name, copy.value) == (error.name, value)
        assert (str(copy), repr(copy)) == (str(error), repr(error))


def test_exceptions_cross_both_ways(ml):
    with pytest.raises(gvm.MLException) as caught:
        ml.eval('raise Carrying (Node (Leaf, 1, Leaf), SOME "why")')
    assert caught.value.name == "Carrying"
    assert caught.value.value == (ml.eval("Node (Leaf, 1, Leaf)"), "why")
    assert "uncaught exception Carrying(Node(Leaf, 1, Leaf), 'why')" in str(caught.value)

    guard = ml.eval('fn f => (f (); "") handle Fail m => m | Div => "Div" | Empty => "Empty"')
    assert guard(lambda: {}["key"]) == "KeyError: 'key'"
    assert guard(lambda: ml.eval("1 div 0")) == "Div"

    def raise_empty():
        raise gvm.MLException(ml["Empty"])

    assert guard(raise_empty) == "Empty"
    with pytest.raises(ZeroDivisionError):
        ml["map"](lambda n: 1 // n, [1, 0])
    with pytest.raises(SystemExit):
        ml.eval("fn f => f () handle _ => ()")(lambda: exit(2))


@pytest.mark.parametrize("collector", COLLECTORS)
def test_roots_survive_collection(collector):
    with gvm.Session(gc=collector, gc_stress=True) as session:
        session.eval("datatype t = T of string list * real | U")
        make, each, cell = session["T"], session["map"], session.eval("ref [U]")
        held = [make([str(n)] * 3, n * 1e200) for n in range(40)]
        del held[::2]
        cell.value = each(lambda t: make(each(str.upper, [*t._1, "x"]), t._2), held)
        session.heap()
        assert [t.value for t in cell.value] == [
            ([str(n)] * 3 + ["X"], n * 1e200) for n in range(1, 40, 2)
        ]


@pytest.mark.parametrize("collector", [name for name in COLLECTORS if name != "arena"])
def test_each_side_lets_go(collector):
    class Token:
        pass

    with gvm.Session(gc=collector) as session:
        table = session.eval("Array.array (1000000, 0)")
        assert session.heap().live_bytes > 8_000_000
        del table
        assert session.heap().live_bytes < 100_000

        token = Token()
        cell, watcher = session["ref"](token), weakref.ref(token)
        del token
        session.heap()
        assert cell.value is watcher() is not None
        del cell
        session.heap()
        gc.collect()
        assert watcher() is None


def test_python_settles_a_type_that_ml_left_open(ml):
    copy = ml.eval("map (fn x => x)")
    assert copy([1]) == [1]
    with pytest.warns(gvm.StaticWarning):
        ml.eval("val shared = Stack.new ()")
    ml["Stack.push"](ml["shared"], "a")
    for wrong in (lambda: copy(["a"]), lambda: ml.eval("fn x => Stack.push (shared, x)")(1)):
        with pytest.raises(TypeError, match="expected"):
            wrong()
    assert ml.eval("Stack.top shared") == "a"


def test_earlier_calls_do_not_change_what_arguments_mean(ml):
    identity, constant, rev = ml.eval("fn x => x"), ml.eval("fn x => fn _ => x"), ml["rev"]
    values = [1.5, 1, True, 2**70, "a", b"a", (1, 2), (1.0, 2), [1.0], [1], [], None, [None, 1]]
    for value in values * 2:
        assert repr(identity(value)) == repr(constant(value, 0)) == repr(value)
    assert [identity(1, 2), constant((1, 2), 3), constant(1)(2)] == [(1, 2), (1, 2), 1]
    assert rev([1, 2]) == rev([1, 2]) == [2, 1]
    with pytest.raises(TypeError):
        rev([1, "a"])
    push, numbers, words = ml["Stack.push"], ml["Stack.new"](), ml["Stack.new"]()
    for _ in range(3):
        push(numbers, 1)
        push(words, "a")
    with pytest.raises(TypeError):
        push(words, 1)


def test_a_wrong_curried_argument_is_refused_before_anything_runs(ml, capsys):
    function = ml.eval("fn (s : string) => (print s; fn n => n + 1)")
    assert function("a", 1) == function("b", 1) == 2
    with pytest.raises(TypeError):
        function("c", "1")
    assert capsys.readouterr().out == "ab"
