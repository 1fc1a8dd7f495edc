(* Singles: overloaded literals and operators, each rounded to 24 bits. *)
fun show x = print (Real32.fmt StringCvt.EXACT x ^ "\n")
val cell : Real32.real ref = ref 16777216.0
val () = app show [!cell + 1.0, !cell + 3.0, 1.0 / 3.0, 0.1 + 0.2, ~ (abs (!cell)) * 1E38]
(* This literal is just past a tie, which the nearest double is exactly on. *)
val () = show 16777217.0000000000000001
val () = app show [Real32.maxFinite, Real32.minNormalPos, Real32.minPos, Real32.Math.pi]
val () = show (Real32.fromInt 1152921573326323713)  (* 2^60 + 2^36 + 1 *)
val () = print (Real32.toString 0.1 ^ " " ^ PolyML.makestring (1.5 : Real32.real) ^ "\n")
val () = print (Bool.toString (Real32.class (Real32.minNormalPos / 2.0) = IEEEReal.SUBNORMAL) ^ "\n")

fun hex bytes = print (Word8Vector.foldr (fn (b, s) => Word8.toString b ^ " " ^ s) "\n" bytes)
val () = app (hex o PackReal32Big.toBytes) [~2.5, ~0.0, Real32.minPos, Real32.posInf]
val nan = Word8Vector.fromList [0wx01, 0wx02, 0wxC3, 0wxFF]
val () = hex (PackReal32Little.toBytes (PackReal32Little.fromBytes nan))
val () = show (Real32Array.foldl op+ 0.0 (Real32Array.array (10, 0.1)))
