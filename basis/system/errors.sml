(* The exceptions of the operating system and of input and output. *)

structure OSError_ =
struct
  type syserror = int
  exception SysErr of string * syserror option

  val errorMsg = _primitive "os_error_message"
  val lastNumber = _primitive "os_error"

  fun fromNumber number = SysErr (errorMsg number, SOME number)
  fun last () = fromNumber (lastNumber ())

  fun errorName number =
    case List.find (fn (_, each) => each = number) (ErrorNames_.all ()) of
      SOME (name, _) => name
    | NONE => "error" ^ Int.toString number

  fun syserror name =
    case List.find (fn (each, _) => each = name) (ErrorNames_.all ()) of
      SOME (_, number) => SOME number
    | NONE =>
        Option.mapPartial (Option.filter (fn number => errorName number = name))
          (if String.isPrefix "error" name then Int.fromString (String.extract (name, 5, NONE))
           else NONE)
        handle Overflow => NONE

  (* Each takes what a primitive returned, and raises SysErr if that means failure. *)
  fun checkInt result = if result < 0 then raise last () else result
  fun check result = ignore (checkInt result)
  fun checkString text = if size text = 0 andalso lastNumber () <> 0 then raise last () else text
  fun checkVector (items : int vector) =
    if Vector.length items = 0 andalso lastNumber () <> 0 then raise last () else items
end

signature IO =
sig
  exception Io of {name : string, function : string, cause : exn}
  exception BlockingNotSupported
  exception NonblockingNotSupported
  exception RandomAccessNotSupported
  exception ClosedStream
  datatype buffer_mode = NO_BUF | LINE_BUF | BLOCK_BUF
end

structure IO :> IO =
struct
  exception Io of {name : string, function : string, cause : exn}
  exception BlockingNotSupported
  exception NonblockingNotSupported
  exception RandomAccessNotSupported
  exception ClosedStream
  datatype buffer_mode = NO_BUF | LINE_BUF | BLOCK_BUF
end

structure IOError_ =
struct
  fun fail (name, function, cause) = raise IO.Io {name = name, function = function, cause = cause}

  (* Runs an operation of a lower layer, and turns whatever it raises into Io. *)
  fun guard (name, function) operation argument =
    operation argument
    handle IO.Io {cause, ...} => fail (name, function, cause)
         | cause => fail (name, function, cause)
end
