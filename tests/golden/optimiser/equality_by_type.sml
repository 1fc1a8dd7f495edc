(* Each list holds different values, so `=` must hold just where the positions agree. *)
fun hidden x = Array.sub (Array.fromList [x], 0)
fun check name (equal, make) =
  let fun numbered () = ListPair.zip (List.tabulate (99, fn i => i), hidden make ())
      fun row (i, x) = List.all (fn (j, y) => equal (x, y) = (i = j)) (numbered ())
  in print (name ^ " " ^ Bool.toString (List.all row (numbered ())) ^ "\n") end
fun copy text = implode (explode text)

datatype tree = Leaf | Node of tree * string * tree
datatype snoc = Start | Snoc of snoc * int
datatype 'a nested = Flat of 'a | Deeper of ('a * 'a) nested
datatype rose = Rose of int * rose list
datatype even = Zero | Even of odd and odd = Odd of even
datatype chain = End | Link of chain | Boxed of {only : int * int} | Unit of unit
datatype pair = Pair of int * int
datatype holder = Empty | Holds of pair | Wide of Word64.word | Large of IntInf.int
functor Over (eqtype item) =
struct datatype t = None | One of item | Two of item * item fun equal (a : t, b) = a = b end
structure Pairs = Over (type item = int * int)
val (first, second) = (ref 1.0, ref 1.0)

val () = check "strings" (fn (a : string, b) => a = b, fn () =>
  map copy ["", "\000", "a", "1234567", "12345678", "123456789", "123456780", "12345678\000"])
val () = check "words" (fn (a : Word64.word, b) => not (a <> b), fn () =>
  map (fn w => w + hidden 0w0) [0w0, 0w1, 0wx8000000000000000, 0wx8000000000000001])
val () = check "lists" (op = : int list * int list -> bool, fn () =>
  map (map hidden) [[], [0], [1], [1, 2], [1, 2, 3], [1, 2, 4]])
val () = check "records" (fn (a : {n : int, s : string, l : char list}, b) => a = b, fn () =>
  [{n = 1, s = "a", l = []}, {n = 2, s = "a", l = []}, {n = 1, s = "b", l = []},
   {n = 1, s = "a", l = [hidden #"c"]}])
val () = check "options" (fn (a : (int * int) option option, b) => a = b, fn () =>
  [NONE, SOME NONE, SOME (SOME (hidden (1, 2))), SOME (SOME (1, hidden 3))])
val () = check "trees" (fn (a : tree, b) => a = b, fn () =>
  let val one = Node (Leaf, copy "x", Leaf)
  in [Leaf, one, Node (one, "x", Leaf), Node (Leaf, "x", one), Node (Leaf, "y", one)] end)
val () = check "snoc" (fn (a : snoc, b) => a = b, fn () =>
  [Start, Snoc (Start, hidden 1), Snoc (Snoc (Start, 1), hidden 1), Snoc (Snoc (Start, 2), 1)])
val () = check "nested" (fn (a : int nested, b) => a = b, fn () =>
  [Flat (hidden 1), Deeper (Flat (hidden 1, 1)), Deeper (Flat (1, 2))])
val () = check "rose" (fn (a : rose, b) => a = b, fn () =>
  [Rose (hidden 1, []), Rose (1, [Rose (hidden 1, [])]), Rose (1, [Rose (2, [])])])
val () = check "mutual" (fn (a : even, b) => a = b, fn () =>
  [Zero, Even (Odd (hidden Zero)), Even (Odd (Even (Odd (hidden Zero))))])
val () = check "chains" (fn (a : chain, b) => a = b, fn () =>
  [End, Link (hidden End), Link (Link End), Boxed {only = (hidden 1, 2)}, Boxed {only = (1, 3)},
   Unit (hidden ())])
val () = check "holders" (fn (a : holder, b) => a = b, fn () =>
  [Empty, Holds (hidden (Pair (1, 2))), Holds (Pair (1, 3)), Wide (hidden 0w1 + 0w1), Wide 0w3,
   Large 2, Large (IntInf.pow (2, hidden 70))])
val () = check "functor" (Pairs.equal, fn () =>
  [Pairs.None, Pairs.One (hidden 1, 2), Pairs.One (1, 3), Pairs.Two ((1, 2), (hidden 1, 2))])
val () = check "applied" (fn (a : Pairs.t, b) => a = b, fn () =>
  [Pairs.None, Pairs.One (hidden 1, 2), Pairs.One (1, 3), Pairs.Two ((1, 2), (hidden 1, 2))])
val () = check "refs" (fn (a : real ref list, b) => a = b, fn () => [[hidden first], [second]])
