"""Programs that lean on each of the emitter's choices, against answers worked out in Python."""

import operator
import random

import pytest

from gvm.vm.emit.graph import Instruction
from gvm.vm.emit.moves import add_moves
from support import output_of

LEAST, GREATEST = -(2**62), 2**62 - 1
# The optimiser cannot see through a reference that another function could change.
PRELUDE = """
    val hidden = ref true
    val _ = ref (fn () => hidden := false)
    fun opaque x = hd (List.filter (fn _ => !hidden) [x])
    fun show n = print (Int.toString n ^ "\\n")
"""


def sml(number):
    return str(number).replace("-", "~")


def listed(items):
    return "[" + ", ".join(items) + "]"


def lines_of(text, *options):
    return output_of(PRELUDE + text, *options).split()


def quot(x, y):
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


INTEGER_OPERATORS = {
    "op+": operator.add,
    "op-": operator.sub,
    "op* ": operator.mul,
    "op div": operator.floordiv,
    "op mod": operator.mod,
    "Int.quot": quot,
    "Int.rem": lambda x, y: x - y * quot(x, y),
    "Int.min": min,
    "Int.max": max,
    "(fn (x, y) => 0 + opaque (if y >= x then y else x))": max,
    "(fn (x, y) => opaque (if x > y then y else x))": min,
    "(fn (x, y) => if x < y then 1 else 0)": lambda x, y: int(x < y),
    "(fn (x, y) => if opaque (x <= y) then 1 else 0)": lambda x, y: int(x <= y),
    "(fn (x, y) => if x > y then 1 else 0)": lambda x, y: int(x > y),
    "(fn (x, y) => if opaque (x <> y) then 1 else 0)": lambda x, y: int(x != y),
}


