"""Paths, dominators, live lines, bands and differences. Sizes come from the layout of values."""

import json
import random
from pathlib import Path

import pytest
from rich.console import Console

import gvm as api
from gvm.heap.naming import Names
from gvm.session import Session
from support import COLLECTORS, gvm

LEAKS = Path(__file__).with_name("leaks")
# For each program, the holder that the first path must name, and the line that made most of it.
PLANTED = {
    "constant_record": (["state", "#seen"], 3),
    "frames": (["buffer"], 4),
    "listeners": (["s", "#bus"], 16),
    "memo_table": (["Render.memo", "#buckets"], 10),
    "queue": (["jobs", "#rear"], 9),
    "stream_head": (["naturals"], 3),
    "undo_history": (["editor", "#previous"], 4),
}


def report_of(name, *options):
    result = gvm("heap", LEAKS / f"{name}.sml", "--json", *options)
    assert result.status == 0, result.err
    return json.loads(result.out)


@pytest.mark.parametrize("name", PLANTED)
def test_the_first_path_names_the_holder_of_a_planted_leak(name):
    holder, line = PLANTED[name]
    census = report_of(name)["census"]
    first = census["paths"][0]
    assert first["path"][: len(holder)] == holder
    assert first["retained_bytes"] > census["bytes"] / 2
    assert sum(path["retained_bytes"] for path in census["paths"]) <= census["bytes"]
    assert census["lines"][0]["place"]["line"] == line


@pytest.mark.parametrize(
    "options", [*([f"--gc={name}"] for name in COLLECTORS), ["--jit=eager"]], ids=" ".join
)
def test_a_path_goes_through_closures_under_every_collector(options):
    report = report_of("listeners", *options)
    first, census = report["census"]["paths"][0], report["census"]
    hooks = first["steps"][2]["objects"]
    assert first["path"] == ["s", "#bus", f"{hooks:,} closures from line 18", "r", "#body"]
    assert 2000 <= hooks <= 4000
    # A body is 20 cells and 20 short strings.
    assert census["lines"][0]["bytes"] == pytest.approx(hooks * 20 * 32, rel=0.15)
    bands = report["bands"]
    assert bands["seconds"] == sorted(bands["seconds"])
    assert bands["types"]["string"][0] < max(bands["types"]["string"]) >= hooks * 20 * 16


def holders_in(program):
    paths = json.loads(gvm("heap", "-", "--json", stdin=program).out)["census"]["paths"]
    return [" ".join(path["holder"]) for path in paths]


def test_values_in_structures_go_by_long_names_even_if_hidden():
    program = """
        signature LOG = sig val add : int -> unit val count : unit -> int end
        functor Log (val width : int) = struct
          val items = ref ([] : int list)
          fun add n = items := List.tabulate (width, fn _ => n) @ !items
          fun count () = length (!items)
        end
        structure A = Log (val width = 4)
        structure B :> LOG = Log (val width = 3)
        structure C = struct
          structure Inner = Log (val width = 2)
          structure Sealed :> LOG = struct
            val items = ref [0] fun add n = items := n :: !items fun count () = length (!items)
          end
        end
        val () = app (fn add => app add (List.tabulate (200, fn n => n)))
                     [A.add, B.add, C.Inner.add, C.Sealed.add]
        val () = (Gc.collect ();
          print (Int.toString (A.count () + B.count () + C.Inner.count () + C.Sealed.count ())))
    """
    names = [name for name in holders_in(program) if "items" in name]
    assert names == ["A.items", "B.items", "C.Inner.items", "C.Sealed.items"]


def test_a_record_that_a_loop_keeps_in_registers_keeps_its_labels():
    program = """
        type world = {tick : int, trail : (int * int) list, seen : int list}
        fun step ({tick, trail, seen} : world) : world =
          { tick = tick + 1, trail = (tick, tick) :: trail
          , seen = if tick mod 2 = 0 then tick :: seen else seen }
        fun run (w : world) = if #tick w > 50000 then w else run (step w)
        val {trail, seen, ...} = run {tick = 0, trail = [], seen = []}
        val () = print (Int.toString (length trail + length seen))
    """
    assert holders_in(program)[:2] == ["w #trail", "w #seen"]


