signature SOCK_UTIL =
sig
  datatype port = PortNumber of int | ServName of string
  datatype hostname = HostName of string | HostAddr of NetHostDB.in_addr
  type 'a stream_sock = ('a, Socket.active Socket.stream) Socket.sock
  exception BadAddr of string
  val scanAddr :
    (char, 'a) StringCvt.reader -> ({host : hostname, port : port option}, 'a) StringCvt.reader
  val addrFromString : string -> {host : hostname, port : port option} option
  val resolveAddr :
    {host : hostname, port : port option}
    -> {host : string, addr : NetHostDB.in_addr, port : int option}
  val connectINetStrm : {addr : NetHostDB.in_addr, port : int} -> INetSock.inet stream_sock
  val recvVec : 'a stream_sock * int -> Word8Vector.vector
  val recvStr : 'a stream_sock * int -> string
  val sendVec : 'a stream_sock * Word8Vector.vector -> unit
  val sendStr : 'a stream_sock * string -> unit
  val sendArr : 'a stream_sock * Word8Array.array -> unit
end

signature UNIX_SOCK_UTIL =
sig
  include SOCK_UTIL
  val connectUnixStrm : string -> UnixSock.unix stream_sock
end

structure UnixSockUtil : UNIX_SOCK_UTIL =
struct
  structure P = ParserComb

  datatype port = PortNumber of int | ServName of string
  datatype hostname = HostName of string | HostAddr of NetHostDB.in_addr
  type 'a stream_sock = ('a, Socket.active Socket.stream) Socket.sock

  exception BadAddr of string

  fun name getc =
    P.seqWith (implode o op ::)
      (P.eatChar Char.isAlpha,
       P.zeroOrMore (P.eatChar (fn c => Char.isAlphaNum c orelse Char.contains "-." c)))
      getc

  fun scanAddr getc =
    let
      val host = P.or (P.wrap (name, HostName), P.wrap (NetHostDB.scan, HostAddr))
      val port = P.or (P.wrap (name, ServName), P.wrap (Int.scan StringCvt.DEC, PortNumber))
    in
      P.seqWith (fn (host, port) => {host = host, port = port})
        (host, P.option (P.seqWith #2 (P.char #":", port))) getc
    end

  fun addrFromString text = StringCvt.scanString scanAddr text

  fun resolveAddr {host, port} =
    let
      fun found (SOME entry, _) = entry
        | found (NONE, what) = raise BadAddr (what ^ " not found")
      val (host, address) =
        case host of
          HostAddr address => (NetHostDB.toString address, address)
        | HostName name => (name, NetHostDB.addr (found (NetHostDB.getByName name, "hostname")))
      fun number (PortNumber n) = n
        | number (ServName name) =
            NetServDB.port (found (NetServDB.getByName (name, NONE), "service"))
    in
      {host = host, addr = address, port = Option.map number port}
    end

  fun connected (socket, address) =
    (Socket.connect (socket, address); socket)
    handle failure => (Socket.close socket; raise failure)

  fun connectINetStrm {addr, port} =
    connected (INetSock.TCP.socket (), INetSock.toAddr (addr, port))

  fun connectUnixStrm path = connected (UnixSock.Strm.socket (), UnixSock.toAddr path)

  fun recvVec (socket, count) =
    let
      fun loop (0, parts) = parts
        | loop (left, parts) =
            let val part = Socket.recvVec (socket, left)
            in
              case Word8Vector.length part of 0 => parts | n => loop (left - n, part :: parts)
            end
    in
      Word8Vector.concat (rev (loop (count, [])))
    end

  fun sendSlice (socket, rest) =
    if Word8VectorSlice.isEmpty rest then ()
    else sendSlice (socket, Word8VectorSlice.subslice (rest, Socket.sendVec (socket, rest), NONE))

  fun recvStr request = Byte.bytesToString (recvVec request)
  fun sendVec (socket, bytes) = sendSlice (socket, Word8VectorSlice.full bytes)
  fun sendStr (socket, text) = sendVec (socket, Byte.stringToBytes text)
  fun sendArr (socket, bytes) = sendVec (socket, Word8Array.vector bytes)
end

structure SockUtil : SOCK_UTIL = UnixSockUtil
