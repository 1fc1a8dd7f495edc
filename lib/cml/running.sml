signature RUN_CML =
sig
  val doit : (unit -> unit) * Time.time option -> OS.Process.status
  val isRunning : unit -> bool
  val shutdown : OS.Process.status -> 'a
  val exportFn : string * (string * string list -> OS.Process.status) * Time.time option -> unit

  datatype when = AtInit | AtInitFn | AtShutdown | AtExit
  val atAll : when list
  val addCleaner : string * when list * (when -> unit) -> (when list * (when -> unit)) option
  val removeCleaner : string -> (when list * (when -> unit)) option

  exception Unlog
  val logChannel : string * 'a CML.chan -> unit
  val unlogChannel : string -> unit
  val logMailbox : string * 'a Mailbox.mbox -> unit
  val unlogMailbox : string -> unit
  val logServer : string * (unit -> unit) * (unit -> unit) -> unit
  val unlogServer : string -> unit
  val unlogAll : unit -> unit
end

structure RunCML : RUN_CML =
struct
  structure S = Scheduler_

  datatype when = AtInit | AtInitFn | AtShutdown | AtExit
  exception Unlog

  val atAll = [AtInit, AtInitFn, AtShutdown, AtExit]

  (* Each list has the newest first, with its name. *)
  val cleaners : (string * (when list * (when -> unit))) list ref = ref []
  val channels : (string * (unit -> unit)) list ref = ref []
  val mailboxes : (string * (unit -> unit)) list ref = ref []
  val servers : (string * ((unit -> unit) * (unit -> unit))) list ref = ref []

  fun remove (entries, name : string) =
    case List.partition (fn (each, _) => each = name) (!entries) of
      ((_, old) :: _, others) => (entries := others; SOME old)
    | ([], _) => NONE

  fun add (entries, name, entry) =
    remove (entries, name) before entries := (name, entry) :: !entries

  fun unlog entries name = if isSome (remove (entries, name)) then () else raise Unlog

  fun addCleaner (name, times, clean) = add (cleaners, name, (times, clean))
  fun removeCleaner name = remove (cleaners, name)
  fun logChannel (name, channel) = ignore (add (channels, name, fn () => CML_.reset channel))
  fun logMailbox (name, mailbox) = ignore (add (mailboxes, name, fn () => Mailbox_.reset mailbox))
  fun logServer (name, start, stop) = ignore (add (servers, name, (start, stop)))
  val unlogChannel = unlog channels
  val unlogMailbox = unlog mailboxes
  val unlogServer = unlog servers
  fun unlogAll () = (channels := []; mailboxes := []; servers := [])

  (* Each has a thread of its own, so that one that fails or hangs does not stop the others. *)
  fun attempt work =
    CML.select [CML.joinEvt (CML.spawn work), CML.timeOutEvt (Time.fromSeconds 2)]

  fun clean (time, entries) =
    app (fn (_, (times, f)) =>
           if List.exists (fn t => t = time) times then attempt (fn () => f time) else ())
      entries

  fun emptyLogged () = app (fn (_, reset) => reset ()) (!channels @ !mailboxes)

  fun isRunning () = isSome (!S.finish)

  val stopTime = ref AtShutdown
  val isStopping = ref false

  fun shutdown status =
    if not (isRunning ()) then raise Fail "Concurrent ML is not running"
    else if !isStopping then CML.exit ()
    else
      (isStopping := true;
       clean (!stopTime, !cleaners);
       app (fn (_, (_, stop)) => attempt stop) (!servers);
       S.enter ();
       emptyLogged ();
       S.switch (fn _ => valOf (!S.finish) status))

  fun run (startTime, main, quantum) =
    let
      fun start () =
        (app (fn (_, (start, _)) => start ()) (rev (!servers));
         clean (startTime, rev (!cleaners));
         main ())
      fun giveUp () = (S.current := S.newId (); S.begin (fn () => shutdown OS.Process.failure) ())
    in
      if isRunning () then raise Fail "Concurrent ML is running already" else ();
      stopTime := (if startTime = AtInit then AtShutdown else AtExit);
      isStopping := false;
      S.whenAllBlocked := giveUp;
      emptyLogged ();
      S.run (start, getOpt (quantum, Time.fromMilliseconds 20))
    end

  fun doit (main, quantum) = run (AtInit, main, quantum)

  fun exportFn (name, main, quantum) =
    SMLofNJ.exportFn (name, fn words => run (AtInitFn, fn () => shutdown (main words), quantum))
end
