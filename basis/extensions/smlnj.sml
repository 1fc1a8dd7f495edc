(* What programs written for SML/NJ most often name. *)

structure SMLofNJ =
struct
  (* As in SML/NJ, work that raised an exception runs again at the next `force`. *)
  structure Susp : SUSP = struct open Suspension_ val force = forceOrRetry end

  structure Cont = Cont_
  structure IntervalTimer = IntervalTimer_
  structure Weak = Weak_

  (* An exception does not carry the calls that it has left. *)
  fun exnHistory (_ : exn) : string list = []

  (* There are no heap images, so the program that one would hold runs at once. *)
  fun exportFn (_ : string, main : string * string list -> OS.Process.status) : unit =
    OS.Process.exit (main (CommandLine.name (), CommandLine.arguments ()))

  val getCmdName = CommandLine.name
  val getArgs = CommandLine.arguments
  val getAllArgs = CommandLine.arguments

  structure SysInfo =
  struct
    exception UNKNOWN
    datatype os_kind = UNIX | WIN32 | MACOS | OS2 | BEOS

    local
      fun reported field =
        case List.find (fn (name, _) => name = field) (Posix.ProcEnv.uname ()) of
          SOME (_, text) => text
        | NONE => raise UNKNOWN
    in
      fun getOSKind () = UNIX
      fun getOSName () = reported "sysname"
      fun getOSVersion () = reported "release"
      fun getArchSize () = 64

      fun getArchName () =
        case reported "machine" of "x86_64" => "AMD64" | "aarch64" => "ARM64" | other => other

      val getHostArch = getArchName
      val getTargetArch = getArchName
      fun getHeapSuffix () = String.map Char.toLower (getArchName () ^ "-" ^ getOSName ())
    end
  end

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

structure Compiler = struct structure Control = Control end (* Its place in older releases. *)
