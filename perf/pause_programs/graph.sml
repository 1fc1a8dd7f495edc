(* 2 GB in a graph whose edges lead anywhere. Edges move, and nodes get new labels. *)
datatype node = Nowhere | Node of {label : int list ref, edge : node ref}

fun main () =
  let
    val count = Gaps.scaled 12800000
    val nodes = Array.array (count, Nowhere)
    val total = ref 0
    fun label index = List.tabulate (8, fn offset => index + offset)
    fun any bound = Array.sub (nodes, Gaps.random bound)
    fun add index =
      Array.update (nodes, index, Node {label = ref (label index), edge = ref (any (index + 1))})
    fun change index =
      case any count of
        Nowhere => ()
      | Node {label = old, edge} =>
          (total := (!total + hd (!old)) mod 1000003; old := label index; edge := any count)
  in
    Gaps.start ();
    Gaps.repeat (count, 300) add;
    Gaps.repeat (2 * count, 300) change;
    Gaps.finish (!total)
  end
