"""Fields and schemas that several routes share."""

from collections.abc import Iterable
from typing import Any

from apiflask import Schema, fields
from apiflask.validators import OneOf, Range


def choice(choices: Iterable[str], **options: Any) -> fields.String:
    return fields.String(validate=OneOf([str(each) for each in choices]), **options)


def file_response(content_type: str) -> dict[int, Any]:
    """For `blueprint.doc(responses=...)`."""
    content = {content_type: {"schema": {"type": "string", "format": "binary"}}}
    return {200: {"description": "The file", "content": content}}


class Paging(Schema):
    offset = fields.Integer(load_default=0, validate=Range(0, 10**9))
    limit = fields.Integer(load_default=100, validate=Range(1, 1000))


class Count(Schema):
    count = fields.Integer()


class Counts(Schema):
    review = fields.Integer()
    inconclusive = fields.Integer()
    meets = fields.Integer()


class Mention(Schema):
    document = fields.UUID()
    assignment = fields.String()
    author = fields.String()
    file = fields.String()
    error = fields.String(allow_none=True)


class ErrorRate(Schema):
    rate = fields.Float(metadata={"description": "The share of them that got `review`."})
    human_texts = fields.Integer(metadata={"description": "In the model's evaluation."})


def error_rate(rates: Any, bst: float) -> dict[str, float] | None:
    return rates and {"rate": rates.at(bst), "human_texts": rates.human_texts}
