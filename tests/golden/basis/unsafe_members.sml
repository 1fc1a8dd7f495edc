(* The members of `Unsafe` that MLton and SML/NJ have beyond `sub` and `update`, and `Ref`. *)
fun show items = print (String.concatWith " " (map Int.toString items) ^ "\n")
structure A : UNSAFE_MONO_ARRAY = Unsafe.Int32Array
val numbers : A.array = A.create 3
val () = A.update (numbers, 1, 7 : A.elem)
val () = show [Int32Array.length numbers, Int32.toInt (A.sub (numbers, 1))]

val names : string array = Unsafe.Array.alloc 2
val () = (Unsafe.Array.update (names, 1, "one"); Unsafe.Array.uninit (names, 0))
val () = show [size (Array.sub (names, 1)), Array.length (Unsafe.Array.create0 () : int array)]
val () = show (Vector.foldr op:: [] (Unsafe.Vector.create (2, [4, 5])))
val () = show [Word32.toInt (Unsafe.Real32.castToWord 1.0)]
val () = (Unsafe.setVar [8, 9]; show (Unsafe.getVar ()))

val (a, b) = (ref 1, ref 2)
val () = (Ref.swap (a, b); Ref.modify (fn n => 10 * n) a; Ref.app (fn n => show [n, !b]) a)
val () = show [Ref.exchange (b, 3), !b, Ref.! (Ref.map ~ b)]
