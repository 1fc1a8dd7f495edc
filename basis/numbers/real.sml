(* IEEE 754 doubles. *)

structure Real : REAL =
struct
  type real = real

  structure Math = Math

  open RealBinary_

  val radix = 2
  val precision = 53
  val minPos = 4.9406564584124654E~324
  val negInf = fromBits 0wxFFF0000000000000

  val rem = _primitive "real_rem"
  fun *+ (a : real, b, c) = a * b + c
  fun *- (a : real, b, c) = a * b - c
  fun min (a, b) = if a < b orelse isNan b then a else b
  fun max (a, b) = if a > b orelse isNan b then a else b

  fun sign r = if r > 0.0 then 1 else if r < 0.0 then ~1 else if isNan r then raise Domain else 0
  fun sameSign (a, b) = signBit a = signBit b
  fun copySign (r, model) = withSign (signBit model, abs r)

  val == = equal
  fun != (a, b) = not (equal (a, b))
  fun ?= (a : real, b) = not (a < b orelse a > b)
  fun unordered (a, b) = isNan a orelse isNan b

  fun compare (a, b) =
    if a < b then LESS
    else if a > b then GREATER
    else if equal (a, b) then EQUAL
    else raise IEEEReal.Unordered

  fun compareReal (a, b) =
    if a < b then IEEEReal.LESS
    else if a > b then IEEEReal.GREATER
    else if equal (a, b) then IEEEReal.EQUAL
    else IEEEReal.UNORDERED

  fun isNormal r = isFinite r andalso abs r >= minNormalPos
  fun checkFloat r = if isFinite r then r else if isNan r then raise Div else raise Overflow

  fun toManExp r =
    if equal (r, 0.0) orelse not (isFinite r) then {man = r, exp = 0}
    else
      let
        val (significand, exponent) = decompose r
        val bits = Limbs_.bitLength (Int.toLarge significand)
      in
        {man = withSign (r < 0.0, scale (fromInt significand, ~ bits)), exp = exponent + bits}
      end

  fun fromManExp {man, exp} =
    let val {man, exp = own} = toManExp man
    in scale (man, own + Int.max (~5000, Int.min (exp, 5000))) end

  fun nextAfter (r, target) =
    if unordered (r, target) then nan
    else if equal (r, target) then target
    else if not (isFinite r) then r
    else if equal (r, 0.0) then withSign (target < 0.0, minPos)
    else if (r < target) = (r > 0.0) then fromBits (Word64.+ (toBits r, 0w1))
    else fromBits (Word64.- (toBits r, 0w1))

  val floor = _primitive "real_floor_int"
  val trunc = _primitive "real_trunc_int"
  fun ceil r = let val n = trunc r in if fromInt n < r then n + 1 else n end

  fun round r =
    let
      val n = trunc r
      val excess = abs (r - fromInt n)
    in
      if excess < 0.5 orelse equal (excess, 0.5) andalso n mod 2 = 0 then n
      else if r < 0.0 then n - 1
      else n + 1
    end

  fun toInt IEEEReal.TO_NEAREST r = round r
    | toInt IEEEReal.TO_NEGINF r = floor r
    | toInt IEEEReal.TO_POSINF r = ceil r
    | toInt IEEEReal.TO_ZERO r = trunc r

  (* Every real of this magnitude or more is whole. *)
  val wholeFrom = 4503599627370496.0

  (* A zero result keeps the sign of r. *)
  fun toWhole toInt r =
    if abs r < wholeFrom then (case toInt r of 0 => r * 0.0 | n => fromInt n) else r

  fun realFloor r = toWhole floor r
  fun realCeil r = toWhole ceil r
  fun realTrunc r = toWhole trunc r
  fun realRound r = toWhole round r

  fun realMod r =
    if isNan r then r
    else
      let val frac = if isFinite r then r - realTrunc r else 0.0
      in if equal (frac, 0.0) then copySign (0.0, r) else frac end

  fun split r = {whole = realTrunc r, frac = realMod r}

  fun toLargeInt mode r =
    if abs r < wholeFrom orelse not (isFinite r) then Int.toLarge (toInt mode r)
    else Limbs_.withSign (r < 0.0, let val (m, e) = decompose r
                                   in Limbs_.shiftLeft (Int.toLarge m, e) end)

  (* The leading bits round as the whole does, unless they seem to be exact or a tie and are not. *)
  fun fromLargeInt n =
    if Bits_.isSmall n then fromInt (Bits_.unsafeSmall n)
    else
      let
        val dropped = Limbs_.bitLength n - 58
        val leading = Limbs_.shiftRight (n, dropped)
        val misleads = IntInf.mod (leading, 16) = 0 andalso Limbs_.shiftLeft (leading, dropped) <> n
      in
        scale (fromInt (IntInf.toInt leading + (if misleads then 1 else 0)), dropped)
      end

  fun toLarge (r : real) = r
  fun fromLarge (_ : IEEEReal.rounding_mode) (r : real) = r

  fun toDecimal r = RealDecimal_.toDecimal (double, class r, r)
  fun fromDecimal decimal = RealDecimal_.fromDecimal (double, decimal)
  fun fmt notation = RealFormat_.fmt toDecimal notation
  val toString = RealFormat_.toString
  fun scan getc source = Scanning_.map (valOf o fromDecimal) (IEEEReal.scan getc source)
  fun fromString text = StringCvt.scanString scan text

  open RealOperators_
end

structure Real64 = Real
structure LargeReal = Real

val real = Real.fromInt
val floor = Real.floor
val ceil = Real.ceil
val round = Real.round
val trunc = Real.trunc
