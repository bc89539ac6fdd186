import numpy as np
import pytest

from scorer.stats.ordinal import fit_ordinal, logistic


@pytest.mark.parametrize("levels", [2, 5, 11, 101])
def test_it_recovers_the_probabilities_that_the_levels_were_drawn_from(levels):
    draw = np.random.default_rng(levels)
    centre, width = draw.random((2, 4000, 1))
    cuts, scale = np.linspace(0, 1, levels + 1)[1:-1], 0.05 * np.exp(1.5 * width)
    given = np.searchsorted(cuts, draw.logistic(centre, scale)[:, 0])
    shares = fit_ordinal(centre, width, given, levels).probabilities(centre, width)
    assert shares.min() >= 0 and shares.sum(axis=1) == pytest.approx(1)
    assert abs(shares.cumsum(axis=1)[:, :-1] - logistic((cuts - centre) / scale)).mean() < 0.015


@pytest.mark.parametrize("level", [0, 2, 4])
def test_levels_that_never_differ(level):
    features = np.full((60, 1), level / 4)
    fitted = fit_ordinal(features, features, np.full(60, level), levels=5)
    assert fitted.probabilities(features, features)[:, level].min() > 0.9
