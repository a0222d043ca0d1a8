"""Fixtures for the service. A test that uses `settings` runs embedded and scaled.

Mark it `@embedded_only` or `@scaled_only`, from tests.configurations, where one is enough.
"""

import os
import shutil

import pytest
from typer.testing import CliRunner

from humaninv.schema import migrate
from humaninv.settings import ENV_PREFIX, Settings
from humaninv_cli.main import app
from humaninv_core.extract.isolated import Extractor
from tests.lms.fake_platform import FakePlatform
from tests.lms.sites import CanvasSite
from tests.servers import Postgres, Redis, Running, environment
from tests.service import Service


def pytest_configure():
    """No test may reach a database that the developer's shell points at."""
    for name in Settings.model_fields.keys() - {"model"}:
        os.environ.pop(f"{ENV_PREFIX}{name.upper()}", None)


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    server.start()
    yield server
    server.stop()
    shutil.rmtree(server.folder)


@pytest.fixture(scope="session")
def redis():
    server = Redis()
    server.start()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def extractor():
    with Extractor() as extractor:
        yield extractor


@pytest.fixture(scope="session")
def scorer():
    from humaninv_core.scorer import Scorer

    return Scorer.load(Settings().model)


@pytest.fixture(params=["embedded", "scaled"])
def configuration(request):
    return request.param


@pytest.fixture
def settings(configuration, request, tmp_path):
    """An empty broker, and a database that has no tables yet."""
    urls = {}
    if configuration == "scaled":
        postgres, redis = map(request.getfixturevalue, ["postgres", "redis"])
        redis.client.flushall()
        urls = {"database_url": postgres.new_database(), "broker_url": redis.url}
    return Settings(data_dir=tmp_path / "data", **urls)


@pytest.fixture
def service(settings, request):
    migrate(settings)
    service = Service(settings, request.getfixturevalue)
    yield service
    service.database.close()


@pytest.fixture
def cli(settings):
    """Runs a short command in this process."""
    return lambda *arguments: CliRunner().invoke(app, arguments, env=environment(settings))


@pytest.fixture
def launch(settings):
    """Starts a command that keeps running, and stops it after the test."""
    started = []

    def start(*arguments, **options):
        started.append(Running(settings, *arguments, **options))
        return started[-1]

    yield start
    for running in started:
        running.stop()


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
