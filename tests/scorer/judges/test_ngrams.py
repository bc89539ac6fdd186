import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from scorer.judges.ngrams import grams_before, grams_of, shared_counts

HASHES = st.sets(st.sampled_from([0, 1, 2, 3, 2**22, 2**31, 2**32 - 1]))


@given(st.lists(HASHES, max_size=3), st.lists(HASHES, min_size=1, max_size=4))
def test_shared_counts_are_the_sizes_of_intersections(new, known):
    sets = [np.array(sorted(each), np.uint32) for each in new + known]
    expected = [[len(one & other) for other in known] for one in new + known]
    assert shared_counts(sets, len(known)).tolist() == expected


def test_grams_ignore_case_and_korean_spacing_and_are_counted_by_place():
    assert grams_of("VAT는 10 %").tolist() == grams_of("vat 는10%").tolist()
    # Four units: three n-grams begin with each of the first two, then two, then one.
    assert grams_before("VAT는 10 %", [0, 3, 4, 8, 9])[1].tolist() == [0, 3, 6, 8, 9]
