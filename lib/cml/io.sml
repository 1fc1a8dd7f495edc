(* Any of the Basis's operations lets other threads run while it waits. So an event is just a thread
   that performs one. *)
structure Background_ =
struct
  (* The thread, and the event of its result. *)
  fun start operation =
    let
      val outcome = SyncVar.iVar ()
      fun perform () =
        let val x = operation () in fn () => x end handle failure => fn () => raise failure
    in
      (Scheduler_.spawn (fn () => SyncVar.iPut (outcome, perform ())),
       CML.wrap (SyncVar.iGetEvt outcome, fn result => result ()))
    end

  (* If another event is chosen, the thread stops waiting. *)
  fun event operation =
    CML.withNack (fn nack =>
      let
        val (thread, result) = start operation
        val cancel = CML.wrap (nack, fn () => Scheduler_.abandon thread)
      in
        CML.spawn (fn () => CML.select [cancel, CML.joinEvt (CML_.fromId thread)]);
        result
      end)
end

(* The events read from a functional stream, so one that is not chosen consumes nothing. *)
functor InputEvents_ (IO : IMPERATIVE_IO) =
struct
  structure StreamEvents =
  struct
    fun inputEvt stream = Background_.event (fn () => IO.StreamIO.input stream)
    fun input1Evt stream = Background_.event (fn () => IO.StreamIO.input1 stream)
    fun inputNEvt request = Background_.event (fn () => IO.StreamIO.inputN request)
    fun inputAllEvt stream = Background_.event (fn () => IO.StreamIO.inputAll stream)
  end

  fun advancing (makeEvent, cell) =
    CML.guard (fn () =>
      CML.wrap (makeEvent (IO.getInstream cell), fn (x, rest) => (IO.setInstream (cell, rest); x)))

  fun optional makeEvent stream =
    CML.wrap (makeEvent stream,
              fn SOME (x, rest) => (SOME x, rest) | NONE => (NONE, #2 (IO.StreamIO.input stream)))

  fun inputEvt cell = advancing (StreamEvents.inputEvt, cell)
  fun input1Evt cell = advancing (optional StreamEvents.input1Evt, cell)
  fun inputNEvt (cell, count) = advancing (fn s => StreamEvents.inputNEvt (s, count), cell)
  fun inputAllEvt cell = advancing (StreamEvents.inputAllEvt, cell)
end

structure BinIO =
struct
  local structure Events = InputEvents_ (BinIO)
  in
    open BinIO

    structure StreamIO = struct open StreamIO Events.StreamEvents end

    val (inputEvt, input1Evt) = (Events.inputEvt, Events.input1Evt)
    val (inputNEvt, inputAllEvt) = (Events.inputNEvt, Events.inputAllEvt)
  end
end

structure TextIO =
struct
  local structure Events = InputEvents_ (TextIO)
  in
    open TextIO

    structure StreamIO =
    struct
      open StreamIO Events.StreamEvents

      fun inputLineEvt stream = Background_.event (fn () => inputLine stream)
    end

    val (inputEvt, input1Evt) = (Events.inputEvt, Events.input1Evt)
    val (inputNEvt, inputAllEvt) = (Events.inputNEvt, Events.inputAllEvt)
    fun inputLineEvt cell = Events.advancing (Events.optional StreamIO.inputLineEvt, cell)
  end

  fun openChanIn channel =
    mkInstream (StreamIO.mkInstream (TextPrimIO.RD
      {name = "<channel>", chunkSize = 4096, readVec = SOME (fn _ => CML.recv channel),
       readVecNB = SOME (fn _ => CML.recvPoll channel), readArr = NONE, readArrNB = NONE,
       block = NONE, canInput = NONE, avail = fn () => NONE, getPos = NONE, setPos = NONE,
       endPos = NONE, verifyPos = NONE, close = ignore, ioDesc = NONE}, ""))

  fun openChanOut channel =
    let fun send text = (CML.send (channel, text); size text)
    in
      mkOutstream (StreamIO.mkOutstream (TextPrimIO.WR
        {name = "<channel>", chunkSize = 4096, writeVec = SOME (send o CharVectorSlice.vector),
         writeArr = SOME (send o CharArraySlice.vector), writeVecNB = NONE, writeArrNB = NONE,
         block = NONE, canOutput = NONE, getPos = NONE, setPos = NONE, endPos = NONE,
         verifyPos = NONE, close = ignore, ioDesc = NONE}, IO.NO_BUF))
    end
end

structure OS =
struct
  open OS

  structure IO =
  struct
    open IO

    fun pollEvt descriptors = Background_.event (fn () => poll (descriptors, NONE))
  end

  structure Process =
  struct
    open Process

    fun systemEvt command =
      let
        val child = MLton.Process.spawn {path = "/bin/sh", args = ["sh", "-c", command]}
        fun await () =
          case PosixProcess_.await (Posix.Process.W_CHILD child, PosixProcess_.W.noHang) of
            (0, _) => (sleep (Time.fromMilliseconds 5); await ())
          | (_, ending) => ending mod 256
      in
        #2 (Background_.start await)
      end

    fun system command = CML.sync (systemEvt command)
  end
end
