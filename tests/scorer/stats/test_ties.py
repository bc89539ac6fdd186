import numpy as np
import pytest
from scipy import stats

from scorer.stats.quantiles import studentised_range, t_quantile
from scorer.stats.ties import half_widths, residuals, separate

NAN = np.nan


def beats(table, minimum_gap=3.0, minimum_sd=15.0):
    return separate(np.array(table, float), 0.95, minimum_gap, minimum_sd).beats


@pytest.mark.parametrize(
    ("level", "groups", "df"),
    [(0.95, 2, 1), (0.95, 3, 2), (0.99, 6, 20), (0.5, 4, 9), (0.95, 65, 2614), (0.9, 650, 26609)],
)
def test_studentised_range_equals_scipys(level, groups, df):
    expected = stats.studentized_range.ppf(level, groups, df)
    assert studentised_range(level, groups, df) == pytest.approx(expected, abs=6e-5)


@pytest.mark.parametrize("df", [1, 2, 4, 41, 30_000])
@pytest.mark.parametrize("probability", [0.75, 0.975, 0.9999])
def test_t_equals_scipys(probability, df):
    assert t_quantile(probability, df) == pytest.approx(stats.t.ppf(probability, df), rel=1e-7)


def test_studentised_range_equals_the_printed_tables():
    assert round(studentised_range(0.95, 3, 10), 3) == 3.877
    assert round(studentised_range(0.95, 10, 60), 3) == 4.646


def test_residuals_equal_a_full_least_squares_fit():
    random = np.random.default_rng(0)
    for _ in range(40):
        table = random.uniform(0, 100, random.integers(1, 9, 2))
        table[random.random(table.shape) < 0.35] = NAN
        rows, columns = np.nonzero(~np.isnan(table))
        if len(rows):
            design = np.hstack([np.eye(table.shape[0])[rows], np.eye(table.shape[1])[columns]])
            effects, _, rank, _ = np.linalg.lstsq(design, table[rows, columns])
            squares = ((table[rows, columns] - design @ effects) ** 2).sum()
            assert residuals(table) == (pytest.approx(squares, abs=1e-6), len(rows) - rank)


def test_the_margin_worked_by_hand():
    # Two models, five questions, no noise: q(0.95; 2, 4) = 3.9265, so the margin is
    # 3.9265 / √2 × √(2 × 15² / 5) = 26.34.
    assert not beats([[76.3] * 5, [50] * 5]).any()
    assert beats([[76.4] * 5, [50] * 5]).tolist() == [[False, True], [False, False]]


def test_a_pair_that_varies_more_than_the_rest_needs_a_wider_gap():
    steady = [[50] * 8] * 6
    assert beats([[80] * 8, *steady])[0, 1]
    assert not beats([[100, 100, 100, 100, 100, 100, 20, 20], *steady])[0, 1]


def test_a_gap_has_to_exceed_the_minimum_gap():
    assert not beats([[53] * 50, [50] * 50], minimum_sd=0.1).any()
    assert beats([[53.1] * 50, [50] * 50], minimum_sd=0.1).any()


def test_one_shared_question_never_separates():
    assert not beats([[100, 100, NAN], [NAN, 0, 0], [50, 50, 50]], minimum_sd=0.1)[0, 1]


def test_the_interval_has_a_floor():
    # t(0.975; 4) = 2.7764, times 15 / √5.
    table = np.array([[70.0] * 5, [70.0, NAN, NAN, NAN, NAN], [NAN] * 5, [0, 50, 100, NAN, NAN]])
    # t(0.975; 2) = 4.3027, times 50 / √3.
    expected = [18.625, np.inf, np.inf, 124.207]
    assert half_widths(table, 0.95, 15) == pytest.approx(expected, abs=1e-3)


def simulated(random, means, questions):
    spreads = np.array([8, 12, 16, 20, 25, 30])[:, None]
    noise = random.normal(size=(6, questions)) * spreads
    return np.array(means)[:, None] + random.normal(0, 10, questions) + noise


@pytest.mark.parametrize("questions", [5, 40])
def test_equal_models_seldom_have_a_winner(questions):
    random = np.random.default_rng(questions)
    false_winners = [beats(simulated(random, [55] * 6, questions)).any() for _ in range(2000)]
    assert np.mean(false_winners) <= 0.07


def test_a_real_gap_is_found_even_between_the_noisiest_two():
    random = np.random.default_rng(1)
    found = [beats(simulated(random, [45] * 5 + [75], 40))[5, 4] for _ in range(1000)]
    assert np.mean(found) >= 0.9
