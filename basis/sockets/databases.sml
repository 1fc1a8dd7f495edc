structure NetHostDB_ =
struct
  datatype in_addr = Host of int
  datatype addr_family = Family of int
  datatype entry = Entry of {name : string, aliases : string list, addrs : in_addr list}

  val internet = Family (_primitive "AF_INET")

  fun name (Entry {name, ...}) = name
  fun aliases (Entry {aliases, ...}) = aliases
  fun addrType (Entry _) = internet
  fun addrs (Entry {addrs, ...}) = addrs
  fun addr entry = hd (addrs entry)

  fun find request =
    case PosixCalls_.find request of
      SOME (addrs as _ :: _, name :: aliases) =>
        SOME (Entry {name = name, aliases = aliases, addrs = map Host addrs})
    | _ => NONE

  fun getByName name = find ("gethostbyname", #[], #[Host_.withoutNul name])
  fun getByAddr (Host number) = find ("gethostbyaddr", #[number], #[])
  fun getHostName () = #2 (List.nth (Posix.ProcEnv.uname (), 1))

  fun toString (Host number) =
    String.concatWith "."
      (map (fn unit => Int.toString (number div unit mod 256)) [0x1000000, 0x10000, 0x100, 1])

  (* From one to four numbers as C writes them, of which the last fills the bytes that remain. *)
  fun scan getc source =
    let
      val beyond = 0x100000000
      fun digit (base, source) =
        case getc source of
          SOME (c, rest) =>
            (case StringCvt.scanString (Int.scan StringCvt.HEX) (str c) of
               SOME value => if value < base then SOME (value, rest) else NONE
             | NONE => NONE)
        | NONE => NONE
      fun digits (base, total, source) =
        case digit (base, source) of
          SOME (value, rest) => digits (base, Int.min (beyond, base * total + value), rest)
        | NONE => (total, source)
      fun afterZero source =
        case getc source of
          SOME (#"x" | #"X", rest) =>
            if isSome (digit (16, rest)) then digits (16, 0, rest) else (0, source)
        | _ => digits (8, 0, source)
      fun number source =
        case digit (10, source) of
          SOME (0, rest) => SOME (afterZero rest)
        | SOME _ => SOME (digits (10, 0, source))
        | NONE => NONE
      fun afterDot source =
        case getc source of
          SOME (#".", rest) => number rest
        | _ => NONE
      (* `room` is how many values the bytes that remain can have. *)
      fun parts (total, room) (value, source) =
        case if room > 256 then afterDot source else NONE of
          SOME next =>
            if value < 256 then parts (256 * total + value, room div 256) next else NONE
        | NONE => if value < room then SOME (Host (room * total + value), source) else NONE
    in
      Option.mapPartial (parts (0, beyond)) (number (StringCvt.skipWS getc source))
    end

  fun fromString text = StringCvt.scanString scan text
end

structure NetHostDB : NET_HOST_DB = NetHostDB_

structure NetProtDB :> NET_PROT_DB =
struct
  type entry = {name : string, aliases : string list, protocol : int}

  fun name (entry : entry) = #name entry
  fun aliases (entry : entry) = #aliases entry
  fun protocol (entry : entry) = #protocol entry

  fun find request =
    case PosixCalls_.find request of
      SOME ([number], name :: aliases) => SOME {name = name, aliases = aliases, protocol = number}
    | _ => NONE

  fun getByName name = find ("getprotobyname", #[], #[Host_.withoutNul name])

  fun getByNumber number =
    if number < 0 orelse number > 0xFFFF then NONE else find ("getprotobynumber", #[number], #[])
end

structure NetServDB :> NET_SERV_DB =
struct
  type entry = {name : string, aliases : string list, port : int, protocol : string}

  fun name (entry : entry) = #name entry
  fun aliases (entry : entry) = #aliases entry
  fun port (entry : entry) = #port entry
  fun protocol (entry : entry) = #protocol entry

  fun find (call, numbers, names, protocol) =
    let val texts = case protocol of SOME name => names @ [name] | NONE => names
    in
      case PosixCalls_.find (call, numbers, Vector.fromList (map Host_.withoutNul texts)) of
        SOME ([port], protocol :: name :: aliases) =>
          SOME {name = name, aliases = aliases, port = port, protocol = protocol}
      | _ => NONE
    end

  fun getByName (name, protocol) = find ("getservbyname", #[], [name], protocol)

  fun getByPort (port, protocol) =
    if port < 0 orelse port > 0xFFFF then NONE else find ("getservbyport", #[port], [], protocol)
end
