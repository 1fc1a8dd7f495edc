signature PROP_LIST =
sig
  type holder
  val newHolder : unit -> holder
  val hasProps : holder -> bool
  val clearHolder : holder -> unit
  val sameHolder : holder * holder -> bool
  val newProp :
    ('a -> holder) * ('a -> 'b)
    -> {peekFn : 'a -> 'b option, getFn : 'a -> 'b, setFn : 'a * 'b -> unit, clrFn : 'a -> unit}
  val newFlag : ('a -> holder) -> {getFn : 'a -> bool, setFn : 'a * bool -> unit}
end

(* Each property makes an exception of its own, which is what lets one list hold many types. *)
structure PropList :> PROP_LIST =
struct
  type holder = exn list ref

  fun newHolder () : holder = ref []
  fun hasProps holder = not (null (!holder))
  fun clearHolder holder = holder := []
  fun sameHolder (a : holder, b) = a = b

  fun newProp (holderOf : 'a -> holder, initial : 'a -> 'b) =
    let
      exception Property of 'b
      fun search [] = NONE
        | search (Property x :: _) = SOME x
        | search (_ :: rest) = search rest
      fun without [] = []
        | without (Property _ :: rest) = rest
        | without (other :: rest) = other :: without rest
      fun peek owner = search (!(holderOf owner))
      fun clear owner = let val holder = holderOf owner in holder := without (!holder) end
      fun set (owner, x) =
        let val holder = holderOf owner in holder := Property x :: without (!holder) end
      fun get owner =
        case peek owner of SOME x => x | NONE => let val x = initial owner in set (owner, x); x end
    in
      {peekFn = peek, getFn = get, setFn = set, clrFn = clear}
    end

  fun newFlag holderOf =
    let val {peekFn, setFn, clrFn, ...} = newProp (holderOf, ignore)
    in
      {getFn = isSome o peekFn,
       setFn = fn (owner, true) => setFn (owner, ()) | (owner, false) => clrFn owner}
    end
end
