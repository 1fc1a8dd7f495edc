signature FIFO =
sig
  type 'a fifo
  exception Dequeue
  val empty : 'a fifo
  val isEmpty : 'a fifo -> bool
  val enqueue : 'a fifo * 'a -> 'a fifo
  val dequeue : 'a fifo -> 'a fifo * 'a
  val next : 'a fifo -> ('a * 'a fifo) option
  val delete : 'a fifo * ('a -> bool) -> 'a fifo
  val head : 'a fifo -> 'a
  val peek : 'a fifo -> 'a option
  val length : 'a fifo -> int
  val contents : 'a fifo -> 'a list
  val app : ('a -> unit) -> 'a fifo -> unit
  val map : ('a -> 'b) -> 'a fifo -> 'b fifo
  val foldl : ('a * 'b -> 'b) -> 'b -> 'a fifo -> 'b
  val foldr : ('a * 'b -> 'b) -> 'b -> 'a fifo -> 'b
end

structure Fifo :> FIFO =
struct
  (* The front, and the rear reversed. The front is empty only if both are, so `peek` is quick. *)
  type 'a fifo = 'a list * 'a list

  exception Dequeue

  val empty = ([], [])
  fun isEmpty (front, _) = null front

  fun enqueue (([], _), x) = ([x], [])
    | enqueue ((front, rear), x) = (front, x :: rear)

  fun next ([], _) = NONE
    | next ([x], rear) = SOME (x, (rev rear, []))
    | next (x :: front, rear) = SOME (x, (front, rear))

  fun dequeue queue = case next queue of SOME (x, rest) => (rest, x) | NONE => raise Dequeue
  fun peek (front, _) = case front of x :: _ => SOME x | [] => NONE
  fun head (front, _) = case front of x :: _ => x | [] => raise Dequeue
  fun length (front, rear) = List.length front + List.length rear
  fun contents (front, rear) = front @ rev rear

  (* Only the first such item goes, as in SML/NJ. *)
  fun delete (queue, isWanted) =
    let
      fun without [] = []
        | without (x :: rest) = if isWanted x then rest else x :: without rest
    in
      (without (contents queue), [])
    end

  fun foldl f initial (front, rear) = List.foldr f (List.foldl f initial front) rear
  fun foldr f initial (front, rear) = List.foldr f (List.foldl f initial rear) front
  fun app f queue = foldl (fn (x, ()) => f x) () queue
  fun map f queue = (List.map f (contents queue), [])
end

signature QUEUE =
sig
  type 'a queue
  exception Dequeue
  val mkQueue : unit -> 'a queue
  val clear : 'a queue -> unit
  val isEmpty : 'a queue -> bool
  val enqueue : 'a queue * 'a -> unit
  val dequeue : 'a queue -> 'a
  val next : 'a queue -> 'a option
  val delete : 'a queue * ('a -> bool) -> unit
  val head : 'a queue -> 'a
  val peek : 'a queue -> 'a option
  val length : 'a queue -> int
  val contents : 'a queue -> 'a list
  val app : ('a -> unit) -> 'a queue -> unit
  val map : ('a -> 'b) -> 'a queue -> 'b queue
  val foldl : ('a * 'b -> 'b) -> 'b -> 'a queue -> 'b
  val foldr : ('a * 'b -> 'b) -> 'b -> 'a queue -> 'b
end

structure Queue :> QUEUE =
struct
  type 'a queue = {front : 'a list ref, rear : 'a list ref} (* The rear is reversed. *)

  exception Dequeue = Fifo.Dequeue

  fun fromList items : 'a queue = {front = ref items, rear = ref []}
  fun mkQueue () = fromList []
  fun reset ({front, rear} : 'a queue, items) = (front := items; rear := [])
  fun clear queue = reset (queue, [])
  fun isEmpty ({front, rear} : 'a queue) = null (!front) andalso null (!rear)
  fun enqueue ({rear, ...} : 'a queue, x) = rear := x :: !rear
  fun contents ({front, rear} : 'a queue) = !front @ rev (!rear)
  fun length ({front, rear} : 'a queue) = List.length (!front) + List.length (!rear)

  (* The front, which is then empty only if the queue is. *)
  fun filled (queue as {front, rear} : 'a queue) =
    case !front of [] => (reset (queue, rev (!rear)); !front) | items => items

  fun peek queue = case filled queue of x :: _ => SOME x | [] => NONE
  fun next queue = case filled queue of x :: rest => (#front queue := rest; SOME x) | [] => NONE
  fun head queue = case peek queue of SOME x => x | NONE => raise Dequeue
  fun dequeue queue = case next queue of SOME x => x | NONE => raise Dequeue
  fun foldl f initial queue = List.foldl f initial (contents queue)
  fun foldr f initial queue = List.foldr f initial (contents queue)
  fun app f queue = List.app f (contents queue)
  fun map f queue = fromList (List.map f (contents queue))

  fun delete (queue, isWanted) =
    let val items = foldl (fn (x, fifo) => Fifo.enqueue (fifo, x)) Fifo.empty queue
    in reset (queue, Fifo.contents (Fifo.delete (items, isWanted)))
    end
end

signature PRIORITY =
sig
  type priority
  val compare : priority * priority -> order
  type item
  val priority : item -> priority
end

signature MONO_PRIORITYQ =
sig
  type item
  type queue
  val empty : queue
  val singleton : item -> queue
  val fromList : item list -> queue
  val insert : item * queue -> queue
  val remove : queue -> item * queue
  val next : queue -> (item * queue) option
  val findAndRemove : queue * (item -> bool) -> (item * queue) option
  val delete : queue * (item -> bool) -> queue
  val merge : queue * queue -> queue
  val numItems : queue -> int
  val isEmpty : queue -> bool
end

(* A leftist heap. The greatest priority leaves first, and equal ones in SML/NJ's order. *)
functor LeftPriorityQFn (P : PRIORITY) :> MONO_PRIORITYQ where type item = P.item =
struct
  type item = P.item

  (* A node's rank is the length of its right spine, which is never the longer one. *)
  datatype heap = Leaf | Node of int * item * heap * heap
  type queue = int * heap

  fun rank Leaf = 0
    | rank (Node (r, _, _, _)) = r

  fun node (x, a, b) =
    if rank a >= rank b then Node (rank b + 1, x, a, b) else Node (rank a + 1, x, b, a)

  fun meld (a, Leaf) = a
    | meld (Leaf, b) = b
    | meld (a as Node (_, x, aLeft, aRight), b as Node (_, y, bLeft, bRight)) =
        case P.compare (P.priority x, P.priority y) of
          GREATER => node (x, aLeft, meld (aRight, b))
        | _ => node (y, bLeft, meld (a, bRight))

  val empty = (0, Leaf)
  fun singleton x = (1, Node (1, x, Leaf, Leaf))
  fun numItems (count, _) = count
  fun isEmpty (count, _) = count = 0
  fun merge ((m, a), (n, b)) = (m + n, meld (a, b))
  fun insert (x, queue) = merge (singleton x, queue)

  fun next (_, Leaf) = NONE
    | next (count, Node (_, x, a, b)) = SOME (x, (count - 1, meld (a, b)))

  fun remove queue = case next queue of SOME both => both | NONE => raise Empty

  fun fromList items =
    let
      fun pairs (a :: b :: rest, merged) = pairs (rest, merge (a, b) :: merged)
        | pairs ([a], []) = a
        | pairs ([], []) = empty
        | pairs (odd, merged) = pairs (odd @ merged, [])
    in
      pairs (rev (map singleton items), [])
    end

  fun findAndRemove (queue, isWanted) =
    let
      fun loop (queue, passed) =
        case next queue of
          NONE => NONE
        | SOME (x, rest) =>
            if isWanted x then SOME (x, foldl insert rest passed) else loop (rest, x :: passed)
    in
      loop (queue, [])
    end

  fun delete ((_, heap), isWanted) =
    let
      fun kept (Leaf, items) = items
        | kept (Node (_, x, a, b), items) =
            kept (a, kept (b, if isWanted x then items else x :: items))
    in
      fromList (kept (heap, []))
    end
end
