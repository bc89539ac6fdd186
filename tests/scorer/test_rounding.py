import pytest

from scorer.rounding import half_up


@pytest.mark.parametrize(
    ("value", "spec", "shown"),
    [
        (79.85, ".1f", "79.9"),
        (42.85, ".1f", "42.9"),
        (79.849999, ".1f", "79.8"),
        (2.5, ".0f", "3"),
        (0.125, ".0%", "13%"),
        (100 * 0.285, ".0f", "29"),
        (-0.25, "+.1f", "-0.3"),
        (-0.04, ".1f", "0.0"),
        (-0.04, "+.1f", "+0.0"),
        (1234.00005, ",.4f", "1,234.0001"),
        (1e40, ".1f", f"{1e40:.1f}"),
    ],
)
def test_halves_round_away_from_zero(value, spec, shown):
    assert half_up(value, spec) == shown
