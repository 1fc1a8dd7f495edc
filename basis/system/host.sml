(* How the Basis calls the system primitives. *)

structure Host_ =
struct
  fun withoutNul text =
    if Char.contains text #"\000" then raise OSError_.fromNumber (_primitive "EINVAL") else text

  fun names listing =
    if listing = "" then []
    else String.fields (fn c => c = #"\000") (String.substring (listing, 0, size listing - 1))

  (* Runs the program's handlers, when a signal that it has asked for cuts a wait short. *)
  val onSignal = ref (fn () => ())
  val restartsCalls = ref true (* After that. *)

  (* The one place where a call that has failed is made again. *)
  fun retrying call =
    let
      fun attempt mayCollect =
        call ()
        handle failure as OSError_.SysErr (_, SOME error) =>
          if error = _primitive "EINTR"
          then (!onSignal (); if !restartsCalls then attempt mayCollect else raise failure)
          else if mayCollect
                  andalso (error = _primitive "EMFILE" orelse error = _primitive "ENFILE")
          then (_primitive "gc_collect" () (* It closes the unreachable files. *); attempt false)
          else raise failure
    in
      attempt true
    end

  (* Descriptors *)

  (* A number and its owner. The back end closes a descriptor once its owner is unreachable, so the
     number may be used only through `using`. *)
  datatype iodesc = Descriptor of int * int ref

  val nobody = ref ~1
  fun unowned number = Descriptor (number, nobody)
  fun own number = Descriptor (number, _primitive "io_own" number)

  fun using (Descriptor (number, owner)) operation =
    operation number before _primitive "keep_alive" owner

  (* What a reader and a writer are made from. A source that can seek has a `start`. *)
  type source = {name : string, descriptor : iodesc, start : int option}
  type sink = {name : string, descriptor : iodesc, closed : bool ref, chunkSize : int}

  fun openWith (path, flags, permissions) =
    retrying (fn () =>
      OSError_.checkInt (_primitive "file_open" (withoutNul path, flags, permissions)))

  datatype open_mode = Read | Truncate | Append | CreatePrivate

  fun openFile (path, mode) =
    let
      val create = _primitive "O_WRONLY" + _primitive "O_CREAT"
      val (flags, permissions) =
        case mode of
          Read => (_primitive "O_RDONLY", 0)
        | Truncate => (create + _primitive "O_TRUNC", 0x1B6 (* rw-rw-rw- *))
        | Append => (create + _primitive "O_APPEND", 0x1B6)
        | CreatePrivate => (create + _primitive "O_EXCL", 0x180 (* rw------- *))
    in
      openWith (path, flags + _primitive "O_CLOEXEC", permissions)
    end

  fun close number = OSError_.check (_primitive "io_close" number)

  fun seek (number, offset, origin) =
    OSError_.checkInt (_primitive "io_seek" (number, offset, origin))

  (* Statuses *)

  structure Kind =
  struct
    val file = 0
    val dir = 1
    val symlink = 2
    val tty = 3
    val pipe = 4
    val socket = 5
    val device = 6
  end

  fun status items =
    let fun item index = Vector.sub (OSError_.checkVector items, index)
    in
      {kind = item 0, size = item 1, modified = item 2, device = item 3, inode = item 4,
       items = items}
    end

  fun descriptorStatus number = status (_primitive "io_status" number)
  fun pathStatus {path, follow} = status (_primitive "file_status" (withoutNul path, follow))

  fun isRegular descriptor =
    #kind (using descriptor descriptorStatus) = Kind.file handle OSError_.SysErr _ => false

  (* Waiting *)

  val readable = 0w1
  val urgent = 0w2
  val writable = 0w4
  val forever = ~1

  fun pollOnce (requests, microseconds) =
    OSError_.checkVector (_primitive "io_poll" (Vector.fromList requests, microseconds))

  fun elapsed () = _primitive "clock_read" 1

  fun pollAlone (requests, microseconds) =
    if microseconds <= 0 then retrying (fn () => pollOnce (requests, microseconds))
    else
      let val start = elapsed ()
      in retrying (fn () => pollOnce (requests, Int.max (0, microseconds - (elapsed () - start))))
      end

  (* A scheduler of threads sets this, so that the others run while one waits. `awaitInput` says
     whether they did, in which case the caller must look again at what it has to read. *)
  val scheduler : {poll : int list * int -> int vector, awaitInput : int -> bool} option ref =
    ref NONE

  fun poll (request as (_, microseconds)) =
    case !scheduler of
      SOME {poll, ...} => if microseconds = 0 then pollAlone request else poll request
    | NONE => pollAlone request

  fun othersRanBeforeReading descriptor =
    case (!scheduler, descriptor) of
      (SOME {awaitInput, ...}, SOME (Descriptor (number, _))) => awaitInput number
    | _ => false

  fun isReady (number, event, microseconds) =
    Vector.sub (poll ([number, Word.toInt event], microseconds), 0) <> 0

  (* NONE if the operation fails only because it would have to wait. *)
  fun unlessBlocked operation =
    SOME (operation ())
    handle failure as OSError_.SysErr (_, SOME error) =>
      if error = _primitive "EAGAIN" then NONE else raise failure

  fun whenReady (number, event) operation =
    case unlessBlocked operation of
      SOME result => result
    | NONE => (ignore (isReady (number, event, forever)); whenReady (number, event) operation)

  (* Reading and writing *)

  fun readBy primitive (number, count) =
    if count < 0 then raise Size
    else if count = 0 then ""
    else retrying (fn () => OSError_.checkString (primitive (number, count)))

  fun read request = readBy (_primitive "io_read") request
  fun readOnce request = readBy (_primitive "io_read_once") request

  (* Writes as much of `total` bytes as one `write` would, and gives the count. It asks for them in
     pieces, so that it copies little that the system will not take. *)
  fun write (number, total, piece : int * int -> string) =
    let
      val pieceSize = 0x100000
      fun from start =
        let
          val text = piece (start, Int.min (pieceSize, total - start))
          val count =
            retrying (fn () => OSError_.checkInt (_primitive "io_write_once" (number, text)))
          val stop = start + count
        in
          if count < size text orelse stop = total then stop
          else getOpt (unlessBlocked (fn () => from stop), stop)
        end
    in
      from 0
    end

  fun shiftPosition (position, count) = Position.fromInt (Position.toInt position + count)

  fun hash number =
    let val mixed = Word.fromInt number * 0wx1E3779B97F4A7C15
    in Word.xorb (mixed, Word.>> (mixed, 0w31))
    end
end
