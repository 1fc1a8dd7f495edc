(* The members of MLton and PolyML that only compute. *)
fun say x = print (x ^ "\n")
fun flags bs = say (String.concatWith " " (map Bool.toString bs))

val (cell, twin, items) = (ref 1, ref 1, [1, 2])
exception A and B
val () = flags [MLton.eq (cell, cell), MLton.eq (cell, twin), MLton.eq (items, items),
                MLton.eq (items, [1, 3]), MLton.eq (A, B), MLton.eq (0.0, ~0.0)]
val () = flags [PolyML.pointerEq (items, items), PolyML.pointerEq (cell, twin)]

(* A compare-and-swap loop ends, even if the optimiser has passed its record in pieces. *)
fun swap (place, old, new) = MLton.eq (!place, old) andalso (place := new; true)
fun bump (place, tries, (n, x, w)) =
  tries > 0
  andalso (swap (place, (n, x, w), (n + 1, x * 2.0, w + 0w1)) orelse bump (place, tries - 1, !place))
val place = ref (1, 1E300, 0wxFFFFFFFFFFFFFFF0 : Word64.word)
val () = flags [bump (place, 3, (0, 0.0, 0w0)), #1 (!place) = 2]

val (squares, total) = MLton.Vector.unfoldi (4, 0, fn (i, sum) => (i * i, sum + i))
val () = say (PolyML.makestring (Vector.foldr op :: [] squares, total))
val {done, sub, update} =
  MLton.Vector.create 2 : {done : unit -> int vector, sub : int -> int, update : int * int -> unit}
val () = (update (1, 5) handle Subscript => say "in order"; update (0, 4); update (1, sub 0 + 1))
val () = say (PolyML.makestring (Vector.foldr op :: [] (done ())))

val () = say (String.concatWith " " (map Word32.toString
  [MLton.Word32.rol (0wx80000001, 0w33), MLton.Word32.ror (0wx12345678, 0w0),
   MLton.Word32.bswap 0wx12345678]))
val big = ~(IntInf.pow (2, 64)) - 5
val () = flags [MLton.IntInf.isSmall 5, MLton.IntInf.isSmall big, MLton.IntInf.gcd (~12, 18) = 6,
                MLton.IntInf.rep big = MLton.IntInf.Big (Vector.fromList [0w1, 0w5, 0w1]),
                MLton.IntInf.fromRep (MLton.IntInf.rep big) = SOME big]
val () = say (Word.fmt StringCvt.DEC (MLton.Random.srand 0w0; MLton.Random.rand ()))
val () = say (MLton.Platform.Arch.toString (valOf (MLton.Platform.Arch.fromString "amd64")))

val () = MLton.Exn.addExnMessager (fn A => SOME "an A" | _ => NONE)
val () = say (exnMessage A ^ ", " ^ General.exnMessage B)
