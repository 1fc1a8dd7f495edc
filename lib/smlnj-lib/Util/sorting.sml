signature LIST_SORT =
sig
  val sort : ('a * 'a -> bool) -> 'a list -> 'a list
  val uniqueSort : ('a * 'a -> order) -> 'a list -> 'a list
  val sorted : ('a * 'a -> bool) -> 'a list -> bool
end

(* A stable merge sort of the runs that the list already has. Each round of merging reverses its
   runs, and the next round undoes that, so every loop is a tail call and no list is reversed. *)
structure ListMergeSort : LIST_SORT =
struct
  fun sort greater items =
    let
      (* Two ascending runs, of which the first came earlier, make one that descends. *)
      fun mergeUp (x, xs, y, ys, merged) =
        if greater (x, y) then
          case ys of
            next :: rest => mergeUp (x, xs, next, rest, y :: merged)
          | [] => List.revAppend (xs, x :: y :: merged)
        else
          case xs of
            next :: rest => mergeUp (next, rest, y, ys, x :: merged)
          | [] => List.revAppend (ys, y :: x :: merged)

      fun mergeDown (x, xs, y, ys, merged) =
        if greater (x, y) then
          case xs of
            next :: rest => mergeDown (next, rest, y, ys, x :: merged)
          | [] => List.revAppend (ys, y :: x :: merged)
        else
          case ys of
            next :: rest => mergeDown (x, xs, next, rest, y :: merged)
          | [] => List.revAppend (xs, x :: y :: merged)

      (* The runs descend, and the last comes first. *)
      fun rising (top, below, [], runs, count) = ((top :: below) :: runs, count + 1)
        | rising (top, below, x :: rest, runs, count) =
            if not (greater (top, x)) then rising (x, top :: below, rest, runs, count)
            else if null below then falling (x, [top], rest, runs, count)
            else rising (x, [], rest, (top :: below) :: runs, count + 1)

      and falling (least, above, [], runs, count) =
            (List.revAppend (above, [least]) :: runs, count + 1)
        | falling (least, above, x :: rest, runs, count) =
            if greater (least, x) then falling (x, least :: above, rest, runs, count)
            else rising (x, [], rest, List.revAppend (above, [least]) :: runs, count + 1)

      val (runs, count) =
        case items of x :: rest => rising (x, [], rest, [], 0) | [] => ([[]], 1)
      val waiting = ref runs
      fun take () = hd (!waiting) before waiting := tl (!waiting)

      (* Depth first, so that most merging happens within the cache. *)
      fun ascending 1 = rev (take ())
        | ascending n =
            case (descending (Int.quot (n, 2)), descending (n - Int.quot (n, 2))) of
              (y :: ys, x :: xs) => mergeDown (x, xs, y, ys, [])
            | _ => []

      and descending 1 = take ()
        | descending n =
            case (ascending (Int.quot (n, 2)), ascending (n - Int.quot (n, 2))) of
              (y :: ys, x :: xs) => mergeUp (x, xs, y, ys, [])
            | _ => []
    in
      ascending count
    end

  fun uniqueSort compare items =
    let
      fun unique (x, y :: rest, kept) =
            if compare (x, y) = EQUAL then unique (x, rest, kept) else unique (y, rest, x :: kept)
        | unique (x, [], kept) = List.revAppend (kept, [x])
    in
      case sort (fn pair => compare pair = GREATER) items of
        x :: rest => unique (x, rest, [])
      | [] => []
    end

  fun sorted greater (x :: (rest as y :: _)) = not (greater (x, y)) andalso sorted greater rest
    | sorted _ _ = true
end

(* The quicksort of Bentley and McIlroy's "Engineering a sort function". SML/NJ uses it too, so
   equal items end in the same order. *)
functor Quicksort_
  (type 'a elem
   type 'a array
   val length : 'a array -> int
   val sub : 'a array * int -> 'a elem
   val update : 'a array * int * 'a elem -> unit) =
