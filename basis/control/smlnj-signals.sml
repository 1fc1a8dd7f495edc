(* SML/NJ's interface to signals and its interval timer. *)

signature SIGNALS =
sig
  eqtype signal

  datatype sig_action =
    IGNORE
  | DEFAULT
  | HANDLER of signal * int * unit Cont_.cont -> unit Cont_.cont

  datatype sigmask = MASKALL | MASK of signal list

  val listSignals : unit -> signal list
  val toString : signal -> string
  val fromString : string -> signal option
  val setHandler : signal * sig_action -> sig_action
  val overrideHandler : signal * sig_action -> sig_action
  val inqHandler : signal -> sig_action
  val maskSignals : sigmask -> unit
  val unmaskSignals : sigmask -> unit
  val masked : unit -> sigmask
  val pause : unit -> unit

  val sigINT : signal
  val sigALRM : signal
  val sigTERM : signal
  val sigGC : signal
end

signature UNIX_SIGNALS =
sig
  include SIGNALS

  val sigPIPE : signal
  val sigQUIT : signal
  val sigUSR1 : signal
  val sigUSR2 : signal
  val sigCHLD : signal
  val sigCONT : signal
  val sigTSTP : signal
  val sigTTIN : signal
  val sigTTOU : signal
  val sigWINCH : signal
  val sigVTALRM : signal
end

structure UnixSignals :> UNIX_SIGNALS =
struct
  open Signals_

  type signal = int

  datatype sig_action =
    IGNORE
  | DEFAULT
  | HANDLER of signal * int * unit Cont_.cont -> unit Cont_.cont

  datatype sigmask = MASKALL | MASK of signal list

  val sigINT = _primitive "SIGINT"
  val sigALRM = _primitive "SIGALRM"
  val sigTERM = _primitive "SIGTERM"
  val sigGC = collection
  val sigPIPE = _primitive "SIGPIPE"
  val sigQUIT = _primitive "SIGQUIT"
  val sigUSR1 = _primitive "SIGUSR1"
  val sigUSR2 = _primitive "SIGUSR2"
  val sigCHLD = _primitive "SIGCHLD"
  val sigCONT = _primitive "SIGCONT"
  val sigTSTP = _primitive "SIGTSTP"
  val sigTTIN = _primitive "SIGTTIN"
  val sigTTOU = _primitive "SIGTTOU"
  val sigWINCH = _primitive "SIGWINCH"
  val sigVTALRM = _primitive "SIGVTALRM"

  val names =
    [ (_primitive "SIGHUP", "HUP"), (sigINT, "INT"), (sigQUIT, "QUIT"), (sigUSR1, "USR1")
    , (sigUSR2, "USR2"), (sigPIPE, "PIPE"), (sigALRM, "ALRM"), (sigTERM, "TERM"), (sigCHLD, "CHLD")
    , (sigCONT, "CONT"), (sigTSTP, "TSTP"), (sigTTIN, "TTIN"), (sigTTOU, "TTOU")
    , (_primitive "SIGURG", "URG"), (sigVTALRM, "VTALRM"), (sigWINCH, "WINCH")
    , (_primitive "SIGIO", "IO"), (sigGC, "GC")
    ]

  fun listSignals () = map #1 names
  fun toString signal = #2 (valOf (List.find (fn (each, _) => each = signal) names))
  fun fromString name = Option.map #1 (List.find (fn (_, each) => each = name) names)

  val actions = Array.array (last + 1, DEFAULT)

  fun inqHandler signal = if isIgnored signal then IGNORE else Array.sub (actions, signal)

  fun run (signal, handler) count =
    Cont_.callcc (fn here => Cont_.throw (handler (signal, count, here) before atomicEnd ()) ())

  fun setHandler (signal, action) =
    inqHandler signal before
      (setAction
         ( signal
         , case action of
             IGNORE => Ignore
           | DEFAULT => Default
           | HANDLER handler => Handle (run (signal, handler))
         );
       Array.update (actions, signal, action))

  fun overrideHandler (signal, action) =
    case inqHandler signal of IGNORE => IGNORE | _ => setHandler (signal, action)

  (* Masks nest, so each signal has a count of them. *)
  val masks = Array.array (last + 1, 0)
  fun isMasked signal = Array.sub (masks, signal) > 0

  fun changeMasks (change, mask) =
    app (fn signal => Array.update (masks, signal, Int.max (0, Array.sub (masks, signal) + change)))
      (case mask of MASKALL => listSignals () | MASK signals => signals)

  fun maskSignals mask = (isHeld := isMasked; changeMasks (1, mask))
  fun unmaskSignals mask = (changeMasks (~1, mask); isAnyPending := true; deliver ())

  fun masked () =
    if List.all isMasked (listSignals ()) then MASKALL
    else MASK (List.filter isMasked (listSignals ()))

  val pause = Posix.Process.pause
end

structure Signals : SIGNALS = UnixSignals

signature INTERVAL_TIMER =
sig
  val tick : unit -> Time.time
  val setIntTimer : Time.time option -> unit
end

structure IntervalTimer_ : INTERVAL_TIMER =
struct
  fun tick () = Time.fromMicroseconds 1

  fun setIntTimer period =
    let val time = getOpt (period, Time.zeroTime)
    in Signals_.setTimer (_primitive "ITIMER_REAL", time, time)
    end
end
