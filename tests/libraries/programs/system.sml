(* The libraries over the operating system, and redirection. *)
fun say text = print (text ^ "\n")
val words = say o String.concatWith " "

val env = UnixEnv.addToEnv ("A=3=4", UnixEnv.removeFromEnv ("B", ["AB=0", "A=1", "B=2"]))
val () = words (UnixEnv.getValue {name = "A", default = "", env = env} :: env)
val () = words (UnixPath.findFilesOfType (["/nowhere", "/dev"], UnixPath.F_CHR, []) "null")

val id = valOf (UUID.fromString " 123E4567-e89b-12d3-a456-426614174000")
val fresh = UUID.toString (GenUUID.new ())
val () = words [UUID.toString id, substring (fresh, 13, 2),
                Bool.toString (isSome (UUID.fromString "1-2"))]

val listener : Socket.passive INetSock.stream_sock = INetSock.TCP.socket ()
val {addr, port, ...} = SockUtil.resolveAddr (valOf (SockUtil.addrFromString "127.0.0.1:0"))
val () = (Socket.bind (listener, INetSock.toAddr (addr, valOf port)); Socket.listen (listener, 1))
val (_, port) = INetSock.fromAddr (Socket.Ctl.getSockName listener)
val client = SockUtil.connectINetStrm {addr = addr, port = port}
val (server, _) = Socket.accept listener
val () = (SockUtil.sendStr (client, "ab"); SockUtil.sendStr (client, "cde"); Socket.close client)
val () = words [SockUtil.recvStr (server, 3), SockUtil.recvStr (server, 9)]

val file = OS.FileSys.tmpName ()
val () = IOUtil.withOutputFile (file, print) "[1, 2]"
val () = words [IOUtil.withInputFile (file, TextIO.inputAll) TextIO.stdIn]
val () = JSONPrinter.print (TextIO.stdOut, JSONParser.parseFile file)
val () = OS.FileSys.remove file
