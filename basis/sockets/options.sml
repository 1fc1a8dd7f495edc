(* Socket.Ctl, and the kinds of socket. *)

structure SocketOptions_ =
struct
  open SocketDescriptors_

  datatype sock_type = Kind of int

  val socketLevel = _primitive "SOL_SOCKET"
  val largestInt = 0x7FFFFFFF

  fun getInt (socket, option) = Vector.sub (getOption (socket, socketLevel, option), 0)

  fun setInt (socket, option, value) =
    setOption (socket, socketLevel, option, [Int.max (0, Int.min (value, largestInt))])

  fun getBool request = getInt request <> 0
  fun setBool (socket, option, value) = setInt (socket, option, if value then 1 else 0)

  fun getDEBUG socket = getBool (socket, _primitive "SO_DEBUG")
  fun setDEBUG (socket, value) = setBool (socket, _primitive "SO_DEBUG", value)
  fun getREUSEADDR socket = getBool (socket, _primitive "SO_REUSEADDR")
  fun setREUSEADDR (socket, value) = setBool (socket, _primitive "SO_REUSEADDR", value)
  fun getKEEPALIVE socket = getBool (socket, _primitive "SO_KEEPALIVE")
  fun setKEEPALIVE (socket, value) = setBool (socket, _primitive "SO_KEEPALIVE", value)
  fun getDONTROUTE socket = getBool (socket, _primitive "SO_DONTROUTE")
  fun setDONTROUTE (socket, value) = setBool (socket, _primitive "SO_DONTROUTE", value)
  fun getBROADCAST socket = getBool (socket, _primitive "SO_BROADCAST")
  fun setBROADCAST (socket, value) = setBool (socket, _primitive "SO_BROADCAST", value)
  fun getOOBINLINE socket = getBool (socket, _primitive "SO_OOBINLINE")
  fun setOOBINLINE (socket, value) = setBool (socket, _primitive "SO_OOBINLINE", value)
  fun getSNDBUF socket = getInt (socket, _primitive "SO_SNDBUF")
  fun setSNDBUF (socket, value) = setInt (socket, _primitive "SO_SNDBUF", value)
  fun getRCVBUF socket = getInt (socket, _primitive "SO_RCVBUF")
  fun setRCVBUF (socket, value) = setInt (socket, _primitive "SO_RCVBUF", value)

  fun getLINGER socket =
    let val fields = getOption (socket, socketLevel, _primitive "SO_LINGER")
    in if Vector.sub (fields, 0) = 0 then NONE else SOME (Time_.make (Vector.sub (fields, 1), 0))
    end

  fun setLINGER (socket, time) =
    setOption (socket, socketLevel, _primitive "SO_LINGER",
               case Option.map Time_.wholeSeconds time of
                 NONE => [0, 0]
               | SOME seconds =>
                   if seconds < 0 orelse seconds > largestInt then raise Time.Time
                   else [1, seconds])

  fun getTYPE socket = Kind (getInt (socket, _primitive "SO_TYPE"))
  fun getERROR socket = pendingError socket <> 0
  fun getPeerName socket = askAddress "getpeername" socket
  fun getSockName socket = askAddress "getsockname" socket
  fun getNREAD socket = using socket (fn fd => result ("FIONREAD", #[fd], #[]))
  fun getATMARK socket = using socket (fn fd => result ("sockatmark", #[fd], #[])) <> 0
end
