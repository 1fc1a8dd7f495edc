structure PosixProcess_ =
struct
  open PosixCalls_
  datatype signal = datatype PosixSignal_.signal

  fun wordToPid word = Pid (signed word)
  fun pidToWord (Pid number) = SysWord.fromInt number

  fun fork () =
    case result ("fork", #[], #[]) of
      0 => NONE
    | child => SOME (Pid child)

  fun programTexts (path, words, settings) =
    #[Host_.withoutNul path, joinNames words,
      case settings of
        SOME given => joinNames given
      | NONE => _primitive "process_environment" ()]

  fun replaceWith (program, searchesPath) =
    (perform ("exec", #[if searchesPath then 1 else 0], programTexts program);
     raise Fail "exec has returned")

  fun exec (path, words) = replaceWith ((path, words, NONE), false)
  fun exece (path, words, settings) = replaceWith ((path, words, SOME settings), false)
  fun execp (name, words) = replaceWith ((name, words, NONE), true)

  (* A fork and an exec in one. A standard descriptor that is given as ~1 is inherited. *)
  fun spawn {path, words, settings, searchesPath, streams = (input, output, errors)} =
    Pid (result ("spawn", #[if searchesPath then 1 else 0, input, output, errors],
                 programTexts (path, words, settings)))

  datatype waitpid_arg = W_ANY_CHILD | W_CHILD of pid | W_SAME_GROUP | W_GROUP of pid
  datatype exit_status =
    W_EXITED | W_EXITSTATUS of Word8.word | W_SIGNALED of signal | W_STOPPED of signal

  fun fromEnding ending =
    if ending = 0 then W_EXITED
    else if ending >= Process_.stoppedBy then W_STOPPED (Signal (ending - Process_.stoppedBy))
    else if ending >= Process_.killedBy then W_SIGNALED (Signal (ending - Process_.killedBy))
    else W_EXITSTATUS (Word8.fromInt ending)

  fun fromStatus status = fromEnding (Process_.endingOf status)

  structure W =
  struct
    structure Flags = BitFlags_ (val all = 0wxFFFFFFFF)
    open Flags
    val untraced = ofInt (_primitive "WUNTRACED")
    val noHang = ofInt (_primitive "WNOHANG")
  end

  (* The child's number, which is 0 if none has ended, and its ending. *)
  fun await (which, flags) =
    let
      val number =
        case which of
          W_ANY_CHILD => ~1
        | W_CHILD (Pid child) => child
        | W_SAME_GROUP => 0
        | W_GROUP (Pid group) => ~ group
      val (child, ending, _) = call ("waitpid", #[number, W.toInt flags], #[])
    in
      (child, Vector.sub (ending, 0))
    end

  fun waitpid (which, flags) =
    let val (child, ending) = await (which, W.clear (W.noHang, W.flags flags))
    in (Pid child, fromEnding ending)
    end

  fun waitpid_nh (which, flags) =
    case await (which, W.flags (W.noHang :: flags)) of
      (0, _) => NONE
    | (child, ending) => SOME (Pid child, fromEnding ending)

  fun wait () = waitpid (W_ANY_CHILD, [])
  fun exit status = OS.Process.terminate (Word8.toInt status)

  datatype killpid_arg = K_PROC of pid | K_SAME_GROUP | K_GROUP of pid

  fun kill (target, Signal signal) =
    let
      val number =
        case target of
          K_PROC (Pid process) => process
        | K_SAME_GROUP => 0
        | K_GROUP (Pid group) => ~ group
    in
      perform ("kill", #[number, signal], #[]);
      !Host_.onSignal () (* It may have been sent to this process. *)
    end

  fun microseconds time = Int.max (0, Time_.clampedMicroseconds time)

  fun alarm time =
    let val left = numbers ("setitimer", #[_primitive "ITIMER_REAL", 0, microseconds time], #[])
    in Time_.ofMicroseconds (Vector.sub (left, 0))
    end

  (* True if a signal that the program handles cuts the wait short. *)
  fun isWoken duration =
    (ignore (Host_.pollOnce ([], duration)); false)
    handle failure as OSError_.SysErr (_, SOME error) =>
      if error = _primitive "EINTR" then (!Host_.onSignal (); true) else raise failure

  fun pause () = ignore (isWoken Host_.forever)

  fun sleep time =
    let val (duration, start) = (microseconds time, Host_.elapsed ())
    in
      Time_.ofMicroseconds
        (if isWoken duration then Int.max (0, duration - (Host_.elapsed () - start)) else 0)
    end
end
