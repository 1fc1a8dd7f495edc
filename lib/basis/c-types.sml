signature CHOOSE_INTN_ARG =
sig
  type 'a t
  val fInt8 : Int8.int t
  val fInt16 : Int16.int t
  val fInt32 : Int32.int t
  val fInt64 : Int64.int t
end

signature CHOOSE_WORDN_ARG =
sig
  type 'a t
  val fWord8 : Word8.word t
  val fWord16 : Word16.word t
  val fWord32 : Word32.word t
  val fWord64 : Word64.word t
end

structure C_Char = Int8
structure C_SChar = Int8
structure C_Short = Int16
structure C_SShort = Int16
structure C_Int = Int32
structure C_SInt = Int32
structure C_Long = Int64
structure C_SLong = Int64
structure C_LongLong = Int64
structure C_SLongLong = Int64
structure C_Ptrdiff = Int64
structure C_Intmax = Int64
structure C_Intptr = Int64

structure C_UChar = Word8
structure C_UShort = Word16
structure C_UInt = Word32
structure C_ULong = Word64
structure C_ULongLong = Word64
structure C_Size = Word64
structure C_UIntmax = Word64
structure C_UIntptr = Word64

structure C_Double = Real64

(* Each of these functors picks, from one value for each size, that for its own type. *)
functor C_SChar_ChooseIntN (A : CHOOSE_INTN_ARG) = struct val f = A.fInt8 end
functor C_SShort_ChooseIntN (A : CHOOSE_INTN_ARG) = struct val f = A.fInt16 end
functor C_SInt_ChooseIntN (A : CHOOSE_INTN_ARG) = struct val f = A.fInt32 end
functor C_SLong_ChooseIntN (A : CHOOSE_INTN_ARG) = struct val f = A.fInt64 end
functor C_SLongLong_ChooseIntN (A : CHOOSE_INTN_ARG) = struct val f = A.fInt64 end
functor C_Ptrdiff_ChooseIntN (A : CHOOSE_INTN_ARG) = struct val f = A.fInt64 end
functor C_Intmax_ChooseIntN (A : CHOOSE_INTN_ARG) = struct val f = A.fInt64 end
functor C_Intptr_ChooseIntN (A : CHOOSE_INTN_ARG) = struct val f = A.fInt64 end
functor C_UChar_ChooseWordN (A : CHOOSE_WORDN_ARG) = struct val f = A.fWord8 end
functor C_UShort_ChooseWordN (A : CHOOSE_WORDN_ARG) = struct val f = A.fWord16 end
functor C_UInt_ChooseWordN (A : CHOOSE_WORDN_ARG) = struct val f = A.fWord32 end
functor C_ULong_ChooseWordN (A : CHOOSE_WORDN_ARG) = struct val f = A.fWord64 end
functor C_ULongLong_ChooseWordN (A : CHOOSE_WORDN_ARG) = struct val f = A.fWord64 end
functor C_Size_ChooseWordN (A : CHOOSE_WORDN_ARG) = struct val f = A.fWord64 end
functor C_UIntmax_ChooseWordN (A : CHOOSE_WORDN_ARG) = struct val f = A.fWord64 end
functor C_UIntptr_ChooseWordN (A : CHOOSE_WORDN_ARG) = struct val f = A.fWord64 end
