"""A list or buffer given for an array is written only where, and only when, ML changed it."""

import array
import ctypes

import numpy as np
import pytest

import gvm


@pytest.fixture(scope="module")
def ml():
    with gvm.Session(gc_stress=True, timeout=60) as session:
        yield session


def test_a_later_call_leaves_the_list_alone(ml):
    data = [10, 20, 30]
    swap = ml.eval("fn a => fn i => Array.sub (a, i) + 0 before Array.update (a, i, 0)")(data)
    data[0] = 99
    assert (swap(1), data) == (20, [99, 20, 30])
    data.clear()
    assert (swap(0), data) == (10, [])


@pytest.mark.parametrize(
    ("update", "data"),
    [
        ("Array.update (a, 0, 7)", [1, 2, 3]),
        ("Array.update (a, 0, 7)", np.array([1, 2, 3])),
        ("Array.update (a, 0, 7.0)", array.array("d", [1, 2e300, 3])),
        ("Array.update (a, 0, 7.0)", (ctypes.c_double * 3)(1, 2, 3)),
        ("Word8Array.update (a, 0, 0w7)", bytearray([1, 2, 3])),
    ],
)
def test_an_edit_during_the_call_stays(ml, update, data):
    middle = data[1]

    def edit():
        data[2] = 9

    ml.eval(f"fn (a, f) => (f () : unit; {update})")(data, edit)
    assert list(data) == [7, middle, 9]


def test_unchanged_items_stay_the_same_objects(ml):
    data = [b"a", b"b", b"c"]
    ml.eval('fn a => (Gc.collect (); Array.update (a, 1, "B"))')(data)
    assert data == [b"a", "B", b"c"]
    numbers = [2**60 + 1, 1]
    assert ml.eval("Array.foldl op + 0.0")(numbers) == 2.0**60
    assert numbers == [2**60 + 1, 1]


def test_changes_are_written_when_the_call_raises(ml):
    data = [1, 2]
    with pytest.raises(gvm.MLException, match="Div"):
        ml.eval("Array.modify (fn x => 6 div (2 - x))")(data)
    assert data == [6, 2]


def test_a_list_may_shrink_while_it_is_only_read(ml):
    todo = list(range(8))
    ml.eval("fn (a : int array, f : int -> unit) => Array.app f a")(todo, todo.remove)
    assert todo == []


@pytest.mark.parametrize(("name", "data"), [("Array", [1, 2]), ("Word8Array", bytearray(b"ab"))])
def test_changes_that_no_longer_fit_are_an_error(ml, name, data):
    copy = ml.eval(f"fn (a, f) => (f () : unit; {name}.update (a, 1, {name}.sub (a, 0)))")
    with pytest.raises(RuntimeError, match="length"):
        copy(data, data.clear)
    assert not data


def test_a_list_given_twice_is_one_array(ml):
    data = [0]
    both = ml.eval("fn (a, b) => (Array.update (a, 0, 1); Array.sub (b, 0) = 1 andalso a = b)")
    assert (both(data, data), data) == (True, [1])


@pytest.mark.parametrize(
    ("ml_type", "dtype"),
    [
        *[("real", "int64"), ("real", "float32"), ("int", "int32"), ("int", "uint64")],
        *[("word", "uint32"), ("Word64.word", "int64"), ("IntInf.int", "int64")],
    ],
)
def test_a_buffer_that_cannot_hold_the_values_is_refused_first(ml, ml_type, dtype):
    data, calls = np.arange(4, dtype=dtype), []
    run = ml.eval(f"fn (a : {ml_type} array, f : int -> unit) => f (Array.length a)")
    with pytest.raises(TypeError, match="cannot hold"):
        run(data, calls.append)
    data.flags.writeable = False
    run(data, calls.append)
    assert calls == [4]


@pytest.mark.parametrize(
    ("item", "dtype", "expected"),
    [
        *[("~5", ">i8", -5), ("~5 : Int32.int", "int32", -5), ("0w5 : Word8.word", "int16", 5)],
        *[("0w5 : Word64.word", "uint64", 5), ("true", "bool", True), ("0.5", ">f8", 0.5)],
    ],
)
def test_a_buffer_that_can_hold_them_is_written(ml, item, dtype, expected):
    data = np.zeros(2, dtype)
    ml.eval(f"fn a => Array.update (a, 1, {item})")(data)
    assert data.tolist() == [0, expected]


def test_a_type_variable_takes_the_integers_of_the_buffer(ml):
    data = np.array([1, 2], "int32")
    ml.eval("Array.update")(data, 0, -7)
    with pytest.raises(OverflowError):
        ml.eval("Array.update")(data, 1, 2**40)
    assert data.tolist() == [-7, 2]


