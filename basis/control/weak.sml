(* Weak references, and finalisers that are built on them. *)

signature MLTON_WEAK =
sig
  type 'a t

  val get : 'a t -> 'a option
  val new : 'a -> 'a t
end

structure MLtonWeak_ :> MLTON_WEAK =
struct
  type 'a t = int ref

  fun new (value : 'a) : 'a t = _primitive "weak_new" value

  fun get (weak : 'a t) : 'a option =
    let val found : int ref = _primitive "weak_get" weak
    in if _primitive "identical" (found, weak) then NONE else SOME (_primitive "cast" found)
    end
end

signature WEAK =
sig
  type 'a weak
  val weak : 'a -> 'a weak
  val strong : 'a weak -> 'a option

  type weak'
  val weak' : 'a -> weak'
  val strong' : weak' -> bool
end

structure Weak_ :> WEAK =
struct
  type 'a weak = 'a MLtonWeak_.t
  val weak = MLtonWeak_.new
  val strong = MLtonWeak_.get

  type weak' = exn weak
  fun weak' value : weak' = _primitive "cast" (weak value)
  fun strong' weak = isSome (strong weak)
end

signature MLTON_FINALIZABLE =
sig
  type 'a t

  val addFinalizer : 'a t * ('a -> unit) -> unit
  val finalizeBefore : 'a t * 'b t -> unit
  val new : 'a -> 'a t
  val touch : 'a t -> unit
  val withValue : 'a t * ('a -> 'b) -> 'b
end

structure Finalizable_ :> MLTON_FINALIZABLE =
struct
  open Interruptions_

  (* The finalisers, newest first, run once nothing can reach the key. *)
  type finalizers = (unit -> unit) list ref
  type 'a t = {key : unit ref, value : 'a, finalizers : finalizers}
  type entry = unit ref MLtonWeak_.t * finalizers

  (* The old have been looked at once, and are looked at again only after a full collection. *)
  val young : entry list ref = ref []
  val old : entry list ref = ref []
  val seen = ref (0, 0) (* The counts of collections, and of full ones. *)

  fun isAlive (key, _) = isSome (MLtonWeak_.get key)

  (* True if any ran. *)
  fun finalize isFull =
    let
      val (alive, dead) = List.partition isAlive (if isFull then !young @ !old else !young)
    in
      atomicBegin ();
      young := [];
      old := (if isFull then alive else alive @ !old);
      app (fn (_, finalizers) => app (fn finalizer => finalizer ()) (!finalizers)) dead;
      atomicEnd ();
      not (null dead)
    end

  fun check () =
    let val ((all, full), counts as (allNow, fullNow)) = (!seen, (collectionCount (), fullCount ()))
    in
      if allNow = all andalso fullNow = full then ()
      else (seen := counts; ignore (finalize (fullNow <> full)))
    end

  fun finalizeAtExit () =
    if null (!young) andalso null (!old) then ()
    else (_primitive "gc_collect" (); if finalize true then finalizeAtExit () else ())

  val isWatched = ref false

  fun new value =
    let val (key, finalizers) = (ref (), ref [])
    in
      if !isWatched then () else OS.Process.atExit finalizeAtExit;
      watch (isWatched, check);
      young := (MLtonWeak_.new key, finalizers) :: !young;
      {key = key, value = value, finalizers = finalizers}
    end

  fun touch ({key, ...} : 'a t) = _primitive "keep_alive" key

  fun addFinalizer (item as {value, finalizers, ...} : 'a t, finalizer) =
    (finalizers := (fn () => finalizer value) :: !finalizers; touch item)

  fun finalizeBefore (first, {key, ...} : 'b t) =
    addFinalizer (first, fn _ => _primitive "keep_alive" key)

  fun withValue (item : 'a t, use) =
    (use (#value item) handle failure => (touch item; raise failure)) before touch item
end
