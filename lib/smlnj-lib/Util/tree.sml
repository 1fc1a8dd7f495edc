(* The AVL tree behind every ordered map and set.

   The algorithms see nodes only through `view` and `node`, so that a set's nodes need no field
   for an item. The optimiser inlines both, and no `shape` is ever built. *)

structure TreeShape_ =
struct
  (* A node's first field is its height. Those of its two subtrees differ by at most one. *)
  datatype ('tree, 'key, 'item) shape = Leaf | Node of int * 'tree * 'key * 'item * 'tree

  (* What a walk in ascending order has left: an entry, its right subtree, and the rest. *)
  datatype ('tree, 'key, 'item) cursor =
    Done | At of 'key * 'item * 'tree * ('tree, 'key, 'item) cursor
end

functor Tree_
  (type key
   type 'a item
   type 'a tree
   val compare : key * key -> order
   val leaf : 'a tree
   val node : int * 'a tree * key * 'a item * 'a tree -> 'a tree
   val view : 'a tree -> ('a tree, key, 'a item) TreeShape_.shape) =
struct
  open TreeShape_

  fun height tree = case view tree of Leaf => 0 | Node (h, _, _, _, _) => h
  fun make (l, k, v, r) = node (Int.max (height l, height r) + 1, l, k, v, r)

  fun rotateRight (left, k, v, r) =
    case view left of
      Leaf => make (left, k, v, r)
    | Node (_, outer, lk, lv, inner) =>
        case view inner of
          Leaf => make (outer, lk, lv, make (inner, k, v, r))
        | Node (h, a, ik, iv, b) =>
            if h > height outer then make (make (outer, lk, lv, a), ik, iv, make (b, k, v, r))
            else make (outer, lk, lv, make (inner, k, v, r))

  fun rotateLeft (l, k, v, right) =
    case view right of
      Leaf => make (l, k, v, right)
    | Node (_, inner, rk, rv, outer) =>
        case view inner of
          Leaf => make (make (l, k, v, inner), rk, rv, outer)
        | Node (h, a, ik, iv, b) =>
            if h > height outer then make (make (l, k, v, a), ik, iv, make (b, rk, rv, outer))
            else make (make (l, k, v, inner), rk, rv, outer)

  (* The heights of `l` and `r` differ by at most two. *)
  fun balance (l, k, v, r) =
    let val (hl, hr) = (height l, height r)
    in
      if hl > hr then (if hl > hr + 1 then rotateRight (l, k, v, r) else node (hl + 1, l, k, v, r))
      else if hr > hl + 1 then rotateLeft (l, k, v, r)
      else node (hr + 1, l, k, v, r)
    end

  (* Their heights may differ by any amount. *)
  fun joinUneven (l, k, v, r) =
    if height l > height r + 2 then
      case view l of
        Node (_, ll, lk, lv, lr) => balance (ll, lk, lv, joinUneven (lr, k, v, r))
      | Leaf => r
    else if height r > height l + 2 then
      case view r of
        Node (_, rl, rk, rv, rr) => balance (joinUneven (l, k, v, rl), rk, rv, rr)
      | Leaf => l
    else balance (l, k, v, r)

  fun join (l, k, v, r) =
    let val (hl, hr) = (height l, height r)
    in
      if hl = hr orelse hl = hr + 1 then node (hl + 1, l, k, v, r)
      else if hr = hl + 1 then node (hr + 1, l, k, v, r)
      else joinUneven (l, k, v, r)
    end

  fun first tree =
    case view tree of
      Leaf => NONE
    | Node (_, l, k, v, _) => case view l of Leaf => SOME (k, v) | Node _ => first l

  fun last tree =
    case view tree of
      Leaf => NONE
    | Node (_, _, k, v, r) => case view r of Leaf => SOME (k, v) | Node _ => last r

  fun withoutFirst tree =
    case view tree of
      Leaf => tree
    | Node (_, l, k, v, r) => case view l of Leaf => r | Node _ => balance (withoutFirst l, k, v, r)

  fun append (l, r) =
    let
      fun withFirstOf tree =
        case view tree of
          Leaf => l
        | Node (_, least, k, v, _) =>
            case view least of Leaf => join (l, k, v, withoutFirst r) | Node _ => withFirstOf least
    in
      case view l of Leaf => r | Node _ => withFirstOf r
    end

  fun search (root, key, found, missing) =
    let
      fun loop tree =
        case view tree of
          Leaf => missing ()
        | Node (_, l, k, v, r) =>
            case compare (key, k) of LESS => loop l | GREATER => loop r | EQUAL => found v
    in
      loop root
    end

  fun find (tree, key) = search (tree, key, SOME, fn () => NONE)
  fun member (tree, key) = search (tree, key, fn _ => true, fn () => false)

  (* From here on, a collection is a pair of a count of entries and a tree. *)
  fun insertWith combine ((count, root), key, item) =
    let
      val total = ref (count + 1)
      (* While a subtree stays lower than its parent, the parent's height and balance hold. *)
      fun into tree =
        case view tree of
          Leaf => node (1, leaf, key, item, leaf)
        | Node (h, l, k, v, r) =>
            case compare (key, k) of
              LESS =>
                let val l = into l
                in if height l < h then node (h, l, k, v, r) else balance (l, k, v, r)
                end
            | GREATER =>
                let val r = into r
                in if height r < h then node (h, l, k, v, r) else balance (l, k, v, r)
                end
            | EQUAL => (total := !total - 1; node (h, l, key, combine (key, v, item), r))
      val tree = into root
    in
      (!total, tree)
    end

  fun insert (collection, key, item) = insertWith #3 (collection, key, item)

  fun remove ((count, root), key) =
    let
      val removed = ref NONE
      fun from tree =
        case view tree of
          Leaf => tree
        | Node (h, l, k, v, r) =>
            case compare (key, k) of
              LESS =>
                let val less = from l
                in if height less = height l then node (h, less, k, v, r) else join (less, k, v, r)
                end
            | GREATER =>
                let val less = from r
                in if height less = height r then node (h, l, k, v, less) else join (l, k, v, less)
                end
            | EQUAL => (removed := SOME v; append (l, r))
      val tree = from root
    in
      case !removed of SOME item => SOME ((count - 1, tree), item) | NONE => NONE
    end

  fun foldl f initial root =
    let
      fun loop (tree, result) =
        case view tree of
          Leaf => result
        | Node (_, l, k, v, r) => loop (r, f (k, v, loop (l, result)))
    in
      loop (root, initial)
    end

  fun foldr f initial root =
    let
      fun loop (tree, result) =
        case view tree of
          Leaf => result
        | Node (_, l, k, v, r) => loop (l, f (k, v, loop (r, result)))
    in
      loop (root, initial)
    end

  fun app f root =
    let
      fun loop tree =
        case view tree of Leaf => () | Node (_, l, k, v, r) => (loop l; f (k, v) : unit; loop r)
    in
      loop root
    end

  fun exists test root =
    let
      fun loop tree =
        case view tree of
          Leaf => false
        | Node (_, l, k, v, r) => loop l orelse test (k, v) orelse loop r
    in
      loop root
    end

  fun all test tree = not (exists (not o test) tree)

  fun map f root =
    let
      fun loop tree =
        case view tree of
          Leaf => leaf
        | Node (h, l, k, v, r) => node (h, loop l, k, f (k, v), loop r)
    in
      loop root
    end

  fun mapPartial f root =
    let
      val count = ref 0
      fun loop tree =
        case view tree of
          Leaf => leaf
        | Node (_, l, k, v, r) =>
            let val l = loop l
            in
              case f (k, v) of
                SOME v => (count := !count + 1; join (l, k, v, loop r))
              | NONE => append (l, loop r)
            end
      val tree = loop root
    in
      (!count, tree)
    end

  (* The keys of the items must descend. *)
  fun build entryOf items =
    let
      val rest = ref items
      fun loop 0 = leaf
        | loop n =
            let
              val r = loop (Int.quot (n, 2))
              val (k, v) = entryOf (hd (!rest)) before rest := tl (!rest)
            in
              node (height r + 1, loop (n - Int.quot (n, 2) - 1), k, v, r)
            end
      val count = length items
    in
      (count, loop count)
    end

  fun fromDescending entries = build (fn entry => entry) entries

  (* A bound on keys is a tree: the key of its root, or no bound at all if it is a leaf. *)
  fun isAbove (key, bound) =
    case view bound of Leaf => true | Node (_, _, k, _, _) => compare (key, k) = GREATER

  fun isBelow (key, bound) =
    case view bound of Leaf => true | Node (_, _, k, _, _) => compare (key, k) = LESS

  (* The smallest subtree that holds all the keys between two bounds. *)
  fun trim (tree, low, high) =
    case view tree of
      Leaf => tree
    | Node (_, l, k, _, r) =>
        if not (isAbove (k, low)) then trim (r, low, high)
        else if isBelow (k, high) then tree
        else trim (l, low, high)

  fun keepAbove (tree, low) =
    case view tree of
      Leaf => tree
    | Node (_, l, k, v, r) =>
        if isAbove (k, low) then join (keepAbove (l, low), k, v, r) else keepAbove (r, low)

  fun keepBelow (tree, high) =
    case view tree of
      Leaf => tree
    | Node (_, l, k, v, r) =>
        if isBelow (k, high) then join (l, k, v, keepBelow (r, high)) else keepBelow (l, high)

  (* Union and difference are Adams's hedge algorithms. Each walks the left tree in
     ascending order, with the right one trimmed to the same range, and stops where that is empty.
     So a small tree meets a large one quickly.

     Unless a tree is empty, `meet` passes `both` the root of the left one, and what the right one
     has below, at and above that root's key. *)
  fun meet (left, right, low, high, onlyLeft, onlyRight, both) =
    case view right of
      Leaf => onlyLeft ()
    | Node (h, rl, rk, w, rr) =>
        case view left of
          Leaf => onlyRight (h, rl, rk, w, rr)
        | Node (_, l, k, v, r) =>
            case compare (k, rk) of
              LESS => both (l, k, v, r, trim (rl, low, left), find (rl, k), right)
            | GREATER => both (l, k, v, r, right, find (rr, k), trim (rr, left, high))
            | EQUAL => both (l, k, v, r, trim (rl, low, leaf), SOME w, trim (rr, leaf, high))

  fun unionWith combine ((m, left), (n, right)) =
    let
      val count = ref (m + n)
      fun loop (left, right, low, high) =
        meet (left, right, low, high, fn () => left,
              fn (1, _, _, _, _) => right
               | (_, l, k, w, r) => join (keepAbove (l, low), k, w, keepBelow (r, high)),
              fn (l, k, v, r, below, other, above) =>
                join (loop (l, below, low, left), k,
                      case other of SOME w => (count := !count - 1; combine (k, v, w)) | NONE => v,
                      loop (r, above, left, high)))
      val tree = loop (left, right, leaf, leaf)
    in
      (!count, tree)
    end

  fun difference ((m, left), (_, right)) =
    let
      val count = ref m
      fun loop (left, right, low, high) =
        meet (left, right, low, high, fn () => left, fn _ => left,
              fn (l, k, v, r, below, other, above) =>
                let val (l, r) = (loop (l, below, low, left), loop (r, above, left, high))
                in if isSome other then (count := !count - 1; append (l, r)) else join (l, k, v, r)
                end)
      val tree = loop (left, right, leaf, leaf)
    in
      (!count, tree)
    end

  fun descend (tree, rest) =
    case view tree of Leaf => rest | Node (_, l, k, v, r) => descend (l, At (k, v, r, rest))

  (* Is it quicker to look up `m` keys among `n` than to walk through both? *)
  fun isFew (m, n) = 8 * m < n

  fun intersectWith combine ((m, left), (n, right)) =
    let
      fun add (k, SOME v, SOME w, found) = (k, combine (k, v, w)) :: found
        | add (_, _, _, found) = found
      fun loop (here as At (j, v, a, moreLeft), there as At (k, w, b, moreRight), found) =
            (case compare (j, k) of
               LESS => loop (descend (a, moreLeft), there, found)
             | GREATER => loop (here, descend (b, moreRight), found)
             | EQUAL =>
                 loop (descend (a, moreLeft), descend (b, moreRight),
                       (j, combine (j, v, w)) :: found))
        | loop (_, _, found) = found
    in
      fromDescending
        (if isFew (m, n) then foldl (fn (k, v, xs) => add (k, SOME v, find (right, k), xs)) [] left
         else if isFew (n, m) then
           foldl (fn (k, w, xs) => add (k, find (left, k), SOME w, xs)) [] right
         else loop (descend (left, Done), descend (right, Done), []))
    end

  fun mergeWith combine ((_, left), (_, right)) =
    let
      fun add (k, v, w, found) = case combine (k, v, w) of SOME x => (k, x) :: found | NONE => found
      fun loop (Done, Done, found) = found
        | loop (At (j, v, a, more), Done, found) =
            loop (descend (a, more), Done, add (j, SOME v, NONE, found))
        | loop (Done, At (k, w, b, more), found) =
            loop (Done, descend (b, more), add (k, NONE, SOME w, found))
        | loop (here as At (j, v, a, moreLeft), there as At (k, w, b, moreRight), found) =
            case compare (j, k) of
              LESS => loop (descend (a, moreLeft), there, add (j, SOME v, NONE, found))
            | GREATER => loop (here, descend (b, moreRight), add (k, NONE, SOME w, found))
            | EQUAL =>
                loop (descend (a, moreLeft), descend (b, moreRight), add (j, SOME v, SOME w, found))
    in
      fromDescending (loop (descend (left, Done), descend (right, Done), []))
    end

  fun collate compareItems ((_, left), (_, right)) =
    let
      fun loop (Done, Done) = EQUAL
        | loop (Done, At _) = LESS
        | loop (At _, Done) = GREATER
        | loop (At (j, v, a, moreLeft), At (k, w, b, moreRight)) =
            case (case compare (j, k) of EQUAL => compareItems (v, w) | unequal => unequal) of
              EQUAL => loop (descend (a, moreLeft), descend (b, moreRight))
            | unequal => unequal
    in
      loop (descend (left, Done), descend (right, Done))
    end

  (* Does each item on the left pass a test with the item that its key has on the right? *)
  fun allAgainst test ((m, left), (n, right)) =
    let
      fun loop (Done, _) = true
        | loop (At (_, v, a, more), Done) = test (v, NONE) andalso loop (descend (a, more), Done)
        | loop (here as At (j, v, a, moreLeft), there as At (k, w, b, moreRight)) =
            case compare (j, k) of
              LESS => test (v, NONE) andalso loop (descend (a, moreLeft), there)
            | GREATER => loop (here, descend (b, moreRight))
            | EQUAL => test (v, SOME w) andalso loop (descend (a, moreLeft), descend (b, moreRight))
    in
      if isFew (m, n) then all (fn (k, v) => test (v, find (right, k))) left
      else loop (descend (left, Done), descend (right, Done))
    end
end
