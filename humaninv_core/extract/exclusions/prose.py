"""Telling sentences from code, data and citations by their words, the same in every format."""

import re

_GRAMMAR = re.compile(
    "a|about|an|and|are|as|at|be|because|been|but|by|can|could|did|do|does|for|from|had|has|have|"
    "he|her|his|how|i|if|in|is|it|its|more|my|not|of|on|or|our|she|should|so|than|that|the|their|"
    "them|there|these|they|this|to|was|we|were|what|when|which|who|will|with|would|you",
    re.IGNORECASE,
)
_PLAIN_WORD = re.compile(r"[\"“‘(]?([^\W\d_]+(?:['’-][^\W\d_]+)*)[.,;:!?\"”’)]*")
_CODE = re.compile(
    r"[{}]$|^[{}]"
    r"|(?:[)\]]|\+\+|\breturn \w*|\bbreak);$|^[\w.\[\]<>* ]{1,40} ?[-+*/]?= ?\S.*;$"
    r"|^(?:def|class) \w+(?:\(.*)?:$|^(?:from [\w.]+ )?import [\w.]+(?:(?:,| as) \w+)*;?$|^#include"
    r"|^(?:for \w+(?:, \w+)? in \S+|(?:if|elif|while) .*[=<>(\[].*|else|try|except.{0,30}):$"
    r"|^[a-z_][\w.\[\]]* (?:[-+*/]?=|<-) \S|^[a-z_][\w.:]*\(.*(?:\)|[+,])$"
    r"|^##(?: |$)|^// |%>%|\w::[ ]?\w"
    r"|^return(?: \S+(?: \W+ \S+)*)?(?<!\.)$"
)


def is_prose(text: str, min_words: int = 8) -> bool:
    """Whether this is running text: mostly ordinary words, in lower case or bound by grammar."""
    tokens = text.split()
    if len(tokens) < min_words:
        return False
    words = [match[1] for token in tokens if (match := _PLAIN_WORD.fullmatch(token))]
    lower = sum(word.islower() for word in words)
    grammar = sum(bool(_GRAMMAR.fullmatch(word)) for word in words)
    return len(words) > 0.7 * len(tokens) and (
        lower > 0.7 * len(tokens) or grammar > 0.27 * len(tokens)
    )


def is_code(line: str) -> bool:
    return len(line) < 160 and bool(_CODE.search(line)) and not is_prose(line)
