"""No limit of a host reaches a program. Most sizes here are ten times the limit that they test."""

import pytest
from hosts import HOSTS, assert_prints, results_on_hosts

# The optimiser cannot see through `hidden`, and `show` prints a line.
PRELUDE = """
val cell = ref (fn n : int => n)
fun hidden n = !cell n
fun show n = print (Int.toString n ^ "\\n")
val () = cell := (fn n => n + 0)
"""


def check(folder, program, *numbers, **options):
    expected = "".join(f"{number}\n" for number in numbers)
    assert_prints(PRELUDE + program, expected, folder, **options)


def test_tail_calls_are_unbounded(tmp_path):
    program = """
    val next = ref (fn (_ : int, total : int) => total)
    fun step (0, total) = total | step (n, total) = !next (n - 1, total + 2)
    val () = next := step
    fun even 0 = 1 | even n = odd (n - 1) and odd 0 = 0 | odd n = even (n - 1)
    fun count (0, k) = k 0 | count (n, k) = count (n - 1, fn m => k (m + 1))
    val () = app show [step (2000000, 0), even 2000001, odd 2000001, count (300000, hidden)]
    """
    check(tmp_path, program, 4000000, 0, 1, 300000, max_stack=1 << 20)


def test_recursion_and_handlers_go_a_million_deep(tmp_path):
    program = """
    exception Bottom of int
    fun depth 0 = 0 | depth n = 1 + depth (n - 1)
    fun guarded 0 = raise Bottom 0
      | guarded n = guarded (n - 1)
          handle Bottom m => if n < 1000000 then raise Bottom (m + 1) else m
    fun through 0 = 1 div hidden 0 | through n = 1 + through (n - 1)
    fun zigzag (0, _) = 0
      | zigzag (n, k) = let fun loop (0, s) = s | loop (i, s) = loop (i - 1, s + depth k)
                        in loop (2, n mod 2) + zigzag (n - 1, k) end
    val () = app show [depth 1000000, guarded 1000000, through 200000 handle Div => 7,
                       zigzag (30000, 3), zigzag (3, 40000)]
    """
    check(tmp_path, program, 1000000, 999999, 7, 195000, 240002)


def test_endless_recursion_meets_the_stack_limit(tmp_path):
    program = 'fun f n = 1 + f n val () = print "before" val _ = f 0 handle _ => 0'
    for result in results_on_hosts(program, tmp_path, max_stack=1 << 22).values():
        assert result == (3, "before", "error: stack overflow: the stack is full\n")


def test_endless_allocation_meets_the_heap_limit(tmp_path):
    program = 'fun grow items = grow (ref 0 :: items) val () = print "before" val _ = grow []'
    for result in results_on_hosts(program, tmp_path, max_heap=1 << 24).values():
        assert result == (3, "before", "error: out of memory: the heap is full\n")


def test_no_dead_variable_keeps_the_head_of_a_lazy_stream(tmp_path):
    """Each walk passes more cells than the heap could hold."""
    program = """
    datatype 'a cell = Done of 'a | Later of unit -> 'a
    datatype stream = Cons of int * stream cell ref
    fun from n = Cons (n, ref (Later (fn () => from (n + 1))))
    fun head (Cons (n, _)) = n
    fun tail (Cons (_, cell)) =
      case !cell of Done s => s | Later f => let val s = f () in cell := Done s; s end
    fun drop (s, 0) = s | drop (s, n) = drop (tail s, n - 1)
    val walker = ref drop
    val () = walker := (fn (s, n) => drop (s, hidden n))
    val user = ref head
    val () = user := (fn s => let val t = tail s in head (!walker (t, 700000)) + 1 end)
    val () = show (head (drop (from 0, 700000)))
    val () = show (!user (from 0))
    datatype numbers = From of int * numbers Lazy.susp
    fun up n = From (n, Lazy.delay (fn () => up (n + 1)))
    fun nth (From (x, _), 0) = x | nth (From (_, rest), n) = nth (Lazy.force rest, n - 1)
    val () = app (fn n => show (nth (up n, 700000) + nth (up 0, n))) [2]
    val s = up 0 val From (first, _) = s val last = nth (s, 700000)
    val () = show (first + last)
    """
    check(tmp_path, program, 700000, 700002, 700004, 700000, max_heap=40 << 20)


