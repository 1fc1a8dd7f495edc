(* Buffers of 16 bytes to 32 KB, replaced at random. They hold no pointers, cost much to copy, and
   leave holes of every size if they are not moved. *)
fun newBuffer n =
  let val scale = Word.toInt (Word.<< (0w16, Word.fromInt (Workload.random 11)))
  in Word8Array.array (scale + Workload.random scale, Word8.fromInt n) end

val size = Workload.count 4500
val buffers = Array.tabulate (size, newBuffer)

fun step n =
  let
    val place = Workload.random size
    val old = Array.sub (buffers, place)
  in
    Workload.note (Word8Array.length old + Word8.toInt (Word8Array.sub (old, 15)));
    Array.update (buffers, place, newBuffer n)
  end

val () = Workload.repeat (24 * size) step
val () = Workload.finish ()
