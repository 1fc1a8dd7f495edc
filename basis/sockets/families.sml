(* The structures that make sockets and addresses. *)

structure GenericSock : GENERIC_SOCK =
struct
  open SocketOptions_

  fun socket' (Family family, Kind kind, protocol) =
    adopt (result ("socket", #[family, kind, protocol], #[]))

  fun socketPair' (Family family, Kind kind, protocol) =
    let val ends = numbers ("socketpair", #[family, kind, protocol], #[])
    in (adopt (Vector.sub (ends, 0)), adopt (Vector.sub (ends, 1)))
    end

  fun socket (family, kind) = socket' (family, kind, 0)
  fun socketPair (family, kind) = socketPair' (family, kind, 0)
end

structure INetSock : INET_SOCK =
struct
  open SocketDescriptors_

  datatype inet = Internet
  type 'sock_type sock = (inet, 'sock_type) Socket.sock
  type 'mode stream_sock = 'mode Socket.stream sock
  type dgram_sock = Socket.dgram sock
  type sock_addr = inet Socket.sock_addr

  val inetAF = NetHostDB_.internet

  fun toAddr (NetHostDB_.Host host, port) =
    if port < 0 orelse port > 0xFFFF then failWith (_primitive "EINVAL")
    else Address {family = _primitive "AF_INET", host = host, port = port, path = ""}

  fun fromAddr (Address {host, port, ...}) = (NetHostDB_.Host host, port)
  fun any port = toAddr (NetHostDB_.Host 0, port)

  structure UDP =
  struct
    fun socket' protocol = GenericSock.socket' (inetAF, Socket.SOCK.dgram, protocol)
    fun socket () = socket' 0
  end

  structure TCP =
  struct
    fun socket' protocol = GenericSock.socket' (inetAF, Socket.SOCK.stream, protocol)
    fun socket () = socket' 0

    val level = _primitive "IPPROTO_TCP"
    val noDelay = _primitive "TCP_NODELAY"
    fun getNODELAY socket = Vector.sub (getOption (socket, level, noDelay), 0) <> 0
    fun setNODELAY (socket, value) = setOption (socket, level, noDelay, [if value then 1 else 0])
  end
end

structure UnixSock : UNIX_SOCK =
struct
  open SocketDescriptors_

  datatype unix = Unix
  type 'sock_type sock = (unix, 'sock_type) Socket.sock
  type 'mode stream_sock = 'mode Socket.stream sock
  type dgram_sock = Socket.dgram sock
  type sock_addr = unix Socket.sock_addr

  val unixAF = Family (_primitive "AF_UNIX")

  (* On Linux, a name that starts with a NUL is no file, and may hold any bytes. *)
  fun toAddr path =
    Address {family = _primitive "AF_UNIX", host = 0, port = 0,
             path = if String.isPrefix "\000" path then path else Host_.withoutNul path}

  fun fromAddr (Address {path, ...}) = path

  structure Strm =
  struct
    fun socket () = GenericSock.socket (unixAF, Socket.SOCK.stream)
    fun socketPair () = GenericSock.socketPair (unixAF, Socket.SOCK.stream)
  end

  structure DGrm =
  struct
    fun socket () = GenericSock.socket (unixAF, Socket.SOCK.dgram)
    fun socketPair () = GenericSock.socketPair (unixAF, Socket.SOCK.dgram)
  end
end
