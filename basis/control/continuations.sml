(* First-class continuations, over the primitives of primitives/control.py. *)

structure Frames_ =
struct
  (* A continuation, and a result on its way to one. Either may be any value at all. *)
  type frames = exn
  type result = exn

  val none : frames = _primitive "cast" 0

  val stray =
    Fail "a continuation cannot return from a finished declaration, or leave a call from C or Python"

  fun capture (f : frames -> result) : 'a = _primitive "control_capture" stray f
  fun suspend (f : frames -> result) : 'a = _primitive "control_suspend" stray f

  (* These end the function that was given to one of those. *)
  fun give (frames : frames, value : 'a) : result =
    (_primitive "control_replace" frames; _primitive "cast" value)

  fun runIn (frames : frames, work : unit -> 'a) : result =
    (_primitive "control_replace" frames; _primitive "cast" (work ()))
end

signature MLTON_CONT =
sig
  type 'a t

  val callcc : ('a t -> 'a) -> 'a
  val isolate : ('a -> unit) -> 'a t
  val prepend : 'a t * ('b -> 'a) -> 'b t
  val throw : 'a t * 'a -> 'b
  val throw' : 'a t * (unit -> 'a) -> 'b
end

structure MLtonCont_ :> MLTON_CONT =
struct
  open Frames_

  type 'a t = frames

  fun callcc (f : 'a t -> 'a) : 'a = capture (_primitive "cast" f)
  fun throw (k, value) = suspend (fn _ => give (k, value))
  fun throw' (k, work) = suspend (fn _ => runIn (k, work))

  fun prepend (k, f) =
    suspend (fn caller => runIn (k, fn () => f (capture (fn longer => give (caller, longer)))))

  fun isolate f = prepend (none, fn value => (f value : unit; OS.Process.exit OS.Process.success))
end

signature CONT =
sig
  type 'a cont

  val callcc : ('a cont -> 'a) -> 'a
  val throw : 'a cont -> 'a -> 'b
  val isolate : ('a -> unit) -> 'a cont

  type 'a control_cont

  val capture : ('a control_cont -> 'a) -> 'a
  val escape : 'a control_cont -> 'a -> 'b
end

structure Cont_ :> CONT =
struct
  open MLtonCont_

  type 'a cont = 'a t
  fun throw k value = MLtonCont_.throw (k, value)

  type 'a control_cont = 'a t
  val capture = callcc
  val escape = throw
end
