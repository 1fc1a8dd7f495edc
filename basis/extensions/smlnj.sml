(* What programs written for SML/NJ most often name. *)

structure SMLofNJ =
struct
  (* As in SML/NJ, work that raised an exception runs again at the next `force`. *)
  structure Susp : SUSP = struct open Suspension_ val force = forceOrRetry end

  structure Cont = Cont_

  (* An exception does not carry the calls that it has left. *)
  fun exnHistory (_ : exn) : string list = []

  (* There are no heap images, so the program that one would hold runs at once. *)
  fun exportFn (_ : string, main : string * string list -> OS.Process.status) : unit =
    OS.Process.exit (main (CommandLine.name (), CommandLine.arguments ()))

  structure Internals =
  struct
    structure GC =
    struct
      fun doGC (_ : int) = Gc.collect ()
      fun messages (_ : bool) = () (* The collectors never print. *)
    end
  end
end

structure Control =
struct
  val polyEqWarn = ref false (* gvm has no such warning. *)

  structure Print =
  struct
    val printDepth = Show_.depth
    val printLength = Show_.items
    val stringDepth = Show_.characters
    val intinfDepth = Show_.digits
    val linewidth = ref 79 (* The top level follows the terminal instead. *)
  end
end
