"""Whether a text is English, the one language that the model has learnt."""

import re
from collections.abc import Sequence

# Frequent in English and rare in its neighbours: "a", "in", "is", "was" and "so" are left out.
_TELLTALES = re.compile(
    "the|and|of|to|that|it|for|with|this|they|are|be|have|not|you|but|or|their|from|can|which|"
    "because|would|there|by|we|were|people|it's|has|his|she|when"
)
# Ordinary English is well above this share. Loading the classifier takes longer than scoring an
# essay, so it is only asked about the rest.
_PLAINLY_ENGLISH = 0.17
_SAMPLE_WORDS = 2000


def is_english(words: Sequence[str]) -> bool:
    sample = [word.lower()[:200] for word in words[:: len(words) // _SAMPLE_WORDS + 1]]
    if len([*filter(_TELLTALES.fullmatch, sample)]) >= _PLAINLY_ENGLISH * len(sample):
        return True
    import py3langid

    return bool(py3langid.classify(" ".join(sample))[0] == "en")
