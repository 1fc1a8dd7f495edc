(* IEEE 754 singles. Each is held as the double of the same value. A double has over twice the
   precision, so rounding its sum, product, quotient or root gives what a single's own would be. *)

structure RealSingle_ =
struct
  val widen : real32 -> real = _primitive "cast"
  val exactly : real -> real32 = _primitive "cast"
  fun rounded r = exactly (_primitive "real_to_single" r)

  val format = {precision = 24, leastExponent = ~149}
  val maxFinite : real32 = 3.4028235E38
  val minNormalPos : real32 = 1.1754944E~38
  val minPos : real32 = 1E~45

  (* A double has 29 more bits of fraction, and its exponent's bias is 896 more. *)
  fun toBits x : word =
    let
      val r = widen x
      val bits = Word.fromLarge (RealBinary_.toBits (abs r))
      val magnitude =
        if abs r < widen minNormalPos then Word.fromInt (Real.trunc (abs r / widen minPos))
        else if Real.isFinite r then Word.>> (bits, 0w29) - Word.<< (0w896, 0w23)
        else Word.andb (Word.>> (bits, 0w29), 0wx7FFFFFFF)
    in
      if Real.signBit r then magnitude + 0wx80000000 else magnitude
    end

  fun fromBits (bits : word) =
    let
      val magnitude = Word.andb (bits, 0wx7FFFFFFF)
      fun rebiased bias =
        RealBinary_.fromBits (Word.toLarge (Word.<< (magnitude + Word.<< (bias, 0w23), 0w29)))
      val r =
        if magnitude < 0wx800000 then Real.fromInt (Word.toInt magnitude) * widen minPos
        else rebiased (if magnitude < 0wx7F800000 then 0w896 else 0w1792)
    in
      exactly (RealBinary_.withSign (bits >= 0wx80000000, r))
    end
end

structure Real32 : REAL =
struct
  open RealSingle_
  type real = real32

  fun both (a, b) = (widen a, widen b)
  fun unary f x = rounded (f (widen x))
  fun binary f pair = rounded (f (both pair))

  structure Math : MATH =
  struct
    type real = real32

    val pi : real = 3.1415927
    val e : real = 2.7182817
    fun sqrt x = unary Math.sqrt x
    fun sin x = unary Math.sin x
    fun cos x = unary Math.cos x
    fun tan x = unary Math.tan x
    fun asin x = unary Math.asin x
    fun acos x = unary Math.acos x
    fun atan x = unary Math.atan x
    fun atan2 pair = binary Math.atan2 pair
    fun exp x = unary Math.exp x
    fun pow pair = binary Math.pow pair
    fun ln x = unary Math.ln x
    fun log10 x = unary Math.log10 x
    fun sinh x = unary Math.sinh x
    fun cosh x = unary Math.cosh x
    fun tanh x = unary Math.tanh x
  end

  val radix = 2
  val precision = #precision format
  val posInf = exactly Real.posInf
  val negInf = exactly Real.negInf

  fun rem pair = exactly (Real.rem (both pair))
  fun min pair = exactly (Real.min (both pair))
  fun max pair = exactly (Real.max (both pair))
  fun copySign pair = exactly (Real.copySign (both pair))
  fun sign x = Real.sign (widen x)
  fun signBit x = Real.signBit (widen x)
  fun sameSign pair = Real.sameSign (both pair)

  fun compare pair = Real.compare (both pair)
  fun compareReal pair = Real.compareReal (both pair)
  fun == pair = Real.== (both pair)
  fun != pair = Real.!= (both pair)
  fun ?= pair = Real.?= (both pair)
  fun unordered pair = Real.unordered (both pair)

  fun isFinite x = Real.isFinite (widen x)
  fun isNan x = Real.isNan (widen x)
  fun isNormal x = isFinite x andalso abs (widen x) >= widen minNormalPos
  fun checkFloat x = exactly (Real.checkFloat (widen x))

  fun class x =
    case Real.class (widen x) of
      IEEEReal.NORMAL => if isNormal x then IEEEReal.NORMAL else IEEEReal.SUBNORMAL
    | other => other

  fun toManExp x =
    let val {man, exp} = Real.toManExp (widen x) in {man = exactly man, exp = exp} end
  fun fromManExp {man, exp} = rounded (Real.fromManExp {man = widen man, exp = exp})

  fun nextAfter (x, target) =
    if unordered (x, target) then exactly RealBinary_.nan
    else if == (x, target) then target
    else if not (isFinite x) then x
    else if == (x, 0.0) then copySign (minPos, target)
    else if (widen x < widen target) = (widen x > 0.0) then fromBits (toBits x + 0w1)
    else fromBits (toBits x - 0w1)

  fun realFloor x = exactly (Real.realFloor (widen x))
  fun realCeil x = exactly (Real.realCeil (widen x))
  fun realTrunc x = exactly (Real.realTrunc (widen x))
  fun realRound x = exactly (Real.realRound (widen x))
  fun realMod x = exactly (Real.realMod (widen x))
  fun split x = {whole = realTrunc x, frac = realMod x}

  fun floor x = Real.floor (widen x)
  fun ceil x = Real.ceil (widen x)
  fun trunc x = Real.trunc (widen x)
  fun round x = Real.round (widen x)
  fun toInt mode x = Real.toInt mode (widen x)
  fun toLargeInt mode x = Real.toLargeInt mode (widen x)

  (* A double could not hold a larger integer exactly, and it would then be rounded twice. *)
  fun fromLargeInt (n : intinf) =
    if Limbs_.bitLength n <= 53 then rounded (Real.fromLargeInt n)
    else
      rounded (RealBinary_.fromRatio (format, IEEEReal.getRoundingMode (), IntInf.sign n < 0,
                                      IntInf.abs n, 1))

  fun fromInt n =
    if n < 0x20000000000000 andalso n > ~0x20000000000000 then rounded (Real.fromInt n)
    else fromLargeInt (Int.toLarge n)

  val toLarge = widen

  fun fromLarge mode r =
    if mode = IEEEReal.getRoundingMode () orelse not (Real.isFinite r) orelse Real.== (r, 0.0) then
      rounded r
    else
      let
        val (significand, exponent) = RealBinary_.decompose r
        val (a, b) = RealBinary_.scaleRatio (Int.toLarge significand, 1, exponent)
        val result = RealBinary_.fromRatio (format, mode, r < 0.0, a, b)
        val away = if r < 0.0 then IEEEReal.TO_NEGINF else IEEEReal.TO_POSINF
        val limit = if mode = away orelse mode = IEEEReal.TO_NEAREST then posInf else maxFinite
      in
        if abs result <= widen maxFinite then exactly result
        else exactly (Real.copySign (widen limit, r))
      end

  fun toDecimal x = RealDecimal_.toDecimal (format, class x, widen x)
  fun fromDecimal decimal = Option.map rounded (RealDecimal_.fromDecimal (format, decimal))
  fun toString x = Real.toString (widen x)
  fun scan getc source = Scanning_.map (valOf o fromDecimal) (IEEEReal.scan getc source)
  fun fromString text = StringCvt.scanString scan text

  fun fmt notation = RealFormat_.fmt (toDecimal o exactly) notation o widen

  fun *+ (a, b, c) = binary Real.+ (binary Real.* (a, b), c)
  fun *- (a, b, c) = binary Real.- (binary Real.* (a, b), c)
  fun ~ x = exactly (Real.~ (widen x))
  fun abs x = exactly (Real.abs (widen x))
  fun a + b = binary Real.+ (a, b)
  fun a - b = binary Real.- (a, b)
  fun a * b = binary Real.* (a, b)
  fun a / b = binary Real./ (a, b)
  fun a < b = Real.< (both (a, b))
  fun a <= b = Real.<= (both (a, b))
  fun a > b = Real.> (both (a, b))
  fun a >= b = Real.>= (both (a, b))
end