def test_a_function_that_is_cut_into_parts_drops_the_head_of_a_stream(tmp_path):
    bindings = " ".join(
        f"val x{n} = if head s > {n} then hidden 0 else hidden 1" for n in range(200)
    )
    program = f"""
    datatype numbers = From of int * numbers Lazy.susp
    fun up n = From (n, Lazy.delay (fn () => up (n + 1)))
    fun head (From (x, _)) = x
    fun nth (s, 0) = head s | nth (From (_, rest), n) = nth (Lazy.force rest, n - 1)
    fun large n =
      let val s = up (hidden n) {bindings}
          val last = if x0 = 1 then nth (s, 700000) else nth (s, 1)
      in last + {" + ".join(f"x{n}" for n in range(200))} end
    val chosen = ref large
    val () = chosen := (large o hidden)
    val () = app (show o !chosen) [0, 100]
    """
    check(tmp_path, program, 700200, 201, max_heap=40 << 20)


def test_a_recursion_drops_the_temporaries_of_each_level(tmp_path):
    program = """
    fun make 0 = [] | make n = n :: make (n - 1)
    fun sizes 0 = [] | sizes n = length (make (hidden 1000)) :: sizes (n - 1)
    val () = show (foldl op+ 0 (sizes 500))
    datatype tree = Leaf | Node of tree * tree
    fun grow Leaf = Node (Leaf, Leaf) | grow (Node (a, b)) = Node (grow a, grow b)
    fun leaves Leaf = 1 | leaves (Node (a, b)) = leaves a + leaves b
    val steps = List.tabulate (hidden 12, ignore)
    fun count _ = leaves (foldl (grow o #2) Leaf steps)
    val () = show (foldl op+ 0 (List.tabulate (600, count)))
    """
    check(tmp_path, program, 500000, 600 * 4096, max_heap=1 << 24)


def test_a_recursion_drops_the_strings_of_each_level(tmp_path):
    program = """
    val body = CharVector.tabulate (100000, fn i => chr (97 + i mod 26))
    fun page n = Int.toString n ^ body
    fun ends s = ord (String.sub (s, 0)) + size s
    val () = show (length (map (ends o page) (List.tabulate (1000, fn i => i))))
    fun letters "" = 0 | letters s = 1 + letters (String.extract (s, 100, NONE))
    val () = show (letters body)
    fun pass (0, s) = 0 | pass (n, s) = size s div size body + pass (n - 1, page n)
    val () = show (pass (1000, body))
    """
    check(tmp_path, program, 1000, 1000, 1000, max_heap=1 << 24)


def test_a_substring_does_not_keep_the_whole(tmp_path):
    program = """
    val body = CharVector.tabulate (100000, fn i => chr (97 + i mod 26))
    fun collect (0, titles) = titles
      | collect (n, titles) = collect (n - 1, substring (Int.toString n ^ body, 0, 40) :: titles)
    val () = show (length (collect (1000, [])))
    """
    check(tmp_path, program, 1000, max_heap=1 << 24)


