(* Streams over descriptors, temporary files and child processes, as MLton's structure has them. *)

functor MLtonIO_
  (type instream
   type outstream
   val inputFrom : Host_.source -> instream
   val outputTo : string * Host_.iodesc -> outstream
   val inputDescriptor : instream -> Host_.iodesc option
   val outputDescriptor : outstream -> Host_.iodesc option) =
struct
  type instream = instream
  type outstream = outstream

  local
    fun fileOf (SOME (Host_.Descriptor (number, _))) = PosixCalls_.FD number
      | fileOf NONE = PosixCalls_.failWith (_primitive "EBADF")
  in
    fun inFd stream = fileOf (inputDescriptor stream)
    fun outFd stream = fileOf (outputDescriptor stream)
  end

  fun newIn (PosixCalls_.FD number, name) =
    inputFrom {name = name, descriptor = Host_.unowned number, start = NONE}

  fun newOut (PosixCalls_.FD number, name) = outputTo (name, Host_.Descriptor (number, ref number))

  fun tempPrefix file =
    OS.Path.concat
      (case OS.Process.getEnv "TMPDIR" of SOME "" => "/tmp" | set => getOpt (set, "/tmp"), file)

  fun mkstemps {prefix, suffix} =
    let
      fun attempt seed =
        let
          val name =
            prefix ^ StringCvt.padLeft #"0" 6 (Word.toString (Host_.hash seed mod 0wx1000000)) ^
             suffix
        in
          (name, outputTo (name, Host_.own (Host_.openFile (name, Host_.CreatePrivate))))
          handle failure as OSError_.SysErr (_, error) =>
            if error = SOME (_primitive "EEXIST") then attempt (seed + 1)
            else raise IO.Io {name = name, function = "mkstemps", cause = failure}
        end
    in
      attempt (_primitive "clock_read" 0)
    end

  fun mkstemp prefix = mkstemps {prefix = prefix, suffix = ""}
end

structure MLtonTextIO_ = MLtonIO_ (TextIO_)
structure MLtonBinIO_ = MLtonIO_ (BinIO_)

signature MLTON_PROCESS =
sig
  type pid = Posix.Process.pid
  val spawn : {path : string, args : string list} -> pid
  val spawne : {path : string, args : string list, env : string list} -> pid
  val spawnp : {file : string, args : string list} -> pid

  type ('stdin, 'stdout, 'stderr) t
  type input
  type output
  type none
  type chain
  type any
  exception MisuseOfForget
  exception DoublyRedirected

  structure Child :
  sig
    type ('use, 'dir) t
    val binIn : (BinIO.instream, input) t -> BinIO.instream
    val binOut : (BinIO.outstream, output) t -> BinIO.outstream
    val textIn : (TextIO.instream, input) t -> TextIO.instream
    val textOut : (TextIO.outstream, output) t -> TextIO.outstream
    val fd : (Posix.FileSys.file_desc, 'dir) t -> Posix.FileSys.file_desc
    val remember : (any, 'dir) t -> ('use, 'dir) t
  end

  structure Param :
  sig
    type ('use, 'dir) t
    val child : (chain, 'dir) Child.t -> (none, 'dir) t
    val fd : Posix.FileSys.file_desc -> (none, 'dir) t
    val file : string -> (none, 'dir) t
    val forget : ('use, 'dir) t -> (any, 'dir) t
    val null : (none, 'dir) t
    val pipe : ('use, 'dir) t
    val self : (none, 'dir) t
  end

  val create :
    {path : string, args : string list, env : string list option,
     stdin : ('stdin, input) Param.t, stdout : ('stdout, output) Param.t,
     stderr : ('stderr, output) Param.t}
    -> ('stdin, 'stdout, 'stderr) t
  val getStdin : ('stdin, 'stdout, 'stderr) t -> ('stdin, output) Child.t
  val getStdout : ('stdin, 'stdout, 'stderr) t -> ('stdout, input) Child.t
  val getStderr : ('stdin, 'stdout, 'stderr) t -> ('stderr, input) Child.t
  val kill : ('stdin, 'stdout, 'stderr) t * Posix.Signal.signal -> unit
  val reap : ('stdin, 'stdout, 'stderr) t -> Posix.Process.exit_status
end

structure MLtonProcess_ :> MLTON_PROCESS =
struct
  datatype file_desc = datatype PosixCalls_.file_desc

  type pid = Posix.Process.pid
  type input = unit
  type output = unit
  type none = unit
  type chain = unit
  type any = unit

  exception MisuseOfForget
  exception DoublyRedirected

  val inherited = ~1

  fun start (path, words, settings, searchesPath, streams) =
    PosixProcess_.spawn {path = path, words = words, settings = settings,
                         searchesPath = searchesPath, streams = streams}

  val sameStreams = (inherited, inherited, inherited)
  fun spawn {path, args} = start (path, args, NONE, false, sameStreams)
  fun spawne {path, args, env} = start (path, args, SOME env, false, sameStreams)
  fun spawnp {file, args} = start (file, args, NONE, true, sameStreams)

  (* This process's end of a pipe to the child. Its stream is made when it is first asked for. *)
  datatype pipe =
      NoPipe
    | Bare of file_desc
    | BinIn of BinIO.instream
    | BinOut of BinIO.outstream
    | TextIn of TextIO.instream
    | TextOut of TextIO.outstream

  fun close pipe =
    case !pipe before pipe := NoPipe of
      NoPipe => ()
    | Bare file => Posix.IO.close file
    | BinIn stream => BinIO.closeIn stream
    | TextIn stream => TextIO.closeIn stream
      (* A child need not read all its input. The failure drops that, and the next try closes. *)
    | BinOut stream => (BinIO.closeOut stream handle IO.Io _ => BinIO.closeOut stream)
    | TextOut stream => (TextIO.closeOut stream handle IO.Io _ => TextIO.closeOut stream)

  structure Child =
  struct
    type ('use, 'dir) t = pipe ref

    fun opened (pipe, make) =
      case !pipe of Bare file => (pipe := make (file, "<process>"); !pipe) | other => other

    fun misuse _ = raise MisuseOfForget

    fun binIn pipe = case opened (pipe, BinIn o MLtonBinIO_.newIn) of BinIn s => s | p => misuse p
    fun binOut pipe =
      case opened (pipe, BinOut o MLtonBinIO_.newOut) of BinOut s => s | p => misuse p
    fun textIn pipe =
      case opened (pipe, TextIn o MLtonTextIO_.newIn) of TextIn s => s | p => misuse p

    fun textOut pipe =
      case opened (pipe, TextOut o MLtonTextIO_.newOut) of TextOut s => s | p => misuse p

    fun fd pipe = case !pipe of Bare file => file | p => misuse p
    fun remember pipe = pipe
  end

  structure Param =
  struct
    datatype source = Self | Pipe | File of string | Lent of file_desc | Given of file_desc
    type ('use, 'dir) t = source

    fun child pipe =
      case !pipe of Bare file => (pipe := NoPipe; Given file) | _ => raise DoublyRedirected

    val (fd, file, null, pipe, self) = (Lent, File, File "/dev/null", Pipe, Self)
    fun forget source = source
  end

  type ('stdin, 'stdout, 'stderr) t =
    {pid : pid, pipes : pipe ref * pipe ref * pipe ref,
     status : Posix.Process.exit_status option ref}

  fun create {path, args, env, stdin, stdout, stderr} =
    let
      val (childs, own) = (ref [], ref [])
      fun held (pipes, file) = (pipes := ref (Bare file) :: !pipes; hd (!pipes))
      fun given (file as FD number) = (ignore (held (childs, file)); number)
      fun connect (Param.Self, _) = (inherited, ref NoPipe)
        | connect (Param.Lent (FD number), _) = (number, ref NoPipe)
        | connect (Param.Given file, _) = (given file, ref NoPipe)
        | connect (Param.File name, mode) = (given (FD (Host_.openFile (name, mode))), ref NoPipe)
        | connect (Param.Pipe, mode) =
            let
              val {infd, outfd} = Posix.IO.pipe ()
              val (theirs, ours) = if mode = Host_.Read then (infd, outfd) else (outfd, infd)
            in
              app (fn file => Posix.IO.setfd (file, Posix.IO.FD.cloexec)) [infd, outfd];
              (given theirs, held (own, ours))
            end
      fun launch () =
        let
          val (i, toInput) = connect (stdin, Host_.Read)
          val (j, fromOutput) = connect (stdout, Host_.Truncate)
          val (k, fromErrors) = connect (stderr, Host_.Truncate)
        in
          {pid = start (path, OS.Path.file path :: args, env, false, (i, j, k)),
           pipes = (toInput, fromOutput, fromErrors), status = ref NONE}
        end
    in
      (launch () handle failure => (app close (!childs @ !own); raise failure))
      before app close (!childs)
    end

  fun getStdin ({pipes, ...} : ('a, 'b, 'c) t) = #1 pipes
  fun getStdout ({pipes, ...} : ('a, 'b, 'c) t) = #2 pipes
  fun getStderr ({pipes, ...} : ('a, 'b, 'c) t) = #3 pipes

  fun reap {pid, pipes = (a, b, c), status} =
    case !status of
      SOME ending => ending
    | NONE =>
        let
          val (_, ending) =
            (app close [a, b, c]; Posix.Process.waitpid (Posix.Process.W_CHILD pid, []))
        in status := SOME ending; ending
        end

  (* As in MLton, it waits for the child to end. *)
  fun kill (process as {pid, status, pipes = _}, signal) =
    if isSome (!status) then ()
    else (Posix.Process.kill (Posix.Process.K_PROC pid, signal); ignore (reap process))
end
