signature ATOM =
sig
  type atom
  val atom : string -> atom
  val atom' : substring -> atom
  val toString : atom -> string
  val same : atom * atom -> bool
  val sameAtom : atom * atom -> bool
  val compare : atom * atom -> order
  val lexCompare : atom * atom -> order
  val hash : atom -> word
end

structure Atom :> ATOM =
struct
  type atom = {hash : word, text : string}

  (* The items are the atoms themselves. *)
  val table : (unit, unit, atom) Buckets_.table = Buckets_.new () (64, LibBase.NotFound)

  fun intern (hash, matches, text) =
    let
      val chains = !(#chains table)
      fun loop (Buckets_.Entry (h, (), atom : atom, rest)) =
            if h = hash andalso matches (#text atom) then atom else loop rest
        | loop Buckets_.End =
            let val atom = {hash = hash, text = text ()}
            in Buckets_.add (table, hash, (), atom); atom
            end
    in
      loop (Array.sub (chains, Buckets_.slot (hash, chains)))
    end

  fun atom text = intern (HashString.hashString text, fn known => known = text, fn () => text)

  fun atom' part =
    intern (HashString.hashSubstring part,
            fn known => size known = Substring.size part andalso Substring.isPrefix known part,
            fn () => Substring.string part)

  fun toString (a : atom) = #text a
  fun hash (a : atom) = #hash a
  fun same (a, b) = hash a = hash b andalso toString a = toString b
  val sameAtom = same
  fun lexCompare (a, b) = String.compare (toString a, toString b)

  fun compare (a, b) =
    if hash a < hash b then LESS else if hash a > hash b then GREATER else lexCompare (a, b)
end