SWAP_AND_SET = """fn m =>
  let val (a, b) = (Array.sub (m, 0), Array.sub (m, 1))
  in Array.update (a, 1, 9.0); Array.update (m, 0, b); Array.update (m, 1, a) end"""


def test_lists_of_lists_keep_their_rows(ml):
    first, second = [1.0, 2.0], [3.0]
    rows = [first, second]
    ml.eval(SWAP_AND_SET)(rows)
    assert rows == [[3.0], [1.0, 9.0]]
    assert rows[0] is second and rows[1] is first


def test_a_matrix_is_an_array_of_arrays(ml):
    matrix = np.array([[1.0, 3.0], [2.0, 4.0]]).T
    ml.eval(SWAP_AND_SET)(matrix)
    assert matrix.tolist() == [[3, 4], [1, 9]]
    with pytest.raises(RuntimeError, match="length"):
        ml.eval("fn m => Array.update (m, 0, Array.array (1, 0.0))")(matrix)
    assert matrix.tolist() == [[3, 4], [1, 9]]


def test_bytes_are_counted_by_rows(ml):
    image = np.zeros((3, 2), "uint8").T
    ml.eval("fn a => Word8Array.update (a, 1, 0w7)")(image)
    assert image.tolist() == [[0, 7, 0], [0, 0, 0]]


def test_the_truth_values_of_numpy_are_bools(ml):
    assert ml.eval("not")(np.True_) is False
    with pytest.raises(TypeError):
        ml.eval("Math.sqrt")(np.True_)


@pytest.mark.parametrize(
    ("ml_type", "data"),
    [
        ("real", np.array([0.5, 1e300, -0.0, np.inf, 1e-320])),
        ("real", np.arange(12.0)[::-3]),
        ("real", np.zeros(0)),
        ("int", np.array([-(2**62), 2**62 - 1])),
        ("Int32.int", np.array([-(2**31), 7], "int32")),
        ("Word16.word", np.array([65535, 0], "uint16")),
        ("bool", np.array([True, False])),
        ("real array", np.arange(6.0).reshape(2, 3).T * 1e200),
        ("int array", np.arange(6).reshape(2, 3)),
    ],
)
def test_numbers_cross_in_bulk_both_ways(ml, ml_type, data):
    copy = np.asarray(ml.eval(f"fn a : {ml_type} array => (Gc.collect (); a)")(data))
    assert (copy.dtype, copy.shape, copy.tobytes()) == (data.dtype, data.shape, data.tobytes())


def test_vectors_take_buffers_of_narrower_items(ml):
    identity = ml.eval("fn v : real vector vector * int vector => v")
    given = (np.array([[0.5], [2]], "float32"), np.array([-1, 5], "int8"))
    assert identity(given) == ([[0.5], [2.0]], [-1, 5])
    with pytest.raises(OverflowError):
        identity([], np.array([1, 2**62]))


def test_a_large_buffer_is_written_only_where_it_changed(ml):
    data = np.zeros(600_000)
    ml.eval("fn (a, f) => (f () : unit; Array.update (a, 599999, 1e300))")(
        data, lambda: data.put(9, 2)
    )
    assert (data[9], data[-1], np.count_nonzero(data)) == (2, 1e300, 2)


def test_a_matrix_is_an_array2(ml):
    data = np.arange(6.0).reshape(3, 2).T
    matrix = ml.eval("fn m => (Array2.update (m, 0, 2, Array2.sub (m, 1, 0) + 0.5); m)")(data)
    assert data.tolist() == np.asarray(matrix).tolist() == [[0, 2, 1.5], [1, 3, 5]]
    matrix[1, -1] = 8
    assert (matrix.shape, matrix[0, 1], ml["Array2.sub"](matrix, 1, 2)) == ((2, 3), 2, 8)
    assert ml["Array2.dimensions"](np.zeros((4, 0), int)) == (4, 0)
    for wrong in (np.zeros(3), np.zeros((1, 1), "float32"), np.array([["a"]])):
        with pytest.raises(TypeError):
            ml.eval("fn m : real Array2.array => ()")(wrong)


def test_rows_of_different_lengths_make_no_matrix(ml):
    with pytest.raises(ValueError, match="differ in length"):
        np.asarray(ml.eval("Array.tabulate (2, fn n => Array.array (n, 0))"))


def test_a_type_variable_takes_the_scalars_of_numpy(ml):
    assert ml["rev"]([np.int32(1), 2]) == [2, 1]
    assert ml["rev"]([1.0, np.float32(0.5)]) == [0.5, 1.0]
    assert [type(each) for each in ml["rev"]([np.True_])] == [bool]
