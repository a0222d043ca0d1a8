"""The texts here are model-written."""

import json

import pytest

from humaninv_core.labeling.corpus import Row, read_rows
from humaninv_core.labeling.pasting import pasted
from humaninv_core.manifest import Labeller
from tests.configurations import embedded_only
from tests.programs import require_model
from tests.service import GENERATED, HUMAN

DRAFT = "Bees visited the gardens near my school. They carry pollen between flowers."
REWRITE = "Honeybees often visit a garden near my school, and they carry pollen between blossoms."


@pytest.fixture(scope="module")
def matcher():
    from humaninv_core.labeling.bertscore import Matcher

    require_model(Labeller().model)
    return Matcher(Labeller())


def label(matcher, **row):
    from humaninv_core.labeling.labels import label_row

    return label_row(Row(id="r", **row), Labeller(), lambda: matcher)


def test_values_equal_the_bert_score_librarys(matcher):
    import bert_score

    pairs = [(DRAFT, REWRITE), ("Write about bees.", REWRITE), (DRAFT[:40], DRAFT), (DRAFT, DRAFT)]
    inputs, texts = map(list, zip(*pairs, strict=True))
    theirs = bert_score.score(inputs, texts, Labeller().model, Labeller().layer)
    for (given, text), *expected in zip(pairs, *theirs, strict=True):
        match = matcher.match(given.split(), text.split())
        assert [match.precision, match.recall, match.f1] == pytest.approx(
            [*map(float, expected)], abs=1e-4
        )


def test_an_input_is_matched_past_512_tokens(matcher):
    filler, text = HUMAN.split() * 2, GENERATED.split()[:60]
    assert matcher.match(filler + text, text).recall > matcher.match(filler, text).recall + 0.15


def test_a_rewrite_is_labelled_by_lemma_and_by_surviving_runs(matcher):
    row = label(matcher, kind="edited", text=REWRITE, human_input=DRAFT)
    supplied = [word for word, own in zip(row.words, row.supplied, strict=True) if own]
    kept = [word for word, llm in zip(row.words, row.machine_worded, strict=True) if not llm]
    assert supplied == ["visit", "garden", "near", "school,", "carry", "pollen"]
    assert kept == ["they", "carry", "pollen", "between"]
    assert 0.8 < row.recall < 0.98


def test_a_continuation_is_machine_worded_from_the_inputs_end(matcher):
    row = label(matcher, kind="continued", text=f"{DRAFT} {REWRITE}", human_input=DRAFT)
    assert row.machine_worded.index(True) == len(DRAFT.split())
    assert all(label(matcher, kind="continued", text=REWRITE, machine=[(0, 99)]).machine_worded)


def test_what_is_unknown_is_masked_or_left_out(matcher):
    assert label(matcher, kind="generated", text=REWRITE).supplied is None
    assert label(matcher, kind="collaborative", text=REWRITE) is None


def test_chat_furniture_and_a_cut_off_ending_go():
    answer = f"Sure! Here is the polished text:\n\n**Title: Bees**\n\n{DRAFT} And then the"
    assert [word.text for word in pasted(answer)] == DRAFT.split()


@embedded_only
def test_label_goes_on_after_a_kill_and_redoes_nothing(cli, tmp_path):
    corpus, out = tmp_path / "corpus.jsonl", tmp_path / "labelled.jsonl"
    rows = [json.dumps({"id": id, "kind": "human", "text": DRAFT}) for id in "abc"]
    corpus.write_text("\n".join(rows))
    assert "3 new" in cli("label", str(corpus), "--out", str(out)).stdout
    out.write_bytes(out.read_bytes()[:-20])
    assert "1 new" in cli("label", str(corpus), "--out", str(out)).stdout
    assert [row.id for row in read_rows([out], Row)] == ["a", "b", "c"]

    corpus.write_text('{"id": "a", "kind": "edited", "text": "No draft."}')
    refusal = cli("label", str(corpus), "--out", str(out)).stderr
    assert "line 1" in refusal
    assert "needs human_input" in refusal


@embedded_only
def test_measure_tells_a_draft_from_a_prompt(cli, tmp_path, matcher):
    def measured(given):
        (tmp_path / "input.txt").write_text(given)
        (tmp_path / "text.txt").write_text(REWRITE)
        files = [str(tmp_path / name) for name in ("input.txt", "text.txt")]
        return json.loads(cli("measure", *files, "--json").stdout)

    draft = measured(DRAFT)
    assert measured("Write an essay on insects.")["involvement"] < 0.2 < draft["involvement"] < 1
    assert measured(REWRITE)["involvement"] == 1
    assert "pollen" in draft["shared_words"]
