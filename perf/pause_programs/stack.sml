(* A stack ten million deep, with an object in each frame. A table churns at its deepest. *)
fun main () =
  let
    val slots = Gaps.scaled 1000000
    val table = Array.array (slots, [] : int list)
    fun replace index = Array.update (table, Gaps.random slots, List.tabulate (8, fn n => n + index))
    fun descend 0 = (Gaps.repeat (15 * slots, 300) replace; 0)
      | descend depth =
          let
            fun tick () = if depth mod 2000 = 0 then Gaps.tick () else ()
            val held = List.tabulate (1 + depth mod 2, fn n => n + depth)
            val below = (tick (); descend (depth - 1))
          in tick (); (foldl op+ below held) mod 1000003 end
  in
    Gaps.start ();
    Gaps.finish (descend (Gaps.scaled 10000000))
  end
