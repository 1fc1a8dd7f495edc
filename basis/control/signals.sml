(* Runs the program's handlers of signals. The system only notes that a signal came; its handler
   runs at the next tick, or at once if the program is waiting for the system. *)

structure Signals_ =
struct
  open Interruptions_

  (* A handler is told how many times its signal came. It starts in a critical section, which it
     must end. *)
  datatype action = Default | Ignore | Handle of int -> unit

  val collection = 0 (* Not the system's: it stands for the end of a collection. *)
  val last = 64

  val handlers : (int -> unit) option array = Array.array (last + 1, NONE)
  val pending = Array.array (last + 1, 0)
  val isAnyPending = ref false
  val isHeld = ref (fn _ : int => false) (* Then the signal stays pending. *)

  fun note signal =
    (Array.update (pending, signal, Array.sub (pending, signal) + 1); isAnyPending := true)

  fun deliver () =
    if not (!isAnyPending) then ()
    else if not (mayInterrupt ()) then fuel := 1
    else
      case Array.findi (fn (signal, count) => count > 0 andalso not (!isHeld signal)) pending of
        NONE => isAnyPending := false
      | SOME (signal, count) =>
          (Array.update (pending, signal, 0);
           case Array.sub (handlers, signal) of
             NONE => ()
           | SOME handler => (atomicBegin (); guarded (fn () => handler count));
           deliver ())

  val collections = ref 0

  fun check () =
    (Vector.app note (PosixCalls_.numbers ("take_signals", #[], #[]));
     if isSome (Array.sub (handlers, collection)) andalso !collections <> collectionCount ()
     then (collections := collectionCount (); note collection)
     else ();
     deliver ())

  val isWatched = ref false

  fun tell (signal, code) =
    if signal = collection then 0 else PosixCalls_.result ("signal", #[signal, code], #[])

  fun isIgnored signal = tell (signal, ~1) = 1

  fun setAction (signal, action) =
    (ignore (tell (signal, case action of Default => 0 | Ignore => 1 | Handle _ => 2));
     Array.update (handlers, signal, case action of Handle handler => SOME handler | _ => NONE);
     if signal = collection then collections := collectionCount () else ();
     Host_.onSignal := check;
     watch (isWatched, check))

  fun setTimer (which, period, first) =
    let val microseconds = PosixProcess_.microseconds
    in PosixCalls_.perform ("setitimer", #[which, microseconds period, microseconds first], #[])
    end
end
