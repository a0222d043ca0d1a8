import socket

from humaninv.store import ApiKey, Connection
from tests.configurations import embedded_only, scaled_only


def works(service, key):
    headers = {"Authorization": f"Bearer {key.strip()}"}
    return service.app.test_client().get("/api/v1/none", headers=headers).status_code == 404


def test_keys_are_created_rotated_and_revoked(service, cli):
    first = cli("keys", "create", "lab").stdout
    second = cli("keys", "rotate", "lab", "--grace-hours", "1").stdout
    assert [works(service, key) for key in (first, second)] == [True, True]
    third = cli("keys", "rotate", "lab").stdout
    fourth = cli("keys", "create", "lab").stdout
    assert [works(service, key) for key in (first, second, third)] == [False, False, True]
    cli("keys", "revoke", "lab", "--key", third[:12])
    assert [works(service, key) for key in (third, fourth)] == [False, True]
    assert cli("keys", "list").stdout.count("revoked") == 3
    cli("keys", "revoke", "lab")
    assert not works(service, fourth)
    assert service.post(text="another connection").status_code == 202
    assert service.count(Connection) == 2


@embedded_only
def test_a_key_is_printed_alone_and_never_stored(cli, settings):
    [key] = cli("keys", "create", "lab").stdout.splitlines()
    assert key.encode() not in (settings.data_dir / "humaninv.db").read_bytes()
    assert key not in cli("keys", "list").stdout


@embedded_only
def test_a_mistyped_name_makes_no_connection(service, cli):
    result = cli("keys", "rotate", "shcool")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "no connection named 'shcool'" in result.stderr
    assert service.count(ApiKey) == 1


def test_an_invited_person_sees_their_course_until_revoked(service, cli):
    for course in ("history", "physics"):
        service.submit(text="x", course=course)
    invite = ["invite", "ann@example.org", "--connection", "school"]
    assert cli(*invite).exit_code == 1
    browser = service.app.test_client()
    link = cli(*invite, "--course", "history").stdout.strip()
    home = browser.get(link.removeprefix("http://127.0.0.1:8000"), follow_redirects=True).text
    assert "history" in home
    assert "physics" not in home
    cli(*invite, "--admin")
    assert "physics" in browser.get("/").text
    cli(*invite, "--revoke")
    assert browser.get("/").status_code == 401


@scaled_only
def test_a_shared_database_is_migrated_only_on_request(cli):
    assert "humaninv migrate" in cli("keys", "create", "lab").stderr
    assert cli("migrate").exit_code == cli("keys", "create", "lab").exit_code == 0


@embedded_only
def test_a_taken_port_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("serve", "--port", str(port))
    assert result.exit_code == 1
    assert f"port {port}: address already in use" in result.stderr


@embedded_only
def test_a_bad_setting_is_named_but_not_shown(cli, monkeypatch):
    monkeypatch.setenv("HUMANINV_SECRET_KEY", "hunter2")
    message = cli("migrate").stderr
    assert "HUMANINV_SECRET_KEY" in message
    assert "hunter2" not in message
