(* A cache under churn. Most requests are for a few keys; each miss evicts its bucket's oldest
   entry, so old objects die at random and new ones hang from an old array. *)
type entry = {key : int, page : string, links : int list}

val ways = 4
val size = Workload.count (ways * 176)
val buckets : entry list array = Array.array (size, [])

fun render key : entry =
  { key = key
  , page = StringCvt.padLeft #"." (40 + key mod 40) (Int.toString key)
  , links = List.tabulate (4, fn n => key + n)
  }

fun fetch key =
  let val bucket = Array.sub (buckets, key mod size)
  in
    case List.find (fn entry => #key entry = key) bucket of
      SOME entry => entry
    | NONE =>
        let
          val entry = render key
          val kept = List.take (bucket, Int.min (ways - 1, length bucket))
        in Array.update (buckets, key mod size, entry :: kept); entry end
  end

fun request key =
  let val {page, links, ...} = fetch key
  in Workload.note (String.size page + hd links) end

val () = Workload.repeat (ways * size) request
val () = Workload.repeat (8 * ways * size) (fn n =>
  request (Workload.random (if n mod 2 = 0 then size div 4 else 16 * ways * size)))
val () = Workload.finish ()
