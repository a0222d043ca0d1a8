"""Column types and conventions that make SQLite and PostgreSQL behave alike."""

import re
from datetime import UTC, datetime
from enum import Enum
from typing import Any, ClassVar

import sqlalchemy as sa
from sqlalchemy.orm import DeclarativeBase, MappedColumn, mapped_column

# SQLite would otherwise hand an erased row's id, and so its old links, to the next row.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def now() -> datetime:
    return datetime.now(UTC)


class UtcDateTime(sa.TypeDecorator[datetime]):
    """SQLite keeps no time zone, so everything is stored as UTC."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC)


class AnyText(sa.TypeDecorator[str]):
    """Replaces, one for one so that offsets hold, the characters that a database refuses."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and UNSTORABLE.sub("\ufffd", value)


class Base(DeclarativeBase):
    metadata = sa.MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: AnyText,
        float: sa.Double,
        datetime: UtcDateTime,
        Enum: sa.Enum(
            Enum, native_enum=False, length=32, values_callable=lambda e: [m.value for m in e]
        ),
    }


def owner(column: str, **options: Any) -> MappedColumn[Any]:
    """A reference to the row that this one belongs to, and is deleted with."""
    return mapped_column(sa.ForeignKey(column, ondelete="CASCADE"), **options)


def one_of(column: str, choices: type[Enum]) -> sa.CheckConstraint:
    listed = ", ".join(f"'{choice.value}'" for choice in choices)
    return sa.CheckConstraint(f"{column} IN ({listed})", name=f"known_{column}")


def bst_in_range() -> sa.CheckConstraint:
    return sa.CheckConstraint("bst >= 0 AND bst < 1", name="bst_in_range")
