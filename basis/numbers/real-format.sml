(* The notations of Real.fmt. *)

structure RealFormat_ =
struct
  local
    open RealDecimal_

    (* Puts the point after `whole` digits, unless none follows. *)
    fun withPoint (digits, whole) =
      if whole = size digits then digits
      else concat [substring (digits, 0, whole), ".", String.extract (digits, whole, NONE)]

    fun withExponent (digits, power) = concat [withPoint (digits, 1), "E", Int.toString power]

    fun scientific places r = withExponent (significantDigits (r, places + 1))

    fun fixed places r =
      let val digits = StringCvt.padLeft #"0" (places + 1) (digitsToPlace (r, places))
      in withPoint (digits, size digits - places) end

    (* No real has more significant digits. *)
    val mostDigits = 767

    fun general count r =
      let
        val (digits, power) = significantDigits (r, Int.min (count, mostDigits))
        val digits = withoutTrailingZeros digits
      in
        if power < ~6 orelse power >= count then withExponent (digits, power)
        else if power < 0 then concat ["0.", zeros (~1 - power), digits]
        else withPoint (StringCvt.padRight #"0" (power + 2) digits, power + 1)
      end

    fun signed format r =
      if RealBinary_.isNan r then "nan"
      else
        let val magnitude = if RealBinary_.isFinite r then format r else "inf"
        in if RealBinary_.signBit r then "~" ^ magnitude else magnitude end

    fun decimalPlaces NONE = 6
      | decimalPlaces (SOME n) = if n < 0 orelse n >= String.maxSize then raise Size else n
  in
    fun toString r = signed (general 12) r

    (* A bad precision raises Size before any real is given. *)
    fun fmt toDecimal notation =
      case notation of
        StringCvt.SCI places => signed (scientific (decimalPlaces places))
      | StringCvt.FIX places => signed (fixed (decimalPlaces places))
      | StringCvt.GEN NONE => toString
      | StringCvt.GEN (SOME count) => if count < 1 then raise Size else signed (general count)
      | StringCvt.EXACT => signed (fn r => IEEEReal.toString (toDecimal (abs r)))
  end
end
