"""`--library`, as seen from each host and from a browser."""

import re
import shutil
import subprocess

import pytest
from hosts import BACKENDS, HOSTS, build, execute

from support import ROOT, gvm, page_in_browser, program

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
    source = """
    fun depth 0 = 0 | depth n = 1 + depth (n - 1)
    val () = print (Int.toString (depth 1000000) ^ " é\\n")
    val _ = TextIO.openIn "x" handle IO.Io {cause = OS.SysErr (text, _), ...} =>
      (print text; OS.Process.exit OS.Process.success)
    """
    build(source, "js", tmp_path / "program.mjs")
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


DATA = """
structure Export = struct
  datatype 'a tree = Leaf | Node of 'a tree * 'a * 'a tree
  datatype figure = Box of {w : int, h : int} | Dots of figure list | Maybe of int option | Empty
  datatype sole = Sole of int * int
  datatype 'a nest = Flat of 'a | Deep of ('a * 'a) nest
  exception Syntax of string * figure
  exception Stop
  local exception Hidden of int * bool in
    fun fail 0 = raise Stop
      | fail 1 = raise Hidden (1, true)
      | fail n = raise Syntax ("bad", Box {w = n, h = 1})
  end
  fun total Leaf = 0 | total (Node (left, n, right)) = total left + n + total right
  fun chain 0 = Leaf | chain n = Node (Leaf, n, chain (n - 1))
  fun area (Box {w, h}) = w * h | area (Dots all) = foldl op + 0 (map area all)
    | area (Maybe n) = getOpt (n, 9) | area Empty = 0
  fun swap (Sole (a, b)) = Sole (b, a)
  val nest = Deep (Flat (1, 2))
  fun isSame (a : figure, b) = a = b
  val next = Word8Vector.map (fn byte => byte + 0w1)
  fun clear bytes = Word8Array.update (bytes, 0, 0w0)
  val double = Array.modify (fn x => 2.0 * x)
  fun ramp n = Array.tabulate (n, real)
  val sum = Vector.foldl op + 0.0
  structure Inner = struct exception Stop end
end
"""

DATA_FROM_LUA = """
local m = dofile(arg[1])
local long = m.chain(100000)
print(m.total(m.Node(long, 1, {tag = "Leaf"})), long.tag, long.value[2], long.value[1].tag)
print(m.area(m.Dots({m.Box({w = 2, h = 3}), m.Maybe(nil), m.Maybe(1), m.Empty})),
  m.swap(m.Sole(1, 2)).value[1], m.nest.value.value[2])
local _, error = pcall(m.fail, 7)
print(error.exception == m.Syntax, error.tag, error.value[1], error.value[2].value.w,
  m.isSame(error.value[2], m.Box({w = 7, h = 1})))
print(select(2, pcall(m.fail, 0)).exception == m.Inner.Stop, (error .. ""):sub(1, 25))
print((select(2, pcall(m.fail, 1)):gsub("[{}, ]+", " ")))
print((select(2, pcall(m.total, m.Empty)):gsub(", got.*", "")), m.next("\\0\\254"):byte(1, 2))
"""

DATA_FROM_NODE = """
const m = await import(process.argv[2]);
const print = (...items) => console.log(items.join("\\t"));
const caught = (f, value) => { try { f(value) } catch (error) { return error } };
const long = m.chain(100000);
print(m.total(m.Node(long, 1, {tag: "Leaf"})), long.tag, long.value[1], long.value[0].tag);
print(m.area(m.Dots([m.Box({w: 2, h: 3}), m.Maybe(null), m.Maybe(1), m.Empty])),
  m.swap(m.Sole(1, 2)).value[0], m.nest.value.value[1]);
const error = caught(m.fail, 7);
print(error instanceof m.Syntax, error.tag, error.value[0], error.value[1].value.w,
  m.isSame(error.value[1], m.Box({w: 7, h: 1})));
print(caught(m.fail, 0) instanceof m.Inner.Stop, error.message.slice(0, 25));
print(caught(m.fail, 1).message.replace(/[\\][, ]+/g, " "));
print(caught(m.total, m.Empty).message.split(", got")[0], ...m.next(Uint8Array.of(0, 254)));
"""

DATA_EXPECTED = """\
5000050001\tNode\t100000\tLeaf
16\t2\t2
true\tSyntax\tbad\t7\ttrue
false\tuncaught exception Syntax
uncaught exception Hidden 1 true\x20
expected a value of type int Export.tree\t1\t255
"""


