"""Whether a decimal is right as far as it is printed (statement-reals.md, "Printed digits")."""

from .comparison import at_least, at_most, greater, less
from .data import times_power_of_ten
from .run import Run
from .values import Truth, Value, number


class Printed:
    """The decimal mantissa * 10^exponent, and the reading that is claimed for it (None for either)."""

    def __init__(self, mantissa: int, exponent: int, has_minus: bool, reading: str | None) -> None:
        self._mantissa = mantissa
        self._exponent = exponent
        self._has_minus = has_minus
        self._reading = reading

    def describes(self, run: Run, x: Value) -> Truth:
        """Evaluate both readings, and leave them in `run.cause`."""
        number(x)
        decimal = self._moved(0)
        rounding = _both(at_least(run, x, self._moved(-5)), at_most(run, x, self._moved(5)))
        if self._has_minus:
            truncation = _both(greater(run, x, self._moved(-10)), at_most(run, x, decimal))
        else:
            truncation = _both(at_least(run, x, decimal), less(run, x, self._moved(10)))
        run.cause, run.items = ("digits", x, decimal, rounding, truncation), ()
        if self._reading is not None:
            return rounding if self._reading == "rounding" else truncation
        return True if rounding or truncation else None if None in (rounding, truncation) else False

    def _moved(self, tenths: int) -> Value:
        """The decimal, plus so many tenths of the unit of its last place."""
        return times_power_of_ten(10 * self._mantissa + tenths, self._exponent - 1)


def _both(a: Truth, b: Truth) -> Truth:
    return False if a is False or b is False else a and b
