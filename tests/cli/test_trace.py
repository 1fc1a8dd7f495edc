"""`--trace` and `:trace`."""

from support import gvm, run_sml

FACT = "fun fact 0 = 1 | fact n = n * fact (n - 1)"
FACT_OF_1 = "fact 1\n| fact 0\n| fact 0 = 1\nfact 1 = 1\n"


def test_calls_nest_and_values_are_printed_by_type():
    program = f"""{FACT}
        structure S = struct
          fun pick (SOME n) text = (fact n, text ^ "!") | pick NONE _ = raise Fail "none"
        end
        fun outer () = let val rec inner = fn [] => 0.5 | (_ : int) :: r => inner r in inner [7] end
        val () = print (#2 (S.pick (SOME 0) "a b"))
        val _ = S.pick NONE "" handle Fail _ => (outer (); (0, ""))
    """
    result = run_sml(program, "--trace=fact", "--trace=S.pick,inner")
    assert result[:2] == (0, "a b!")
    assert result.err.splitlines() == [
        'pick (SOME 0) "a b"',
        "| fact 0",
        "| fact 0 = 1",
        'pick (SOME 0) "a b" = (1, "a b!")',
        'pick NONE ""',
        'pick NONE "" raised Fail "none"',
        "inner [7]",
        "| inner []",
        "| inner [] = 0.5",
        "inner [7] = 0.5",
    ]


def test_polymorphic_functions_and_abstract_types_show_their_values():
    program = """
        structure S :> sig type 'a t val one : 'a -> 'a t end =
          struct datatype 'a t = One of 'a fun one x = One x end
        fun last [x] = x | last (_ :: r) = last r
        fun both (a, b) = (last [a], map last [[S.one b]])
        val (hidden, _) = (last, 0)
        val _ = (both ("a", 1.5), hidden [1], last ([] : int list) handle Match => 0)
    """
    assert run_sml(program, "--trace=last", "--warnings=none").err.splitlines() == [
        'last ["a"]',
        'last ["a"] = "a"',
        "last [One 1.5]",
        "last [One 1.5] = One 1.5",
        "last [?]",
        "last [?] = ?",
        "last []",
        "last [] raised Match",
    ]
    assert gvm(stdin=":trace id\nfun id x = x;\nid [1];").err == "id [1]\nid [1] = [1]\n"


def test_a_functor_shows_the_values_of_each_application():
    program = """
        functor Box (type t) = struct
          datatype box = Box of t
          fun id x = x
          fun put (x, tag) = id (Box x, tag)
        end
        structure A = Box (type t = int) and B = Box (type t = string list)
        val _ = (A.put (1, 2.5), B.put (["a"], ()))
    """
    assert run_sml(program, "--trace=id").err.splitlines()[::2] == [
        "id (Box 1, 2.5)",
        'id (Box ["a"], ())',
    ]


def test_a_project_is_traced_and_the_cache_keeps_the_two_apart(tmp_path):
    (tmp_path / "fact.sml").write_text(FACT)
    (tmp_path / "all.mlb").write_text("local $(SML_LIB)/basis/basis.mlb in fact.sml end")
    words = ["run", "all.mlb", "-e", "fact 1"]
    assert gvm(*words, "--trace=fact", cwd=tmp_path) == (0, "1\n", FACT_OF_1)
    assert gvm(*words, cwd=tmp_path) == (0, "1\n", "")


def test_errors_speak_of_the_program_as_written():
    assert "no function named `fakt`" in run_sml(FACT, "--trace=fakt").err
    wrong = 'fun f 0 = 1 | f n = "one"'
    assert run_sml(wrong, "--trace=f") == run_sml(wrong)


def test_the_top_level_traces_earlier_functions_without_changing_their_meaning():
    inputs = f"""{FACT};
        fun twice n = 2 * fact n;
        val k = 1; fun add n = n + k; val k = 100;
        :trace fact add
        twice 1; add 1;
        :trace
        twice 1;
    """
    result = gvm(stdin=inputs)
    assert result.err == FACT_OF_1
    assert result.out.splitlines()[5:] == [
        "tracing fact",
        "add will be traced once you declare or load it again",
        "val it = 2 : int",
        "val it = 2 : int",
        "tracing nothing",
        "val it = 2 : int",
    ]
