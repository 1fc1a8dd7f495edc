(* Sockets and their addresses, and how connections are made.

   No call of the platform waits for a socket. An operation that may wait polls and tries again, so
   that Ctrl-C and the program's signal handlers can always end the wait. *)

structure SocketDescriptors_ =
struct
  open PosixCalls_
  datatype addr_family = datatype NetHostDB_.addr_family

  (* The ref owns the descriptor, and holds ~1 once the socket is closed. *)
  datatype ('af, 'sock_type) sock = Socket of int ref
  datatype 'af sock_addr = Address of {family : int, host : int, port : int, path : string}

  datatype dgram = Datagram
  datatype 'mode stream = Stream
  datatype passive = Passive
  datatype active = Active

  fun adopt number = Socket (_primitive "io_own" number)
  fun ioDesc (Socket owner) = Host_.Descriptor (!owner, owner)
  fun using socket operation = Host_.using (ioDesc socket) operation

  fun close (socket as Socket owner) = using socket (fn fd => (owner := ~1; Host_.close fd))

  (* A Unix socket that has no name replies with no family either. *)
  fun addressOf (numbers, path) =
    let fun item index = Vector.sub (numbers, index)
    in
      Address {family = if item 0 = 0 then _primitive "AF_UNIX" else item 0, host = item 1,
               port = item 2, path = path}
    end

  fun askAddress name socket =
    let val (_, numbers, path) = using socket (fn fd => call (name, #[fd], #[]))
    in addressOf (numbers, path)
    end

  fun giveAddress (name, fd, Address {family, host, port, path}) =
    perform (name, #[fd, family, host, port], #[path])

  fun getOption (socket, level, option) =
    using socket (fn fd => numbers ("getsockopt", #[fd, level, option], #[]))

  fun setOption (socket, level, option, values) =
    using socket (fn fd =>
      perform ("setsockopt", Vector.fromList (fd :: level :: option :: values), #[]))

  (* It clears the error too. *)
  fun pendingError socket =
    Vector.sub (getOption (socket, _primitive "SOL_SOCKET", _primitive "SO_ERROR"), 0)

  (* `accept` and `connect` have no flag that keeps just one call from waiting. *)
  fun withoutBlocking fd operation =
    let
      val (flags, _) = PosixIO_.getfl (FD fd)
      fun restore () = PosixIO_.setfl (FD fd, flags)
    in
      PosixIO_.setfl (FD fd, PosixIO_.O.flags [flags, PosixIO_.O.nonblock]);
      (operation () handle failure => (restore (); raise failure)) before restore ()
    end

  fun bind (socket, address) = using socket (fn fd => giveAddress ("bind", fd, address))

  fun listen (socket, backlog) =
    using socket (fn fd => perform ("listen", #[fd, Int.max (0, Int.min (backlog, 0xFFFF))], #[]))

  fun acceptOnce fd () =
    let val (peer, numbers, path) = withoutBlocking fd (fn () => call ("accept", #[fd], #[]))
    in (adopt peer, addressOf (numbers, path))
    end

  fun accept socket = using socket (fn fd => Host_.whenReady (fd, Host_.readable) (acceptOnce fd))
  fun acceptNB socket = using socket (fn fd => Host_.unlessBlocked (acceptOnce fd))

  datatype progress = Connected | Connecting | QueueFull

  fun beginConnecting (socket, address) =
    using socket (fn fd =>
      withoutBlocking fd (fn () => (giveAddress ("connect", fd, address); Connected)))
    handle failure as OSError_.SysErr (_, SOME error) =>
      if error = _primitive "EINPROGRESS" orelse error = _primitive "EALREADY" then Connecting
      else if error = _primitive "EAGAIN" then QueueFull
      else raise failure

  fun connectNB request = beginConnecting request = Connected

  fun connect (socket, address) =
    case beginConnecting (socket, address) of
      Connected => ()
    | Connecting =>
        (ignore (using socket (fn fd => Host_.isReady (fd, Host_.writable, Host_.forever)));
         case pendingError socket of
           0 => ()
         | error => failWith error)
    | QueueFull => (ignore (Host_.poll ([], 1000)); connect (socket, address))

  datatype shutdown_mode = NO_RECVS | NO_SENDS | NO_RECVS_OR_SENDS

  fun shutdown (socket, mode) =
    let
      val how =
        case mode of
          NO_RECVS => _primitive "SHUT_RD"
        | NO_SENDS => _primitive "SHUT_WR"
        | NO_RECVS_OR_SENDS => _primitive "SHUT_RDWR"
    in
      using socket (fn fd => perform ("shutdown", #[fd, how], #[]))
    end
end
