"""Real32 against numpy's float32 and exact fractions, on random bit patterns."""

import random
from fractions import Fraction

import numpy as np
import pytest

from support import gvm, run_sml

DRIVER = """
fun read text = Unsafe.Real32.castFromWord (valOf (Word32.fromString text))
fun bits x = if Real32.isNan x then "nan" else Word32.toString (Unsafe.Real32.castToWord x)
fun double text = Unsafe.Real64.castFromWord (valOf (Word64.fromString text))
fun calculate ["pair", a, b] =
      let val (x, y) = (read a, read b)
      in map bits [x + y, x - y, x * y, x / y, Real32.Math.sqrt x, Real32.nextAfter (x, y)] end
  | calculate ["text", a] = [Real32.fmt StringCvt.EXACT (read a)]
  | calculate ["scan", text] = [bits (valOf (Real32.fromString text))]
  | calculate ["int", n] = [bits (Real32.fromLargeInt (valOf (IntInf.fromString n)))]
  | calculate ["narrow", a] =
      map (fn mode => bits (Real32.fromLarge mode (double a)))
          [IEEEReal.TO_NEGINF, IEEEReal.TO_NEAREST, IEEEReal.TO_POSINF]
  | calculate _ = raise Match
val () = app (fn line => print (String.concatWith " " (calculate (String.tokens Char.isSpace line))
                                ^ "\\n"))
             (String.tokens (fn c => c = #"\\n") (TextIO.inputAll TextIO.stdIn))
"""
INFINITY = np.float32("inf")


def bits(*singles):
    return " ".join("nan" if np.isnan(x) else f"{int(x.view(np.uint32)):X}" for x in singles)


def shortest(single):
    digits, exponent = np.format_float_scientific(abs(single), trim="-").split("e")
    power = int(exponent) + 1
    text = f"{'-' * bool(single < 0)}0.{digits.replace('.', '')}" + f"E{power}" * (power != 0)
    return text.replace("-", "~")


def cases(chance):
    def single():
        exponent = chance.choice([0, 1, 126, 127, 128, 254, chance.randrange(255)])
        pattern = chance.getrandbits(1) << 31 | exponent << 23 | chance.randrange(1, 1 << 23)
        return np.uint32(pattern).view(np.float32)

    for _ in range(150):
        x, y = single(), single()
        yield f"pair {bits(x, y)}", bits(x + y, x - y, x * y, x / y, np.sqrt(x), np.nextafter(x, y))
        yield f"text {bits(x)}", shortest(x)
        # Just past a tie, by less than a double could tell.
        x, above = abs(x), np.nextafter(abs(x), INFINITY)
        tie = (Fraction(float(x)) + Fraction(float(above))) / 2
        yield f"scan {int(tie * 10**200) + 1}E~200", bits(above)
        yield f"scan {int(tie * 10**200) - 1}E~200", bits(x)
        if tie > 1 << 25:
            yield f"int {int(tie) + 1}", bits(above)
            yield f"int ~{int(tie) - 1}", bits(-x)
        wide = np.float64(x) * chance.uniform(-2, 2)
        near = np.float32(wide)
        low = near if near <= wide else np.nextafter(near, -INFINITY)
        high = near if near >= wide else np.nextafter(near, INFINITY)
        yield f"narrow {int(wide.view(np.uint64)):X}", bits(low, near, high)


def test_random_singles(tmp_path):
    with np.errstate(all="ignore"):
        questions, answers = zip(*cases(random.Random(1)), strict=True)
    (tmp_path / "driver.sml").write_text(DRIVER)
    printed = gvm("run", tmp_path / "driver.sml", stdin="\n".join(questions)).out.splitlines()
    assert list(zip(questions, printed, strict=True)) == list(zip(questions, answers, strict=True))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("val x : Real32.real = 3.5E38", "`3.5E38` is too large for a `Real32.real`"),
        ("val x = 1.0 : Real32.real val y = x + Math.pi", "Real32.real"),
        ("fun same (x : Real32.real) = x = 1.0", "equality"),
    ],
)
def test_static_errors(source, message):
    result = run_sml(source)
    assert result.status == 1
    assert message in result.err