def test_a_ref_that_the_optimiser_would_remove_still_names_a_tree_in_mid_change():
    program = """
        datatype map = E | T of map * int * map
        fun add (E, k) = T (E, k, E)
          | add (T (l, x, r), k) = if k < x then T (add (l, k), x, r) else T (l, x, add (r, k))
        fun count E = 0 | count (T (l, _, r)) = count l + 1 + count r
        fun main () =
          let val db = {sessions = ref E, limit = 20000}
              fun go n = if n > #limit db then ()
                         else (#sessions db := add (!(#sessions db), n * 7919 mod 10007);
                               go (n + 1))
          in go 0; count (!(#sessions db)) end
        val () = print (Int.toString (main ()))
    """
    assert holders_in(program)[0] == "db #sessions"


def test_copies_of_one_closure_are_counted_together():
    program = """
        fun counter () = let val past = ref [] in fn n => (past := n :: !past; length (!past)) end
        val counters = ref [counter (), counter (), counter ()]
        fun loop n = if n = 0 then Gc.collect () else (app (fn c => ignore (c n)) (!counters);
                                                       counters := rev (!counters); loop (n - 1))
        val () = (counters := [counter (), counter (), counter ()]; loop 500)
        val () = print (Int.toString (hd (!counters) 0))
    """
    paths = json.loads(gvm("heap", "-", "--json", stdin=program).out)["census"]["paths"]
    assert paths[0]["path"] == ["counters", "3 closures from line 2", "past"]


def test_live_lines_leave_out_what_has_died():
    program = """\
        val kept : int list list ref = ref [] val sink = ref [0]
        fun step n =
          ( kept := List.tabulate (2, fn i => n + i) :: !kept
          ; sink := List.tabulate (200, fn i => n + i)
          )
        fun loop 0 = Gc.collect () | loop n = (step n; loop (n - 1))
        val () = (loop 30000; print (Int.toString (length (!kept) + length (!sink))))
    """
    report = json.loads(gvm("heap", "-", "--json", stdin=program).out)
    live = report["census"]["lines"][0]
    assert (report["lines"][0]["place"]["line"], live["place"]["line"]) == (4, 3)
    assert live["bytes"] == pytest.approx(30000 * 48, rel=0.3)


def random_graph(generator, size):
    edges = [generator.sample(range(size), generator.choice([1, 1, 2, 3])) for _ in range(size)]
    for node in range(1, size):
        edges[generator.randrange(max(0, node - 3), node)].insert(generator.randrange(2), node)
    return edges


def reached(edges, without):
    seen, pending = set(), [0]
    while pending:
        if (node := pending.pop()) not in (*seen, without):
            seen.add(node)
            pending += edges[node]
    return seen


def graph_program(name, edges):
    """Each node has a type of its own, and so a group of its own."""
    nodes = [f"{name}n{node}" for node in range(len(edges))]
    types, values, links = [], [], []
    for node, targets in zip(nodes, edges, strict=True):
        fields = "".join(f" * {nodes[target]} ref" for target in targets)
        types.append(f"{node} = No{node} | Is{node} of int{fields}")
        refs = [f"{node}r{index}" for index in range(len(targets))]
        for ref, target in zip(refs, targets, strict=True):
            values.append(f"val {ref} = ref No{nodes[target]}")
            links.append(f"{ref} := {nodes[target]}")
        values.append(f"val {node} = Is{node} (0, {', '.join(refs)})")
    body = f"let {' '.join(values)} in {'; '.join(links)}; {nodes[0]} end"
    return f"datatype {' and '.join(types)} val {name} = hd (List.tabulate (1, fn _ => {body}))\n"


