(* Work that interrupts the program: handlers of signals, the timer of threads, and finalisers.

   A program that can reach `watch` calls `tick` after every so many loops and calls. *)

structure Interruptions_ =
struct
  val atomic = ref 0 (* How many critical sections the program is in. *)

  fun atomicBegin () = atomic := !atomic + 1

  fun atomicEnd () =
    if !atomic > 0 then atomic := !atomic - 1 else raise Fail "atomicEnd without atomicBegin"

  fun atomically work =
    (atomicBegin (); (work () handle failure => (atomicEnd (); raise failure)) before atomicEnd ())

  val fuel = ref 1
  val checks : (unit -> unit) list ref = ref []

  (* The interrupted code cannot expect an exception, so one from a handler ends the program. *)
  fun abandon failure =
    (TextIO.output (TextIO.stdErr, "error: uncaught exception " ^ exnName failure
                                   ^ " in the handler of a signal or timer\n");
     OS.Process.exit OS.Process.failure)

  (* A check may switch to another thread, and so be slow to return. *)
  fun runChecks [] = ()
    | runChecks (check :: others) = (check () handle failure => abandon failure; runChecks others)

  (* Other threads must not run inside a callback, since they could not outlast it. *)
  fun tick () =
    if !atomic > 0 then fuel := 1
    else (fuel := 4096; if _primitive "control_is_nested" () then () else runChecks (!checks))

  (* From now on `check` runs at each tick. The flag keeps it from being added twice. *)
  fun watch (isWatched, check) =
    if !isWatched then ()
    else (isWatched := true; checks := check :: !checks; _primitive "control_poll_with" (fuel, tick))
end
