"""The base of the models that check what an LMS sends."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from humaninv.errors import UserError

# It must fit in a PostgreSQL index entry.
Id = Annotated[str, StringConstraints(min_length=1, max_length=255)]
Attempt = Annotated[int, Field(ge=0, le=1_000_000)]


class Malformed(UserError):
    """A message that came to us lacks something."""


class Shape(BaseModel):
    model_config = ConfigDict(
        # Ids come as numbers or as strings, from one field to the next.
        coerce_numbers_to_str=True,
        hide_input_in_errors=True,
        # Most processes never need these models, and `serve` should start quickly.
        defer_build=True,
    )


Model = TypeVar("Model", bound=Shape)


def checked(shape: type[Model], data: object) -> Model:
    """From parsed data, or from JSON if it is bytes."""
    try:
        if isinstance(data, bytes):
            return shape.model_validate_json(data)
        return shape.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        field = " > ".join(map(str, first["loc"])) or "the message"
        raise Malformed(f"Cannot read {field}: {first['msg']}.") from None
