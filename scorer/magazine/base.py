"""The base of everything that axy stores."""

import datetime
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints
from pydantic.json_schema import SkipJsonSchema

from scorer.magazine.text import SLUG_PATTERN, canonical_json, nfc, sha256

Slug = Annotated[str, StringConstraints(pattern=SLUG_PATTERN)]
Digest = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
# What a person typed: decomposed Hangul counts as composed.
Prose = Annotated[str, AfterValidator(nfc)]
# Plain text, or text by language code.
Localized = Prose | dict[str, Prose]
LONG_AGO = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)


class Record(BaseModel):
    """Immutable data with no unknown keys.

    A digest leaves defaults out, so a new field with a default keeps every stored digest.
    For the same reason a default is part of the file format and never changes.
    """

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )

    def data(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def line(self) -> bytes:
        """The record as one line of JSONL, without the line end."""
        return self._line

    def stored_line(self) -> bytes:
        """The line as a magazine's file holds it."""
        return self._line

    @cached_property
    def _line(self) -> bytes:
        return canonical_json(self.data()).encode()

    @cached_property
    def digest(self) -> str:
        return sha256(self.line())

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A copy that does not inherit what was cached for the original."""
        copy = super().model_copy(update=update, deep=deep)
        for cached in copy.__dict__.keys() - type(self).model_fields.keys():
            del copy.__dict__[cached]
        return copy

    def replace(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Appended(Record):
    """A record of which the newest counts, even after a git merge has shuffled the lines."""

    # When it was appended. This only orders a magazine's files: it is in no digest or bundle.
    saved: SkipJsonSchema[AwareDatetime] = Field(default=LONG_AGO, exclude=True)

    def stored_line(self) -> bytes:
        if self.saved == LONG_AGO:
            return self.line()
        return b'%s,"saved":"%s"}' % (self.line()[:-1], self.saved.isoformat().encode())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.line() == other.line()
