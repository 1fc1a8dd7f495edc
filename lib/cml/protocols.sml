signature MULTICAST =
sig
  type 'a mchan
  type 'a port
  type 'a event = 'a CML.event
  val mChannel : unit -> 'a mchan
  val port : 'a mchan -> 'a port
  val copy : 'a port -> 'a port
  val recv : 'a port -> 'a
  val recvEvt : 'a port -> 'a event
  val multicast : 'a mchan * 'a -> unit
end

(* The messages form a list that grows at its end, and each port has its own place in it. *)
structure Multicast :> MULTICAST =
struct
  open Scheduler_

  type 'a event = 'a CML.event

  datatype 'a link = Unsent | Sent of 'a * 'a link ref
  type 'a port =
    {place : 'a link ref ref, receivers : (unit, 'a) Waiters_.queue, isListed : bool ref}

  (* A port is listed only while it has receivers, so one that is dropped costs nothing. *)
  type 'a mchan = {last : 'a link ref ref, listening : 'a port list ref}
  type 'a outlet = 'a mchan * 'a port

  fun mChannel () : 'a mchan = {last = ref (ref Unsent), listening = ref []}
  fun at link : 'a port = {place = ref link, receivers = Waiters_.new (), isListed = ref false}
  fun port (channel : 'a mchan) : 'a outlet = (channel, at (!(#last channel)))
  fun copy ((channel, {place, ...}) : 'a outlet) : 'a outlet = (channel, at (!place))

  fun multicast ({last, listening} : 'a mchan, x) =
    let
      val next = ref Unsent
      fun serve ({place, receivers, isListed} : 'a port) =
        (if Waiters_.isAnyone receivers then (place := next; Waiters_.answer (receivers, x))
         else ();
         isListed := Waiters_.isAnyone receivers;
         !isListed)
    in
      enter ();
      !last := Sent (x, next);
      last := next;
      listening := rev (List.filter serve (rev (!listening)));
      if isSome (!finish) then yield () else leave ()
    end

  fun recvEvt (({listening, ...}, port as {place, receivers, isListed}) : 'a outlet) =
    let
      fun isReady () =
        case !(!place) of
          Sent _ => true
        | Unsent =>
            (if !isListed then () else listening := port :: !listening; isListed := true; false)
      fun take () =
        case !(!place) of Sent (x, next) => (place := next; leave (); x) | Unsent => raise Empty
    in
      CML_.fromEvent (Events_.waiting (receivers, (), isReady, take))
    end

  fun recv port = CML.sync (recvEvt port)

  type 'a port = 'a outlet
end

signature SIMPLE_RPC =
sig
  type 'a event = 'a CML.event
  val mkRPC : ('a -> 'b) -> {call : 'a -> 'b, entryEvt : unit event}
  val mkRPC_In : ('a * 'c -> 'b) -> {call : 'a -> 'b, entryEvt : 'c -> unit event}
  val mkRPC_Out : ('a -> 'b * 'c) -> {call : 'a -> 'b, entryEvt : 'c event}
  val mkRPC_InOut : ('a * 'c -> 'b * 'd) -> {call : 'a -> 'b, entryEvt : 'c -> 'd event}
end

structure SimpleRPC : SIMPLE_RPC =
struct
  type 'a event = 'a CML.event

  fun mkRPC_InOut f =
    let
      val requests = Mailbox.mailbox ()
      fun call x =
        let val reply = SyncVar.iVar ()
        in Mailbox.send (requests, (x, reply)); SyncVar.iGet reply
        end
      fun serve state (x, reply) =
        let val (result, next) = f (x, state) in SyncVar.iPut (reply, result); next end
    in
      {call = call, entryEvt = fn state => CML.wrap (Mailbox.recvEvt requests, serve state)}
    end

  fun mkRPC_In f = mkRPC_InOut (fn both => (f both, ()))

  fun mkRPC_Out f =
    let val {call, entryEvt} = mkRPC_InOut (fn (x, ()) => f x)
    in {call = call, entryEvt = entryEvt ()}
    end

  fun mkRPC f = mkRPC_Out (fn x => (f x, ()))
end

signature BARRIER =
sig
  type 'a barrier
  type 'a enrollment
  val barrier : ('a -> 'a) -> 'a -> 'a barrier
  val enroll : 'a barrier -> 'a enrollment
  val wait : 'a enrollment -> 'a
  val resign : 'a enrollment -> unit
  val value : 'a enrollment -> 'a
end

structure Barrier :> BARRIER =
struct
  open Scheduler_

  datatype status = Enrolled | Waiting | Resigned

  (* Those that wait are answered with a function that gives the state or raises an exception. *)
  type 'a barrier =
    {update : 'a -> 'a, state : 'a ref, absent : int ref,
     waiters : (status ref, unit -> 'a) Waiters_.queue}

  type 'a enrollment = 'a barrier * status ref

  fun barrier update initial : 'a barrier =
    {update = update, state = ref initial, absent = ref 0, waiters = Waiters_.new ()}

  fun enroll (barrier as {absent, ...} : 'a barrier) =
    (enter (); absent := !absent + 1; leave (); (barrier, ref Enrolled))

  fun value (({state, ...}, _) : 'a enrollment) = !state

  fun release ({update, state, absent, waiters} : 'a barrier) =
    let
      val outcome =
        let val x = update (!state) in state := x; fn () => x end
        handle failure => fn () => raise failure
    in
      while Waiters_.isAnyone waiters do
        (Waiters_.answer (waiters, outcome) := Enrolled; absent := !absent + 1);
      outcome
    end

  fun refuse problem = (leave (); raise Fail problem)

  fun wait ((barrier as {absent, waiters, ...}, status) : 'a enrollment) =
    (enter ();
     case !status of
       Resigned => refuse "barrier wait after resignation"
     | Waiting => refuse "multiple barrier waits"
     | Enrolled =>
         if !absent = 1 then (release barrier before leave ()) ()
         else (status := Waiting; absent := !absent - 1; Waiters_.wait (waiters, status) ()))

  fun resign ((barrier as {absent, waiters, ...}, status) : 'a enrollment) =
    (enter ();
     case !status of
       Resigned => ()
     | Waiting => refuse "resign while waiting"
     | Enrolled =>
         (status := Resigned;
          absent := !absent - 1;
          if !absent = 0 andalso Waiters_.isAnyone waiters then ignore (release barrier) else ());
     leave ())
end
