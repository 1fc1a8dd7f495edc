"""The built-in libraries: what they compute, and how programs come to see them."""

import pytest

import gvm as package
from gvm.projects import built_in
from gvm.projects.steps import MODULE_KINDS
from support import ROOT, gvm, output_of, program, run_sml

PROGRAMS = sorted((ROOT / "tests/libraries/programs").glob("*.sml"))
HOSTS = {"lua": ("lua5.4", "lua"), "luajit": ("luajit",), "js": ("node",)}
SET = "val () = print (Int.toString (IntBinarySet.numItems (IntBinarySet.fromList [1, 2, 1])))"
UTIL = "$(SML_LIB)/smlnj-lib/Util/smlnj-lib.mlb"


def run_project(folder, entry, files, *options):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return gvm("run", entry, *options, cwd=folder)


@pytest.mark.parametrize("source", PROGRAMS, ids=lambda path: path.stem)
def test_prints_expected_output(source):
    assert gvm("run", str(source)) == (0, source.with_suffix(".out").read_text(), "")


@pytest.mark.parametrize("backend", ["reference", "c", *HOSTS])
def test_on_every_back_end(backend):
    if backend in HOSTS:
        program(*HOSTS[backend])
    source = ROOT / "tests/libraries/programs/observable.sml"
    result = gvm("run", f"--backend={backend}", str(source), timeout=240)
    assert result[:2] == (0, source.with_suffix(".out").read_text()), result.err


def test_every_module_compiles_without_warning():
    from gvm.compile import large_stack
    from gvm.compile.pipeline import FrontEnd

    def check():
        libraries = FrontEnd().libraries
        for library in built_in.LIBRARIES:
            environment = libraries.environment(library)
            for namespace in MODULE_KINDS.values():
                assert all(environment.find(namespace, n) for n in environment.names(namespace))
        return [warning.render() for warning in libraries.warnings]

    assert large_stack.call(check) == []


def test_only_what_is_named_is_compiled():
    with package.Session() as session:
        declarations = session._inner.front.libraries.declarations
        session.eval("List.length [1]")
        assert declarations == []
        session.eval("Fifo.isEmpty Fifo.empty")
        assert len(declarations) == 1


def test_a_programs_own_module_wins():
    text = """
        structure LibBase = struct val NotFound = 1 end
        structure Queue = struct val own = "own" end
        val () = IntListMap.lookup (IntListMap.empty, 1) handle e => print (exnName e ^ Queue.own)
    """
    assert output_of(text) == "NotFoundown"


def test_private_modules_are_hidden():
    assert "unbound structure `Buckets_`" in run_sml("open Buckets_").err


def test_a_late_module_may_meet_an_earlier_variable():
    text = """
        val () =
          let val cell = ref [] in cell := [Atom.atom "a"]; app (print o Atom.toString) (!cell) end
    """
    assert output_of(text) == "a"


def test_modules_outlive_the_inputs_that_first_named_them():
    lines = [
        'Atom.atom "a" + 1;',
        'val x = (AtomMap.singleton (Atom.atom "a", 1); raise Empty) : int;',
        *(f'val filler = "{"x" * 20_000}";' for _ in range(15)),  # Enough to cause a sweep.
        'AtomMap.lookup (AtomBinaryMap.singleton (Atom.atom "a", 7), Atom.atom "a");',
    ]
    result = gvm("repl", stdin="\n".join(lines))
    assert result.out.endswith("val it = 7 : int\n"), result.err


def test_a_trace_names_the_librarys_source():
    result = run_sml("val x : int = Fifo.head Fifo.empty")
    assert "raised in `head` at <lib>/smlnj-lib/Util/queues.sml:" in result.err


def test_the_stepper_calls_library_functions():
    assert gvm("step", "-e", "ListMergeSort.sort op> [2, 1]").out.endswith("[1, 2]\n")


def test_projects_share_one_instance_with_plain_files(tmp_path):
    files = {
        "a.mlb": f"$(SML_LIB)/basis/basis.mlb {UTIL} a.sml",
        "a.sml": 'val a = Atom.atom "a"',
        "b.cm": "Library structure B structure Atom is $/basis.cm $/smlnj-lib.cm b.sml",
        "b.sml": 'structure B = struct val b = Atom.atom "a" end',
        "c.sml": "val () = print (Bool.toString (Atom.same (a, B.b)))",
    }
    assert run_project(tmp_path, "a.mlb", files, "b.cm", "c.sml") == (0, "true", "")


def test_a_project_sees_only_the_libraries_that_it_names(tmp_path):
    files = {"a.mlb": "$(SML_LIB)/basis/basis.mlb a.sml", "a.sml": SET}
    assert "unbound structure `IntBinarySet`" in run_project(tmp_path, "a.mlb", files).err


def test_a_users_copy_wins(tmp_path):
    files = {
        "a.mlb": f"$(SML_LIB)/basis/basis.mlb {UTIL} a.sml",
        "a.sml": SET,
        "own/smlnj-lib/Util/smlnj-lib.mlb": "set.sml",
        "own/smlnj-lib/Util/set.sml": (
            "structure IntBinarySet = struct val fromList = rev val numItems = length end"
        ),
    }
    assert run_project(tmp_path, "a.mlb", files).out == "2"
    assert run_project(tmp_path, "a.mlb", files, "--path-var", "SML_LIB=own").out == "3"
