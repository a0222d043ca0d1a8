"""Reviews, the audit log, retention periods and re-scoring jobs."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "models",
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("error_rates", sa.JSON(), nullable=True),
        sa.PrimaryKeyConstraint("version", name=op.f("pk_models")),
    )
    op.create_table(
        "retention",
        sa.Column("connection_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("days", sa.Integer(), nullable=False),
        sa.CheckConstraint("days >= 1", name=op.f("ck_retention_at_least_a_day")),
        sa.ForeignKeyConstraint(
            ["connection_id"],
            ["connections.id"],
            name=op.f("fk_retention_connection_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("connection_id", name=op.f("pk_retention")),
    )
    op.create_table(
        "rescore_jobs",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column(
            "status",
            sa.Enum(
                "queued",
                "running",
                "done",
                "cancelled",
                name="jobstatus",
                native_enum=False,
                length=32,
            ),
            nullable=False,
        ),
        sa.Column("up_to_date", sa.Integer(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("connection_id", sa.Integer(), nullable=True),
        sa.Column("course_id", sa.Integer(), nullable=True),
        sa.Column("assignment_id", sa.Integer(), nullable=True),
        sa.CheckConstraint(
            "status IN ('queued', 'running', 'done', 'cancelled')",
            name=op.f("ck_rescore_jobs_known_status"),
        ),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignments.id"],
            name=op.f("fk_rescore_jobs_assignment_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["connection_id"],
            ["connections.id"],
            name=op.f("fk_rescore_jobs_connection_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["course_id"],
            ["courses.id"],
            name=op.f("fk_rescore_jobs_course_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_rescore_jobs")),
    )
    op.create_index(
        op.f("ix_rescore_jobs_assignment_id"), "rescore_jobs", ["assignment_id"], unique=False
    )
    op.create_index(
        op.f("ix_rescore_jobs_connection_id"), "rescore_jobs", ["connection_id"], unique=False
    )
    op.create_index(op.f("ix_rescore_jobs_course_id"), "rescore_jobs", ["course_id"], unique=False)
    op.create_index(op.f("ix_rescore_jobs_status"), "rescore_jobs", ["status"], unique=False)
    op.create_table(
        "audit_events",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column(
            "action",
            sa.Enum(
                "view",
                "export",
                "threshold",
                "review",
                "upload",
                "settings",
                "rescore",
                "retry",
                "key",
                "retention",
                "erase",
                name="action",
                native_enum=False,
                length=32,
            ),
            nullable=False,
        ),
        sa.Column("document_id", sa.Uuid(), nullable=True),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("detail", sa.JSON(), nullable=False),
        sa.Column("connection_id", sa.Integer(), nullable=True),
        sa.Column("course_id", sa.Integer(), nullable=True),
        sa.Column("assignment_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignments.id"],
            name=op.f("fk_audit_events_assignment_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["connection_id"],
            ["connections.id"],
            name=op.f("fk_audit_events_connection_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["course_id"],
            ["courses.id"],
            name=op.f("fk_audit_events_course_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["document_id"],
            ["documents.id"],
            name=op.f("fk_audit_events_document_id"),
            ondelete="SET NULL",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_audit_events")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_audit_events_assignment_id"), "audit_events", ["assignment_id"], unique=False
    )
    op.create_index(
        op.f("ix_audit_events_assignment_id_document_id"),
        "audit_events",
        ["assignment_id", "document_id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_audit_events_connection_id"), "audit_events", ["connection_id"], unique=False
    )
    op.create_index(op.f("ix_audit_events_course_id"), "audit_events", ["course_id"], unique=False)
    op.create_index(
        op.f("ix_audit_events_document_id"), "audit_events", ["document_id"], unique=False
    )
    op.create_table(
        "reviews",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("document_id", sa.Uuid(), nullable=False),
        sa.Column(
            "state",
            sa.Enum(
                "open",
                "discussed",
                "cleared",
                "referred",
                name="reviewstate",
                native_enum=False,
                length=32,
            ),
            nullable=False,
        ),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.CheckConstraint(
            "state IN ('open', 'discussed', 'cleared', 'referred')",
            name=op.f("ck_reviews_known_state"),
        ),
        sa.ForeignKeyConstraint(
            ["document_id"],
            ["documents.id"],
            name=op.f("fk_reviews_document_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_reviews")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_reviews_document_id"), "reviews", ["document_id"], unique=False)
    op.create_table(
        "rescore_items",
        sa.Column("job_id", sa.Uuid(), nullable=False),
        sa.Column("document_id", sa.Uuid(), nullable=False),
        sa.Column(
            "state",
            sa.Enum(
                "waiting", "sent", "done", "failed", name="itemstate", native_enum=False, length=32
            ),
            nullable=False,
        ),
        sa.Column("score_id", sa.Integer(), nullable=True),
        sa.Column("ended_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column(
            "before",
            sa.Enum(
                "meets", "inconclusive", "review", name="verdict", native_enum=False, length=32
            ),
            nullable=True,
        ),
        sa.Column(
            "after",
            sa.Enum(
                "meets", "inconclusive", "review", name="verdict", native_enum=False, length=32
            ),
            nullable=True,
        ),
        sa.CheckConstraint(
            "state IN ('waiting', 'sent', 'done', 'failed')",
            name=op.f("ck_rescore_items_known_state"),
        ),
        sa.ForeignKeyConstraint(
            ["document_id"],
            ["documents.id"],
            name=op.f("fk_rescore_items_document_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["job_id"],
            ["rescore_jobs.id"],
            name=op.f("fk_rescore_items_job_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["score_id"], ["scores.id"], name=op.f("fk_rescore_items_score_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("job_id", "document_id", name=op.f("pk_rescore_items")),
    )
    op.create_index(
        op.f("ix_rescore_items_document_id"), "rescore_items", ["document_id"], unique=False
    )
    op.create_index(
        op.f("ix_rescore_items_job_id_state"), "rescore_items", ["job_id", "state"], unique=False
    )
    op.create_index(op.f("ix_rescore_items_score_id"), "rescore_items", ["score_id"], unique=False)
