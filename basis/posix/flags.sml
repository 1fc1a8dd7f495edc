(* `all` may have more bits than the standard names, so that the system's own flags pass through. *)
functor BitFlags_ (val all : word) =
struct
  datatype flags = Flags of word

  fun toWord (Flags bits) = bits
  fun fromWord bits = Flags (Word.andb (bits, all))
  fun toInt (Flags bits) = Word.toIntX bits
  fun ofInt number = fromWord (Word.fromInt number)

  fun flags sets = Flags (foldl (fn (Flags bits, sum) => Word.orb (bits, sum)) 0w0 sets)
  fun intersect sets = Flags (foldl (fn (Flags bits, common) => Word.andb (bits, common)) all sets)
  fun clear (Flags unwanted, Flags bits) = Flags (Word.andb (Word.notb unwanted, bits))
  fun allSet (Flags wanted, Flags bits) = Word.andb (wanted, bits) = wanted
  fun anySet (Flags wanted, Flags bits) = Word.andb (wanted, bits) <> 0w0

  val all = Flags all
end
