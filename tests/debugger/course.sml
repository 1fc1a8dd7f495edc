signature STACK = sig type 'a t val empty : 'a t val push : 'a * 'a t -> 'a t end
structure Stack :> STACK = struct
  datatype 'a t = S of 'a list
  val empty = S []
  fun push (x, S items) = S (x :: items)
end
functor Set (Key : sig type t val less : t * t -> bool end) = struct
  datatype tree = Leaf | Node of tree * Key.t * tree
  fun insert (x, Leaf) = Node (Leaf, x, Leaf)
    | insert (x, Node (l, y, r)) =
        if Key.less (x, y) then Node (insert (x, l), y, r) else Node (l, y, insert (x, r))
end
structure Ints = Set (type t = int val less : t * t -> bool = op <)
structure Texts = Set (type t = string val less : t * t -> bool = op <)
val calls = ref 0
fun fact 0 = 1
  | fact n =
      let val rest = fact (n - 1)
      in calls := !calls + 1; n * rest end
fun len [] = 0
  | len (x :: r) = 1 + len r
fun main () =
  let
    val stack = Stack.push ("a", Stack.push ("é", Stack.empty))
    val ints = foldl Ints.insert Ints.Leaf [2, 1]
    val texts = Texts.insert ("b", Texts.Leaf)
    val n = fact 3
    val lengths = map len [[1.5], [2.5, 3.5]]
  in
    print ((hd [] handle Empty => Int.toString n) ^ "\n");
    Array.sub (Array.fromList lengths, n)
  end
val _ = main ()
