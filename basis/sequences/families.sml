(* The monomorphic structures for items wider than a byte. They are the polymorphic ones at one
   type, and so add no code. *)
functor Family_ (type elem) =
struct
  structure Types =
  struct
    type elem = elem
    type vector = elem vector
    type array = elem array
    type vector_slice = elem VectorSlice.slice
  end

  structure Vector : MONO_VECTOR = struct open Vector Types end
  structure Array : MONO_ARRAY = struct open Array Types end

  structure VectorSlice : MONO_VECTOR_SLICE =
    struct open VectorSlice Types type slice = elem slice end

  structure ArraySlice : MONO_ARRAY_SLICE =
    struct open ArraySlice Types type slice = elem slice end

  structure Array2 : MONO_ARRAY2 =
    struct open Types Array2 type region = elem region type array = elem array end
end

structure BoolFamily_ = Family_ (type elem = bool)
structure BoolVector = BoolFamily_.Vector
structure BoolVectorSlice = BoolFamily_.VectorSlice
structure BoolArray = BoolFamily_.Array
structure BoolArraySlice = BoolFamily_.ArraySlice
structure BoolArray2 = BoolFamily_.Array2

structure IntFamily_ = Family_ (type elem = int)
structure IntVector = IntFamily_.Vector
structure IntVectorSlice = IntFamily_.VectorSlice
structure IntArray = IntFamily_.Array
structure IntArraySlice = IntFamily_.ArraySlice
structure IntArray2 = IntFamily_.Array2

structure Int8Family_ = Family_ (type elem = Int8.int)
structure Int8Vector = Int8Family_.Vector
structure Int8VectorSlice = Int8Family_.VectorSlice
structure Int8Array = Int8Family_.Array
structure Int8ArraySlice = Int8Family_.ArraySlice
structure Int8Array2 = Int8Family_.Array2

structure Int16Family_ = Family_ (type elem = Int16.int)
structure Int16Vector = Int16Family_.Vector
structure Int16VectorSlice = Int16Family_.VectorSlice
structure Int16Array = Int16Family_.Array
structure Int16ArraySlice = Int16Family_.ArraySlice
structure Int16Array2 = Int16Family_.Array2

structure Int32Family_ = Family_ (type elem = Int32.int)
structure Int32Vector = Int32Family_.Vector
structure Int32VectorSlice = Int32Family_.VectorSlice
structure Int32Array = Int32Family_.Array
structure Int32ArraySlice = Int32Family_.ArraySlice
structure Int32Array2 = Int32Family_.Array2

structure Int64Family_ = Family_ (type elem = Int64.int)
structure Int64Vector = Int64Family_.Vector
structure Int64VectorSlice = Int64Family_.VectorSlice
structure Int64Array = Int64Family_.Array
structure Int64ArraySlice = Int64Family_.ArraySlice
structure Int64Array2 = Int64Family_.Array2

structure LargeIntFamily_ = Family_ (type elem = LargeInt.int)
structure LargeIntVector = LargeIntFamily_.Vector
structure LargeIntVectorSlice = LargeIntFamily_.VectorSlice
structure LargeIntArray = LargeIntFamily_.Array
structure LargeIntArraySlice = LargeIntFamily_.ArraySlice
structure LargeIntArray2 = LargeIntFamily_.Array2

structure WordFamily_ = Family_ (type elem = word)
structure WordVector = WordFamily_.Vector
structure WordVectorSlice = WordFamily_.VectorSlice
structure WordArray = WordFamily_.Array
structure WordArraySlice = WordFamily_.ArraySlice
structure WordArray2 = WordFamily_.Array2

structure Word16Family_ = Family_ (type elem = Word16.word)
structure Word16Vector = Word16Family_.Vector
structure Word16VectorSlice = Word16Family_.VectorSlice
structure Word16Array = Word16Family_.Array
structure Word16ArraySlice = Word16Family_.ArraySlice
structure Word16Array2 = Word16Family_.Array2

structure Word32Family_ = Family_ (type elem = Word32.word)
structure Word32Vector = Word32Family_.Vector
structure Word32VectorSlice = Word32Family_.VectorSlice
structure Word32Array = Word32Family_.Array
structure Word32ArraySlice = Word32Family_.ArraySlice
structure Word32Array2 = Word32Family_.Array2

structure Word64Family_ = Family_ (type elem = Word64.word)
structure Word64Vector = Word64Family_.Vector
structure Word64VectorSlice = Word64Family_.VectorSlice
structure Word64Array = Word64Family_.Array
structure Word64ArraySlice = Word64Family_.ArraySlice
structure Word64Array2 = Word64Family_.Array2

structure LargeWordVector = Word64Family_.Vector
structure LargeWordVectorSlice = Word64Family_.VectorSlice
structure LargeWordArray = Word64Family_.Array
structure LargeWordArraySlice = Word64Family_.ArraySlice
structure LargeWordArray2 = Word64Family_.Array2

structure RealFamily_ = Family_ (type elem = real)
structure RealVector = RealFamily_.Vector
structure RealVectorSlice = RealFamily_.VectorSlice
structure RealArray = RealFamily_.Array
structure RealArraySlice = RealFamily_.ArraySlice
structure RealArray2 = RealFamily_.Array2

structure Real64Vector = RealFamily_.Vector
structure Real64VectorSlice = RealFamily_.VectorSlice
structure Real64Array = RealFamily_.Array
structure Real64ArraySlice = RealFamily_.ArraySlice
structure Real64Array2 = RealFamily_.Array2

structure LargeRealVector = RealFamily_.Vector
structure LargeRealVectorSlice = RealFamily_.VectorSlice
structure LargeRealArray = RealFamily_.Array
structure LargeRealArraySlice = RealFamily_.ArraySlice
structure LargeRealArray2 = RealFamily_.Array2

structure Real32Family_ = Family_ (type elem = Real32.real)
structure Real32Vector = Real32Family_.Vector
structure Real32VectorSlice = Real32Family_.VectorSlice
structure Real32Array = Real32Family_.Array
structure Real32ArraySlice = Real32Family_.ArraySlice
structure Real32Array2 = Real32Family_.Array2

structure IntInfVector = LargeIntFamily_.Vector
structure IntInfVectorSlice = LargeIntFamily_.VectorSlice
structure IntInfArray = LargeIntFamily_.Array
structure IntInfArraySlice = LargeIntFamily_.ArraySlice
structure IntInfArray2 = LargeIntFamily_.Array2
