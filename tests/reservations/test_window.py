import pytest

from app.translate.window import window_of
from schemas.errors import InvalidArgument
from schemas.reservations import ReservationTemplate

NOW = 1_800_000_000
OPENINGS = [NOW + 150, NOW + 950, NOW + 5000, float("inf")]


def spans(start, end, duration):
    start, end = (at + NOW if isinstance(at, int) else at for at in (start, end))
    window = window_of(ReservationTemplate(start_time=start, end_time=end, duration=duration), NOW, horizon=2000)
    return [(start and start - NOW, end - NOW) for start, end in window.spans(OPENINGS)]


@pytest.mark.parametrize(
    ("start", "end", "duration", "expected"),
    [
        (100, 400, None, [(100, 400)]),
        (100, None, 60, [(100, 160)]),
        (None, 400, 60, [(340, 400)]),
        (100, 400, 300, [(100, 400)]),
        (100, 1000, 60, [(100, 160), (150, 210)]),
        (None, None, 60, [(None, 60), (150, 210), (950, 1010)]),
        ("now", None, 60, [(None, 60)]),
        ("NOW", 210, 60, [(None, 60), (150, 210)]),
        (-5, 400, None, [(None, 400)]),
        (-500, 400, 60, [(None, 60), (150, 210)]),
    ],
)
def test_the_table_of_start_end_and_duration(start, end, duration, expected):
    assert spans(start, end, duration) == expected


@pytest.mark.parametrize(
    ("start", "end", "duration", "words"),
    [
        (None, None, None, "left open"),
        (100, None, None, "left open"),
        (None, 100, None, "left open"),
        (100, 400, 301, "Shorten"),
        (400, 100, None, "after startTime"),
        (-500, 400, None, "in the past"),
        (-30, -10, None, "in the past"),
        (None, 100, 500, "in the past"),
        (2001, None, 60, "2000 s ahead"),
    ],
)
def test_times_that_make_no_reservation(start, end, duration, words):
    with pytest.raises(InvalidArgument, match=words):
        spans(start, end, duration)


def test_a_start_within_the_next_second_is_not_brought_forward():
    window = window_of(ReservationTemplate(start_time=NOW, duration=60), NOW - 0.5, horizon=2000)
    assert window.spans([]) == [(NOW, NOW + 60)]
