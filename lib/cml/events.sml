(* The threads that wait on one channel or variable, in order of arrival. Each brings an offer,
   such as the message that it sends, and waits for an answer. *)
structure Waiters_ =
struct
  open Scheduler_

  (* One that is `Choosing` waits in other places too, and its flag is set once any has answered. *)
  datatype ('offer, 'answer) waiter =
      Blocked of thread_id * 'offer * 'answer Threads_.thread
    | Choosing of thread_id * 'offer * bool ref * ('answer -> next)
    | Nobody

  (* The first has a place of its own, since often it is the only one. After `untilSweep` more have
     joined the rest, those that were answered elsewhere are removed. *)
  type ('offer, 'answer) queue =
    {front : ('offer, 'answer) waiter ref, rest : ('offer, 'answer) waiter Fifo.fifo ref,
     untilSweep : int ref}

  fun new () : ('offer, 'answer) queue =
    {front = ref Nobody, rest = ref Fifo.empty, untilSweep = ref 8}

  fun clear ({front, rest, ...} : ('offer, 'answer) queue) = (front := Nobody; rest := Fifo.empty)

  fun isStale (Choosing (_, _, isOver, _)) = !isOver
    | isStale _ = false

  fun addLater ({rest, untilSweep, ...} : ('offer, 'answer) queue, waiter) =
    (if !untilSweep > 0 then untilSweep := !untilSweep - 1
     else
       (rest := Fifo.foldl (fn (w, kept) => if isStale w then kept else Fifo.enqueue (kept, w))
                  Fifo.empty (!rest);
        untilSweep := Fifo.length (!rest) + 8);
     rest := Fifo.enqueue (!rest, waiter))

  fun add (queue as {front, ...} : ('offer, 'answer) queue, waiter) =
    case !front of Nobody => front := waiter | _ => addLater (queue, waiter)

  fun promote ({front, rest, ...} : ('offer, 'answer) queue) =
    let val (later, waiter) = Fifo.dequeue (!rest) in front := waiter; rest := later end

  fun drop (queue as {front, rest, ...} : ('offer, 'answer) queue) =
    if Fifo.isEmpty (!rest) then front := Nobody else promote queue

  fun dropStale (queue : ('offer, 'answer) queue) =
    if isStale (!(#front queue)) then (drop queue; dropStale queue) else ()

  fun isAnyone (queue : ('offer, 'answer) queue) =
    case !(#front queue) of
      Nobody => false
    | Blocked _ => true
    | Choosing _ => (dropStale queue; case !(#front queue) of Nobody => false | _ => true)

  (* The answers need `isAnyone`. These let the first run later, and give its offer. *)
  fun answerBy taskOf (queue : ('offer, 'answer) queue, x) =
    case !(#front queue) before drop queue of
      Blocked (id, offer, thread) => (schedule (taskOf (id, thread)); offer)
    | Choosing (id, offer, isOver, wake) =>
        (isOver := true; schedule (Run (id, fn () => wake x)); offer)
    | Nobody => raise Empty

  fun answer (queue, x) =
    answerBy (fn (id, thread) => Run (id, fn () => resume (thread, x))) (queue, x)

  fun release queue = answerBy Resume (queue, ())

  (* This one lets the first run now, and leaves the critical section. *)
  fun answerNow (queue : (unit, 'answer) queue, x) =
    case !(#front queue) before drop queue of
      Blocked (id, (), thread) => giveWay (id, fn () => resume (thread, x))
    | Choosing (id, (), isOver, wake) => (isOver := true; giveWay (id, fn () => wake x))
    | Nobody => raise Empty

  fun answerAll (queue, x) = while isAnyone queue do answer (queue, x)
  fun wait (queue, offer) = block (fn thread => add (queue, Blocked (!current, offer, thread)))
end

structure Events_ =
struct
  open Scheduler_

  (* Once `isReady` holds, `perform` gives the result and leaves the critical section. `register`
     gets the flag of the whole choice, and a function that takes how to compute the result. *)
  type 'a base =
    {isReady : unit -> bool, perform : unit -> 'a,
     register : bool ref * ((unit -> 'a) -> next) -> unit}

  datatype 'a event =
      Base of 'a base
    | Choose of 'a event list
    | Guard of unit -> 'a event
    | WithNack of unit event -> 'a event

  (* The event of waiting in a queue, unless there is no need to. *)
  fun waiting (queue, offer, isReady, perform) =
    Base {isReady = isReady, perform = perform,
          register = fn (isOver, wake) =>
            Waiters_.add (queue,
                          Waiters_.Choosing (!current, offer, isOver, fn x => wake (fn () => x)))}

  (* An event that `register` arranges to wake as a sleeper. *)
  fun sleeping (isReady, register) =
    Base {isReady = isReady, perform = leave,
          register = fn (isOver, wake) =>
            let val task = Run (!current, fn () => wake ignore)
            in register {isOver = isOver, wake = fn () => (isOver := true; schedule task)}
            end}

  val never = Choose []
  val choose = Choose
  val guard = Guard
  val withNack = WithNack

  fun alwaysEvt x =
    Base {isReady = fn () => true, perform = fn () => (leave (); x), register = ignore}

  fun transform around event =
    case event of
      Base {isReady, perform, register} =>
        Base {isReady = isReady, perform = fn () => around perform,
              register = fn (isOver, wake) =>
                register (isOver, fn result => wake (fn () => around result))}
    | Choose events => Choose (map (transform around) events)
    | Guard make => Guard (transform around o make)
    | WithNack make => WithNack (transform around o make)

  fun wrap (event, f) = transform (fn result => f (result ())) event
  fun wrapHandler (event, handler) = transform (fn result => result () handle e => handler e) event

  (* A negative acknowledgement: whether it has been given, and who waits for that. *)
  type nack = bool ref * (unit, unit) Waiters_.queue

  (* Runs the guards. Gives each base event with the nacks that it lies within, and
     all the nacks. *)
  fun flatten (event, within : nack list, both as (bases, nacks)) =
    case event of
      Base base => ((base, within) :: bases, nacks)
    | Choose events => foldl (fn (each, both) => flatten (each, within, both)) both events
    | Guard make => flatten (make (), within, both)
    | WithNack make =>
        let
          val nack as (isGiven, queue) = (ref false, Waiters_.new ())
          val inner = make (waiting (queue, (), fn () => !isGiven, leave))
        in
          flatten (inner, nack :: within, (bases, nack :: nacks))
        end

  fun giveNacks (nacks, spared : nack list) =
    app (fn (isGiven, queue) =>
           if List.exists (fn (flag, _) => flag = isGiven) spared then ()
           else (isGiven := true; Waiters_.answerAll (queue, ())))
      nacks

  (* Among ready events the choice is pseudo-random, so that no pattern of calls can starve one. *)
  val seed = ref 0w1

  fun pick [only] = only
    | pick several =
        (seed := !seed * 0wx5851F42D4C957F2D + 0w1;
         List.nth (several, Word.toInt (Word.>> (!seed, 0w33)) mod length several))

  fun sync event =
    let
      val (reversed, nacks) = flatten (event, [], ([], []))
      val bases = rev reversed
      fun register thread =
        let val isOver = ref false
        in
          app (fn (base : 'a base, within) =>
                 #register base (isOver, fn result =>
                   (giveNacks (nacks, within); resume (thread, result))))
            bases
        end
    in
      enter ();
      case List.filter (fn (base : 'a base, _) => #isReady base ()) bases of
        [] => block register ()
      | ready =>
          let val (base, within) = pick ready
          in giveNacks (nacks, within); #perform base ()
          end
    end

  fun select events = sync (Choose events)

  fun timeOutEvt time =
    let val microseconds = Time_.clampedMicroseconds time
    in sleeping (fn () => microseconds <= 0, fn sleeper => setAlarm (microseconds, sleeper))
    end

  fun atTimeEvt time = Guard (fn () => timeOutEvt (Time.- (time, Time.now ())))
end
