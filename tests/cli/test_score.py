import json

import pytest

from tests.configurations import embedded_only
from tests.service import GENERATED, HUMAN

pytestmark = embedded_only


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class/late").mkdir(parents=True)
    files = {"[b]a.txt": HUMAN, "b.txt": "", "late/c.txt": GENERATED, ".DS_Store": "x"}
    for name, text in files.items():
        (tmp_path / "class" / name).write_text(text)
    return tmp_path / "class"


def test_json_has_a_line_for_each_file_equal_to_the_apis(cli, folder, service):
    first, empty, late = map(json.loads, cli("score", str(folder), "--json").stdout.splitlines())
    assert (empty["reason"], empty["involvement"]) == ("no_text", None)
    assert late["file"] == str(folder / "late/c.txt")
    id = service.submit(("a.txt", HUMAN.encode()))
    service.work()
    [stored] = service.result(id)["documents"]
    assert first | {"file": "a.txt"} == {name: stored[name] for name in first}


def test_the_table_shows_names_as_they_are_and_says_why_there_is_no_score(cli, folder, monkeypatch):
    monkeypatch.chdir(folder)
    table = cli("score", ".", "--bst", "0").stdout
    assert "meets" in next(line for line in table.splitlines() if "[b]a.txt" in line)
    assert "no text" in table


@pytest.mark.parametrize("bst", ["-0.1", "1", "nan"])
def test_a_threshold_out_of_range_is_refused(cli, folder, bst):
    result = cli("score", str(folder), f"--bst={bst}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--bst" in result.stderr
