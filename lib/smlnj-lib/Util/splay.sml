signature SPLAY_TREE =
sig
  datatype 'a splay = SplayObj of {value : 'a, left : 'a splay, right : 'a splay} | SplayNil
  val splay : ('a -> order) * 'a splay -> order * 'a splay
  val join : 'a splay * 'a splay -> 'a splay
end

(* Sleator and Tarjan's operations, for programs that build their own splay trees. *)
structure SplayTree : SPLAY_TREE =
struct
  datatype 'a splay = SplayObj of {value : 'a, left : 'a splay, right : 'a splay} | SplayNil

  fun node (left, value, right) = SplayObj {value = value, left = left, right = right}

  (* `locate` compares a value with the one sought. The last value that it sees becomes the root. *)
  fun splay (_, SplayNil) = (GREATER, SplayNil)
    | splay (locate, SplayObj root) =
        let
          fun lift (order, {value = x, left, right}) =
            case (order, left, right) of
              (GREATER, SplayObj (child as {value = y, left = a, right = b}), _) =>
                (case (locate y, a, b) of
                   (GREATER, SplayObj next, _) =>
                     let val (found, l, z, r) = lift (locate (#value next), next)
                     in (found, l, z, node (r, y, node (b, x, right)))
                     end
                 | (found, _, _) =>
                     let val (found, l, z, r) = lift (found, child)
                     in (found, l, z, node (r, x, right))
                     end)
            | (LESS, _, SplayObj (child as {value = y, left = a, right = b})) =>
                (case (locate y, a, b) of
                   (LESS, _, SplayObj next) =>
                     let val (found, l, z, r) = lift (locate (#value next), next)
                     in (found, node (node (left, x, a), y, l), z, r)
                     end
                 | (found, _, _) =>
                     let val (found, l, z, r) = lift (found, child)
                     in (found, node (left, x, l), z, r)
                     end)
            | _ => (order, left, x, right)
          val (found, l, x, r) = lift (locate (#value root), root)
        in
          (found, node (l, x, r))
        end

  fun join (left, right) =
    case splay (fn _ => LESS, left) of
      (_, SplayObj {value, left, ...}) => node (left, value, right)
    | (_, SplayNil) => right
end
