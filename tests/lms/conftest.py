import pytest

from tests.lms.fake_moodle import FakeMoodle
from tests.lms.fake_platform import FakePlatform
from tests.lms.sites import CanvasSite


@pytest.fixture
def configuration():
    """One way to run is enough for most of these. `@both_ways` asks for the other too."""
    return "embedded"


@pytest.fixture
def canvas(service):
    service.settings.public_url = "https://humaninv.example"
    platform = FakePlatform(lambda: service.app.test_client().get("/lti/jwks").json)
    yield platform
    platform.close()


@pytest.fixture
def site(service, canvas):
    """Canvas with a token, Live Events and LTI."""
    connected = CanvasSite(service, canvas)
    assert connected.register().status_code == 200
    return connected


@pytest.fixture
def fake_moodle():
    moodle = FakeMoodle()
    yield moodle
    moodle.stop()
