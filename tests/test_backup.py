import subprocess

from humaninv.schema import ensure_schema
from humaninv.settings import Settings
from humaninv.store import File
from tests.configurations import embedded_only, scaled_only
from tests.service import HUMAN, Service, sample


def fill(service):
    """One scored submission, and one that still waits."""
    scored = service.submit(sample("human-russell.pdf"))
    service.work()
    return scored, service.submit(text=HUMAN, student="late")


def check(service, settings, request, scored, waiting):
    ensure_schema(settings)
    restored = Service(settings, request.getfixturevalue)
    restored.api.environ_base = service.api.environ_base  # the old key
    assert restored.result(scored) == service.result(scored)
    assert restored.count(File) == 2
    restored.work()
    assert restored.result(waiting)["status"] == "scored"
    restored.database.close()


@embedded_only
def test_a_backup_of_the_running_service_is_a_data_folder(service, cli, tmp_path, request):
    ids, copy = fill(service), Settings(data_dir=tmp_path / "copy")
    assert cli("backup", str(copy.data_dir)).exit_code == 0
    assert copy.data_dir.stat().st_mode & 0o077 == 0
    assert copy.secret() == service.settings.secret()
    check(service, copy, request, *ids)
    assert "there already" in cli("backup", str(copy.data_dir)).stderr


@scaled_only
def test_a_postgresql_dump_holds_everything(service, postgres, tmp_path, request):
    ids, dump, empty = fill(service), tmp_path / "humaninv.dump", postgres.new_database()
    tool = postgres.program.with_name
    subprocess.run([tool("pg_dump"), "-Fc", "-f", dump, service.settings.database_url], check=True)
    subprocess.run([tool("pg_restore"), "--no-owner", "-d", empty, dump], check=True)
    check(service, service.settings.model_copy(update={"database_url": empty}), request, *ids)
