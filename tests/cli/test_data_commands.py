import stat
from zipfile import ZipFile

from humaninv.store import Submission
from tests.classroom import scored
from tests.configurations import embedded_only


@embedded_only
def test_erase_asks_first_and_never_guesses(service, cli):
    scored(service)
    scored(service, client=service.client_of("other"))
    for arguments, answer in [
        (["--connection", "school"], "Give --student, --assignment or --course"),
        (["--student", "s"], "Give --connection"),
        (["--course", "c"], "Name its connection"),
        (["--connection", "school", "--course", "c", "--student", ""], "No work matches"),
        (["--connection", "school", "--course", "x"], "no course 'x'"),
        (["--connection", "school", "--student", "s"], "erase 1 submission,"),
    ]:
        result = cli("erase", *arguments)
        assert (result.exit_code, answer in result.output) == (1, True), result.output
    assert service.count(Submission) == 2
    assert cli("erase", "--connection", "school", "--student", "s", "--yes").exit_code == 0
    assert service.count(Submission) == 1


@embedded_only
def test_export_data_writes_a_private_zip_and_overwrites_nothing(service, cli, tmp_path):
    scored(service)
    out = tmp_path / "s.zip"
    assert cli("export-data", str(out), "--student", "s").stdout == "Submissions exported: 1.\n"
    assert stat.S_IMODE(out.stat().st_mode) == 0o600
    assert "exists" in cli("export-data", str(out), "--course", "c").output
    assert len(ZipFile(out).namelist()) == 2


@embedded_only
def test_rescore_says_what_it_waits_for_and_can_cancel(service, cli):
    scored(service)
    started = cli("rescore").stdout
    assert "queued: 0 of 1 done" in started
    assert "humaninv worker" in started
    assert cli("rescore", "--cancel").exit_code == 2
    assert "is cancelled" in cli("rescore", "--job", started.split()[1], "--cancel").stdout