def test_dominators_agree_with_taking_each_object_away():
    generator = random.Random(17)
    graphs = {f"g{n}": random_graph(generator, generator.randint(3, 11)) for n in range(60)}
    with Session() as session:
        session.execute("".join(graph_program(name, edges) for name, edges in graphs.items()))
        profile = session.engine.machine.heap_profile()
        names = Names(profile, session.engine.machine, session.sources)
    node_in = {count["number"]: names.kind(count["kind"])[1] for count in profile["contents"]}
    found = {}
    for group, node in node_in.items():
        found[node] = set()
        while group := profile["groups"][group]["owner"]:
            found[node].add(node_in.get(group))
    for name, edges in graphs.items():
        for node in range(len(edges)):
            others = set(range(len(edges))) - {node}
            expected = {f"{name}n{each}" for each in others if node not in reached(edges, each)}
            assert found[f"{name}n{node}"] - {"ref", None} == expected, edges


@pytest.mark.parametrize("other", ["End", "Array.sub (nodes, 2000)"])
def test_a_large_table_of_linked_nodes_retains_only_what_nothing_else_reaches(other):
    with api.Session() as session:
        session.eval(f"""
            datatype node = End | Node of int * node ref
            val nodes = Array.tabulate (5000, fn n => Node (n, ref End))
            fun link (n, Node (_, next)) = if n > 0 then next := Array.sub (nodes, n - 1) else ()
              | link _ = ()
            val other = ref End
            val () = (Array.appi link nodes; other := {other})
        """)
        paths = [path for path in session.snapshot().paths if path.holder[0] == "nodes"]
    shared = 0 if other == "End" else 2001 * 24
    assert sum(path.retained_bytes for path in paths if path.shared_with) == shared
    assert sum(path.retained_bytes for path in paths) == 5001 * 8 + 5000 * 24


def test_shared_data_names_both_of_its_holders():
    with api.Session() as session:
        session.eval("""
            val index = {byName = ref [[0]], byAge = ref [[0]]}
            fun fill n = let val people = List.tabulate (n, fn i => [i, i])
                         in #byName index := rev people; #byAge index := people end
            val () = fill 1000
        """)
        paths = session.snapshot().paths
    assert paths[0].retained_bytes == 32000
    holders = sorted([paths[0].holder, paths[0].shared_with])
    assert holders == [["index", "#byAge"], ["index", "#byName"]]
    assert [(path.retained_bytes, path.shared_with) for path in paths[1:3]] == [(16008, [])] * 2


def test_two_snapshots_show_what_grew_and_what_shrank():
    with api.Session() as session:
        session.eval("""
            datatype event = Quit | Click of int * int
            val app = {log = ref [Quit], scratch = ref (Array.array (5000, 0))}
            fun click n = #log app := Click (n, n) :: !(#log app)
            fun clear () = #scratch app := Array.array (1000, 0)
        """)
        before = session.snapshot()
        session.eval("val () = (List.app click (List.tabulate (3000, fn n => n)); clear ())")
        after = session.snapshot()
    change = after - before
    assert (change.paths[0].path, change.paths[0].bytes) == (["app", "#log", "3,000 Click"], 96000)
    assert (change.paths[-1].path, change.paths[-1].bytes) == (["app", "#scratch"], -32000)
    assert {each.name: each.objects for each in change.constructors}["Click"] == 3000
    assert change.bytes == after.bytes - before.bytes == pytest.approx(64000, abs=200)
    assert (after - after).paths == [] and json.dumps(change.as_dict())
    console = Console(width=80)
    with console.capture() as capture:
        console.print(change, after)
    assert "+93.8K" in capture.get() and "val app → #log" in capture.get()


def test_the_top_level_saves_and_compares_snapshots():
    script = """\
        val cache = ref ([] : int list);
        :heap diff
        :heap save empty
        val () = cache := List.tabulate (4096, fn n => n);
        :heap save
        :heap diff empty 1
        val () = cache := [];
        :heap diff
        :heap diff other
        :heap compare
    """
    result = gvm("repl", stdin="".join(f"{line.strip()}\n" for line in script.splitlines()))
    grown, shrunk = (line for line in result.out.splitlines() if line.endswith("val cache"))
    assert grown.split()[:3] == ["+64.0K", "+4,096", "64.0K"]
    assert shrunk.split()[:3] == ["-64.0K", "-4,096", "8B"]
    for complaint in ("no snapshot to compare", "choose from empty, 1", "usage: `:heap`"):
        assert complaint in result.out + result.err