@pytest.mark.parametrize("host", HOSTS)
def test_datatypes_exceptions_and_bytes_cross(host, tmp_path):
    library, script = (tmp_path / f"{name}.{suffix(host)}" for name in ("library", "script"))
    build(DATA, BACKENDS[host], library, is_library=True)
    script.write_text(DATA_FROM_NODE if host == "node" else DATA_FROM_LUA)
    assert execute(host, script, library) == (0, DATA_EXPECTED, "")


def test_basis_functions_with_one_copy_survive_an_unwinding(tmp_path):
    source = """structure Export = struct
      fun digits 0 = 0
        | digits n = size (IntInf.toString (IntInf.pow (10, 400) div 7)) + digits (n - 1)
      val read = Real.fromString
    end"""
    build(source, "js", tmp_path / "library.mjs", is_library=True)
    script = "import('./library.mjs').then(m => console.log(m.digits(9000), m.read('2.5e~300')))"
    assert execute("node", "-e", script, cwd=tmp_path) == (0, "3600000 2.5e-300\n", "")


@pytest.fixture(scope="module")
def run_tool(tmp_path_factory):
    folder = tmp_path_factory.mktemp("npm")
    packages = ["typescript@5.9", "esbuild@0.25"]
    install = [program("npm"), "install", "--silent", "--no-audit", "--prefix", folder, *packages]
    subprocess.run(install, timeout=500, check=True)

    def run(words, cwd):
        name, *arguments = words.split()
        command = [folder / "node_modules/.bin" / name, *arguments]
        result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300)
        assert (result.returncode, result.stdout, result.stderr) == (0, "", "")

    return run


TYPESCRIPT = """
import * as m from "./data.mjs";
import * as older from "./older.mjs";
declare const console: { log(...items: unknown[]): void };

function size(tree: m.Tree<number>): number {
  switch (tree.tag) {
    case "Leaf": return 0;
    case "Node": return size(tree.value[0]) + 1 + size(tree.value[2]);
  }
}
const reals = Float64Array.of(1, 2), bytes = Uint8Array.of(5, 6);
m.double(reals);
m.clear(bytes);
console.log(size(m.Node(m.chain(2), 3, m.Leaf)), m.sum(reals), ...bytes, ...m.ramp(2));
try { m.fail(7) } catch (error) {
  if (error instanceof m.Syntax) console.log(error.value[0].toUpperCase());
}
console.log(older.fold((x: string, sum: number) => x.length + sum, 0, ["ab"]) + older["+*"]);

export function mistakes() {
  // @ts-expect-error
  m.total(m.Node(m.Leaf, "one", m.Leaf));
  // @ts-expect-error
  m.area({tag: "Box", value: {w: 1}});
  // @ts-expect-error
  m.double(new Float32Array(1));
  // @ts-expect-error
  older.items(older.queue);
}
"""


def test_typescript_checks_a_client_and_typed_arrays_are_shared(run_tool, tmp_path):
    for name, source in (("data", DATA), ("older", LIBRARY)):
        words = ["build", "-", "--library", "--backend=js", "-o", f"{name}.mjs"]
        assert gvm(*words, stdin=source, cwd=tmp_path) == (0, "", "")
    (tmp_path / "client.mts").write_text(TYPESCRIPT)
    run_tool("tsc --strict --module nodenext --target es2022 --lib es2022 client.mts", tmp_path)
    assert execute("node", "client.mjs", cwd=tmp_path) == (0, "3 6 0 6 0 1\nBAD\n9\n", "")


def test_libraries_bundle_for_a_browser(run_tool, tmp_path):
    build(DATA, "js", tmp_path / "data.mjs", is_library=True)
    build(LIBRARY, "js", tmp_path / "printing.mjs", is_library=True)
    assert not re.search("await|node", (tmp_path / "data.mjs").read_text())
    (tmp_path / "main.mjs").write_text("""
        import {total, chain} from "./data.mjs";
        import {twice} from "./printing.mjs";
        console.log = line => document.querySelector("pre").append(line + ";");
        twice(() => console.log(total(chain(3))));
    """)
    options = "--bundle --minify --format=esm --platform=browser --log-level=warning"
    run_tool(f"esbuild main.mjs {options} --outfile=bundle.mjs", tmp_path)
    (tmp_path / "index.html").write_text(
        '<pre></pre><script type=module src="bundle.mjs"></script>'
    )
    assert "<pre>6;between;6;</pre>" in page_in_browser(tmp_path / "index.html")
