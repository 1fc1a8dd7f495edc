signature HASH_CONS =
sig
  type 'a tbl
  type 'a obj = {nd : 'a, tag : word, hash : word}
  val new : {eq : 'a * 'a -> bool} -> 'a tbl
  val clear : 'a tbl -> unit
  val node : 'a obj -> 'a
  val tag : 'a obj -> word
  val same : 'a obj * 'a obj -> bool
  val compare : 'a obj * 'a obj -> order
  val cons0 : 'a tbl -> word * 'a -> 'a obj
  val cons1 : 'a tbl -> word * ('b obj -> 'a) -> 'b obj -> 'a obj
  val cons2 : 'a tbl -> word * ('b obj * 'c obj -> 'a) -> 'b obj * 'c obj -> 'a obj
  val cons3 :
    'a tbl -> word * ('b obj * 'c obj * 'd obj -> 'a) -> 'b obj * 'c obj * 'd obj -> 'a obj
  val cons4 :
    'a tbl -> word * ('b obj * 'c obj * 'd obj * 'e obj -> 'a)
    -> 'b obj * 'c obj * 'd obj * 'e obj -> 'a obj
  val cons5 :
    'a tbl -> word * ('b obj * 'c obj * 'd obj * 'e obj * 'f obj -> 'a)
    -> 'b obj * 'c obj * 'd obj * 'e obj * 'f obj -> 'a obj
  val consList : 'a tbl -> word * ('b obj list -> 'a) -> 'b obj list -> 'a obj
  val consR1 : 'a tbl -> word * ('b obj -> 'a) * ('c -> 'b obj) -> 'c -> 'a obj
  val consR2 : 'a tbl -> word * ('b obj * 'c obj -> 'a) * ('d -> 'b obj * 'c obj) -> 'd -> 'a obj
  val consR3 :
    'a tbl -> word * ('b obj * 'c obj * 'd obj -> 'a) * ('e -> 'b obj * 'c obj * 'd obj)
    -> 'e -> 'a obj
  val consR4 :
    'a tbl -> word * ('b obj * 'c obj * 'd obj * 'e obj -> 'a) * ('f
    -> 'b obj * 'c obj * 'd obj * 'e obj) -> 'f -> 'a obj
  val consR5 :
    'a tbl -> word * ('b obj * 'c obj * 'd obj * 'e obj * 'f obj -> 'a) * ('g
    -> 'b obj * 'c obj * 'd obj * 'e obj * 'f obj) -> 'g -> 'a obj
end

structure HashCons :> HASH_CONS =
struct
  type 'a obj = {nd : 'a, tag : word, hash : word}

  (* The key is a hash and a node. *)
  type 'a tbl = {objects : (word * 'a, 'a obj) HashTable.hash_table, nextTag : word ref}

  fun new {eq} : 'a tbl =
    {objects = HashTable.mkTable (#1, fn ((_, a), (_, b)) => eq (a, b)) (64, LibBase.NotFound),
     nextTag = ref 0w0}

  fun clear ({objects, nextTag} : 'a tbl) = (HashTable.clear objects; nextTag := 0w0)
  fun node (x : 'a obj) = #nd x
  fun tag (x : 'a obj) = #tag x
  fun same (a, b) = tag a = tag b
  fun compare (a, b) = Word.compare (tag a, tag b)

  fun cons0 ({objects, nextTag} : 'a tbl) (key as (hash, nd)) =
    case HashTable.find objects key of
      SOME known => known
    | NONE =>
        let val fresh = {nd = nd, tag = !nextTag, hash = hash}
        in nextTag := !nextTag + 0w1; HashTable.insert objects (key, fresh); fresh
        end

  fun over table (hash, make) (children, tags) =
    cons0 table (foldl (fn (t, h) => 0w1000003 * h + t) hash tags, make children)

  fun cons1 table how a = over table how (a, [tag a])
  fun cons2 table how (all as (a, b)) = over table how (all, [tag a, tag b])
  fun cons3 table how (all as (a, b, c)) = over table how (all, [tag a, tag b, tag c])
  fun cons4 table how (all as (a, b, c, d)) = over table how (all, [tag a, tag b, tag c, tag d])

  fun cons5 table how (all as (a, b, c, d, e)) =
    over table how (all, [tag a, tag b, tag c, tag d, tag e])

  fun consList table how all = over table how (all, map tag all)
  fun consR1 table (hash, make, parts) = cons1 table (hash, make) o parts
  fun consR2 table (hash, make, parts) = cons2 table (hash, make) o parts
  fun consR3 table (hash, make, parts) = cons3 table (hash, make) o parts
  fun consR4 table (hash, make, parts) = cons4 table (hash, make) o parts
  fun consR5 table (hash, make, parts) = cons5 table (hash, make) o parts
end

functor HashConsGroundFn (T : HASH_KEY) =
struct
  type hash_key = T.hash_key
  type obj = hash_key HashCons.obj

  local val table = HashCons.new {eq = T.sameKey}
  in fun mk x : obj = HashCons.cons0 table (T.hashVal x, x)
  end
end

structure HashConsAtom = HashConsGroundFn (AtomTable.Key)
structure HashConsInt = HashConsGroundFn (IntHashTable.Key)
structure HashConsWord = HashConsGroundFn (WordHashTable.Key)

structure HashConsString =
  HashConsGroundFn (type hash_key = string val hashVal = HashString.hashString val sameKey = op =)

structure HashConsBool =
struct
  type hash_key = bool
  type obj = bool HashCons.obj

  val hcFalse : obj = {nd = false, tag = 0w0, hash = 0w0}
  val hcTrue : obj = {nd = true, tag = 0w1, hash = 0w1}
  fun mk truth = if truth then hcTrue else hcFalse
end
