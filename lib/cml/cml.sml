signature CML =
sig
  val version : {date : string, system : string, version_id : int list}
  val banner : string

  type thread_id
  type 'a chan
  type 'a event

  val spawn : (unit -> unit) -> thread_id
  val spawnc : ('a -> unit) -> 'a -> thread_id
  val yield : unit -> unit
  val exit : unit -> 'a
  val getTid : unit -> thread_id
  val sameTid : thread_id * thread_id -> bool
  val compareTid : thread_id * thread_id -> order
  val hashTid : thread_id -> word
  val tidToString : thread_id -> string
  val joinEvt : thread_id -> unit event
  val newThreadProp :
    (unit -> 'a)
    -> {clrFn : unit -> unit, getFn : unit -> 'a, peekFn : unit -> 'a option, setFn : 'a -> unit}
  val newThreadFlag : unit -> {getFn : unit -> bool, setFn : bool -> unit}

  val channel : unit -> 'a chan
  val sameChannel : 'a chan * 'a chan -> bool
  val send : 'a chan * 'a -> unit
  val recv : 'a chan -> 'a
  val sendEvt : 'a chan * 'a -> unit event
  val recvEvt : 'a chan -> 'a event
  val sendPoll : 'a chan * 'a -> bool
  val recvPoll : 'a chan -> 'a option

  val never : 'a event
  val alwaysEvt : 'a -> 'a event
  val wrap : 'a event * ('a -> 'b) -> 'b event
  val wrapHandler : 'a event * (exn -> 'a) -> 'a event
  val guard : (unit -> 'a event) -> 'a event
  val withNack : (unit event -> 'a event) -> 'a event
  val choose : 'a event list -> 'a event
  val sync : 'a event -> 'a
  val select : 'a event list -> 'a
  val timeOutEvt : Time.time -> unit event
  val atTimeEvt : Time.time -> unit event
end

(* The other structures reach what its types hide through the last three members. *)
structure CML_ :>
sig
  include CML
  val fromEvent : 'a Events_.event -> 'a event
  val fromId : Scheduler_.thread_id -> thread_id
  val reset : 'a chan -> unit
end =
struct
  open Events_ Channels_

  val version = {date = "", system = "Concurrent ML", version_id = [1, 0, 10]}
  val banner = "Concurrent ML, as gvm provides it"

  fun fromEvent event = event
  fun fromId id = id

  fun spawnc f x = spawn (fn () => f x)
  fun exit () = (enter (); switch (fn _ => endThread ()))
  fun getTid () = !current
  fun number (Tid {number, ...}) = number
  fun sameTid (a, b) = number a = number b
  fun compareTid (a, b) = Int.compare (number a, number b)
  fun hashTid id = Word.fromInt (number id)
  fun tidToString id = "[" ^ StringCvt.padLeft #"0" 6 (Int.toString (number id)) ^ "]"

  fun joinEvt (Tid {joiners, ...}) =
    sleeping (fn () => not (isSome (!joiners)), fn sleeper =>
      joiners := SOME (sleeper :: List.filter (not o ! o #isOver) (getOpt (!joiners, []))))

  fun ownProperties () = let val Tid {properties, ...} = !current in properties end

  fun newThreadProp initial =
    let val {clrFn, getFn, peekFn, setFn} = PropList.newProp (ownProperties, initial)
    in {clrFn = clrFn, getFn = getFn, peekFn = peekFn, setFn = fn x => setFn ((), x)}
    end

  fun newThreadFlag () =
    let val {getFn, setFn} = PropList.newFlag ownProperties
    in {getFn = getFn, setFn = fn x => setFn ((), x)}
    end
end

structure CML : CML = CML_
