import pytest

from jobs.batch.progress import describe_times


@pytest.mark.parametrize(
    ("elapsed", "counted", "left", "text"),
    [
        (1, 0.02, 1, "1.0 s so far"),
        (6, 0.02, 30, "6.0 s so far"),
        (6, 10, 30, "6.0 s so far, about 18.0 s left"),
        (30, 60, 864_000, "30.0 s so far, about 5.0 days left"),
        (30, 60, 0, "30.0 s so far"),
    ],
)
def test_the_time_left_is_shown_once_it_means_something(elapsed, counted, left, text):
    assert describe_times(elapsed, counted, left) == text
