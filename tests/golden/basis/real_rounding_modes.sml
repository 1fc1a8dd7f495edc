fun line show values = print (String.concatWith " " (map show values) ^ "\n")

fun tenth mode =
  (IEEEReal.setRoundingMode mode;
   (1.0 / 10.0, IEEEReal.getRoundingMode () = mode)
   before IEEEReal.setRoundingMode IEEEReal.TO_NEAREST)
val () =
  line (fn (r, kept) => Real.fmt (StringCvt.FIX (SOME 18)) r ^ "," ^ Bool.toString kept)
    (map tenth [IEEEReal.TO_NEGINF, IEEEReal.TO_POSINF, IEEEReal.TO_ZERO, IEEEReal.TO_NEAREST])

(* Singles follow the mode too. *)
val three : Real32.real ref = ref 3.0
fun third x mode =
  (IEEEReal.setRoundingMode mode; (1.0 / x) before IEEEReal.setRoundingMode IEEEReal.TO_NEAREST)
val (low, high) = let val x = !three in (third x IEEEReal.TO_NEGINF, third x IEEEReal.TO_POSINF) end
val () = app (fn x => print (Real32.fmt StringCvt.EXACT x ^ "\n")) [low, high]
