signature MATCH_TREE =
sig
  datatype 'a match_tree = Match of 'a * 'a match_tree list
  val root : 'a match_tree -> 'a
  val nth : 'a match_tree * int -> 'a
  val map : ('a -> 'b) -> 'a match_tree -> 'b match_tree
  val app : ('a -> unit) -> 'a match_tree -> unit
  val foldl : ('a * 'b -> 'b) -> 'b -> 'a match_tree -> 'b
  val foldr : ('a * 'b -> 'b) -> 'b -> 'a match_tree -> 'b
  val find : ('a -> bool) -> 'a match_tree -> 'a option
  val num : 'a match_tree -> int
end

structure MatchTree : MATCH_TREE =
struct
  datatype 'a match_tree = Match of 'a * 'a match_tree list

  fun prepend (Match (x, children), rest) = x :: List.foldr prepend rest children
  fun preorder tree = prepend (tree, [])

  fun root (Match (x, _)) = x
  fun nth (tree, i) = List.nth (preorder tree, i)
  fun map f (Match (x, children)) = Match (f x, List.map (map f) children)
  fun app f tree = List.app f (preorder tree)
  fun foldl f initial tree = List.foldl f initial (preorder tree)
  fun foldr f initial tree = List.foldr f initial (preorder tree)
  fun find test tree = List.find test (preorder tree)
  fun num tree = length (preorder tree) - 1
end
