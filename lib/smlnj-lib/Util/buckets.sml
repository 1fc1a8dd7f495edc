(* What all hash tables share: a power of two of chains. The sizes, the times of growth and the
   directions of the walks are those of SML/NJ, since programs can see the order of the entries. *)
structure Buckets_ =
struct
  datatype ('key, 'item) chain = End | Entry of word * 'key * 'item * ('key, 'item) chain

  (* `keys` is whatever the table needs in order to hash and compare them. *)
  type ('keys, 'key, 'item) table =
    {chains : ('key, 'item) chain array ref, count : int ref, keys : 'keys, missing : exn}

  val mostChains = 0x40000000

  fun new keys (hint, missing) : ('keys, 'key, 'item) table =
    let fun fit size = if size >= hint orelse size >= mostChains then size else fit (2 * size)
    in {chains = ref (Array.array (fit 32, End)), count = ref 0, keys = keys, missing = missing}
    end

  fun slot (hash, chains) = Word.toIntX (Word.andb (hash, Word.fromInt (Array.length chains) - 0w1))

  fun push (chains, hash, key, item) =
    let val i = slot (hash, chains)
    in Array.update (chains, i, Entry (hash, key, item, Array.sub (chains, i)))
    end

  fun grow ({chains, ...} : ('keys, 'key, 'item) table) =
    let
      val larger = Array.array (2 * Array.length (!chains), End)
      fun move End = ()
        | move (Entry (hash, key, item, rest)) = (push (larger, hash, key, item); move rest)
    in
      Array.app move (!chains);
      chains := larger
    end

  (* The key is not in the table yet. *)
  fun add (table as {chains, count, ...} : ('keys, 'key, 'item) table, hash, key, item) =
    (push (!chains, hash, key, item);
     count := !count + 1;
     if !count >= Array.length (!chains) andalso !count < mostChains then grow table else ())

  fun replaceFrom (Entry (hash, key, item, rest), depth, tail) =
        if depth = 0 then tail else Entry (hash, key, item, replaceFrom (rest, depth - 1, tail))
    | replaceFrom (End, _, tail) = tail

  fun numItems (table : ('keys, 'key, 'item) table) = !(#count table)

  fun clear ({chains, count, ...} : ('keys, 'key, 'item) table) =
    (Array.modify (fn _ => End) (!chains); count := 0)

  fun foldChain f =
    let
      fun loop (End, result) = result
        | loop (Entry (_, key, item, rest), result) = loop (rest, f (key, item, result))
    in
      loop
    end

  fun foldi f initial (table : ('keys, 'key, 'item) table) =
    Array.foldl (fn both => foldChain f both) initial (!(#chains table))

  fun fold f initial table = foldi (fn (_, item, result) => f (item, result)) initial table
  fun appi f table = foldi (fn (key, item, ()) => f (key, item)) () table
  fun app f table = appi (fn (_, item) => f item) table

  fun listed f (table : ('keys, 'key, 'item) table) =
    Array.foldr (foldChain (fn (key, item, rest) => f (key, item) :: rest)) [] (!(#chains table))

  fun listItems table = listed #2 table
  fun listItemsi table = listed (fn entry => entry) table

  fun mapChain f =
    let
      fun loop End = End
        | loop (Entry (hash, key, item, rest)) = Entry (hash, key, f (key, item), loop rest)
    in
      loop
    end

  fun withChains ({chains, count, keys, missing} : ('keys, 'key, 'a) table, f) =
    {chains = ref (Array.tabulate (Array.length (!chains), fn i => f (Array.sub (!chains, i)))),
     count = ref (!count), keys = keys, missing = missing}

  fun mapi f table = withChains (table, mapChain f)
  fun map f table = mapi (fn (_, item) => f item) table
  fun copy table = withChains (table, fn chain => chain)
  fun modifyi f (table : ('keys, 'key, 'item) table) = Array.modify (mapChain f) (!(#chains table))
  fun modify f table = modifyi (fn (_, item) => f item) table

  fun filteri keep ({chains, count, ...} : ('keys, 'key, 'item) table) =
    let
      val dropped = ref 0
      fun loop End = End
        | loop (Entry (hash, key, item, rest)) =
            if keep (key, item) then Entry (hash, key, item, loop rest)
            else (dropped := !dropped + 1; loop rest)
      (* The count stays right even if `keep` raises an exception. *)
      fun filtered chain = (dropped := 0; loop chain before count := !count - !dropped)
    in
      Array.modify filtered (!chains)
    end

  fun filter keep table = filteri (fn (_, item) => keep item) table

  fun bucketSizes (table : ('keys, 'key, 'item) table) =
    let fun size chain = foldChain (fn (_, _, n) => n + 1) (chain, 0)
    in Array.foldr (fn (chain, rest) => size chain :: rest) [] (!(#chains table))
    end
end

(* Adds the operations that look at keys. Where the functor's argument ignores `keys`, hashing and
   comparing are inlined. *)
functor KeyedBuckets_
  (type 'a key
   type 'a keys
   val hash : 'a keys * 'a key -> word
   val same : 'a keys * 'a key * 'a key -> bool) =
struct
  open Buckets_

  type ('a, 'item) keyed = ('a keys, 'a key, 'item) table

  fun search ({chains, keys, ...} : ('a, 'item) keyed, key, found, absent) =
    let
      val code = hash (keys, key)
      fun loop End = absent code
        | loop (Entry (h, k, item, rest)) =
            if h = code andalso same (keys, key, k) then found item else loop rest
    in
      loop (Array.sub (!chains, slot (code, !chains)))
    end

  fun find table key = search (table, key, SOME, fn _ => NONE)
  fun lookup table key = search (table, key, fn item => item, fn _ => raise #missing table)
  fun inDomain table key = search (table, key, fn _ => true, fn _ => false)

  (* `found` gets the hash, the item, the entries after it, and a function that replaces the chain
     from that entry on. *)
  fun edit ({chains = ref chains, keys, ...} : ('a, 'item) keyed, key, found, absent) =
    let
      val code = hash (keys, key)
      val i = slot (code, chains)
      val chain = Array.sub (chains, i)
      fun loop (End, _) = absent code
        | loop (Entry (h, k, item, rest), depth) =
            if h = code andalso same (keys, key, k) then
              found (code, item, rest,
                     fn tail => Array.update (chains, i, replaceFrom (chain, depth, tail)))
            else loop (rest, depth + 1)
    in
      loop (chain, 0)
    end

  fun insertWithi combine table (key, item) =
    edit (table, key,
          fn (code, old, rest, set) => set (Entry (code, key, combine (key, old, item), rest)),
          fn code => add (table, code, key, item))

  fun insertWith f table entry = insertWithi (fn (_, old, new) => f (old, new)) table entry
  fun insert table entry = insertWithi #3 table entry

  fun findAndRemove (table as {count, ...} : ('a, 'item) keyed) key =
    edit (table, key, fn (_, item, rest, set) => (set rest; count := !count - 1; SOME item),
          fn _ => NONE)

  fun remove table key =
    case findAndRemove table key of SOME item => item | NONE => raise #missing table
end
