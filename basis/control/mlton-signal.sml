(* MLton's interface to signals and interval timers. *)

signature MLTON_SIGNAL =
sig
  type t = Posix.Signal.signal
  type signal = t

  structure Handler :
  sig
    type t

    val default : t
    val handler : (MLtonThread_.Runnable.t -> MLtonThread_.Runnable.t) -> t
    val ignore : t
    val isDefault : t -> bool
    val isIgnore : t -> bool
    val simple : (unit -> unit) -> t
  end

  structure Mask :
  sig
    type t

    val all : t
    val allBut : signal list -> t
    val block : t -> unit
    val getBlocked : unit -> t
    val isMember : t * signal -> bool
    val none : t
    val setBlocked : t -> unit
    val some : signal list -> t
    val unblock : t -> unit
  end

  val getHandler : t -> Handler.t
  val handled : unit -> Mask.t
  val prof : t
  val restart : bool ref
  val setHandler : t * Handler.t -> unit
  val suspend : Mask.t -> unit
  val vtalrm : t
end

structure MLtonSignal_ :> MLTON_SIGNAL =
struct
  open Signals_

  type t = Posix.Signal.signal
  type signal = t

  fun number signal = SysWord.toIntX (Posix.Signal.toWord signal)
  fun numbered number = Posix.Signal.fromWord (SysWord.fromInt number)

  val prof = numbered (_primitive "SIGPROF")
  val vtalrm = numbered (_primitive "SIGVTALRM")
  val restart = Host_.restartsCalls

  structure Handler =
  struct
    type t = action

    val default = Default
    val ignore = Ignore
    fun isDefault Default = true | isDefault _ = false
    fun isIgnore Ignore = true | isIgnore _ = false
    fun simple work = Handle (fn _ => (work () : unit; atomicEnd ()))

    fun handler choose =
      Handle (fn _ =>
        MLtonThread_.atomicSwitch (fn thread => choose (MLtonThread_.prepare (thread, ()))))
  end

  structure Mask =
  struct
    type t = int list

    val none = []
    val some = map number
    fun isMember (mask, signal) = List.exists (fn each => each = number signal) mask
    val all = List.tabulate (last, fn index => index + 1)
    fun allBut signals = List.filter (fn each => not (isMember (some signals, numbered each))) all

    fun change (how, mask) =
      Vector.foldr op :: [] (PosixCalls_.numbers ("sigprocmask", Vector.fromList (how :: mask), #[]))

    fun getBlocked () = change (_primitive "SIG_BLOCK", [])
    fun block mask = ignore (change (_primitive "SIG_BLOCK", mask))
    fun unblock mask = (change (_primitive "SIG_UNBLOCK", mask); !Host_.onSignal ())
    fun setBlocked mask = (change (_primitive "SIG_SETMASK", mask); !Host_.onSignal ())
  end

  fun getHandler signal =
    if isIgnored (number signal) then Ignore
    else case Array.sub (handlers, number signal) of SOME handler => Handle handler | NONE => Default

  fun setHandler (signal, handler) = setAction (number signal, handler)

  fun handled () = List.filter (fn signal => isSome (Array.sub (handlers, signal))) Mask.all

  (* A signal that the change of mask lets in is left noted, so that it ends the pause. *)
  fun suspend mask =
    (atomically (fn () =>
       let val blocked = Mask.change (_primitive "SIG_SETMASK", mask)
       in Posix.Process.pause (); Mask.setBlocked blocked
       end);
     deliver ())
end

signature MLTON_ITIMER =
sig
  datatype t = Prof | Real | Virtual

  val set : t * {interval : Time.time, value : Time.time} -> unit
  val signal : t -> Posix.Signal.signal
end

structure MLtonItimer_ :> MLTON_ITIMER =
struct
  datatype t = Prof | Real | Virtual

  fun number Prof = _primitive "ITIMER_PROF"
    | number Real = _primitive "ITIMER_REAL"
    | number Virtual = _primitive "ITIMER_VIRTUAL"

  fun set (timer, {interval, value}) = Signals_.setTimer (number timer, interval, value)

  fun signal Prof = MLtonSignal_.prof
    | signal Real = Posix.Signal.alrm
    | signal Virtual = MLtonSignal_.vtalrm
end
