(* Threads, which are continuations that are entered once. Nothing here schedules them. *)

structure Threads_ :>
sig
  type 'a thread (* Suspended. It may be resumed once. *)
  type next

  (* Its function must end by calling one of the next three. *)
  val suspend : ('a thread -> next) -> 'a
  val resume : 'a thread * 'a -> next
  val resumeWith : 'a thread * (unit -> 'a) -> next
  val start : (unit -> next) -> next (* A new thread, which has nowhere to return to. *)

  val atomic : int ref
  val atomicBegin : unit -> unit
  val atomicEnd : unit -> unit

  (* The handler is called about once a period, outside critical sections. It may suspend. *)
  val setTimer : (Time.time * (unit -> unit)) option -> unit
end =
struct
  open Interruptions_

  type 'a thread = Frames_.frames
  type next = Frames_.result

  val suspend = Frames_.suspend
  val resume = Frames_.give
  val resumeWith = Frames_.runIn
  fun start (work : unit -> next) = Frames_.runIn (Frames_.none, work)

  (* In microseconds. *)
  fun now () = _primitive "clock_read" 1
  val timer : (int * (unit -> unit)) option ref = ref NONE
  val due = ref 0
  val isWatched = ref false

  fun checkTimer () =
    case !timer of
      NONE => ()
    | SOME (period, handler) => if now () < !due then () else (due := now () + period; handler ())

  fun setTimer NONE = timer := NONE
    | setTimer (SOME (period, handler)) =
        let val microseconds = LargeInt.toInt (Time.toMicroseconds period)
        in
          timer := SOME (microseconds, handler);
          due := now () + microseconds;
          watch (isWatched, checkTimer)
        end
end

signature MLTON_THREAD =
sig
  structure AtomicState : sig datatype t = NonAtomic | Atomic of int end

  val atomically : (unit -> 'a) -> 'a
  val atomicBegin : unit -> unit
  val atomicEnd : unit -> unit
  val atomicState : unit -> AtomicState.t

  structure Runnable : sig type t end

  type 'a t

  val atomicSwitch : ('a t -> Runnable.t) -> 'a
  val new : ('a -> unit) -> 'a t
  val prepend : 'a t * ('b -> 'a) -> 'b t
  val prepare : 'a t * 'a -> Runnable.t
  val switch : ('a t -> Runnable.t) -> 'a
end

structure MLtonThread_ :> MLTON_THREAD =
struct
  open Interruptions_

  structure AtomicState = struct datatype t = NonAtomic | Atomic of int end

  fun atomicState () = if !atomic = 0 then AtomicState.NonAtomic else AtomicState.Atomic (!atomic)

  (* Given how to compute its argument, it carries on. *)
  type 'a entry = (unit -> 'a) -> Threads_.next
  type 'a t = 'a entry option ref

  structure Runnable = struct type t = (unit -> Threads_.next) option ref end

  fun take cell =
    case !cell of
      SOME contents => (cell := NONE; contents)
    | NONE => raise Fail "this thread has been used already"

  fun new f =
    ref (SOME (fn argument =>
      Threads_.start (fn () =>
        (f (argument ()) : unit; raise Fail "a thread must end by switching to another"))))

  fun prepend (thread, f) =
    let val enter = take thread
    in ref (SOME (fn argument => enter (fn () => f (argument ()))))
    end

  (* The critical section of the switch ends in the thread that is switched to. *)
  fun prepare (thread, value) =
    let val enter = take thread
    in ref (SOME (fn () => enter (fn () => (atomicEnd (); value))))
    end

  fun atomicSwitch choose =
    Threads_.suspend (fn current =>
      let
        val thread = ref (SOME (fn argument => Threads_.resumeWith (current, argument)))
        val run = take (choose thread) handle failure => (thread := NONE; atomicEnd (); raise failure)
      in
        run ()
      end)

  fun switch choose = (atomicBegin (); atomicSwitch choose)
end
