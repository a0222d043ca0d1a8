"""The bundled model, on the demo's public-domain and model-written texts."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from humaninv.policy import verdict
from humaninv_core.manifest import BUNDLED, ModelError
from humaninv_core.results import Exclusion, Extraction, NotScored
from humaninv_core.scorer import Scorer
from tests.service import GENERATED, HUMAN, sample


@pytest.fixture(scope="module")
def estimate(scorer, extractor):
    return lambda name: scorer.score(extractor.extract(sample(name)[1]))


@pytest.mark.parametrize("name", ["human-franklin.txt", "human-keller.docx", "human-russell.pdf"])
def test_a_persons_text_meets_the_threshold_and_has_no_machine_passage(estimate, name):
    found = estimate(name)
    assert found.involvement > 0.8
    assert verdict(found.involvement, found.interval, 0.5) == "meets"
    assert found.machine_spans == ()


@pytest.mark.parametrize("name", ["generated-failure.docx", "generated-technology.pdf"])
def test_a_generated_text_scores_low_and_is_marked(estimate, name):
    found = estimate(name)
    assert found.interval[0] <= found.involvement <= found.interval[1]
    assert found.involvement < 0.35
    assert found.machine_spans


def test_the_end_of_a_long_text_is_read(scorer, extractor):
    own = " ".join([HUMAN] * 4)
    text = f"{own} {extractor.extract(sample('generated-technology.pdf')[1]).text}".rstrip()
    found = scorer.score(Extraction(text))
    [(start, end)] = found.machine_spans
    assert abs(start - len(own)) < 200
    assert end == found.sections[-1].end == len(text)
    assert found.sections[0].involvement > found.sections[-1].involvement + 0.3


def test_an_excluded_part_is_neither_scored_nor_marked(scorer):
    cut = HUMAN.index(". ") + 2
    part = Exclusion(cut, cut + len(GENERATED), "quotation")
    quoted = scorer.score(Extraction(HUMAN[:cut] + GENERATED + HUMAN[cut:], (part,)))
    plain = scorer.score(Extraction(HUMAN))
    assert (quoted.involvement, quoted.words) == (plain.involvement, plain.words)
    assert quoted.human_spans
    assert all(b <= part.start or a >= part.end for a, b in quoted.human_spans)


def test_a_score_depends_on_neither_threads_nor_other_documents(scorer):
    documents = [Extraction(HUMAN), Extraction(GENERATED)] * 2
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(Scorer.load(threads=2).score, documents))
    for estimate, document in zip(together, documents, strict=True):
        assert estimate.involvement == pytest.approx(scorer.score(document).involvement, abs=0.002)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" ".join(HUMAN.split()[:49]), "too_short"),
        ("- * ... " * 80, "too_short"),
        ("Los niños leen muchos libros porque les gusta aprender. " * 8, "unsupported_language"),
        ("学生们每天在图书馆里读书，因为他们喜欢学习新的知识。" * 9, "unsupported_language"),
    ],
    ids=["49 words", "no words", "Spanish", "Chinese"],
)
def test_what_cannot_be_judged_gets_a_reason(scorer, text, reason):
    with pytest.raises(NotScored) as refusal:
        scorer.score(Extraction(text))
    assert refusal.value.reason == reason


def test_unfamiliar_text_gets_a_wider_interval(scorer):
    garbled = " ".join(w if len(w) < 5 else f"{w[::-1]}qx7z" for w in HUMAN.split())
    low, high = scorer.score(Extraction(f"{garbled} {'and that the ' * 10}")).interval
    assert high - low > 0.9


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(ModelError, match="humaninv export"):
        Scorer.load(tmp_path)


def test_scoring_needs_no_torch():
    program = (
        "import sys; from humaninv_core.scorer import Extraction, Scorer;"
        "Scorer.load().score(Extraction(sys.argv[1]));"
        "print({'torch', 'transformers', 'huggingface_hub', 'onnx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, HUMAN], text=True) == "set()\n"


def test_the_bundled_model_stays_small():
    assert sum(file.stat().st_size for file in BUNDLED.iterdir()) < 60e6
