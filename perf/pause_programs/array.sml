(* One array of 100 million items. New ones are stored all over it. *)
fun main () =
  let
    val count = Gaps.scaled 100000000
    val items = Array.array (count, [0])
    val total = ref 0
    fun replace index =
      let val slot = 10 * Gaps.random (count div 10)
      in
        total := (!total + hd (Array.sub (items, slot))) mod 1000003;
        Array.update (items, slot, List.tabulate (4, fn offset => index + offset))
      end
  in
    Gaps.start ();
    Gaps.repeat (count div 2, 500) replace;
    Gaps.finish (!total)
  end
