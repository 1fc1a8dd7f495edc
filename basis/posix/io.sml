structure PosixIO_ =
struct
  open PosixCalls_
  structure Files = PosixFileSys_

  fun pipe () =
    let val ends = numbers ("pipe", #[], #[])
    in {infd = FD (Vector.sub (ends, 0)), outfd = FD (Vector.sub (ends, 1))}
    end

  fun dupfd {old = FD old, base = FD base} = FD (result ("dup", #[old, base], #[]))
  fun dup old = dupfd {old = old, base = FD 0}
  fun dup2 {old = FD old, new = FD new} = perform ("dup2", #[old, new], #[])
  fun close (FD fd) = Host_.close fd

  (* A back end may give a buffer at a time, but programs count on a file to give all it can. *)
  fun readVec (FD fd, count) =
    let
      fun pieces wanted =
        case Host_.readOnce (fd, wanted) of
          "" => []
        | text =>
            if size text < wanted andalso Host_.isRegular (Host_.unowned fd)
            then text :: pieces (wanted - size text)
            else [text]
    in
      Byte.stringToBytes (concat (pieces count))
    end

  fun fill (slice, bytes) =
    let val (array, start, _) = Word8ArraySlice.base slice
    in Word8Array.copyVec {src = bytes, dst = array, di = start}; Word8Vector.length bytes
    end

  fun readArr (descriptor, slice) = fill (slice, readVec (descriptor, Word8ArraySlice.length slice))

  fun writeVec (FD fd, slice) =
    Host_.write (fd, Word8VectorSlice.length slice, fn (start, count) =>
      Byte.unpackStringVec (Word8VectorSlice.subslice (slice, start, SOME count)))

  fun writeArr (FD fd, slice) =
    Host_.write (fd, Word8ArraySlice.length slice, fn (start, count) =>
      Byte.unpackString (Word8ArraySlice.subslice (slice, start, SOME count)))

  fun control (FD fd, command, argument) = result ("fcntl", #[fd, command, argument], #[])

  structure FD =
  struct
    structure Flags = BitFlags_ (val all = 0wxFFFFFFFF)
    open Flags
    val cloexec = ofInt (_primitive "FD_CLOEXEC")
  end

  fun getfd descriptor = FD.ofInt (control (descriptor, _primitive "F_GETFD", 0))
  fun setfd (descriptor, flags) =
    ignore (control (descriptor, _primitive "F_SETFD", FD.toInt flags))

  structure O = Files.O
  datatype open_mode = datatype Files.open_mode

  (* Linux adds a flag of its own to every file's, which is left out. *)
  fun getfl descriptor =
    let
      val flags = O.ofInt (control (descriptor, _primitive "F_GETFL", 0))
      val access = O.intersect [flags, O.ofInt (_primitive "O_ACCMODE")]
      val mode = List.find (fn mode => Files.accessFlags mode = access) [O_RDONLY, O_WRONLY]
    in
      (O.intersect [flags, O.flags [O.append, O.nonblock, O.sync]], getOpt (mode, O_RDWR))
    end

  fun setfl (descriptor, flags) = ignore (control (descriptor, _primitive "F_SETFL", O.toInt flags))

  datatype whence = SEEK_SET | SEEK_CUR | SEEK_END

  fun origin SEEK_SET = 0
    | origin SEEK_CUR = 1
    | origin SEEK_END = 2

  fun lseek (FD fd, position, whence) =
    Position.fromInt (Host_.seek (fd, offset position, origin whence))

  fun fsync (FD fd) = perform ("fsync", #[fd], #[])

  datatype lock_type = F_RDLCK | F_WRLCK | F_UNLCK

  fun lockCode F_RDLCK = _primitive "F_RDLCK"
    | lockCode F_WRLCK = _primitive "F_WRLCK"
    | lockCode F_UNLCK = _primitive "F_UNLCK"

  structure FLock =
  struct
    datatype flock =
      Lock of {ltype : lock_type, whence : whence, start : Position.int, len : Position.int,
               pid : pid option}

    val flock = Lock
    fun ltype (Lock {ltype, ...}) = ltype
    fun whence (Lock {whence, ...}) = whence
    fun start (Lock {start, ...}) = start
    fun len (Lock {len, ...}) = len
    fun pid (Lock {pid, ...}) = pid
  end

  fun lock command (FD fd, FLock.Lock {ltype, whence, start, len, ...}) =
    let
      val fields =
        numbers ("lock",
                 #[fd, command, lockCode ltype, origin whence, offset start, offset len], #[])
      fun field index = Vector.sub (fields, index)
      fun decode (encode, choices, code) = valOf (List.find (fn each => encode each = code) choices)
    in
      FLock.Lock {ltype = decode (lockCode, [F_RDLCK, F_WRLCK, F_UNLCK], field 0),
                  whence = decode (origin, [SEEK_SET, SEEK_CUR, SEEK_END], field 1),
                  start = Position.fromInt (field 2), len = Position.fromInt (field 3),
                  pid = if field 4 > 0 then SOME (Pid (field 4)) else NONE}
    end

  fun getlk request = lock (_primitive "F_GETLK") request
  fun setlk request = lock (_primitive "F_SETLK") request
  fun setlkw request = lock (_primitive "F_SETLKW") request

  (* Readers and writers work whether or not the descriptor blocks, and leave its flags alone. *)
  fun source {fd as FD number, name, initBlkMode = _ : bool} =
    let val descriptor = Files.fdToIOD fd
    in
      {name = name, descriptor = descriptor,
       start = if Host_.isRegular descriptor then SOME (Host_.seek (number, 0, 1)) else NONE}
    end

  fun sink {fd, name, appendMode = _ : bool, initBlkMode = _ : bool, chunkSize} =
    {name = name, descriptor = Files.fdToIOD fd, closed = ref false, chunkSize = chunkSize}

  fun mkBinReader fields = BinIO_.readerOf (source fields)
  fun mkTextReader fields = TextIO_.readerOf (source fields)
  fun mkBinWriter fields = BinIO_.writerOf (sink fields)
  fun mkTextWriter fields = TextIO_.writerOf (sink fields)
end
