(* Every address here is the loopback interface or a Unix socket. *)
local
  open Socket

  val loopback = valOf (NetHostDB.fromString "127.0.0.1")
  fun bound socket = (bind (socket, INetSock.toAddr (loopback, 0)); Ctl.getSockName socket)
  fun receive (socket, most) = Byte.bytesToString (recvVec (socket, most))
  fun failsWith name action = fails (valOf (OS.syserror name)) action

  val server : passive INetSock.stream_sock = INetSock.TCP.socket ()
  val address = bound server before listen (server, 5)

  fun connection () =
    let val client : active INetSock.stream_sock = INetSock.TCP.socket ()
    in connect (client, address); (client, #1 (accept server))
    end

  fun readable (socket, timeout) =
    not (null (#rds (select {rds = [sockDesc socket], wrs = [], exs = [], timeout = SOME timeout})))
  val patience = Time.fromSeconds 30
  fun dotted text = Option.map NetHostDB.toString (NetHostDB.fromString text)
in
  val () = check "written addresses" (fn () =>
    map dotted [" 127.1", "0x7f.0.01.010x", "2130706433", "127.0.258", "x", "127.0.0.256"]
    = [SOME "127.0.0.1", SOME "127.0.1.8", SOME "127.0.0.1", SOME "127.0.1.2", NONE, NONE])
  val () = check "localhost" (fn () =>
    let val entry = valOf (NetHostDB.getByName "localhost")
    in NetHostDB.addr entry = loopback andalso NetHostDB.addrType entry = INetSock.inetAF
    end)
  val () = check "host name" (fn () => NetHostDB.getHostName () <> "")
  val () = check "names" (fn () =>
    AF.toString INetSock.inetAF = "INET" andalso AF.fromString "UNIX" = SOME UnixSock.unixAF
    andalso SOCK.fromString (SOCK.toString SOCK.dgram) = SOME SOCK.dgram)
  val () = check "nobody waits" (fn () =>
    not (isSome (acceptNB server)) andalso not (readable (server, Time.zeroTime)))
  val () = check "a connection" (fn () =>
    let
      val (client, peer) = connection ()
      val buffer = Word8Array.array (4, Byte.charToByte #".")
    in
      sameAddr (Ctl.getPeerName peer, Ctl.getSockName client)
      andalso #1 (INetSock.fromAddr address) = loopback andalso recvVecNB (peer, 1) = NONE
      andalso sendVec (client, Word8VectorSlice.subslice (bytes "xhello", 1, NONE)) = 5
      andalso Byte.bytesToString (recvVec' (peer, 2, {peek = true, oob = false})) = "he"
      andalso Ctl.getNREAD peer = 5
      andalso recvArr (peer, Word8ArraySlice.slice (buffer, 1, SOME 2)) = 2
      andalso sendArr (peer, Word8ArraySlice.full buffer) = 4 andalso receive (client, 9) = ".he."
      andalso (shutdown (client, NO_SENDS);
               receive (peer, 9) = "llo" andalso receive (peer, 9) = "")
      andalso (close client; close peer; failsWith "badf" (fn () => receive (peer, 1)))
    end)
  val () = check "more than the buffers hold" (fn () =>
    let
      val (client, peer) = connection ()
      val total = 8000000
      fun drain got = case size (receive (peer, 100000)) of 0 => got | more => drain (got + more)
    in
      case Posix.Process.fork () of
        NONE =>
          (ignore (sendArr (client, Word8ArraySlice.full (Word8Array.array (total, 0w7))));
           Posix.Process.exit 0w0)
      | SOME _ => (close client; drain 0 = total before ignore (Posix.Process.wait ()))
    end)
  val () = check "urgent data" (fn () =>
    let val (client, peer) = connection ()
    in
      sendVec' (client, bytes "!", {don't_route = false, oob = true}) = 1
      andalso length (#exs (select {rds = [], wrs = [], exs = [sockDesc peer],
                                   timeout = SOME patience})) = 1
      andalso Ctl.getATMARK peer
      andalso Byte.bytesToString (recvVec' (peer, 1, {peek = false, oob = true})) = "!"
    end)
  val () = check "connecting without waiting" (fn () =>
    let val client : active INetSock.stream_sock = INetSock.TCP.socket ()
    in
      ignore (connectNB (client, address));
      readable (server, patience) andalso isSome (acceptNB server) andalso not (Ctl.getERROR client)
    end)
  val () = check "refused" (fn () =>
    let val deaf : passive INetSock.stream_sock = INetSock.TCP.socket ()
    in
      failsWith "connrefused" (fn () => connect (INetSock.TCP.socket (), bound deaf))
      before close deaf
    end)
  val () = check "in use" (fn () =>
    failsWith "addrinuse" (fn () => bind (INetSock.TCP.socket (), address))
    before close server)
  val () = check "options" (fn () =>
    let val socket : active INetSock.stream_sock = INetSock.TCP.socket ()
    in
      not (Ctl.getREUSEADDR socket) andalso Ctl.getLINGER socket = NONE
      andalso (Ctl.setREUSEADDR (socket, true); Ctl.setLINGER (socket, SOME (Time.fromSeconds 2));
               INetSock.TCP.setNODELAY (socket, true); Ctl.setSNDBUF (socket, 50000);
               Ctl.getREUSEADDR socket)
      andalso Ctl.getLINGER socket = SOME (Time.fromSeconds 2)
      andalso INetSock.TCP.getNODELAY socket
      andalso Ctl.getSNDBUF socket >= 50000 andalso Ctl.getTYPE socket = SOCK.stream
      andalso OS.IO.kind (ioDesc socket) = OS.IO.Kind.socket
    end)
  val () = check "datagrams" (fn () =>
    let
      val (sender, receiver) = (INetSock.UDP.socket (), INetSock.UDP.socket ())
      val (from, to) = (bound sender, bound receiver)
      val () = app (fn text => sendVecTo (sender, to, bytes text)) ["first", ""]
      val (cut, origin) = recvVecFrom (receiver, 3)
    in
      Byte.bytesToString cut = "fir" andalso sameAddr (origin, from)
      andalso Word8Vector.length (#1 (recvVecFrom (receiver, 3))) = 0
      andalso not (isSome (recvVecFromNB (receiver, 3)))
    end)
  val () = check "Unix datagrams" (fn () =>
    let
      val (sender, receiver) = (UnixSock.DGrm.socket (), UnixSock.DGrm.socket ())
      val () = (bind (sender, UnixSock.toAddr "from"); bind (receiver, UnixSock.toAddr "to"))
      val () = sendVecTo (sender, UnixSock.toAddr "to", bytes "note")
      val (note, origin) = recvVecFrom (receiver, 9)
    in
      Byte.bytesToString note = "note" andalso OS.Path.file (UnixSock.fromAddr origin) = "from"
      andalso Posix.FileSys.ST.isSock (Posix.FileSys.stat "to")
    end)
  val () = check "a peer that has gone" (fn () =>
    let val (left, right) : active UnixSock.stream_sock * active UnixSock.stream_sock =
          UnixSock.Strm.socketPair ()
    in close right; fails Posix.Error.pipe (fn () => sendVec (left, bytes "x"))
    end)
  val () = finish "sockets"
end
