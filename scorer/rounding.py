"""How every number is rounded for a reader."""

from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import lru_cache


@lru_cache(maxsize=8192)  # A site prints the same points and weights over and over.
def half_up(value: float, spec: str) -> str:
    """As `format(value, spec)`, but 79.85 is 79.9, -0.25 is -0.3, and no zero is negative."""
    sign = "+" if spec.startswith("+") else ""
    with localcontext(rounding=ROUND_HALF_UP):
        # Twelve decimals undo the error of binary fractions, in which 79.85 is 79.8499999999999943.
        return format(Decimal(f"{value:.12f}"), f"{sign}z{spec.removeprefix(sign)}")
