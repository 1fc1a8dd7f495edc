signature RANDOM =
sig
  type rand
  val rand : int * int -> rand
  val fromList : NativeWord.word list -> rand
  val toBytes : rand -> Word8Vector.vector
  val fromBytes : Word8Vector.vector -> rand
  val toString : rand -> string
  val fromString : string -> rand
  val randNativeInt : rand -> NativeInt.int
  val randNativeWord : rand -> NativeWord.word
  val randInt : rand -> int
  val randWord : rand -> word
  val randNat : rand -> int
  val randReal : rand -> real
  val randRange : int * int -> rand -> int
end

(* Matsumoto and Nishimura's MT19937-64. Each 64-bit word is kept as its high and low halves, so
   that drawing a number allocates nothing. *)
structure Random :> RANDOM =
struct
  type rand = {high : word array, low : word array, next : int ref}

  infix 7 << >>
  infix 6 andb
  infix 5 orb xorb
  val (op <<, op >>, op andb, op orb, op xorb) = (Word.<<, Word.>>, Word.andb, Word.orb, Word.xorb)

  val words = 312
  val half = 0wxFFFFFFFF

  fun whole (high, low) = Word64.orb (Word64.<< (Word.toLarge high, 0w32), Word.toLarge low)

  fun fromWords (state, next) : rand =
    let
      fun halves shift =
        Array.tabulate (words, fn i => Word.fromLarge (Word64.>> (state i, shift)) andb half)
    in {high = halves 0w32, low = halves 0w0, next = ref next}
    end

  fun fromList seeds =
    let
      val seeds = Vector.fromList (if null seeds then [0w0] else seeds)
      val state : Word64.word array = Array.array (words, 0w19650218)
      fun spread (i, factor) =
        let val previous = Array.sub (state, i - 1)
        in Word64.xorb (previous, Word64.>> (previous, 0w62)) * factor
        end
      fun mix (i, factor, addend) =
        (Array.update (state, i, Word64.xorb (Array.sub (state, i), spread (i, factor)) + addend);
         if i + 1 < words then i + 1 else (Array.update (state, 0, Array.sub (state, i)); 1))
      fun seeding (i, step) =
        if step = Int.max (words, Vector.length seeds) then i
        else
          let val j = step mod Vector.length seeds
          in seeding (mix (i, 0w3935559000370003845, Vector.sub (seeds, j) + Word64.fromInt j),
                      step + 1)
          end
      fun stirring (_, 0) = ()
        | stirring (i, left) =
            stirring (mix (i, 0w2862933555777941757, Word64.fromInt (~i)), left - 1)
    in
      Array.modifyi
        (fn (0, x) => x | (i, _) => spread (i, 0w6364136223846793005) + Word64.fromInt i) state;
      stirring (seeding (1, 0), words - 1);
      Array.update (state, 0, 0wx8000000000000000);
      fromWords (fn i => Array.sub (state, i), words)
    end

  fun rand (a, b) = fromList [Word64.fromInt a, Word64.fromInt b]

  fun twist ({high, low, next} : rand) =
    let
      fun step i =
        if i = words then ()
        else
          let
            val after = if i + 1 < words then i + 1 else 0
            val far = if i < 156 then i + 156 else i - 156
            val h = Array.sub (high, i)
            val l = Array.sub (low, i) andb 0wx80000000 orb Array.sub (low, after) andb 0wx7FFFFFFF
            val odd = l andb 0w1
          in
            Array.update (high, i, Array.sub (high, far) xorb h >> 0w1 xorb (odd * 0wxB5026F5A));
            Array.update (low, i, Array.sub (low, far) xorb (l >> 0w1 orb (h andb 0w1) << 0w31)
                                  xorb (odd * 0wxA96619E9));
            step (i + 1)
          end
    in
      step 0;
      next := 0
    end

  (* Passes on the halves of the next word. *)
  fun draw (state as {high, low, next} : rand, use) =
    let
      val () = if !next >= words then twist state else ()
      val (h, l) = (Array.sub (high, !next), Array.sub (low, !next))
      val (h, l) =
        (h xorb h >> 0w29 andb 0wx55555555,
         l xorb (l >> 0w29 orb h << 0w3) andb 0wx55555555)
      val (h, l) =
        (h xorb (h << 0w17 orb l >> 0w15) andb 0wx71D67FFF, l xorb l << 0w17 andb 0wxEDA60000)
      val h = h xorb l << 0w5 andb 0wxFFF7EEE0
    in
      next := !next + 1;
      use (h, l xorb h >> 0w11)
    end

  fun randNativeWord state = draw (state, whole)

  fun randNativeInt state =
    Int64.fromLarge (Word64.toLargeInt (Word64.>> (randNativeWord state, 0w1)))

  fun randWord state = draw (state, fn (h, l) => h << 0w32 orb l)
  fun randInt state = Word.toIntX (randWord state)
  fun randNat state = Word.toIntX (randWord state >> 0w1)

  fun randReal state =
    draw (state, fn (h, l) => real (Word.toIntX (h << 0w21 orb l >> 0w11)) / 9007199254740992.0)

  fun randRange (low, high) =
    let
      val count = Word.fromInt high - Word.fromInt low + 0w1 (* Zero stands for 2^63. *)
      fun offset (h, l) =
        if count = 0w0 then h << 0w32 orb l
        else if count <= 0wx80000000 then ((h mod count) << 0w32 orb l) mod count
        else Word.fromLarge (whole (h, l) mod Word.toLarge count)
    in
      if high < low then LibBase.failure {module = "Random", func = "randRange", msg = "hi < lo"}
      else if high = low then fn _ => low
      else fn state => Word.toIntX (Word.fromInt low + draw (state, offset))
    end

  (* "MT64", then `next` in two bytes and each word in eight, least significant first. *)
  val magic = "MT64"
  val header = 6

  fun toBytes ({high, low, next} : rand) =
    let
      fun byte (w, place) = Word8.fromLarge (Word.toLarge (w >> Word.fromInt (8 * place)))
      fun stateByte (i, place) = byte (Array.sub (if place < 4 then low else high, i), place mod 4)
    in
      Word8Vector.tabulate (header + 8 * words, fn i =>
        if i < size magic then Byte.charToByte (String.sub (magic, i))
        else if i < header then byte (Word.fromInt (!next), i - size magic)
        else stateByte ((i - header) div 8, (i - header) mod 8))
    end

  fun invalid func = LibBase.failure {module = "Random", func = func, msg = "not a saved state"}

  fun fromBytes bytes =
    let
      fun number (start, count) =
        Word8VectorSlice.foldr (fn (byte, n) => n * 0w256 + Word8.toLarge byte) 0w0
          (Word8VectorSlice.slice (bytes, start, SOME count))
    in
      if Word8Vector.length bytes = header + 8 * words
         andalso String.isPrefix magic (Byte.bytesToString bytes)
      then fromWords (fn i => number (header + 8 * i, 8), Word64.toInt (number (size magic, 2)))
      else invalid "fromBytes"
    end

  fun toString state = Base64.encode (toBytes state)

  fun fromString text =
    fromBytes (Base64.decode text)
    handle Base64.Incomplete => invalid "fromString" | Base64.Invalid _ => invalid "fromString"
end

signature RAND =
sig
  type rand = word
  val randMin : rand
  val randMax : rand
  val random : rand -> rand
  val mkRandom : rand -> unit -> rand
  val norm : rand -> real
  val range : int * int -> rand -> int
end

(* Park and Miller's minimal standard generator, with their multiplier of 1993. *)
structure Rand : RAND =
struct
  type rand = word

  val modulus = 0wx7FFFFFFF
  val randMin = 0w1
  val randMax = modulus - 0w1

  fun random seed = 0w48271 * Word.min (Word.max (seed, randMin), randMax) mod modulus
  fun mkRandom seed = let val last = ref seed in fn () => (last := random (!last); !last) end
  fun norm number = real (Word.toIntX number) / real (Word.toInt modulus)

  fun range (low, high) =
    if high < low then LibBase.failure {module = "Rand", func = "range", msg = "hi < lo"}
    else fn number => low + Word.toIntX number mod (high - low + 1)
end
