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
                                   ^ " in a signal's handler or a finaliser\n");
     OS.Process.exit OS.Process.failure)

  fun guarded work = work () handle failure => abandon failure

  (* Other threads must not run inside a callback, since they could not outlast it. *)
  fun mayInterrupt () = !atomic = 0 andalso not (_primitive "control_is_nested" ())

  (* Inside a critical section, it is due again at the next chance. *)
  fun tick () =
    if !atomic > 0 then fuel := 1
    else (fuel := 4096; if mayInterrupt () then app guarded (!checks) else ())

  (* Collections that the program asks for are counted apart, since the arena counts none. *)
  val afterRequest = ref (fn () => ())
  val requests = ref 0
  fun collectionCount () = _primitive "gc_statistic" 0 + !requests
  fun fullCount () = _primitive "gc_statistic" 1 + !requests

  (* A session calls `recover` after an input that a limit or Ctrl-C has cut short. It undoes what
     that had begun, such as a scheduler. *)
  val undoers : (unit -> unit) list ref = ref []
  fun recover () = (atomic := 1; app (fn undo => undo ()) (!undoers); undoers := []; atomic := 0)

  (* From now on `check` runs at each tick. The flag keeps it from being added twice. *)
  fun watch (isWatched, check) =
    if !isWatched then ()
    else
      (isWatched := true;
       checks := check :: !checks;
       afterRequest := (fn () => (requests := !requests + 1; tick ()));
       _primitive "control_poll_with" (fuel, tick))
end
