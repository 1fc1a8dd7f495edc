(* Correctly rounded conversion between reals and decimal digits, in exact integer arithmetic.
   The operands never pass a few thousand bits, whatever the input. *)

structure RealDecimal_ =
struct
  local
    open RealBinary_

    fun powerOfTen n = IntInfArithmetic_.power (10, n)

    (* n * 10^exponent, as a ratio. *)
    fun decimalRatio (n, exponent) : intinf * intinf =
      if exponent < 0 then (n, powerOfTen (~ exponent))
      else (Limbs_.schoolbookMultiply (n, powerOfTen exponent), 1)

    (* abs r * 10^places, to the nearest integer. *)
    fun scaled (r, places) =
      let
        val (significand, exponent) = decompose r
        val (a, b) = decimalRatio (Int.toLarge significand, places)
        val (a, b) = scaleRatio (a, b, exponent)
      in
        roundedQuotient (IEEEReal.TO_NEAREST, false, a, b)
      end

    (* No real has a digit other than zero past this place. *)
    val lastPlace = 1074

    (* The real for n * 10^exponent, where n is positive. *)
    fun compose (format, mode, negative, n, exponent) =
      let val (a, b) = decimalRatio (n, exponent) in fromRatio (format, mode, negative, a, b) end

    (* A real, or a midpoint of two, has at most 768 digits; of later ones it matters only
       whether any is not zero. *)
    val decisiveDigits = 800

    fun fromDigits format (negative, 0 :: digits, exp) =
          fromDigits format (negative, digits, exp - 1)
      | fromDigits _ (negative, [], _) = withSign (negative, 0.0)
      | fromDigits format (negative, digits, exp) =
          let
            fun append (n, digit) = Limbs_.add (Limbs_.schoolbookMultiply (n, 10), digit)
            fun collect (n, count, []) = (n, count)
              | collect (n, count, digits as digit :: rest) =
                  if count < decisiveDigits then
                    collect (append (n, Int.toLarge digit), count + 1, rest)
                  else (append (n, if List.all (fn d => d = 0) digits then 0 else 1), count + 1)
            val (n, count) = collect (0, 0, digits)
            (* Every numeral beyond these exponents rounds as those at them do. *)
            val exponent = Int.max (~400, Int.min (exp, 400)) - count
            fun exactly n = fromInt (IntInf.toInt n)
          in
            (* With both operands exact, the processor's one rounding is the right one. *)
            if count > 15 orelse abs exponent > 18 orelse format <> double then
              compose (format, IEEEReal.getRoundingMode (), negative, n, exponent)
            else if exponent < 0 then
              withSign (negative, exactly n) / exactly (powerOfTen (~ exponent))
            else withSign (negative, exactly n) * exactly (powerOfTen exponent)
          end
  in
    fun zeros count = StringCvt.padLeft #"0" count ""

    (* The digits of abs r, for a finite r, down to the given decimal place. *)
    fun digitsToPlace (r, places) =
      if places > lastPlace then digitsToPlace (r, lastPlace) ^ zeros (places - lastPlace)
      else IntInf.toString (scaled (r, places))

    (* `count` significant digits of a finite r, and the power of ten that the first stands for. *)
    fun significantDigits (r, count) =
      if equal (r, 0.0) then (zeros count, 0)
      else
        let
          val (significand, exponent) = decompose r
          val log2 = Limbs_.bitLength (Int.toLarge significand) + exponent - 1
          (* floor (log2 * log10 2), which is the power wanted or one less. *)
          val power = log2 * 78913 div 262144
          val digits = digitsToPlace (r, count - 1 - power)
        in
          if size digits = count then (digits, power)
          else (digitsToPlace (r, count - 2 - power), power + 1)
        end

    fun withoutTrailingZeros digits =
      let fun stop i = if i > 1 andalso String.sub (digits, i - 1) = #"0" then stop (i - 1) else i
      in substring (digits, 0, stop (size digits)) end

    (* Like `significantDigits`, with the fewest that read back as r, which is not zero. *)
    fun shortestDigits (format, class, r) =
      let
        fun search count =
          let
            val power = #2 (significantDigits (r, count))
            val places = count - 1 - power
            fun readsBack n =
              equal (compose (format, IEEEReal.TO_NEAREST, false, n, ~ places), abs r)
            val nearest = scaled (r, places)
          in
            (* Above a power of two the reals lie further apart, so the next numeral may do. *)
            case List.find readsBack [nearest, Limbs_.add (nearest, 1)] of
              NONE => search (count + 1)
            | SOME n =>
                let val digits = IntInf.toString n
                in (withoutTrailingZeros digits, size digits - 1 - places) end
          end
      in
        (* A normal real's shorter numerals are its one of 15 digits (6 for a single), less the
           final zeros. *)
        search (if class = IEEEReal.SUBNORMAL then 1 else if format = double then 15 else 6)
      end

    fun toDecimal (format, class, r) : IEEEReal.decimal_approx =
      if isFinite r andalso not (equal (r, 0.0)) then
        let val (digits, power) = shortestDigits (format, class, r)
        in
          {class = class, sign = signBit r, digits = map Char_.digitValue (explode digits),
           exp = power + 1}
        end
      else {class = class, sign = signBit r, digits = [], exp = 0}

    fun fromDecimal (format, {class, sign, digits, exp} : IEEEReal.decimal_approx) =
      if List.exists (fn digit => digit < 0 orelse digit > 9) digits then NONE
      else
        SOME (case class of
                IEEEReal.NAN => withSign (sign, nan)
              | IEEEReal.INF => withSign (sign, posInf)
              | IEEEReal.ZERO => withSign (sign, 0.0)
              | _ => fromDigits format (sign, digits, Int.max (exp, ~0x2000000000000000)))
  end
end
