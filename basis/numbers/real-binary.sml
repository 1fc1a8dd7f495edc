(* Reals as a sign, an integer significand and a power of two. *)

structure RealBinary_ =
struct
  val toBits = _primitive "real_to_bits"
  val fromBits = _primitive "real_from_bits"
  val fromInt = _primitive "real_from_int"
  val equal = _primitive "real_equal"

  val maxFinite = 1.7976931348623157E308
  val minNormalPos = 2.2250738585072014E~308
  val posInf = fromBits 0wx7FF0000000000000
  val nan = fromBits 0wx7FF8000000000000

  fun isNan r = not (equal (r, r))
  fun isFinite r = abs r <= maxFinite
  fun signBit r = Word64.> (toBits r, 0wx7FFFFFFFFFFFFFFF)
  fun withSign (negative, r : real) = if negative then ~ r else r

  fun class r =
    if isNan r then IEEEReal.NAN
    else if not (isFinite r) then IEEEReal.INF
    else if abs r >= minNormalPos then IEEEReal.NORMAL
    else if equal (r, 0.0) then IEEEReal.ZERO
    else IEEEReal.SUBNORMAL

  (* The power of two that the last bit of a subnormal stands for. *)
  val leastExponent = ~1074

  (* (m, e) such that abs r = m * 2^e, for a finite r. *)
  fun decompose r =
    let
      val bits = Word.fromLarge (toBits r)
      val biased = Word.toIntX (Word.>> (bits, 0w52))
      val fraction = Word.toIntX (Word.andb (bits, 0wxFFFFFFFFFFFFF))
    in
      if biased = 0 then (fraction, leastExponent)
      else (fraction + 0x10000000000000, leastExponent + biased - 1)
    end

  (* r * 2^exponent, rounded once, for an r between 2^~60 and 2^60 in magnitude. *)
  fun scale (r, exponent) =
    let
      fun powerOfTwo n = fromBits (Word.toLarge (Word.<< (Word.fromInt (n + 1023), 0w52)))
      val exponent = Int.max (~1200, Int.min (exponent, 1200))
      val half = exponent div 2
    in
      r * powerOfTwo half * powerOfTwo (exponent - half)
    end

  (* Rounds a / b, both magnitudes, as `mode` rounds a number of the given sign. *)
  fun roundedQuotient (mode, negative, a, b) =
    let
      val (quotient, remainder) = Limbs_.schoolbookQuotRem (a, b)
      val roundsUp =
        not (Limbs_.isZero remainder)
        andalso
          (case mode of
             IEEEReal.TO_ZERO => false
           | IEEEReal.TO_NEGINF => negative
           | IEEEReal.TO_POSINF => not negative
           | IEEEReal.TO_NEAREST =>
               (case Limbs_.compare (Limbs_.add (remainder, remainder), b) of
                  0 => not (Limbs_.isZero (IntInf.andb (quotient, 1)))
                | order => order > 0))
    in
      if roundsUp then Limbs_.add (quotient, 1) else quotient
    end

  (* a / b * 2^exponent, as a ratio. *)
  fun scaleRatio (a, b, exponent) =
    if exponent < 0 then (a, Limbs_.shiftLeft (b, ~ exponent))
    else (Limbs_.shiftLeft (a, exponent), b)

  (* The bits in a significand, and what `leastExponent` is for that width. *)
  type format = {precision : int, leastExponent : int}
  val double = {precision = 53, leastExponent = leastExponent}

  (* What a / b, both positive, rounds to once it has the given sign. It may exceed a narrower
     format's largest number. *)
  fun fromRatio ({precision, leastExponent} : format, mode, negative, a, b) =
    let
      val estimate = Limbs_.bitLength a - Limbs_.bitLength b
      val log2 = if Limbs_.less (scaleRatio (a, b, ~ estimate)) then estimate - 1 else estimate
      val exponent = Int.max (log2 - precision + 1, leastExponent)
      val (a, b) = scaleRatio (a, b, ~ exponent)
      val significand = IntInf.toInt (roundedQuotient (mode, negative, a, b))
    in
      scale (withSign (negative, fromInt significand), exponent)
    end
end