@pytest.mark.parametrize(("count", "hosts"), [(655_360, ["luajit"]), (8000, HOSTS)])
def test_many_constants(count, hosts, tmp_path):
    """LuaJIT allows a function 65,536 constants."""
    rows = ", ".join(str(tuple(map(str, range(n, n + 40)))) for n in range(0, count, 40))
    rows = rows.replace("'", '"')
    program = f"""val rows = ref [{rows}]
                  val () = (show (length (!rows)); print (#40 (hd (!rows)) ^ "\\n"))"""
    check(tmp_path, program, count // 40, 39, hosts=hosts)


def test_locals_upvalues_parameters_and_fields(tmp_path):
    names = [f"x{index}" for index in range(2550)]
    bindings = " ".join(f"val {name} = hidden {index}" for index, name in enumerate(names))
    total = " + ".join(names)
    program = f"""
    fun locals n = let {bindings} in cell := (fn m => if m < 0 then {total} else m); hidden n end
    fun wide {" ".join(names[:2000])} =
      if x0 = 0 then x1999 else wide {" ".join(names[1:2000])} x0 + 1
    val record = ref (fn ({", ".join(names[:2000])}) => x1999 - x1)
    val () = show (locals ~1)
    val () = show (wide (hidden 1) 0 {"5 " * 1998})
    val () = show (!record ({", ".join(map(str, range(2000)))}))
    """
    check(tmp_path, program, sum(range(2550)), 2, 1998)


def test_many_top_level_names(tmp_path):
    cells = " ".join(f"val r{index} = ref {index}" for index in range(2550))
    total = " + ".join(f"!r{index}" for index in range(2550))
    check(tmp_path, f"{cells} val () = cell := (fn n => {total}) val () = show (hidden 0)", 3249975)


def test_nesting(tmp_path):
    depth = 2000
    conditions = "".join(f"if hidden n > {index} then (" for index in range(depth))
    conditions += "~1" + "".join(f") else {index}" for index in reversed(range(depth)))
    handlers = "(" * depth + "n div hidden 0" + " handle Div => hidden n div hidden 0)" * depth
    constructors = "S (" * depth + "hidden Z" + ")" * depth
    program = f"""
    fun conditions n = {conditions}
    fun handlers n = {handlers} handle Div => 9
    datatype t = Z | S of t
    fun count Z = 0 | count (S t) = 1 + count t
    val start = ref Z
    val () = app (show o conditions) [0, 1234, 1999]
    val () = show (handlers 1)
    val () = show (count ({constructors.replace("hidden Z", "!start")}))
    """
    check(tmp_path, program, 0, 1234, 1999, 9, depth)


@pytest.mark.parametrize(("count", "hosts"), [(41_000, ["luajit"]), (2000, HOSTS)])
def test_long_jumps_and_an_early_return_before_a_closure(count, hosts, tmp_path):
    """An append makes over eight instructions, and a jump in LuaJIT spans 32,767."""
    steps = "; ".join(f'text := !text ^ "{index % 10}"' for index in range(count))
    program = f"""
    val text = ref ""
    fun long 0 = hidden
      | long n = (while size (!text) < n do ({steps}); fn m => m + size (!text))
    val () = app show [long 0 5, long {count + 1} 1]
    """
    check(tmp_path, program, 5, 2 * count + 1, hosts=hosts)


def test_many_cases(tmp_path):
    cases = " | ".join(f"{3 * index} => hidden {index}" for index in range(3000))
    program = f"""
    fun choose n = case n of {cases} | _ => 77777
    val () = app (show o choose) [0, 1, 4500, 8997, 9000]
    """
    check(tmp_path, program, 0, 77777, 1500, 2999, 77777)


def test_names_and_strings_stay_data(tmp_path):
    every_byte = "".join(f"\\{code:03}" for code in range(256))
    program = rf"""
    fun end' goto = if goto = 0 then 0 else 1 + end' (goto - 1)
    fun -- return = if return = 0 then 0 else 1 + -- (return - 1)
    fun ` d = if d = 0 then 0 else 1 + ` (d - 1)
    val () = app show [end' 1, -- 2, ` 3]
    val () = print "]=] ]] */ </script> ${{x}} $0 $r ` ' \" \\ v99 (v1 = 2) a // b , {{ ;\n}}\n"
    fun count (i, c, n) = if ord c = i then n + 1 else n
    val () = show (CharVector.foldli count 0 "{every_byte}")
    """
    text = "]=] ]] */ </script> ${x} $0 $r ` ' \" \\ v99 (v1 = 2) a // b , { ;\n}"
    check(tmp_path, program, 1, 2, 3, text, 256)


def test_hello_world_is_under_ten_kilobytes(tmp_path):
    assert_prints('val () = print "Hello, world!\\n"', "Hello, world!\n", tmp_path)
    sizes = [path.stat().st_size for path in tmp_path.glob("program.*")]
    assert len(sizes) == 3
    assert max(sizes) < 10_000
