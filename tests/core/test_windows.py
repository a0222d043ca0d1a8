import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from humaninv_core.cleaning import ends_sentence, split_words
from humaninv_core.manifest import BUNDLED, TOKENIZER_FILE
from humaninv_core.results import Exclusion
from humaninv_core.windows import Windower
from tests.service import HUMAN

TOKENIZER = Tokenizer.from_file(str(BUNDLED / TOKENIZER_FILE))
AWKWARD = ["Done.", "Dr.", "“quoted”", "a—b", "**bold**", "🙂", "</s>", "\u200b", "x" * 300, "\n- "]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=12), max_size=60).map(" ".join)
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def read(text):
    return [word.text for word in split_words(text)]


@seeded
@given(texts, st.integers(8, 64))
def test_windows_hold_every_token_once_and_fit_the_encoder(text, limit):
    words, windower = read(text), Windower(TOKENIZER, limit)
    tokens = windower.cut(words)
    covered = [at for window in tokens.windows for at in range(window.start, window.stop)]
    assert covered == list(range(len(tokens.ids)))
    assert set(tokens.word) == set(range(len(words)))
    assert all(2 < len(windower.framed(tokens.ids[w])) <= limit for w in tokens.windows)


@seeded
@given(texts, st.data())
def test_each_letter_outside_the_exclusions_lies_in_one_word(text, data):
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    words = split_words(text, [Exclusion(start, end, "quotation")])
    covered = [at for word in words for at in range(word.start, word.end)]
    assert covered == sorted(set(covered))
    assert not set(covered) & set(range(start, end))
    letters = {at for at, letter in enumerate(text) if letter.isascii() and letter.isalpha()}
    assert letters - set(range(start, end)) <= set(covered)


def test_offsets_count_code_points():
    text = "🙂 A “ﬁne” da\u200by."
    assert [(text[a:b], plain) for a, b, plain in split_words(text)] == [
        ("🙂", "🙂"),
        ("A", "A"),
        ("“ﬁne”", '"fine"'),
        ("da\u200by.", "day."),
    ]


@pytest.mark.parametrize(
    "saved",
    ["## It’s a\r\n**good**\u00a0idea.", "- It's a good idea.", "1. It's  a _good_ idea.\n\n"],
)
def test_layout_and_typography_do_not_reach_the_model(saved):
    assert read(saved) == ["It's", "a", "good", "idea."]


def test_windows_end_with_sentences_and_are_of_like_size():
    words = read(HUMAN) * 7
    tokens = Windower(TOKENIZER, 320).cut(words)
    assert all(ends_sentence(words[tokens.word[window.stop - 1]]) for window in tokens.windows)
    sizes = [window.stop - window.start for window in tokens.windows]
    assert min(sizes) > max(sizes) / 2


def test_a_special_token_in_an_essay_is_only_text():
    ids = Windower(TOKENIZER, 64).cut(["</s>", "<pad>", "<mask>"]).ids
    assert not np.isin(ids, list(TOKENIZER.get_added_tokens_decoder())).any()
