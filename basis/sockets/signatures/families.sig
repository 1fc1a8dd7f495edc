signature GENERIC_SOCK =
sig
  val socket : Socket.AF.addr_family * Socket.SOCK.sock_type -> ('af, 'sock_type) Socket.sock
  val socket' : Socket.AF.addr_family * Socket.SOCK.sock_type * int -> ('af, 'sock_type) Socket.sock
  val socketPair :
    Socket.AF.addr_family * Socket.SOCK.sock_type
    -> ('af, 'sock_type) Socket.sock * ('af, 'sock_type) Socket.sock
  val socketPair' :
    Socket.AF.addr_family * Socket.SOCK.sock_type * int
    -> ('af, 'sock_type) Socket.sock * ('af, 'sock_type) Socket.sock
end

signature INET_SOCK =
sig
  type inet
  type 'sock_type sock = (inet, 'sock_type) Socket.sock
  type 'mode stream_sock = 'mode Socket.stream sock
  type dgram_sock = Socket.dgram sock
  type sock_addr = inet Socket.sock_addr

  val inetAF : Socket.AF.addr_family
  val toAddr : NetHostDB.in_addr * int -> sock_addr
  val fromAddr : sock_addr -> NetHostDB.in_addr * int
  val any : int -> sock_addr

  structure UDP :
  sig
    val socket : unit -> dgram_sock
    val socket' : int -> dgram_sock
  end

  structure TCP :
  sig
    val socket : unit -> 'mode stream_sock
    val socket' : int -> 'mode stream_sock
    val getNODELAY : 'mode stream_sock -> bool
    val setNODELAY : 'mode stream_sock * bool -> unit
  end
end

signature UNIX_SOCK =
sig
  type unix
  type 'sock_type sock = (unix, 'sock_type) Socket.sock
  type 'mode stream_sock = 'mode Socket.stream sock
  type dgram_sock = Socket.dgram sock
  type sock_addr = unix Socket.sock_addr

  val unixAF : Socket.AF.addr_family
  val toAddr : string -> sock_addr
  val fromAddr : sock_addr -> string

  structure Strm :
  sig
    val socket : unit -> 'mode stream_sock
    val socketPair : unit -> 'mode stream_sock * 'mode stream_sock
  end

  structure DGrm :
  sig
    val socket : unit -> dgram_sock
    val socketPair : unit -> dgram_sock * dgram_sock
  end
end
