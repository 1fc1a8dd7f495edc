(* Lazy streams, which remember their items so that a repair can read tokens again. *)
structure Stream :> STREAM =
struct
  datatype 'a cell = Known of 'a * 'a cell ref | Unread of unit -> 'a
  type 'a stream = 'a cell ref

  fun streamify produce = ref (Unread produce)
  fun cons pair = ref (Known pair)

  fun get stream =
    case !stream of
      Known pair => pair
    | unread as Unread produce =>
        let val pair = (produce (), ref unread) in stream := Known pair; pair end
end
