"""A document, its file, and what each pipeline version made of it.

A pipeline version is the pair (extractor, model). Texts and scores are only ever added, and go
when their document does. A file may serve several documents, so erasure deletes it after the last.
"""

from dataclasses import asdict
from datetime import datetime
from itertools import chain
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import JSON, CheckConstraint, ForeignKey, ForeignKeyConstraint, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from humaninv.policy import Verdict, verdict
from humaninv.result import Status, document_result
from humaninv.store.base import NEVER_REUSE_IDS, Base, now, one_of, owner
from humaninv.store.submissions import Submission
from humaninv_core.results import Estimate, Exclusion, Extraction, Section, Span


class File(Base):
    __tablename__ = "files"
    __table_args__ = (UniqueConstraint("connection_id", "sha256"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    connection_id: Mapped[int] = owner("connections.id")
    sha256: Mapped[str]
    data: Mapped[bytes] = mapped_column(deferred=True)


class Text(Base):
    __tablename__ = "texts"

    document_id: Mapped[UUID] = owner("documents.id", primary_key=True)
    extractor: Mapped[str] = mapped_column(primary_key=True)
    # Equal where the model would be given the same input within one connection.
    digest: Mapped[str] = mapped_column(index=True)
    # How long the worker took.
    seconds: Mapped[float] = mapped_column(default=0)
    notices: Mapped[list[str]] = mapped_column(JSON)
    excluded: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    body: Mapped[str]

    @property
    def extraction(self) -> Extraction:
        excluded = tuple(Exclusion(**each) for each in self.excluded)
        return Extraction(self.body, excluded, tuple(self.notices))


class Score(Base):
    __tablename__ = "scores"
    __table_args__ = (
        ForeignKeyConstraint(
            ["document_id", "extractor"],
            ["texts.document_id", "texts.extractor"],
            ondelete="CASCADE",
        ),
        UniqueConstraint("document_id", "extractor", "model"),
        CheckConstraint("involvement >= 0 AND involvement <= 1", name="involvement_in_range"),
        CheckConstraint("low >= 0 AND low <= high AND high <= 1", name="interval_in_range"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    document_id: Mapped[UUID]
    extractor: Mapped[str]
    model: Mapped[str]
    words: Mapped[int]
    involvement: Mapped[float]
    low: Mapped[float]
    high: Mapped[float]
    created_at: Mapped[datetime] = mapped_column(default=now)
    seconds: Mapped[float] = mapped_column(default=0)
    # Large, and of no use to a list of documents.
    spans: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)

    text: Mapped[Text] = relationship()

    @classmethod
    def of(cls, estimate: Estimate, **version: Any) -> "Score":
        return cls(
            **version,
            words=estimate.words,
            involvement=estimate.involvement,
            low=estimate.interval[0],
            high=estimate.interval[1],
            spans={
                "human": list(chain(*estimate.human_spans)),
                "machine": list(chain(*estimate.machine_spans)),
                "sections": [asdict(section) for section in estimate.sections],
            },
        )

    def verdict(self, bst: float) -> Verdict:
        return verdict(self.involvement, (self.low, self.high), bst)

    @property
    def estimate(self) -> Estimate:
        return Estimate(
            self.words,
            self.involvement,
            (self.low, self.high),
            _paired(self.spans["human"]),
            _paired(self.spans["machine"]),
            tuple(Section(**section) for section in self.spans["sections"]),
        )


def _paired(edges: list[int]) -> tuple[Span, ...]:
    """Spans are stored flat: a list for each word of a thesis sets off the garbage collector."""
    return tuple(zip(edges[::2], edges[1::2], strict=True))


class Document(Base):
    __tablename__ = "documents"
    __table_args__ = (
        UniqueConstraint("submission_id", "position"),
        one_of("status", Status),
        CheckConstraint(
            "(status IN ('not_scored', 'failed')) = (reason IS NOT NULL AND message IS NOT NULL)",
            name="no_score_has_reason",
        ),
        CheckConstraint(
            "status != 'scored' OR (extractor IS NOT NULL AND model IS NOT NULL)",
            name="score_has_version",
        ),
    )

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    submission_id: Mapped[UUID] = owner("submissions.id")
    position: Mapped[int]
    name: Mapped[str]
    # Null where we do not hold the bytes, as for a file over the size limit. The check waits for
    # the commit, so that a connection's files and documents can be deleted in either order.
    file_id: Mapped[int | None] = mapped_column(
        ForeignKey("files.id", deferrable=True, initially="DEFERRED"), index=True
    )
    status: Mapped[Status] = mapped_column(default=Status.QUEUED)
    reason: Mapped[str | None]
    message: Mapped[str | None]
    # The pipeline version that the status, `text` and `score` come from.
    extractor: Mapped[str | None]
    model: Mapped[str | None]

    submission: Mapped[Submission] = relationship(back_populates="documents")
    file: Mapped[File | None] = relationship()
    text: Mapped[Text | None] = relationship(
        primaryjoin="and_(Document.id == foreign(Text.document_id),"
        " Document.extractor == foreign(Text.extractor))",
        viewonly=True,
    )
    score: Mapped[Score | None] = relationship(
        primaryjoin="and_(Document.id == foreign(Score.document_id),"
        " Document.extractor == foreign(Score.extractor), Document.model == foreign(Score.model))",
        viewonly=True,
    )

    def result(self, bst: float) -> dict[str, Any]:
        return document_result(
            self.name,
            status=self.status,
            extraction=self.text.extraction if self.text else None,
            estimate=self.score.estimate if self.score else None,
            refusal=None,
            bst=bst,
            model=self.model,
        ) | {"reason": self.reason, "message": self.message}
