(* The threads of Concurrent ML take turns on one stack. A timer takes the turn from a thread that
   keeps it for too long, except between `enter` and `leave`.

   Every switch begins after `enter`, and ends with `leave` in `resume` or `begin`. *)
structure Scheduler_ =
struct
  type next = Threads_.next

  (* A sleeper waits for a time, a descriptor or a thread's end. It is dropped once
     `isOver` is set. *)
  type sleeper = {isOver : bool ref, wake : unit -> unit}

  (* `joiners` wait for the thread to end, and is NONE once it has. `lastSleep` holds the flag of
     its latest wait in an operation of the Basis. *)
  datatype thread_id = Tid of
    {number : int, joiners : sleeper list option ref, properties : PropList.holder,
     lastSleep : bool ref option ref}

  datatype task =
      Resume of thread_id * unit Threads_.thread
    | Run of thread_id * (unit -> next)
    | NoTask

  fun enter () = Threads_.atomic := 1
  fun leave () = Threads_.atomic := 0

  fun resume (thread, x) = (leave (); Threads_.resume (thread, x))

  val started = ref 0

  fun idOf number =
    Tid {number = number, joiners = ref (SOME []), properties = PropList.newHolder (),
         lastSleep = ref NONE}

  fun newId () = idOf (!started) before started := !started + 1
  val current = ref (idOf ~1)

  (* The tasks that are ready to run. Often there is just one, so the first has a place
     of its own. *)
  val first = ref NoTask
  val others : task Queue.queue = Queue.mkQueue ()

  fun schedule task = case !first of NoTask => first := task | _ => Queue.enqueue (others, task)

  structure Alarms = LeftPriorityQFn
    (type item = (int * int) * sleeper (* With a time, and a count that orders equal times. *)
     type priority = int * int
     fun priority (due, _) = due
     fun compare ((t, m), (u, n)) = if t = u then Int.compare (n, m) else Int.compare (u, t))

  val alarms = ref Alarms.empty
  val alarmsSet = ref 0
  val sweepAt = ref 64
  val watchers : (int list * sleeper) list ref = ref [] (* With requests for `Host_.poll`. *)

  fun now () = _primitive "clock_read" 1 (* In microseconds. *)

  fun setAlarm (microseconds, sleeper : sleeper) =
    let val due = now () + microseconds handle Overflow => valOf Int.maxInt
    in
      if Alarms.numItems (!alarms) < !sweepAt then ()
      else
        (alarms := Alarms.delete (!alarms, fn (_, {isOver, ...}) => !isOver);
         sweepAt := 2 * Alarms.numItems (!alarms) + 64);
      alarmsSet := !alarmsSet + 1;
      alarms := Alarms.insert (((due, !alarmsSet), sleeper), !alarms)
    end

  fun watch watcher = watchers := watcher :: !watchers
  fun rouse ({isOver, wake} : sleeper) = if !isOver then () else wake ()

  (* Wakes those whose time has come, and tells how long it is until the next one's. *)
  fun ringAlarms () =
    case Alarms.next (!alarms) of
      NONE => NONE
    | SOME (((due, _), sleeper), later) =>
        let val left = if !(#isOver sleeper) then 0 else due - now ()
        in if left > 0 then SOME left else (alarms := later; rouse sleeper; ringAlarms ())
        end

  fun pollWatchers microseconds =
    let
      val waiting = rev (!watchers)
      val answers = Host_.pollAlone (List.concat (map #1 waiting), microseconds)
      fun check ((requests, sleeper), start) =
        let val own = VectorSlice.slice (answers, start, SOME (length requests div 2))
        in
          if VectorSlice.exists (fn answer => answer <> 0) own then rouse sleeper else ();
          start + VectorSlice.length own
        end
    in
      ignore (foldl check 0 waiting)
    end

  fun hasWatchers () =
    (watchers := List.filter (fn (_, {isOver, ...}) => not (!isOver)) (!watchers);
     not (null (!watchers)))

  (* How to return from `RunCML.doit`, while that runs. *)
  val finish : (OS.Process.status -> next) option ref = ref NONE
  val whenAllBlocked = ref (fn () => valOf (!finish) OS.Process.failure)

  fun promote () = first := Queue.dequeue others

  fun dispatch () =
    case !first before (if Queue.isEmpty others then first := NoTask else promote ()) of
      Resume (id, thread) => (current := id; resume (thread, ()))
    | Run (id, work) => (current := id; work ())
    | NoTask => idle ()

  and idle () =
    case (ringAlarms (), !first, hasWatchers ()) of
      (NONE, NoTask, false) => !whenAllBlocked ()
    | (left, NoTask, _) => (pollWatchers (getOpt (left, Host_.forever)); dispatch ())
    | _ => dispatch ()

  (* Suspends this thread and leaves the critical section. `choose` says what runs instead. *)
  fun switch (choose : 'a Threads_.thread -> next) : 'a =
    case !finish of
      SOME _ => Threads_.suspend choose
    | NONE => (leave (); raise Fail "Concurrent ML is not running: start it with RunCML.doit")

  fun block register = switch (fn thread => (register thread : unit; dispatch ()))

  (* This thread waits its turn, and another runs now. *)
  fun giveWay (id, work) =
    switch (fn thread => (schedule (Resume (!current, thread)); current := id; work ()))

  fun yield () = (enter (); block (fn thread => schedule (Resume (!current, thread))))

  fun reportUncaught (Tid {number, ...}, failure) =
    TextIO.output (TextIO.stdErr, concat
      ["thread ", Int.toString number, " ended with the exception ", exnMessage failure, "\n"])

  val onUncaught = ref reportUncaught

  fun endThread () =
    let val Tid {joiners, properties, ...} = !current
    in
      enter ();
      app rouse (rev (getOpt (!joiners, [])));
      joiners := NONE;
      PropList.clearHolder properties;
      dispatch ()
    end

  fun begin work () =
    Threads_.start (fn () =>
      (leave ();
       work () handle failure => (!onUncaught (!current, failure) handle _ => ());
       endThread ()))

  fun spawn work =
    let val id = (enter (); newId ()) in giveWay (id, begin work); id end

  (* A read that has been found not to block must not be cut off before its data is stored. So a
     reader keeps its turn through the next tick, and gives it up when it next reads. *)
  val isReading = ref false
  val owesTurn = ref false

  fun preempt () =
    if !isReading then (isReading := false; owesTurn := true)
    else
      (enter ();
       owesTurn := false;
       ignore (ringAlarms ());
       if hasWatchers () then pollWatchers 0 else ();
       case !first of NoTask => leave () | _ => yield ())

  (* Until a descriptor may be ready, or the time is up. *)
  fun sleep (requests, microseconds) =
    (enter ();
     block (fn thread =>
       let
         val (isOver, task) = (ref false, Resume (!current, thread))
         val sleeper = {isOver = isOver, wake = fn () => (isOver := true; schedule task)}
         val Tid {lastSleep, ...} = !current
       in
         lastSleep := SOME isOver;
         if microseconds = Host_.forever then () else setAlarm (microseconds, sleeper);
         if null requests then () else watch (requests, sleeper)
       end))

  (* If the thread is in `sleep`, it never wakes, and so becomes garbage. *)
  fun abandon (Tid {lastSleep, ...}) = Option.app (fn isOver => isOver := true) (!lastSleep)

  (* Stands in for `Host_.poll`, so that the other threads run meanwhile. *)
  fun poll (requests, microseconds) =
    let
      val start = now ()
      val answers = (sleep (requests, microseconds); Host_.pollAlone (requests, 0))
      val left = microseconds - (now () - start)
    in
      if Vector.exists (fn answer => answer <> 0) answers then answers
      else if microseconds = Host_.forever then poll (requests, microseconds)
      else if left > 0 then poll (requests, left)
      else answers
    end

  (* Did other threads run? If not, the descriptor can be read at once. *)
  fun awaitInput number =
    if !owesTurn then (isReading := false; preempt (); true)
    else if (isReading := true; Host_.isReady (number, Host_.readable, 0)) then false
    else (isReading := false; sleep ([number, Word.toInt Host_.readable], Host_.forever); true)

  fun reset () =
    (first := NoTask;
     Queue.clear others;
     alarms := Alarms.empty;
     watchers := [];
     started := 0)

  fun run (main, quantum) =
    let
      val outer = !Interruptions_.undoers
      fun stop () = (finish := NONE; Threads_.setTimer NONE; Host_.scheduler := NONE; reset ())
      fun launch caller =
        (finish := SOME (fn status => Threads_.resume (caller, status));
         Threads_.setTimer (SOME (quantum, preempt));
         Host_.scheduler := SOME {poll = poll, awaitInput = awaitInput};
         current := newId ();
         begin main ())
    in
      enter ();
      reset ();
      Interruptions_.undoers := stop :: outer;
      Threads_.suspend launch before (stop (); Interruptions_.undoers := outer; leave ())
    end
end
