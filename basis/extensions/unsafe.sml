(* MLton's `Unsafe`, with those members of SML/NJ's that do not expose its own run-time system.
   Indexes are still checked, since that costs next to nothing beside an instruction's dispatch. *)

signature UNSAFE_MONO_ARRAY =
sig
  type array
  type elem
  val sub : array * int -> elem
  val update : array * int * elem -> unit
  val create : int -> array
end

signature UNSAFE_MONO_VECTOR =
sig
  type vector
  type elem
  val sub : vector * int -> elem
  val update : vector * int * elem -> unit
  val create : int -> vector
end

functor UnsafeArray_ (structure A : MONO_ARRAY val zero : A.elem) : UNSAFE_MONO_ARRAY =
struct
  open A
  fun create count = array (count, zero)
end

functor UnsafeVector_ (structure V : MONO_VECTOR val zero : V.elem) : UNSAFE_MONO_VECTOR =
struct
  open V
  val cast = _primitive "cast"
  fun create count = tabulate (count, fn _ => zero)
  fun update (items : vector, index, x : elem) = _primitive "array_set" (cast items, index, x)
end

functor UnsafeByteVector_ (V : MONO_VECTOR) : UNSAFE_MONO_VECTOR =
struct
  open V
  val cast = _primitive "cast"
  fun create count : vector = cast (_primitive "unsafe_string_new" count)
  fun update (items : vector, index, x : elem) = _primitive "bytes_set" (cast items, index, cast x)
end

structure Unsafe =
struct
  val cast = _primitive "cast"
  fun boxed x = not (_primitive "is_small" x)

  local
    val register = ref 0
  in
    fun getVar () = cast (!register)
    fun setVar x = register := cast x
  end

  (* These exchange images of SML/NJ's heap. A program that only mentions them compiles. *)
  fun blastWrite _ : Word8Vector.vector = raise Fail "Unsafe.blastWrite is not supported"
  fun blastRead (_ : Word8Vector.vector) = raise Fail "Unsafe.blastRead is not supported"

  structure Array =
  struct
    val sub = Array.sub
    val update = Array.update
    val create = Array.array
    fun create0 () = Array.fromList []

    (* An item that is not initialised is the integer 0, which keeps nothing alive. *)
    fun alloc count = create (count, cast 0)
    fun uninit (items, index) = update (items, index, cast 0)
    fun uninitIsNop (_ : 'a array) = false

    structure Raw =
    struct
      type 'a rawarr = 'a array
      val alloc = alloc
      fun toArray (items : 'a array) = items
      val uninit = uninit
      val uninitIsNop = uninitIsNop
    end
  end

  structure Vector =
  struct
    val sub = Vector.sub
    fun create (count, items) = Vector.fromList (List.take (items, count))
  end

  structure Real64 =
    struct val castFromWord = RealBinary_.fromBits val castToWord = RealBinary_.toBits end

  structure Real32 =
  struct
    fun castFromWord (bits : Word32.word) = RealSingle_.fromBits (cast bits)
    fun castToWord x : Word32.word = cast (RealSingle_.toBits x)
  end

  structure BoolArray = UnsafeArray_ (structure A = BoolArray val zero = false)
  structure CharArray = UnsafeArray_ (structure A = CharArray val zero = #"\000")
  structure IntArray = UnsafeArray_ (structure A = IntArray val zero : Int.int = 0)
  structure Int8Array = UnsafeArray_ (structure A = Int8Array val zero : Int8.int = 0)
  structure Int16Array = UnsafeArray_ (structure A = Int16Array val zero : Int16.int = 0)
  structure Int32Array = UnsafeArray_ (structure A = Int32Array val zero : Int32.int = 0)
  structure Int64Array = UnsafeArray_ (structure A = Int64Array val zero : Int64.int = 0)
  structure IntInfArray = UnsafeArray_ (structure A = IntInfArray val zero : IntInf.int = 0)
  structure WordArray = UnsafeArray_ (structure A = WordArray val zero : Word.word = 0w0)
  structure Word8Array = UnsafeArray_ (structure A = Word8Array val zero : Word8.word = 0w0)
  structure Word16Array = UnsafeArray_ (structure A = Word16Array val zero : Word16.word = 0w0)
  structure Word32Array = UnsafeArray_ (structure A = Word32Array val zero : Word32.word = 0w0)
  structure Word64Array = UnsafeArray_ (structure A = Word64Array val zero : Word64.word = 0w0)
  structure RealArray = UnsafeArray_ (structure A = RealArray val zero = 0.0)
  structure Real32Array = UnsafeArray_ (structure A = Real32Array val zero : real32 = 0.0)

  structure BoolVector = UnsafeVector_ (structure V = BoolVector val zero = false)
  structure CharVector = UnsafeByteVector_ (CharVector)
  structure IntVector = UnsafeVector_ (structure V = IntVector val zero : Int.int = 0)
  structure Int8Vector = UnsafeVector_ (structure V = Int8Vector val zero : Int8.int = 0)
  structure Int16Vector = UnsafeVector_ (structure V = Int16Vector val zero : Int16.int = 0)
  structure Int32Vector = UnsafeVector_ (structure V = Int32Vector val zero : Int32.int = 0)
  structure Int64Vector = UnsafeVector_ (structure V = Int64Vector val zero : Int64.int = 0)
  structure IntInfVector = UnsafeVector_ (structure V = IntInfVector val zero : IntInf.int = 0)
  structure WordVector = UnsafeVector_ (structure V = WordVector val zero : Word.word = 0w0)
  structure Word8Vector = UnsafeByteVector_ (Word8Vector)
  structure Word16Vector = UnsafeVector_ (structure V = Word16Vector val zero : Word16.word = 0w0)
  structure Word32Vector = UnsafeVector_ (structure V = Word32Vector val zero : Word32.word = 0w0)
  structure Word64Vector = UnsafeVector_ (structure V = Word64Vector val zero : Word64.word = 0w0)
  structure RealVector = UnsafeVector_ (structure V = RealVector val zero = 0.0)
  structure Real32Vector = UnsafeVector_ (structure V = Real32Vector val zero : real32 = 0.0)

  structure LargeIntArray = IntInfArray and LargeIntVector = IntInfVector
  structure LargeWordArray = Word64Array and LargeWordVector = Word64Vector
  structure Real64Array = RealArray and Real64Vector = RealVector
  structure LargeRealArray = RealArray and LargeRealVector = RealVector

  structure PackWord16Big = PackWord16Big and PackWord16Little = PackWord16Little
  structure PackWord32Big = PackWord32Big and PackWord32Little = PackWord32Little
  structure PackWord64Big = PackWord64Big and PackWord64Little = PackWord64Little
  structure PackRealBig = PackRealBig and PackRealLittle = PackRealLittle
  structure PackReal32Big = PackReal32Big and PackReal32Little = PackReal32Little
  structure PackReal64Big = PackReal64Big and PackReal64Little = PackReal64Little
end
