"""Human texts become training pairs, by the first paper's method."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from random import Random

from humaninv_core.cleaning import ends_sentence
from humaninv_core.labeling.corpus import Row, read_rows, resumed, write_row
from humaninv_core.labeling.writers import Writer

# The paper's four ways of asking (its section VII-D), with the genre left open.
TEMPLATES = {
    "direct": "Write {genre} on the basis of the following.\n\n{given}",
    "student": "I am a student and have already written this part of {genre}. Please complete it."
    "\n\n{given}",
    "dual": "Revise the following, then write {genre} based on the revised text.\n\n{given}",
    "summarization": "Find five texts on the following, and write {genre} that is new.\n\n{given}",
}
_ANSWER_ONLY = "\n\nAnswer with the finished text alone, in about {words} words."
# In a polarised set the LLM is given only the task or, failing that, this many opening words.
_TOPIC_WORDS = 10


@dataclass(frozen=True)
class Request:
    """A row that lacks only its text."""

    row: Row
    prompt: str


def _sentences(text: str) -> list[str]:
    words = text.split()
    ends = [end for end, word in enumerate(words[:-1], 1) if ends_sentence(word)]
    return [" ".join(words[a:b]) for a, b in pairwise([0, *ends, len(words)])]


def request_for(source: Row, generator: str, genre: str, *, polarised: bool) -> Request:
    """Seeded by the row's id, so a resumed run asks what the first would have."""
    name = f"{source.id}-{generator}-{'polarised' if polarised else 'continuous'}"
    random = Random(name)
    if polarised:
        template = "direct"
        given = source.human_input or " ".join(source.text.split()[:_TOPIC_WORDS])
    else:
        template, sentences = random.choice(list(TEMPLATES)), _sentences(source.text)
        chosen = random.sample(range(len(sentences)), random.randint(1, len(sentences)))
        given = " ".join(sentences[at] for at in sorted(chosen))
    row = Row(
        id=name,
        group=source.group,
        domain=source.domain,
        kind="generated" if polarised else "expanded",
        text="",
        human_input=given,
        generator=generator,
        mode=template,
    )
    prompt = TEMPLATES[template].format(genre=genre, given=given)
    return Request(row, prompt + _ANSWER_ONLY.format(words=len(source.text.split())))


def generate(
    sources: Sequence[Row],
    out: Path,
    writer: Writer,
    *,
    genre: str,
    polarised: bool,
    track: Callable[[Iterable[str], int], Iterable[str]],
) -> int:
    """Add each human text and an LLM's version of it to `out`, unless it is there already."""
    with resumed(out) as file:
        done = {row.id for row in read_rows([out], Row)}
        for source in sources:
            if source.id not in done:
                write_row(file, source.model_copy(update={"corpus": ""}))
        wanted = [request_for(row, writer.name, genre, polarised=polarised) for row in sources]
        missing = [request for request in wanted if request.row.id not in done]
        added = 0
        # Prompts of like length go together, so that a local model pads little.
        missing.sort(key=lambda request: len(request.prompt))
        answers = track(writer.write([request.prompt for request in missing]), len(missing))
        for request, answer in zip(missing, answers, strict=True):
            if answer.strip():
                write_row(file, request.row.model_copy(update={"text": answer.strip()}))
                added += 1
    return added
