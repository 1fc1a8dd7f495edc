structure Unix :> UNIX
  where type signal = Posix.Signal.signal
  where type exit_status = Posix.Process.exit_status =
struct
  structure Process = PosixProcess_
  datatype file_desc = datatype PosixCalls_.file_desc

  type signal = Posix.Signal.signal
  datatype exit_status = datatype Posix.Process.exit_status
  val fromStatus = Posix.Process.fromStatus

  (* This process's end of a pipe to the child. Its stream is made when it is first asked for. *)
  datatype 'a pipe = Bare of Host_.iodesc | Stream of 'a * ('a -> unit) | Closed
  type ('a, 'b) proc =
    {pid : Posix.Process.pid, name : string, fromChild : 'a pipe ref, toChild : 'b pipe ref,
     status : OS.Process.status option ref}

  fun closePipe pipe =
    case !pipe of
      Bare descriptor => (pipe := Closed; Host_.using descriptor Host_.close)
    | Stream (stream, close) => close stream
    | Closed => ()

  (* Other children must not inherit these, or this one would never see the end of its input. *)
  fun privatePipe () =
    let
      val {infd, outfd} = Posix.IO.pipe ()
      fun private (descriptor as FD number) =
        (Posix.IO.setfd (descriptor, Posix.IO.FD.cloexec); Host_.own number)
    in
      (private infd, private outfd)
    end

  fun start (path, arguments, settings) =
    let
      val (childInput, toChild) = privatePipe ()
      val (fromChild, childOutput) = privatePipe ()
      fun closeAll descriptors = app (fn each => Host_.using each Host_.close) descriptors
      fun numberOf (Host_.Descriptor (number, _)) = number
      val pid =
        Process.spawn {path = path, words = OS.Path.file path :: arguments, settings = settings,
                       searchesPath = false,
                       streams = (numberOf childInput, numberOf childOutput, ~1)}
        handle failure => (closeAll [childInput, toChild, fromChild, childOutput]; raise failure)
    in
      closeAll [childInput, childOutput];
      {pid = pid, name = path, fromChild = ref (Bare fromChild), toChild = ref (Bare toChild),
       status = ref NONE}
    end

  fun executeInEnv (path, arguments, settings) = start (path, arguments, SOME settings)
  fun execute (path, arguments) = start (path, arguments, NONE)

  fun streamOf (pipe, make, close) =
    case !pipe of
      Bare descriptor =>
        let val stream = make descriptor
        in pipe := Stream (stream, close); stream
        end
    | Stream (stream, _) => stream
    | Closed => PosixCalls_.failWith (_primitive "EBADF")

  fun instreamOf (inputFrom, close) ({name, fromChild, ...} : ('a, 'b) proc) =
    streamOf (fromChild, fn pipe => inputFrom {name = name, descriptor = pipe, start = NONE}, close)

  fun outstreamOf (outputTo, close) ({name, toChild, ...} : ('a, 'b) proc) =
    streamOf (toChild, fn pipe => outputTo (name, pipe), close)

  fun textInstreamOf child = instreamOf (TextIO_.inputFrom, TextIO.closeIn) child
  fun binInstreamOf child = instreamOf (BinIO_.inputFrom, BinIO.closeIn) child
  fun textOutstreamOf child = outstreamOf (TextIO_.outputTo, TextIO.closeOut) child
  fun binOutstreamOf child = outstreamOf (BinIO_.outputTo, BinIO.closeOut) child
  fun streamsOf child = (textInstreamOf child, textOutstreamOf child)

  fun reap ({status = ref (SOME status), ...} : ('a, 'b) proc) = status
    | reap {pid, fromChild, toChild, status, ...} =
        let
          (* A child need not read all its input. A failure drops that; the next try closes. *)
          val () = closePipe toChild handle IO.Io _ => closePipe toChild
          val () = closePipe fromChild
          val (_, ending) = Process.await (Process.W_CHILD pid, Process.W.flags [])
        in
          status := SOME ending; ending
        end

  (* After `reap`, the number may be another process's. *)
  fun kill ({pid, status, ...} : ('a, 'b) proc, signal) =
    if isSome (!status) then PosixCalls_.failWith (_primitive "ESRCH")
    else Process.kill (Process.K_PROC pid, signal)

  fun exit status = OS.Process.exit (Word8.toInt status)
end
