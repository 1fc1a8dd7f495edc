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

structure C_Char = struct open Int8 type t = int end
structure C_SChar = struct open Int8 type t = int end
structure C_Short = struct open Int16 type t = int end
structure C_SShort = struct open Int16 type t = int end
structure C_Int = struct open Int32 type t = int end
structure C_SInt = struct open Int32 type t = int end
structure C_Long = struct open Int64 type t = int end
structure C_SLong = struct open Int64 type t = int end
structure C_LongLong = struct open Int64 type t = int end
structure C_SLongLong = struct open Int64 type t = int end
structure C_Ptrdiff = struct open Int64 type t = int end
structure C_Intmax = struct open Int64 type t = int end
structure C_Intptr = struct open Int64 type t = int end

structure C_UChar = struct open Word8 type t = word end
structure C_UShort = struct open Word16 type t = word end
structure C_UInt = struct open Word32 type t = word end
structure C_ULong = struct open Word64 type t = word end
structure C_ULongLong = struct open Word64 type t = word end
structure C_Size = struct open Word64 type t = word end
structure C_UIntmax = struct open Word64 type t = word end
structure C_UIntptr = struct open Word64 type t = word end

structure C_Float = struct open Real32 type t = real end
structure C_Double = struct open Real64 type t = real end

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

signature CHOOSE_REALN_ARG =
sig
  type 'a t
  val fReal32 : Real32.real t
  val fReal64 : Real64.real t
end

functor C_Float_ChooseRealN (A : CHOOSE_REALN_ARG) = struct val f = A.fReal32 end
functor C_Double_ChooseRealN (A : CHOOSE_REALN_ARG) = struct val f = A.fReal64 end
