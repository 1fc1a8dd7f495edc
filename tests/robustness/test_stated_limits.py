"""Each limit in docs/limits.md admits what is inside it and refuses what is past it."""

import pytest

from gvm.compile import cache, large_stack
from gvm.compile.pipeline import FrontEnd, compile_program
from gvm.frontend.diagnostics import LimitError, StaticError
from gvm.program import Request, Text
from support import gvm, output_of, run_sml


def check(*files):
    return large_stack.call(lambda: FrontEnd().check(Request(files)))


def source(text):
    return Text("test.sml", text.encode())


def numbered(pattern, count, separator=" "):
    return separator.join(pattern.replace("@", str(number)) for number in range(count))


# The limit, how far inside it must pass (a declaration has a few levels of its own), and the text.
STATIC = {
    "nesting": (10_000, 5, lambda n: "val x = " + "(" * n + "1" + ")" * n),
    "infix chain": (10_000, 5, lambda n: "val x = 1" + " + 1" * n),
    "else if": (10_000, 5, lambda n: "val x = " + "if true then 1 else " * n + "0"),
    "list pattern": (10_000, 0, lambda n: f"val [{numbered('_', n, ',')}] = [1]"),
    "type": (20_000, 5, lambda n: f"fun f x = ({numbered('[x]', n, ',')}) val g = f"),
    "signature": (
        20_000,
        0,
        lambda n: f"signature S = sig {numbered('type t@', n)} end signature T = sig include S end",
    ),
}


@pytest.mark.parametrize("name", STATIC)
def test_limit_of_the_front_end(name):
    limit, margin, text = STATIC[name]
    check(source(text(limit - margin)))
    with pytest.raises(LimitError, match=f"{limit:,}"):
        check(source(text(limit + 1)))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("deep.mlb", lambda n: "local in " * n + "end " * n),
        ("deep.cm", lambda n: f"Group is\n#if {'(' * n}1{')' * n}\n#endif\n"),
    ],
    ids=["mlb", "cm"],
)
def test_nesting_in_a_project_file(name, text, tmp_path):
    (tmp_path / name).write_text(text(9_995))
    check(str(tmp_path / name))
    (tmp_path / name).write_text(text(10_001))
    with pytest.raises(LimitError, match="10,000"):
        check(str(tmp_path / name))


def test_depth_of_files(tmp_path):
    for number in range(1000):
        (tmp_path / f"{number}.mlb").write_text(f"{number + 1}.mlb")
    (tmp_path / "1000.mlb").write_text("")
    check(str(tmp_path / "1.mlb"))
    with pytest.raises(LimitError, match="1,000 deep"):
        check(str(tmp_path / "0.mlb"))


def test_values_that_one_operation_needs():
    def program(count, field):
        record = f"val r = ref ({numbered(field, count, ',')}) val () = r := !r"
        return f"{record} val () = print (PolyML.makestring (#{count} (!r)))"

    assert output_of(program(30_010, "@")) == "30009"  # Integers are loaded a few at a time.
    assert output_of(program(29_990, '"@"')) == '"29989"'
    with pytest.raises(LimitError, match="30,000"):
        large_stack.call(lambda: compile_program(Request([source(program(30_010, '"@"'))])))


def test_errors_in_a_run():
    with pytest.raises(StaticError) as caught:
        check(source(numbered("val x@ = y@", 30)))
    assert len(caught.value.diagnostics()) == 20


def test_parameters_of_a_c_function():
    def imported(count):
        return source(f'val f = _import "f" : {numbered("Int32.int", count, " * ")} -> unit;')

    check(imported(32))
    with pytest.raises(StaticError, match="at most 32"):
        check(imported(33))


@pytest.mark.parametrize("option", ["--max-heap", "--max-stack"])
def test_range_of_a_size(option):
    statuses = [gvm("run", "-e", "1", f"{option}={size}").status for size in ("1023", "1T", "2T")]
    assert statuses == [2, 0, 2]


def test_heap_and_stack():
    assert run_sml("fun f xs = f (1 :: xs) val _ = f []", "--max-heap=1M").status == 3
    assert run_sml("fun f n = 1 + f n val _ = f 0", "--max-stack=1M").status == 3


def test_sizes_of_values():
    date = (
        "Date.date {{year = {}, month = Date.Jan, day = 1, hour = 0, minute = 0, second = 0,"
        " offset = SOME Time.zeroTime}}"
    )
    cases = {
        "4611686018427387902 + 1": "fits",
        "4611686018427387903 + 1": "Overflow",
        "IntInf.<< (1, 0wx400000000)": "Overflow",
        "if List.all (fn n => n = 0x7FFFFFFF) [String.maxSize, Vector.maxLen, Array.maxLen]"
        " then () else raise Domain": "fits",
        "Array.array (0x80000000, 0)": "Size",
        "Vector.tabulate (0x80000000, fn i => i)": "Size",
        'CharVector.tabulate (0x80000000, fn _ => #"a")': "Size",
        "Time.fromSeconds (IntInf.pow (2, 62) - 1)": "fits",
        "Time.fromSeconds (IntInf.pow (2, 62) + 1)": "Time",
        date.format("999999999"): "fits",
        date.format("1000000000"): "Date",
        date.format("~1000000000"): "Date",
    }
    program = "".join(
        f'val () = print (((ignore ({case}); "fits") handle e => exnName e) ^ " ")\n'
        for case in cases
    )
    assert output_of(program).split() == list(cases.values())


def test_size_of_the_cache():
    assert cache.FOLDERS * cache.MAX_FOLDER_ENTRIES == 4096
    assert cache.FOLDERS * cache.MAX_FOLDER_BYTES == 256 << 20