struct
  fun sort compare items =
    let
      fun at i = sub (items, i)
      fun swap (i, j) = let val x = at i in update (items, i, at j); update (items, j, x) end
      fun swapMany (i, j, n) = if n > 0 then (swap (i, j); swapMany (i + 1, j + 1, n - 1)) else ()

      fun insertEach (start, i, stop) =
        if i >= stop then ()
        else
          let
            val x = at i
            fun sink j =
              if j > start andalso compare (at (j - 1), x) = GREATER then
                (update (items, j, at (j - 1)); sink (j - 1))
              else update (items, j, x)
          in
            sink i;
            insertEach (start, i + 1, stop)
          end

      fun median (a, b, c) =
        let fun less (i, j) = compare (at i, at j) = LESS
        in
          if less (a, b) then (if less (b, c) then b else if less (a, c) then c else a)
          else if less (c, b) then b
          else if less (a, c) then a
          else c
        end

      fun choosePivot (start, n) =
        let
          val (middle, last, d) = (start + Int.quot (n, 2), start + n - 1, Int.quot (n, 8))
        in
          if n <= 7 then middle
          else if n <= 40 then median (start, middle, last)
          else
            median (median (start, start + d, start + 2 * d),
                    median (middle - d, middle, middle + d),
                    median (last - 2 * d, last - d, last))
        end

      fun range (start, n) =
        if n < 7 then insertEach (start, start + 1, start + n)
        else
          let
            val () = swap (start, choosePivot (start, n))
            val (pivot, stop) = (at start, start + n)

            (* Items below `a` and above `d` equal the pivot. From `b` to `c` is still unseen. *)
            fun up (a, b, c, d) =
              if b > c then finish (a, b, c, d)
              else
                case compare (at b, pivot) of
                  LESS => up (a, b + 1, c, d)
                | EQUAL => (swap (a, b); up (a + 1, b + 1, c, d))
                | GREATER => down (a, b, c, d)

            and down (a, b, c, d) =
              if b > c then finish (a, b, c, d)
              else
                case compare (at c, pivot) of
                  GREATER => down (a, b, c - 1, d)
                | EQUAL => (swap (c, d); down (a, b, c - 1, d - 1))
                | LESS => (swap (b, c); up (a, b + 1, c - 1, d))

            and finish (a, b, c, d) =
              let
                val (below, above) = (b - a, d - c)
                val (low, high) = (Int.min (a - start, below), Int.min (above, stop - d - 1))
              in
                swapMany (start, b - low, low);
                swapMany (b, stop - high, high);
                range (start, below);
                range (stop - above, above)
              end
          in
            up (start + 1, start + 1, stop - 1, stop - 1)
          end
    in
      range (0, length items)
    end

  fun sorted compare items =
    let
      fun from i =
        i >= length items
        orelse compare (sub (items, i - 1), sub (items, i)) <> GREATER andalso from (i + 1)
    in
      from 1
    end
end

signature ARRAY_SORT =
sig
  val sort : ('a * 'a -> order) -> 'a array -> unit
  val sorted : ('a * 'a -> order) -> 'a array -> bool
end

structure ArrayQSort =
struct
  local structure Sort = Quicksort_ (open Array type 'a elem = 'a) in open Sort end

  type 'a array = 'a array
end

signature MONO_ARRAY_SORT =
sig
  structure A : MONO_ARRAY
  val sort : (A.elem * A.elem -> order) -> A.array -> unit
  val sorted : (A.elem * A.elem -> order) -> A.array -> bool
end

functor ArrayQSortFn (A : MONO_ARRAY) : MONO_ARRAY_SORT =
struct
  structure A = A
  structure Sort = Quicksort_ (open A type 'a elem = A.elem type 'a array = A.array)

  open Sort
end

functor BSearchFn (A : MONO_ARRAY) =
struct
  structure A = A

  fun bsearch compare (key, items) =
    let
      fun between (low, high) =
        if low > high then NONE
        else
          let
            val middle = low + Int.quot (high - low, 2)
            val item = A.sub (items, middle)
          in
            case compare (key, item) of
              LESS => between (low, middle - 1)
            | EQUAL => SOME (middle, item)
            | GREATER => between (middle + 1, high)
          end
    in
      between (0, A.length items - 1)
    end
end
