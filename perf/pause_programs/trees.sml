(* 2 GB of small trees in a table. Each new tree replaces a random one, so all of them get old. *)
datatype tree = Leaf | Node of tree * int * tree
fun make (0, _) = Leaf
  | make (depth, key) = Node (make (depth - 1, key), key, make (depth - 1, key + 1))
fun sum Leaf = 0
  | sum (Node (left, key, right)) = sum left + key + sum right

fun main () =
  let
    val count = Gaps.scaled 1420000
    val table = Array.array (count, Leaf)
    val total = ref 0
    fun replace index =
      let val slot = Gaps.random count
      in
        total := (!total + sum (Array.sub (table, slot))) mod 1000003;
        Array.update (table, slot, make (6, index))
      end
  in
    Gaps.start ();
    Gaps.repeat (count, 100) (fn index => Array.update (table, index, make (6, index)));
    Gaps.repeat (3 * count, 100) replace;
    Gaps.finish (!total)
  end
