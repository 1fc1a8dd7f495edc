(* What programs written for MLton most often name. *)

structure MLton =
struct
  structure Cont = MLtonCont_
  structure Thread = MLtonThread_
  structure Exn = struct val history = SMLofNJ.exnHistory end
  structure GC = struct val collect = Gc.collect end
  structure Pointer = Pointer_
end
