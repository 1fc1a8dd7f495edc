signature MAILBOX =
sig
  type 'a mbox
  val mailbox : unit -> 'a mbox
  val sameMailbox : 'a mbox * 'a mbox -> bool
  val send : 'a mbox * 'a -> unit
  val recv : 'a mbox -> 'a
  val recvEvt : 'a mbox -> 'a CML.event
  val recvPoll : 'a mbox -> 'a option
end

structure Mailbox_ :> sig include MAILBOX val reset : 'a mbox -> unit end =
struct
  open Scheduler_

  type 'a mbox = {messages : 'a Queue.queue, receivers : (unit, 'a) Waiters_.queue}

  fun mailbox () : 'a mbox = {messages = Queue.mkQueue (), receivers = Waiters_.new ()}
  fun sameMailbox (a : 'a mbox, b : 'a mbox) = #front (#receivers a) = #front (#receivers b)
  fun reset ({messages, receivers} : 'a mbox) = (Queue.clear messages; Waiters_.clear receivers)

  (* A sender that is ahead of its receivers gives them a turn. *)
  fun send ({messages, receivers} : 'a mbox, x) =
    (enter ();
     if Waiters_.isAnyone receivers then Waiters_.answerNow (receivers, x)
     else if Queue.isEmpty messages orelse not (isSome (!finish)) then
       (Queue.enqueue (messages, x); leave ())
     else (Queue.enqueue (messages, x); yield ()))

  fun recvPoll ({messages, ...} : 'a mbox) = (enter (); Queue.next messages before leave ())

  fun recv ({messages, receivers} : 'a mbox) =
    (enter ();
     case Queue.next messages of SOME x => (leave (); x) | NONE => Waiters_.wait (receivers, ()))

  fun recvEvt ({messages, receivers} : 'a mbox) =
    CML_.fromEvent
      (Events_.waiting (receivers, (), fn () => not (Queue.isEmpty messages),
                        fn () => Queue.dequeue messages before leave ()))
end

structure Mailbox : MAILBOX = Mailbox_
