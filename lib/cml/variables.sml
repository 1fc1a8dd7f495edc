signature SYNC_VAR =
sig
  exception Put

  type 'a ivar
  val iVar : unit -> 'a ivar
  val iPut : 'a ivar * 'a -> unit
  val iGet : 'a ivar -> 'a
  val iGetEvt : 'a ivar -> 'a CML.event
  val iGetPoll : 'a ivar -> 'a option
  val sameIVar : 'a ivar * 'a ivar -> bool

  type 'a mvar
  val mVar : unit -> 'a mvar
  val mVarInit : 'a -> 'a mvar
  val mPut : 'a mvar * 'a -> unit
  val mTake : 'a mvar -> 'a
  val mTakeEvt : 'a mvar -> 'a CML.event
  val mTakePoll : 'a mvar -> 'a option
  val mGet : 'a mvar -> 'a
  val mGetEvt : 'a mvar -> 'a CML.event
  val mGetPoll : 'a mvar -> 'a option
  val mSwap : 'a mvar * 'a -> 'a
  val mSwapEvt : 'a mvar * 'a -> 'a CML.event
  val sameMVar : 'a mvar * 'a mvar -> bool
end

structure SyncVar :> SYNC_VAR =
struct
  open Scheduler_

  exception Put

  (* A reader offers a function from the value that it reads to what it leaves in the variable. *)
  type 'a mvar = {contents : 'a option ref, readers : ('a -> 'a option, 'a) Waiters_.queue}
  type 'a ivar = 'a mvar

  fun mVar () : 'a mvar = {contents = ref NONE, readers = Waiters_.new ()}
  fun mVarInit x : 'a mvar = {contents = ref (SOME x), readers = Waiters_.new ()}
  fun sameMVar (a : 'a mvar, b : 'a mvar) = #contents a = #contents b

  fun mPut ({contents, readers} : 'a mvar, x) =
    let
      fun serve (SOME x) =
            if Waiters_.isAnyone readers then serve (Waiters_.answer (readers, x) x) else SOME x
        | serve NONE = NONE
    in
      enter ();
      if isSome (!contents) then (leave (); raise Put)
      else if Waiters_.isAnyone readers then (contents := serve (SOME x); yield ())
      else (contents := SOME x; leave ())
    end

  fun readNow (contents, left) =
    let val x = valOf (!contents) in contents := left x; leave (); x end

  fun read left ({contents, readers} : 'a mvar) =
    (enter ();
     if isSome (!contents) then readNow (contents, left) else Waiters_.wait (readers, left))

  fun readPoll left ({contents, ...} : 'a mvar) =
    (enter (); if isSome (!contents) then SOME (readNow (contents, left)) else (leave (); NONE))

  fun readEvt left ({contents, readers} : 'a mvar) =
    CML_.fromEvent
      (Events_.waiting (readers, left, fn () => isSome (!contents),
                        fn () => readNow (contents, left)))

  fun nothing _ = NONE
  fun mTake variable = read nothing variable
  fun mTakeEvt variable = readEvt nothing variable
  fun mTakePoll variable = readPoll nothing variable
  fun mGet variable = read SOME variable
  fun mGetEvt variable = readEvt SOME variable
  fun mGetPoll variable = readPoll SOME variable
  fun mSwap (variable, x) = read (fn _ => SOME x) variable
  fun mSwapEvt (variable, x) = readEvt (fn _ => SOME x) variable

  val iVar = mVar
  val iPut = mPut
  val iGet = mGet
  val iGetEvt = mGetEvt
  val iGetPoll = mGetPoll
  val sameIVar = sameMVar
end
