"""The amounts, rates, periods, dates and articles in a text, and matching them by value.

This is a text match and never a judgment: it does not know what a figure is said of.
"""

from scorer.figures.matching import FigureMatch, match_figures, states
from scorer.figures.reading import Figure, read_figures, texts_of

__all__ = ["Figure", "FigureMatch", "match_figures", "read_figures", "states", "texts_of"]
