(* Infinities overflow in every rounding, and a NaN keeps its payload through bytes. *)
fun try f x = print (Int.toString (f x) ^ " ") handle e => print (exnName e ^ " ")
val edges = ref [Real.posInf, Real.negInf, ~1E300, ~2.5]
val () = app (fn x => (app (fn f => try f x) [trunc, ceil, floor, round]; print "\n")) (!edges)

fun survives bytes =
  let val vector = Word8Vector.fromList (map Word8.fromInt bytes)
      val nan = ref (PackRealBig.fromBytes vector)
  in Real.isNan (!nan) andalso Real.isNan (~ (!nan) + 1.0) andalso PackRealBig.toBytes (!nan) = vector
  end
val () = app (fn bytes => print (Bool.toString (survives bytes) ^ "\n"))
             [[255, 248, 1, 0, 0, 0, 0, 1], [127, 255, 255, 255, 255, 255, 255, 255],
              [255, 254, 0, 0, 0, 0, 0, 0], [127, 248, 0, 0, 0, 0, 0, 0]]
