"""`--library`, as seen from each host and from a browser."""

import re
import shutil

import pytest
from hosts import BACKENDS, HOSTS, build, execute

from support import ROOT, gvm, page_in_browser

EXAMPLE = ROOT / "examples/library"

LIBRARY = """
structure Export :> sig
  type stack and queue
  val empty : stack
  val queue : queue
  val push : int * stack -> stack
  val items : stack -> int list
  val add : int -> int -> int
  val half : real -> real
  val shout : string * char * bool -> string
  val fold : ('a * 'b -> 'b) * 'b * 'a list -> 'b
  val lookup : string * (string * {x : int}) vector -> (string * {x : int}) option
  val depth : int -> int
  val twice : (unit -> unit) -> unit
  val largest : int
  val byte : Word8.word -> Word8.word
  val +* : int
  structure Inner : sig val default : int option list end
end = struct
  type stack = int list
  type queue = int list
  val empty = []
  val queue = []
  val push = op ::
  fun items stack = stack
  fun add a b = a + b
  fun half r = r / 2.0
  fun shout (text, c, loud) = if loud then text ^ str c ^ Int.toString (size text) else text
  fun fold (f, start, items) = foldl f start items
  fun lookup (key, pairs) = Vector.find (fn (name, _) => name = key) pairs
  fun depth 0 = 0 | depth n = 1 + depth (n - 1)
  fun twice f = (f (); print "between\\n"; f ())
  val largest = valOf Int.maxInt
  fun byte b = b + 0w1 : Word8.word
  val +* = 7
  structure Inner = struct val default = [SOME 1, NONE] end
end
"""

FROM_LUA = """
local m = dofile(arg[1])
local function fails(...) print((select(2, pcall(...)):gsub(", got.*", ""))) end
print(table.concat(m.items(m.push(1, m.push(2, m.empty))), ","), m.add(2)(3), m.half(3))
print(m.shout("é", "!", true),
  m.fold(function(x, sum) return {x.n + sum[1]} end, {0}, {{n = 1}, {n = 2}})[1])
print(m.lookup("b", {{"a", {x = 1}}, {"b", {x = 2}}})[2].x, m.lookup("c", {}) == nil)
print(m.depth(1000000), m.byte(255), m["+*"], m.Inner.default.n,
  (tostring(m.largest):gsub("LL", "")))
m.twice(function() print(m.depth(50000)) end)
fails(m.add(m.largest), 1)
fails(m.add, 1.5)
fails(m.byte, 256)
fails(m.items, m.queue)
fails(m.shout, "a")
fails(m.twice, function() error("from the host", 0) end)
print(coroutine.wrap(m.depth)(200000), next(_G) and rawget(_G, "thrown") == nil)
"""

FROM_NODE = """
const m = await import(process.argv[2]);
const print = (...items) => console.log(items.join("\\t"));
const fails = (f, ...values) => {
  try { f(...values) } catch (error) { print(error.message.split(", got")[0]) }
};
print(m.items(m.push(1, m.push(2, m.empty))).join(), m.add(2)(3), m.half(3));
print(m.shout("é", "!", true), m.fold((x, sum) => [x.n + sum[0]], [0], [{n: 1}, {n: 2}])[0]);
print(m.lookup("b", [["a", {x: 1}], ["b", {x: 2}]])[1].x, m.lookup("c", []) === undefined);
print(m.depth(1000000), m.byte(255), m["+*"], m.Inner.default.length, m.largest);
m.twice(() => print(m.depth(50000)));
fails(m.add(m.largest), 1);
fails(m.add, 1.5);
fails(m.byte, 256);
fails(m.items, m.queue);
fails(m.shout, "a");
fails(m.twice, () => { throw new Error("from the host") });
print(m.depth(200000), globalThis.thrown === undefined);
"""

EXPECTED = """\
1,2\t5\t1.5
é!2\t3
2\ttrue
1000000\t0\t7\t2\t4611686018427387903
50000
between
50000
uncaught exception Overflow
expected an integer from -4611686018427387904 to 4611686018427387903
expected an integer from 0 to 255
expected a value of type Export.stack
expected one byte
from the host
200000\ttrue
"""


def suffix(host):
    return "mjs" if host == "node" else "lua"


@pytest.mark.parametrize("host", HOSTS)
def test_values_cross_in_both_directions(host, tmp_path):
    library, script = (tmp_path / f"{name}.{suffix(host)}" for name in ("library", "script"))
    build(LIBRARY, BACKENDS[host], library, is_library=True)
    script.write_text(FROM_NODE if host == "node" else FROM_LUA)
    assert execute(host, script, library) == (0, EXPECTED, "")


@pytest.mark.parametrize("host", HOSTS)
def test_the_example_from_a_script(host, tmp_path):
    words = ["--library", f"--backend={BACKENDS[host]}", "-o", f"primes.{suffix(host)}"]
    assert gvm("build", str(EXAMPLE / "primes.sml"), *words, cwd=tmp_path) == (0, "", "")
    script = shutil.copy(EXAMPLE / f"main.{suffix(host)}", tmp_path)
    lines = [
        "2 2 2 3 3 5",
        "7 \u00d7 13",
        "109",
        'uncaught exception Fail "the number must be positive"',
    ]
    assert execute(host, script, cwd=tmp_path) == (0, "\n".join(lines) + "\n", "")


def test_the_example_and_a_whole_program_in_a_browser(tmp_path):
    build(EXAMPLE / "primes.sml", "js", tmp_path / "primes.mjs", is_library=True)
    program = """
    fun depth 0 = 0 | depth n = 1 + depth (n - 1)
    val () = print (Int.toString (depth 1000000) ^ " é\\n")
    val _ = TextIO.openIn "x" handle IO.Io {cause = OS.SysErr (text, _), ...} =>
      (print text; OS.Process.exit OS.Process.success)
    """
    build(program, "js", tmp_path / "program.mjs")
    additions = """
    <pre></pre>
    <script>console.log = line => document.querySelector("pre").append(line + ";")</script>
    <script type="module" src="program.mjs"></script>
    """
    (tmp_path / "index.html").write_text((EXAMPLE / "index.html").read_text() + additions)
    page = page_in_browser(tmp_path / "index.html")
    assert re.search("<output>(.*)</output>", page)[1] == " \u00d7 ".join("222335")
    assert re.search("<pre>(.*)</pre>", page)[1] == "1000000 é;Function not implemented;"


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["build", "--backend=lua", "-o", "out"], 1, "needs a structure named `Export`"),
        (["build", "--backend=c", "-o", "out"], 2, "--library is only for build"),
        (["run", "--backend=js"], 2, "--library is only for build"),
    ],
)
def test_misuse(words, status, message, tmp_path):
    result = gvm(*words, "--library", "-", stdin="val x = 1", cwd=tmp_path)
    assert result.status == status
    assert message in result.err
    assert not list(tmp_path.iterdir())


def test_a_datatype_called_option_is_not_the_basis_one(tmp_path):
    source = """
        datatype option = NONE of int | SOME
        structure Export = struct val none = NONE 3 fun size (NONE n) = n | size SOME = 0 end
    """
    build(source, "lua", tmp_path / "library.lua", is_library=True)
    script = "local m = dofile('library.lua') print(m.size(m.none))"
    assert execute("lua5.4", "-e", script, cwd=tmp_path).out == "3\n"
