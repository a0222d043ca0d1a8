import csv
from pathlib import Path

import pytest

from humaninv_core.extract.document import extract
from humaninv_core.results import NotScored

FOLDER = Path(__file__).parents[4] / "shared" / "documents"


@pytest.mark.skipif(not FOLDER.is_dir(), reason="../shared/documents is absent")
def test_files_from_real_editors_give_their_listed_results(subtests):
    with (FOLDER / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert rows
    for row in rows:
        with subtests.test(row["file"]):
            try:
                outcome, text = "text", extract((FOLDER / row["file"]).read_bytes()).text
            except NotScored as refusal:
                outcome, text = refusal.reason, ""
            text = " ".join(text.split())
            assert outcome == row["outcome"]
            assert row["must_appear"] in text
            assert not row["must_be_absent"] or row["must_be_absent"] not in text
