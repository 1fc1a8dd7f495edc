(* A handler keeps a loop from being one, and each of its frames holds a buffer. *)
fun work 0 = 0
  | work n =
      let val buffer = Word8Array.array (500, Word8.fromInt n)
      in work (n - 1) handle Overflow => Word8.toInt (Word8Array.sub (buffer, 0)) end
val () = print (Int.toString (work 5000) ^ "\n")
