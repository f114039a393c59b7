"""Arithmetic as patterns: the ways to write a size (a number with no sign) over a bound, and so on.

Above 42 is a longer whole part, or [5-9][0-9], or 4[3-9], or 42 and a fraction that is not zero.
"""

from decimal import Context
from fractions import Fraction
from itertools import count

from lab.automata.patterns import (
    NOTHING,
    Pattern,
    alt,
    chars,
    optional,
    repeat,
    seq,
    then,
    word,
    words,
)
from lab.automata.tables import Table
from lab.constraints.regexes import full_match

DIGIT = full_match(r"\d")
WHOLE = full_match(r"0|[1-9]\d*")
ANY_FRACTION = full_match(r"(\.\d+)?")
ZERO_FRACTION = full_match(r"(\.0+)?")
NOT_ALL_ZEROS = full_match(r"0*[1-9]\d*")
DECIMAL = then(WHOLE, ANY_FRACTION)
# Exponents are written as Python writes them, as in 1.5e-07, within the range of a float.
MANTISSA = full_match(r"[1-9](\.\d+)?")
EXPONENTS = {power: f"e{power:+03d}" for power in range(-307, 308)}
SCIENTIFIC = then(MANTISSA, words(EXPONENTS.values()))
MAX_DIGITS = 400


def in_digits(size: Fraction) -> tuple[str, str]:
    """The digits before and after the point."""
    exact = Context(prec=2 * MAX_DIGITS).divide(size.numerator, size.denominator)
    whole, _, fraction = f"{exact:f}".partition(".")
    return whole, fraction.rstrip("0")


def equal_to(size: Fraction, scientific: bool) -> Pattern:
    whole, fraction = in_digits(size)
    tail = then(word(f".{fraction}"), repeat(word("0"))) if fraction else ZERO_FRACTION
    plain = then(word(whole), tail)
    if not scientific or size == 0:
        return plain
    mantissa, power = _in_powers_of_ten(size)
    return alt(plain, then(equal_to(mantissa, False), _exponent(power)))


def above(size: Fraction, scientific: bool) -> Pattern:
    whole, fraction = in_digits(size)
    after_point = NOT_ALL_ZEROS
    for digit in reversed(fraction):
        after_point = alt(then(word(digit), after_point), then(_over(digit), repeat(DIGIT)))
    as_long = then(word("."), after_point)
    for left, digit in enumerate(reversed(whole)):
        higher = seq(_over(digit), repeat(DIGIT, left, left), ANY_FRACTION)
        as_long = alt(then(word(digit), as_long), higher)
    plain = alt(as_long, seq(_over("0"), repeat(DIGIT, len(whole)), ANY_FRACTION))
    if not scientific:
        return plain
    if size == 0:
        return alt(plain, SCIENTIFIC)
    mantissa, power = _in_powers_of_ten(size)
    greater_power = then(MANTISSA, words(text for p, text in EXPONENTS.items() if p > power))
    return alt(plain, greater_power, then(above(mantissa, False), _exponent(power)))


def multiples_of(step: Fraction) -> Pattern:
    """`step` is whole, or goes into 1, as 0.25 does: then only the fraction matters."""
    if step.denominator == 1:
        return then(Multiple(step.numerator, 0), ZERO_FRACTION)
    places = len(in_digits(step)[1])
    if step.denominator == 10**places:
        endings = repeat(DIGIT, 1, places)
    else:
        endings = words(in_digits(n * step)[1] or "0" for n in range(step.denominator))
    return then(WHOLE, optional(seq(word("."), endings, repeat(word("0")))))


class Multiple(Pattern):
    """Digits that make a multiple of `step`. As in long division, the remainder is the state."""

    def __init__(self, step: int, remainder: int) -> None:
        self.step, self.remainder = step, remainder
        self.nullable = remainder == 0
        self.shortest = next(n for n in count() if -remainder * 10**n % step < 10**n)

    def edges(self) -> Table[Pattern]:
        rests = [Multiple(self.step, (10 * self.remainder + n) % self.step) for n in range(10)]
        return [(code, code, rest) for code, rest in enumerate(rests, ord("0"))]


def _over(digit: str) -> Pattern:
    return NOTHING if digit == "9" else chars([(ord(digit) + 1, ord("9"))])


def _exponent(power: int) -> Pattern:
    return word(EXPONENTS[power]) if power in EXPONENTS else NOTHING


def _in_powers_of_ten(size: Fraction) -> tuple[Fraction, int]:
    whole, fraction = in_digits(size)
    power = len(whole) - 1 if size >= 1 else len(fraction.lstrip("0")) - len(fraction) - 1
    return size / Fraction(10) ** power, power
