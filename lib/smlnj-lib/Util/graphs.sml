signature GRAPH_SCC =
sig
  structure Nd : ORD_KEY
  type node = Nd.ord_key
  datatype component = SIMPLE of node | RECURSIVE of node list
  val topOrder' : {roots : node list, follow : node -> node list} -> component list
  val topOrder : {root : node, follow : node -> node list} -> component list
end

(* Tarjan's strongly connected components. *)
functor GraphSCCFn (Nd : ORD_KEY) :> GRAPH_SCC where type Nd.ord_key = Nd.ord_key =
struct
  structure Nd = Nd
  structure Map = RedBlackMapFn (Nd)

  type node = Nd.ord_key
  datatype component = SIMPLE of node | RECURSIVE of node list

  val finished = valOf Int.maxInt

  fun topOrder' {roots, follow} =
    let
      val numbers = ref Map.empty (* In order of discovery, until a node's component is complete. *)
      val stack = ref []
      val components = ref []

      fun popTo (number, members) =
        case !stack of
          (node, cell) :: rest =>
            if !cell < number then members
            else (cell := finished; stack := rest; popTo (number, node :: members))
        | [] => members

      (* The least number of an unfinished node that this one reaches. *)
      fun visit node =
        case Map.find (!numbers, node) of
          SOME cell => !cell
        | NONE =>
            let
              val number = Map.numItems (!numbers)
              val cell = ref number
              val () =
                (numbers := Map.insert (!numbers, node, cell); stack := (node, cell) :: !stack)
              val least = foldr (fn (next, n) => Int.min (n, visit next)) finished (follow node)
            in
              if least < number then least
              else
                let val members = popTo (number, [])
                in
                  components :=
                    (if least = number then RECURSIVE members else SIMPLE node) :: !components;
                  finished
                end
            end
    in
      app (ignore o visit) (rev roots);
      !components
    end

  fun topOrder {root, follow} = topOrder' {roots = [root], follow = follow}
end

signature UREF =
sig
  type 'a uref
  val uRef : 'a -> 'a uref
  val equal : 'a uref * 'a uref -> bool
  val !! : 'a uref -> 'a
  val update : 'a uref * 'a -> unit
  val unify : ('a * 'a -> 'a) -> 'a uref * 'a uref -> bool
  val union : 'a uref * 'a uref -> bool
  val link : 'a uref * 'a uref -> bool
end

(* Union-find, by rank and with path compression. *)
structure URef : UREF =
struct
  datatype 'a state = Root of 'a * int | Link of 'a uref
  withtype 'a uref = 'a state ref

  fun uRef x = ref (Root (x, 0))

  (* The root, with its contents and rank. *)
  fun find cell =
    case !cell of
      Root (x, rank) => (cell, x, rank)
    | Link parent =>
        case !parent of
          Root (x, rank) => (parent, x, rank)
        | grandparent => (cell := grandparent; find parent)

  fun equal (a, b) = #1 (find a) = #1 (find b)
  fun !! cell = #2 (find cell)
  fun update (cell, x) = let val (root, _, rank) = find cell in root := Root (x, rank) end

  fun merge choose (a, b) =
    let
      val ((p, x, m), (q, y, n)) = (find a, find b)
      val z = choose (x, y, m > n)
    in
      if p = q then p := Root (z, m)
      else if m > n then (p := Root (z, m); q := Link p)
      else (q := Root (z, Int.max (n, m + 1)); p := Link q);
      p <> q
    end

  fun unify f cells = merge (fn (x, y, _) => f (x, y)) cells
  fun union cells = merge (fn (x, y, isFirstLarger) => if isFirstLarger then x else y) cells
  fun link cells = merge #2 cells
end

structure SimpleURef : UREF = struct open URef val union = link end
