(* Whichever of the two comes first, the receiver runs on and the sender waits its turn. *)
structure Channels_ =
struct
  open Scheduler_

  type 'a chan = {senders : ('a, unit) Waiters_.queue, receivers : (unit, 'a) Waiters_.queue}

  fun channel () : 'a chan = {senders = Waiters_.new (), receivers = Waiters_.new ()}
  fun sameChannel (a : 'a chan, b : 'a chan) = #front (#senders a) = #front (#senders b)
  fun reset ({senders, receivers} : 'a chan) = (Waiters_.clear senders; Waiters_.clear receivers)

  fun take senders = Waiters_.release senders before leave ()

  fun send ({senders, receivers} : 'a chan, x) =
    (enter ();
     if Waiters_.isAnyone receivers then Waiters_.answerNow (receivers, x)
     else Waiters_.wait (senders, x))

  fun recv ({senders, receivers} : 'a chan) =
    (enter (); if Waiters_.isAnyone senders then take senders else Waiters_.wait (receivers, ()))

  fun sendPoll ({receivers, ...} : 'a chan, x) =
    (enter ();
     if Waiters_.isAnyone receivers then (Waiters_.answerNow (receivers, x); true)
     else (leave (); false))

  fun recvPoll ({senders, ...} : 'a chan) =
    (enter (); if Waiters_.isAnyone senders then SOME (take senders) else (leave (); NONE))

  fun sendEvt ({senders, receivers} : 'a chan, x) =
    Events_.waiting (senders, x, fn () => Waiters_.isAnyone receivers,
                     fn () => Waiters_.answerNow (receivers, x))

  fun recvEvt ({senders, receivers} : 'a chan) =
    Events_.waiting (receivers, (), fn () => Waiters_.isAnyone senders, fn () => take senders)
end
