structure Poll_ =
struct
  datatype iodesc = datatype Host_.iodesc
  datatype iodesc_kind = Kind of int

  fun hash (Descriptor (number, _)) = Host_.hash number
  fun compare (Descriptor (a, _), Descriptor (b, _)) = Int.compare (a, b)
  fun kind descriptor = Kind (#kind (Host_.using descriptor Host_.descriptorStatus))

  structure Kind =
  struct
    val file = Kind Host_.Kind.file
    val dir = Kind Host_.Kind.dir
    val symlink = Kind Host_.Kind.symlink
    val tty = Kind Host_.Kind.tty
    val pipe = Kind Host_.Kind.pipe
    val socket = Kind Host_.Kind.socket
    val device = Kind Host_.Kind.device
  end

  datatype poll_desc = Wanted of iodesc * word
  datatype poll_info = Ready of poll_desc * word
  exception Poll

  fun pollDesc descriptor = SOME (Wanted (descriptor, 0w0))
  fun pollToIODesc (Wanted (descriptor, _)) = descriptor

  fun want event (Wanted (descriptor, events)) = Wanted (descriptor, Word.orb (events, event))
  fun pollIn request = want Host_.readable request
  fun pollOut request = want Host_.writable request
  fun pollPri request = want Host_.urgent request

  fun encode requests =
    foldr (fn (Wanted (descriptor as Descriptor (number, _), events), rest) =>
             (ignore (kind descriptor) (* Raises SysErr if it is closed. *);
              number :: Word.toInt events :: rest))
      [] requests

  fun poll (requests, timeout) =
    let
      val microseconds =
        case timeout of
          SOME time => Int.max (0, Time_.clampedMicroseconds time)
        | NONE => Host_.forever
      val answers = Host_.poll (encode requests, microseconds)
      fun decode (request, events, rest) =
        if events = 0 then rest else Ready (request, Word.fromInt events) :: rest
    in
      ListPair.foldr decode [] (requests, Vector.foldr op :: [] answers)
    end

  fun has event (Ready (_, events)) = Word.andb (events, event) <> 0w0
  fun isIn info = has Host_.readable info
  fun isOut info = has Host_.writable info
  fun isPri info = has Host_.urgent info
  fun infoToPollDesc (Ready (request, _)) = request
end
