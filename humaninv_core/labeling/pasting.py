"""A corpus text as a student would paste it.

Chat preambles, titles and cut-off endings occur on one side of the training data only. Left in,
they are what the model would learn.
"""

import re

from humaninv_core.cleaning import Word, ends_sentence, split_words

_ABOUT_THE_TASK = (
    r"\b(?:re(?:writ|phras|vis|fin|word|structur)|polish|paraphras|expand|edit|improv)\w+ "
    r"(?:version|text|paragraph|passage|essay|sentence|abstract)"
)
_FURNITURE = re.compile(
    rf"""
      \A\W*(?:sure|certainly|of\ course|okay|alright|here(?:\ is|\ are|['’]s))\b[^\n:]{{0,200}}:
    | ^[^\n]{{0,120}}(?-x:{_ABOUT_THE_TASK})[^\n:]{{0,160}}(?::|$)
    | ^[^\w\n]*(?:title|subject|(?:key\ )?key\ ?words|word\ count|note)[^\w\n]*:.*
    | ^[^\w\n]*(?:abstract|rewrite|introduction|background|objectives?|methods?|methodology
        |results|findings|conclusions?)[\w /]{{0,16}}\**:
    | \b(?-i:Question|Answer):
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_HEADING = re.compile(r"(?:\A\s*|(?<=\n\n))[^\n]{0,120}[^\s.!?,;:\"”')][ *]*(?=\n\s*\n|\n[A-Z])")


def whole_sentences(words: list[str]) -> int:
    """How many words stay once a cut-off last sentence goes. Unpunctuated prose stays whole."""
    for end in range(len(words), len(words) // 2, -1):
        if ends_sentence(words[end - 1]):
            return end
    return len(words)


def pasted(text: str, *, headings: bool = False, whole: bool = False) -> list[Word]:
    """The words to keep, with their offsets in `text`. `whole` keeps a cut-off ending."""
    for pattern in (_FURNITURE,) if headings else (_FURNITURE, _HEADING):
        text = pattern.sub(lambda match: re.sub(r"\S", " ", match[0]), text)
    words = split_words(text)
    return words if whole else words[: whole_sentences([word.text for word in words])]
