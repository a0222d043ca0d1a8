"""Zero-width and look-alike characters: undone for the model, and reported to the instructor."""

import re

# Letters that are drawn like a Latin one. NFKC leaves all of them as they are.
_LOOK_ALIKES = {
    "аеорсухіјѕԁһԛԝӏүѵ": "aeopcyxijsdhqwlyv",  # Cyrillic
    "АВЕКМНОРСТУХІЈЅԚԜҮӀ": "ABEKMHOPCTYXIJSQWYI",
    "οϲϳνρυιαΑΒΕΖΗΙΚΜΝΟΡΤΥΧϹ": "ocjvpuiaABEZHIKMNOPTYXC",  # Greek
    "օսոհɡɑ": "ounhga",  # Armenian and phonetic
}
_FOREIGN = "".join(_LOOK_ALIKES)
_TO_LATIN = str.maketrans(_FOREIGN, "".join(_LOOK_ALIKES.values()))
# These also stand beside Latin letters in honest science, as in "TNFα" or "hν".
_SYMBOLS = "ανρυι"

_ZERO_WIDTH = "\u034f\u180e\u200b-\u200d\u2060-\u2064\ufeff\U000e0000-\U000e01ef"
# Editors insert the rest for honest reasons: soft hyphens, direction marks, emoji selectors.
INVISIBLE = re.compile(
    f"[{_ZERO_WIDTH}\x00-\x08\x0e-\x1b\x7f\u00ad\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f"
    "\ufe00-\ufe0f]"
)

_ANY_FOREIGN = re.compile(f"[{_FOREIGN}]")
_LETTERS = re.compile(rf"(?:[^\W\d_]|{INVISIBLE.pattern})+")
_LATIN = re.compile("[A-Za-z]")
_ALL_LATIN = re.compile("[A-Za-zÀ-ɏ]*")
_SYMBOL_INSIDE = re.compile(f"[a-z][{_SYMBOLS}][a-z]")
_BESIDE_LATIN = re.compile(f"(?<=[A-Za-z])[{_ZERO_WIDTH}]|(?<!^)[{_ZERO_WIDTH}](?=[A-Za-z])")


def _reads_as_latin(word: str) -> bool:
    return bool(_ALL_LATIN.fullmatch(INVISIBLE.sub("", word).translate(_TO_LATIN)))


def _is_disguised(word: str) -> bool:
    if word.isascii() or not _LATIN.search(word) or not _reads_as_latin(word):
        return False
    foreign = set(_ANY_FOREIGN.findall(word))
    return bool(foreign - set(_SYMBOLS) or _SYMBOL_INSIDE.search(word))


def _disguised_words(text: str) -> int:
    return sum(map(_is_disguised, _LETTERS.findall(text))) if _ANY_FOREIGN.search(text) else 0


def repair(text: str) -> str:
    """Put Latin letters back for their look-alikes, one for one, so that offsets hold.

    A word made of look-alikes alone may be real Russian or Greek. It is changed only in a text
    that also mixes the scripts inside a word.
    """
    if not _disguised_words(text):
        return text
    return _LETTERS.sub(
        lambda word: word[0].translate(_TO_LATIN) if _reads_as_latin(word[0]) else word[0], text
    )


def tampering(text: str) -> list[str]:
    """Notices for the characters that the model is kept from seeing."""
    notices = []
    if count := len(_BESIDE_LATIN.findall(text)):
        notices.append(
            f"The text has zero-width characters in or beside words ({count:,}). They were "
            "ignored. Pasting from a web page can add them."
        )
    if count := _disguised_words(text):
        notices.append(
            f"The text has words with look-alike letters from another alphabet ({count:,}). They "
            "were read as Latin letters. Switching keyboards can cause this."
        )
    return notices
