import pytest

from nqueens_core.breadth_first import boards_by_depth

TREE_PROFILES = {  # OEIS A319284
    1: [1, 1],
    3: [1, 3, 2, 0],
    8: [1, 8, 42, 140, 344, 568, 550, 312, 92],
    12: [1, 12, 110, 756, 4080, 16852, 52856, 120104, 195270, 222720, 160964, 68264, 14200],
}


def test_the_depths_are_the_published_ones():
    assert {n: boards_by_depth(n) for n in TREE_PROFILES} == TREE_PROFILES


@pytest.mark.parametrize(
    ("n", "piece", "cause"), [(33, "queen", "limit of 32"), (-1, "rook", "-1"), (4, "king", "king")]
)
def test_bad_input(n, piece, cause):
    with pytest.raises(ValueError, match=cause):
        boards_by_depth(n, piece)
