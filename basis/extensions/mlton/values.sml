(* The parts of MLton's structure that only compute. *)

structure MLtonArray_ =
struct
  fun unfoldi (count, initial, step) =
    let
      val state = ref initial
      val items =
        Array.tabulate (count, fn i => let val (x, next) = step (i, !state) in state := next; x end)
    in
      (items, !state)
    end
end

structure MLtonVector_ =
struct
  fun unfoldi request =
    let val (items, last) = MLtonArray_.unfoldi request in (Array.vector items, last) end

  (* The items must be given in order, and may be changed until `done`. *)
  fun create count =
    let
      val items = ref (if count < 0 then raise Size else Array.fromList [])
      val (filled, isDone) = (ref 0, ref false)
      fun sub i = if i < !filled then Array.sub (!items, i) else raise Subscript
      fun update (i, x) =
        if !isDone orelse i < 0 orelse i > !filled orelse i >= count then raise Subscript
        else
          (if !filled = 0 then items := Array.array (count, x) else Array.update (!items, i, x);
           filled := Int.max (!filled, i + 1))
      fun done () =
        if !isDone then raise Fail "already got vector"
        else if !filled < count then raise Fail "vector not full"
        else (isDone := true; Array.vector (!items))
    in
      {done = done, sub = sub, update = update}
    end
end

functor MLtonMonoVector_ (V : MONO_VECTOR) =
struct
  type t = V.vector
  type elem = V.elem

  fun fromPoly items = V.tabulate (Vector.length items, fn i => Vector.sub (items, i))
  fun toPoly items = Vector.tabulate (V.length items, fn i => V.sub (items, i))
end

functor MLtonWord_ (W : WORD) =
struct
  type t = W.word

  local val bits = Word.fromInt W.wordSize
  in
    fun rol (w, count) = W.orb (W.<< (w, count mod bits), W.>> (w, bits - count mod bits))
    fun ror (w, count) = rol (w, bits - count mod bits)
  end

  fun bswap w =
    let
      fun loop (0, _, swapped) = swapped
        | loop (n, rest, swapped) =
            loop (n - 1, W.>> (rest, 0w8),
                  W.orb (W.<< (swapped, 0w8), W.andb (rest, W.fromInt 255)))
    in
      loop ((W.wordSize + 7) div 8, w, W.fromInt 0)
    end
end

functor MLtonReal_ (R : REAL) =
struct
  type t = R.real

  fun fromLargeWord w = R.fromLargeInt (LargeWord.toLargeInt w)
  fun fromWord w = R.fromLargeInt (Word.toLargeInt w)

  local
    fun unsigned (bits, mode, x) =
      let val n = R.toLargeInt mode x
      in if n < 0 orelse n >= IntInf.pow (2, bits) then raise Overflow else n
      end
  in
    fun toLargeWord mode x = LargeWord.fromLargeInt (unsigned (LargeWord.wordSize, mode, x))
    fun toWord mode x = Word.fromLargeInt (unsigned (Word.wordSize, mode, x))
  end
end

structure MLtonReal32_ = MLtonReal_ (Real32)
structure MLtonReal64_ = MLtonReal_ (Real64)

structure MLtonIntInf_ =
struct
  type t = IntInf.int

  structure BigWord = Word64
  structure SmallInt = Int

  (* A big number is a word for its sign and then its magnitude, least significant word first. *)
  datatype rep = Big of BigWord.word vector | Small of SmallInt.int

  fun isSmall (n : t) = _primitive "is_small" n
  fun areSmall (m, n) = isSmall m andalso isSmall n

  fun gcd (m : t, 0) = abs m
    | gcd (m, n) = gcd (n, IntInf.rem (m, n))

  fun rep n =
    let
      fun words rest =
        if rest = 0 then [] else Word64.fromLargeInt rest :: words (IntInf.~>> (rest, 0w64))
    in
      if isSmall n then Small (IntInf.toInt n)
      else Big (Vector.fromList ((if n < 0 then 0w1 else 0w0) :: words (abs n)))
    end

  fun fromRep (Small n) = SOME (IntInf.fromInt n)
    | fromRep (Big words) =
        let
          fun add (0, sign, n) = if sign = 0w0 then n else ~n
            | add (_, word, n) = IntInf.<< (n, 0w64) + Word64.toLargeInt word
          val n = Vector.foldri add 0 words
        in
          if rep n = Big words then SOME n else NONE
        end
end

(* The 32-bit linear congruential generator of "Numerical Recipes". *)
structure MLtonRandom_ =
struct
  local
    val state = ref 0w13
    val characters = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

    fun wordFrom device =
      let
        val file = Host_.openFile (device, Host_.Read)
        val bytes = Host_.readOnce (file, 4) before Host_.close file
      in
        SOME (CharVector.foldl (fn (c, w) => 0w256 * w + Word.fromInt (ord c)) 0w0 bytes)
      end
      handle OS.SysErr _ => NONE
  in
    fun srand seed = state := seed
    fun rand () = (state := Word.andb (0w1664525 * !state + 0w1013904223, 0wxFFFFFFFF); !state)
    fun seed () = wordFrom "/dev/random"
    fun useed () = wordFrom "/dev/urandom"

    (* The low bits of such a generator repeat soon. *)
    fun alphaNumChar () =
      String.sub (characters, Word.toInt (rand () div 0w256) mod size characters)
    fun alphaNumString count = CharVector.tabulate (count, fn _ => alphaNumChar ())
  end
end
