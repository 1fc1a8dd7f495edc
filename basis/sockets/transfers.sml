(* The 32 ways to send and to receive. *)

structure SocketTransfers_ =
struct
  open SocketDescriptors_

  type out_flags = {don't_route : bool, oob : bool}
  type in_flags = {peek : bool, oob : bool}

  val plainOut = {don't_route = false, oob = false}
  val plainIn = {peek = false, oob = false}

  fun bit (isSet, flag) = if isSet then flag else 0

  (* Sending. The platform reads the bytes where they lie, and keeps no hold on them. *)

  fun ofVector slice =
    let val (bytes, start, count) = Word8VectorSlice.base slice
    in (Byte.bytesToString bytes, start, count)
    end

  fun ofArray slice =
    let val (bytes, start, count) = Word8ArraySlice.base slice
    in (_primitive "cast" bytes : string, start, count)
    end

  fun sendOnce (fd, target, (bytes, start, count), {don't_route, oob}) () =
    let val flags = bit (don't_route, _primitive "MSG_DONTROUTE") + bit (oob, _primitive "MSG_OOB")
    in
      case target of
        NONE => result ("sendto", #[fd, flags, start, count], #["", bytes])
      | SOME (Address {family, host, port, path}) =>
          result ("sendto", #[fd, flags, start, count, family, host, port], #[path, bytes])
    end

  (* As a blocking `send` does, it goes on until the system has taken everything. *)
  fun send (socket, target, (bytes, start, total), flags) =
    let
      fun from done fd =
        let
          val rest = (bytes, start + done, total - done)
          val count = Host_.whenReady (fd, Host_.writable) (sendOnce (fd, target, rest, flags))
        in
          if done + count < total then from (done + count) fd else total
        end
    in
      using socket (from 0)
    end

  fun sendNB (socket, target, data, flags) =
    using socket (fn fd => Host_.unlessBlocked (sendOnce (fd, target, data, flags)))

  fun sendVec' (socket, slice, flags) = send (socket, NONE, ofVector slice, flags)
  fun sendArr' (socket, slice, flags) = send (socket, NONE, ofArray slice, flags)
  fun sendVecNB' (socket, slice, flags) = sendNB (socket, NONE, ofVector slice, flags)
  fun sendArrNB' (socket, slice, flags) = sendNB (socket, NONE, ofArray slice, flags)
  fun sendVec (socket, slice) = sendVec' (socket, slice, plainOut)
  fun sendArr (socket, slice) = sendArr' (socket, slice, plainOut)
  fun sendVecNB (socket, slice) = sendVecNB' (socket, slice, plainOut)
  fun sendArrNB (socket, slice) = sendArrNB' (socket, slice, plainOut)

  fun sendVecTo' (socket, to, slice, flags) = ignore (send (socket, SOME to, ofVector slice, flags))
  fun sendArrTo' (socket, to, slice, flags) = ignore (send (socket, SOME to, ofArray slice, flags))
  fun sendVecToNB' (socket, to, slice, flags) =
    isSome (sendNB (socket, SOME to, ofVector slice, flags))
  fun sendArrToNB' (socket, to, slice, flags) =
    isSome (sendNB (socket, SOME to, ofArray slice, flags))
  fun sendVecTo (socket, to, slice) = sendVecTo' (socket, to, slice, plainOut)
  fun sendArrTo (socket, to, slice) = sendArrTo' (socket, to, slice, plainOut)
  fun sendVecToNB (socket, to, slice) = sendVecToNB' (socket, to, slice, plainOut)
  fun sendArrToNB (socket, to, slice) = sendArrToNB' (socket, to, slice, plainOut)

  (* Receiving *)

  fun receiveOnce (fd, wanted, {peek, oob}) () =
    let
      val () = if wanted < 0 orelse wanted > Word8Vector.maxLen then raise Size else ()
      val flags = bit (peek, _primitive "MSG_PEEK") + bit (oob, _primitive "MSG_OOB")
      val (count, sender, text) = call ("recvfrom", #[fd, flags, wanted], #[])
      val bytes = if count = size text then text else String.substring (text, 0, count)
    in
      (Byte.stringToBytes bytes, addressOf (sender, String.extract (text, count, NONE)))
    end

  fun recvVecFrom' (socket, wanted, flags : in_flags) =
    using socket (fn fd =>
      Host_.whenReady (fd, if #oob flags then Host_.urgent + Host_.readable else Host_.readable)
        (receiveOnce (fd, wanted, flags)))

  fun recvVecFromNB' (socket, wanted, flags) =
    using socket (fn fd => Host_.unlessBlocked (receiveOnce (fd, wanted, flags)))

  fun into slice (bytes, sender) = (PosixIO_.fill (slice, bytes), sender)

  fun recvArrFrom' (socket, slice, flags) =
    into slice (recvVecFrom' (socket, Word8ArraySlice.length slice, flags))

  fun recvArrFromNB' (socket, slice, flags) =
    Option.map (into slice) (recvVecFromNB' (socket, Word8ArraySlice.length slice, flags))

  fun recvVecFrom (socket, wanted) = recvVecFrom' (socket, wanted, plainIn)
  fun recvArrFrom (socket, slice) = recvArrFrom' (socket, slice, plainIn)
  fun recvVecFromNB (socket, wanted) = recvVecFromNB' (socket, wanted, plainIn)
  fun recvArrFromNB (socket, slice) = recvArrFromNB' (socket, slice, plainIn)

  fun recvVec' (_, 0, _) = Word8Vector.fromList []
    | recvVec' request = #1 (recvVecFrom' request)

  fun recvVecNB' (_, 0, _) = SOME (Word8Vector.fromList [])
    | recvVecNB' request = Option.map #1 (recvVecFromNB' request)

  fun recvArr' (socket, slice, flags) =
    PosixIO_.fill (slice, recvVec' (socket, Word8ArraySlice.length slice, flags))

  fun recvArrNB' (socket, slice, flags) =
    Option.map (fn bytes => PosixIO_.fill (slice, bytes))
      (recvVecNB' (socket, Word8ArraySlice.length slice, flags))

  fun recvVec (socket, wanted) = recvVec' (socket, wanted, plainIn)
  fun recvArr (socket, slice) = recvArr' (socket, slice, plainIn)
  fun recvVecNB (socket, wanted) = recvVecNB' (socket, wanted, plainIn)
  fun recvArrNB (socket, slice) = recvArrNB' (socket, slice, plainIn)
end
