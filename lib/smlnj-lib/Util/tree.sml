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

  (* How an update has changed the subtree that it has just rebuilt. *)
  datatype change = SameKeys | SameHeight | NewHeight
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
  fun join (l, k, v, r) =
    case (view l, view r) of
      (Node (hl, ll, lk, lv, lr), Node (hr, rl, rk, rv, rr)) =>
        if hl > hr + 1 then balance (ll, lk, lv, join (lr, k, v, r))
        else if hr > hl + 1 then balance (join (l, k, v, rl), rk, rv, rr)
        else node (Int.max (hl, hr) + 1, l, k, v, r)
    | (Node (_, ll, lk, lv, lr), Leaf) => balance (ll, lk, lv, join (lr, k, v, r))
    | (Leaf, Node (_, rl, rk, rv, rr)) => balance (join (l, k, v, rl), rk, rv, rr)
    | (Leaf, Leaf) => node (1, l, k, v, r)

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
    case view l of
      Leaf => r
    | Node _ => case first r of NONE => l | SOME (k, v) => join (l, k, v, withoutFirst r)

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

  (* An update rebalances only until a subtree keeps its height. Above that it just copies. *)
  fun settle (change, h, l, k, v, r) =
    let val tree = balance (l, k, v, r)
    in if height tree = h then change := SameHeight else (); tree
    end

  fun rebuild (change, h, l, k, v, r) =
    case !change of NewHeight => settle (change, h, l, k, v, r) | _ => node (h, l, k, v, r)

  (* From here on, a collection is a pair of a count of entries and a tree. *)
  fun insertWith combine ((count, root), key, item) =
    let
      val change = ref NewHeight
      fun into tree =
        case view tree of
          Leaf => node (1, leaf, key, item, leaf)
        | Node (h, l, k, v, r) =>
            case compare (key, k) of
              LESS => rebuild (change, h, into l, k, v, r)
            | GREATER => rebuild (change, h, l, k, v, into r)
            | EQUAL => (change := SameKeys; node (h, l, key, combine (key, v, item), r))
      val tree = into root
    in
      (case !change of SameKeys => count | _ => count + 1, tree)
    end

  fun insert (collection, key, item) = insertWith #3 (collection, key, item)

  fun remove ((count, root), key) =
    let
      val change = ref NewHeight
      val removed = ref NONE
      fun from tree =
        case view tree of
          Leaf => (change := SameKeys; tree)
        | Node (h, l, k, v, r) =>
            case compare (key, k) of
              LESS => rebuild (change, h, from l, k, v, r)
            | GREATER => rebuild (change, h, l, k, v, from r)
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

  fun joinOptional (l, k, SOME v, r) = join (l, k, v, r)
    | joinOptional (l, _, NONE, r) = append (l, r)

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

  (* A tree of the next `count` entries, whose keys must ascend. *)
  fun build (count, next) =
    let
      fun loop 0 = leaf
        | loop n =
            let
              val half = Int.quot (n, 2)
              val l = loop half
              val (k, v) = next ()
            in
              node (height l + 1, l, k, v, loop (n - half - 1))
            end
    in
      (count, loop count)
    end

  (* The entries below the key, its item, and the entries above. *)
  fun split (tree, key) =
    case view tree of
      Leaf => (leaf, NONE, leaf)
    | Node (_, l, k, v, r) =>
        case compare (key, k) of
          LESS =>
            let val (below, item, above) = split (l, key)
            in (below, item, join (above, k, v, r))
            end
        | GREATER =>
            let val (below, item, above) = split (r, key)
            in (join (l, k, v, below), item, above)
            end
        | EQUAL => (l, SOME v, r)

  (* Visits keys in ascending order. A whole subtree that meets nothing in the other tree goes to
     `onlyLeft` or `onlyRight`, so the time is O(m log (n / m)) if those take none. *)
  fun merge (onlyLeft, entry, onlyRight) =
    let
      fun loop (left, right) =
        case (view left, view right) of
          (Leaf, _) => onlyRight right
        | (_, Leaf) => onlyLeft left
        | (Node (_, l, k, v, r), _) =>
            let
              val (below, other, above) = split (right, k)
              val l = loop (l, below)
              val item = entry (k, v, other)
            in
              joinOptional (l, k, item, loop (r, above))
            end
    in
      loop
    end

  fun unionWith combine ((m, left), (n, right)) =
    let
      val count = ref (m + n)
      fun entry (_, v, NONE) = SOME v
        | entry (k, v, SOME w) = (count := !count - 1; SOME (combine (k, v, w)))
      val tree = merge (fn l => l, entry, fn r => r) (left, right)
    in
      (!count, tree)
    end

  fun intersectWith combine ((_, left), (_, right)) =
    let
      val count = ref 0
      fun entry (_, _, NONE) = NONE
        | entry (k, v, SOME w) = (count := !count + 1; SOME (combine (k, v, w)))
      val tree = merge (fn _ => leaf, entry, fn _ => leaf) (left, right)
    in
      (!count, tree)
    end

  fun difference ((m, left), (_, right)) =
    let
      val count = ref m
      fun entry (_, v, NONE) = SOME v
        | entry (_, _, SOME _) = (count := !count - 1; NONE)
      val tree = merge (fn l => l, entry, fn _ => leaf) (left, right)
    in
      (!count, tree)
    end

  fun mergeWith combine ((_, left), (_, right)) =
    let
      val count = ref 0
      fun counted (n, tree) = (count := !count + n; tree)
      fun onlyLeft tree = counted (mapPartial (fn (k, v) => combine (k, SOME v, NONE)) tree)
      fun onlyRight tree = counted (mapPartial (fn (k, w) => combine (k, NONE, SOME w)) tree)
      fun entry (k, v, other) =
        case combine (k, SOME v, other) of NONE => NONE | item => counted (1, item)
      val tree = merge (onlyLeft, entry, onlyRight) (left, right)
    in
      (!count, tree)
    end

  fun descend (tree, rest) =
    case view tree of Leaf => rest | Node (_, l, k, v, r) => descend (l, At (k, v, r, rest))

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
      if 8 * m < n then all (fn (k, v) => test (v, find (right, k))) left
      else loop (descend (left, Done), descend (right, Done))
    end
end
