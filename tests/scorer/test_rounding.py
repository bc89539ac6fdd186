import re

import pytest

from scorer.magazine.paths import SHIPPED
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


def test_nothing_else_rounds_for_readers():
    python_format = re.compile(r":[z+,]*\.\d+[f%]\}|%\.\d+f|toFixed")
    files = [
        path
        for folder in ("scorer", "site_src", "templates")
        for path in (SHIPPED / folder).rglob("*")
        if path.suffix in (".py", ".html", ".svg", ".js", ".yaml")
    ]
    assert [p.name for p in files if python_format.search(p.read_text("utf-8"))] == ["rounding.py"]
