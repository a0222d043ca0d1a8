import pytest

from tests.lms.fake_moodle import FakeMoodle


@pytest.fixture
def configuration():
    """One way to run is enough for most of these. `@both_ways` asks for the other too."""
    return "embedded"


@pytest.fixture
def fake_moodle():
    moodle = FakeMoodle()
    yield moodle
    moodle.stop()