@pytest.mark.parametrize("function", INTEGER_OPERATORS)
def test_integer_operators_with_a_constant_on_either_side(function):
    rng = random.Random(1)
    constants = [0, 1, -1, 2, 3, 7, -7, 10, 64, 1000003, 2**53 - 1, 2**53, 2**61, LEAST, GREATEST]
    values = [*constants, LEAST + 1, -64, -10, *(rng.randint(LEAST, GREATEST) for _ in range(20))]
    values += [GREATEST // constant * constant - 1 for constant in (3, 7, 1000003, 2**53 - 1)]

    def expected(x, y):
        try:
            result = INTEGER_OPERATORS[function](x, y)
        except ZeroDivisionError:
            return "Div"
        return sml(result) if LEAST <= result <= GREATEST else "Overflow"

    text = f"""
        fun try f = app (fn x => show (f x) handle e => print (exnName e ^ " "))
                        {listed(map(sml, values))}
    """
    wanted = []
    for k in constants:
        for pair in (f"x, {sml(k)}", f"{sml(k)}, x", f"x, opaque {sml(k)}"):
            text += f"val () = try (fn x => {function} ({pair}))\n"
            wanted += [expected(x, k) if pair[0] == "x" else expected(k, x) for x in values]
    assert lines_of(text) == wanted


@pytest.mark.parametrize(("structure", "bits"), [("Word", 63), ("Word64", 64)])
def test_word_operators_with_constants(structure, bits):
    def signed(x):
        return x - (x >> bits - 1 << bits)

    values = [1, 2, 5, 2**32, 2**62, 2 ** (bits - 1), 2**bits - 1, 0x1234_5678_9ABC_DEF1]
    counts = [0, 1, 31, 62, 63, 64, 65, 2**62, 2**63 - 1]
    cases = [
        ("+", values, operator.add),
        ("-", values, operator.sub),
        ("*", values, operator.mul),
        ("div", values, operator.floordiv),
        ("mod", values, operator.mod),
        ("xorb", values, operator.xor),
        ("min", values, min),
        ("<<", counts, lambda x, n: x << min(n, 64)),
        (">>", counts, lambda x, n: x >> min(n, 64)),
        ("~>>", counts, lambda x, n: signed(x) >> min(n, 64)),
    ]
    text = f"""
        fun try f = app (fn x => print ({structure}.toString (f x) ^ " "))
                        {listed(f"0w{value}" for value in values)}
    """
    wanted = []
    for name, constants, function in cases:
        for k in constants:
            for operand in (f"0w{k}", f"opaque 0w{k}"):
                text += f"val () = try (fn x => {structure}.{name} (x, {operand}))\n"
                wanted += [f"{function(x, k) % 2**bits:X}" for x in values]
    assert lines_of(text) == wanted


@pytest.mark.parametrize(
    "keys",
    [
        [5],
        [-1, 0, 1, 2],
        [LEAST, LEAST + 1, LEAST + 2],
        [GREATEST - 2, GREATEST - 1, GREATEST],
        [LEAST, -1000, 0, 1, 2, 3, 90, 10**9, GREATEST],
        [n * n * n for n in range(-600, 600)],
    ],
    ids=lambda keys: f"{len(keys)} from {keys[0]}",
)
def test_a_switch_finds_its_keys_and_no_others(keys):
    near = {key + step for key in keys for step in (-1, 0, 1)} | {0, LEAST, GREATEST}
    probes = sorted(probe for probe in near if LEAST <= probe <= GREATEST)
    arms = {key: index for index, key in enumerate(keys)}
    rules = "".join(f"{sml(key)} => {index} | " for key, index in arms.items())
    text = f"val () = app (fn x => show (case x of {rules} _ => ~1)) {listed(map(sml, probes))}"
    assert lines_of(text) == [sml(arms.get(probe, -1)) for probe in probes]


def test_more_cases_and_hot_closures_than_have_handlers_of_their_own():
    rules = "".join(f"{n} => (fn x => x * y + {n}) | " for n in range(700))
    text = f"""
        fun make (n, y) = case n of {rules} _ => (fn x => x)
        val functions = List.tabulate (701, fn n => make (n, opaque 2))
        val () = app (fn f => show (foldl op+ 0 (List.tabulate (150, f)))) functions
    """
    total = sum(range(150))
    assert lines_of(text) == [*(str(2 * total + 150 * n) for n in range(700)), str(total)]


def test_strings_compare_by_their_bytes_around_the_first_word():
    stems = [b"", b"a", b"abcdefg", b"abcdefgh", b"abcdefghi"]
    strings = [stem + end for stem in stems for end in (b"", b"\0", b"\0\0", b"a", b"\xff")]
    literals = listed('"' + "".join(f"\\{byte:03}" for byte in each) + '"' for each in strings)
    text = f"""
        val strings = {literals}
        fun order (a, b) = case String.compare (a, b) of LESS => ~1 | EQUAL => 0 | GREATER => 1
        fun count truths = length (List.filter (fn truth => truth) truths)
        fun compare a b =
          (show (order (a, b));
           show (count [a = b, opaque (a, 1) = opaque (b, 1), [1, 2] = opaque [1, size b]]))
        val () = app (fn a => app (compare a o implode o explode) strings) strings
    """
    wanted = [
        sml(number)
        for a in strings
        for b in strings
        for number in ((a > b) - (a < b), 2 * (a == b) + (len(b) == 2))
    ]
    assert lines_of(text) == wanted


def test_strings_compare_with_constants_of_every_short_length():
    strings = [b"\xffbcdefghi"[:size] + end for size in range(9) for end in (b"", b"\0")]
    literals = ['"' + "".join(f"\\{byte:03}" for byte in each) + '"' for each in strings]
    rules = "".join(f"{literal} => {index} | " for index, literal in enumerate(literals))
    others = listed(f"s <> {literal}" for literal in literals)
    text = f"""
        fun try s = (show (case s of {rules} _ => ~1); show (length (List.filter not {others})))
        val () = app (try o String.concat o map str o explode) ("x" :: {listed(literals)})
    """
    assert lines_of(text) == ["~1", "0", *(n for at in range(len(strings)) for n in (str(at), "1"))]


@pytest.mark.parametrize("collector", ["generational", "cheney"])
def test_a_result_that_only_the_next_op_reads_survives_its_slow_path(collector):
    """Each line gives a fresh value to an op that must collect, convert, compare or deepen."""
    text = """
        val (whole, apart) = (opaque (fn p => opaque p : int * int), opaque (fn (a, b) => a - b))
        val old = opaque (ref [0])
        fun deep 0 = 0 | deep n = 1 + deep (n - 1)
        fun try n =
          (show (apart (whole (n + 1, n + n)));
           old := [n + 2];
           show (if SOME [[n]] = opaque (SOME [[3]]) then 1 else 0);
           show (floor (1E60 * hd (opaque [real n * 1E~60]) + 0.5));
           show (IntInf.toInt (IntInf.pow (2, 70) * IntInf.fromInt n div IntInf.pow (2, 70)));
           show (hd (!old) + deep (3000 * n)))
        val () = app try (List.tabulate (5, opaque))
    """
    wanted = [sml(x) for n in range(5) for x in (1 - n, int(n == 3), n, n, n + 2 + 3000 * n)]
    assert lines_of(text, f"--gc={collector}", "--gc-stress") == wanted


def test_parallel_moves():
    rng = random.Random(2)
    for _ in range(2000):
        size = rng.randint(1, 12)
        sources = rng.sample(range(size), size)
        if rng.random() < 0.5:
            sources = rng.choices(range(size), k=size)
        code: list[Instruction] = []
        add_moves(code, {to: at for to, at in enumerate(sources) if to != at}, size)
        registers = list(range(size + 1))
        for move in code:
            half = len(move.slots) // 2
            values = [registers[source] for source in move.slots[half:]]
            for target, value in zip(move.slots[:half], values, strict=True):
                registers[target] = value
        assert registers[:size] == sources


@pytest.mark.parametrize("count", [5, 9, 13, 70, 300])
def test_calls_with_many_arguments_under_stress(count):
    """Each turn rotates boxed arguments, by a tail call and then by an ordinary call."""
    names = [f"x{n}" for n in range(count)]
    rotated = " ".join([*names[1:], "(ref (!x0 + 1))"])
    text = f"""
        fun f n {" ".join(names)} =
          if n = 0 then map ! {listed(names)} else g (n - 1) {rotated}
        and g n {" ".join(names)} = rev (rev (f n {rotated}))
        val () = app show (f (opaque 4) {" ".join(f"(ref {n})" for n in range(count))})
    """
    expected = list(range(count))
    for _ in range(8):
        expected = [*expected[1:], expected[0] + 1]
    assert lines_of(text, "--gc=cheney", "--gc-stress") == [str(n) for n in expected]


@pytest.mark.parametrize("count", [100, 700])
def test_many_values_stay_live_across_calls_and_handlers(count):
    bindings = "".join(
        f"val x{n} = if n > {n} then opaque [{n}] else (raise Div) handle Div => []\n"
        for n in range(count)
    )
    uses = "".join(f"val () = app show x{n}\n" for n in range(count))
    text = f"fun f n = let {bindings} {uses} in () end val () = opaque f {count}"
    assert lines_of(text, "--gc-stress") == [str(n) for n in range(count)]


def test_a_record_may_have_more_fields_than_a_frame_has_registers():
    fields = ", ".join(f"!r + {n}" for n in range(31000))
    text = f"""
        val r = opaque (ref 5)
        val wide = opaque ({fields})
        val () = app show [#1 wide, #15000 wide, #31000 wide]
    """
    assert lines_of(text) == ["5", "15004", "31004"]
