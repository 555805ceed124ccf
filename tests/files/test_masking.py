import pytest

from app.translate.masking import masked_location, masked_sweep_values
from schemas.template import JobTemplate


@pytest.mark.parametrize(
    ("location", "shown"),
    [
        ("https://me:p@ss@host:8443/a@b?sig=1#x", "https://me:***@host:8443/a@b?***"),
        ("HTTP://token@[::1]/f", "HTTP://***@[::1]/f"),
        ("https://host/f", "https://host/f"),
        ("what?.txt", "what?.txt"),
    ],
)
def test_a_location_is_shown_without_its_credentials(location, shown):
    assert masked_location(location) == shown


def test_swept_urls_are_masked_only_where_they_may_be_those_of_a_transfer():
    values = {"uri": "https://host/f?sig=1", "size": "a?b"}
    staged = JobTemplate(stage_in_files={values["uri"]: "f"})
    assert masked_sweep_values(values, staged) == {"uri": "https://host/f?***", "size": "a?b"}
    assert masked_sweep_values(values, JobTemplate(args=[values["uri"]])) == values
