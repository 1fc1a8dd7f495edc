structure Socket : SOCKET =
struct
  open SocketTransfers_
  structure Ctl = SocketOptions_

  fun nameIn table item =
    case List.find (fn (_, each) => each = item) table of
      SOME (name, _) => name
    | NONE => "UNKNOWN"

  fun namedIn table (name : string) = Option.map #2 (List.find (fn (each, _) => each = name) table)

  structure AF =
  struct
    type addr_family = addr_family

    fun list () =
      [("UNIX", Family (_primitive "AF_UNIX")), ("INET", Family (_primitive "AF_INET")),
       ("INET6", Family (_primitive "AF_INET6")), ("UNSPEC", Family (_primitive "AF_UNSPEC"))]

    fun toString family = nameIn (list ()) family
    fun fromString name = namedIn (list ()) name
  end

  structure SOCK =
  struct
    datatype sock_type = datatype Ctl.sock_type

    val stream = Kind (_primitive "SOCK_STREAM")
    val dgram = Kind (_primitive "SOCK_DGRAM")

    fun list () =
      [("STREAM", stream), ("DGRAM", dgram), ("RAW", Kind (_primitive "SOCK_RAW")),
       ("SEQPACKET", Kind (_primitive "SOCK_SEQPACKET"))]

    fun toString kind = nameIn (list ()) kind
    fun fromString name = namedIn (list ()) name
  end

  fun sameAddr (Address a, Address b) = a = b
  fun familyOfAddr (Address {family, ...}) = Family family

  datatype sock_desc = Description of int ref

  fun sockDesc (Socket owner) = Description owner
  fun sameDesc (a : sock_desc, b) = a = b

  fun select {rds, wrs, exs, timeout} =
    let
      fun request event (Description owner, rest) =
        if !owner < 0 then failWith (_primitive "EBADF") else !owner :: Word.toInt event :: rest
      val requests =
        foldr (request Host_.readable)
          (foldr (request Host_.writable) (foldr (request Host_.urgent) [] exs) wrs) rds
      val microseconds =
        case timeout of
          NONE => Host_.forever
        | SOME time =>
            if Time.< (time, Time.zeroTime) then failWith (_primitive "EINVAL")
            else Time_.clampedMicroseconds time
      val answers = Vector.foldr op :: [] (Host_.poll (requests, microseconds))
      fun ready (sockets, first) =
        ListPair.foldr (fn (socket, events, rest) => if events = 0 then rest else socket :: rest)
          [] (sockets, List.drop (answers, first))
    in
      {rds = ready (rds, 0), wrs = ready (wrs, length rds),
       exs = ready (exs, length rds + length wrs)}
    end
end
