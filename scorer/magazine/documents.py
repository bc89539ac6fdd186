"""The files that an editor writes: the site's details, models and questions."""

import datetime
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from scorer.errors import AxyError
from scorer.magazine.base import Digest, Prose, Record, Slug
from scorer.magazine.connection import Connection
from scorer.magazine.text import fingerprint, slug, suggestion

WebAddress = Annotated[str, StringConstraints(pattern=r"^https?://\S+$")]
_PUBLIC_SOURCE = r"^(git\+)?https://[^\s/@]+/\S+$"


class Site(Record):
    title: Prose = "axy"
    description: Prose = ""
    url: WebAddress | None = None
    """Where the site is published, with its sub-path."""
    language: Literal["ko", "en"] = "ko"
    publisher: Prose = ""
    repository: WebAddress | None = None
    """The GitHub repository in which readers file corrections."""
    contact: Prose = ""
    """How readers reach the editor: an e-mail address, a web address, or a sentence."""
    axy_source: Annotated[str, StringConstraints(pattern=_PUBLIC_SOURCE)] | None = None
    """Where readers get axy: `git+https://...@COMMIT` or a wheel's address, with no password."""
    interests: tuple[Prose, ...] = ()
    """Declared interests: anything that could bias the editor."""
    notice: Prose = ""
    """Printed on every page, card and download."""
    licensed_indices: tuple[Prose, ...] = ()
    """Restricted sources whose figures the editor may print, such as `artificial-analysis`."""


def _slugged(name: object) -> object:
    return slug(str(name)) if isinstance(name, str | int) else name


Id = Annotated[Slug, BeforeValidator(_slugged, str | int)]


class Model(Connection):
    """A contestant."""

    id: Slug
    """Taken from the file's name."""
    name: Prose
    maker: Prose = ""
    description: Prose = ""
    aliases: tuple[Prose, ...] = ()
    """What outside indices call this model."""
    active: bool = True
    """A retired model is left out of new episodes and stays in the archive."""
    after: Id | None = None
    """The id of the model that this one succeeds."""


def find_model(models: Mapping[str, Model], name: str) -> Model:
    """A contestant by its id or its name."""
    by_name = {slug(model.name): model for model in models.values()}
    if model := models.get(slug(name)) or by_name.get(slug(name)):
        return model
    raise AxyError(f"No model '{name}'; {suggestion(name, models, lambda key: models[key].name)}")


class Source(Record):
    title: Prose
    url: WebAddress | None = None


def _titled(source: object) -> object:
    if not isinstance(source, str):
        return source
    is_link = source.startswith(("http://", "https://")) and len(source.split()) == 1
    return {"title": source, "url": source if is_link else None}


class Question(Record):
    id: Slug
    """Taken from the file's name."""
    category: Prose
    """Taken from the folder's name unless given."""
    label: Prose | None = None
    """The id as the editor spells it, where that is not a slug."""
    title: Prose = ""
    prompt: Prose = Field(min_length=1)
    images: tuple[Prose, ...] = ()
    """PNG, JPEG, GIF or WebP files beside the question's file."""
    reference: Prose = ""
    facts: tuple[Prose, ...] = ()
    """What a right answer has to say."""
    sources: tuple[Annotated[Source, BeforeValidator(_titled, Source | str)], ...] = ()
    valid_on: datetime.date | None = None
    """The day for which the reference was checked."""
    valid_until: datetime.date | None = None
    """When the reference needs checking again; by default a question's lifespan after valid_on."""
    follows: Id | None = None
    """The question whose next turn this is."""
    image_digests: tuple[Digest, ...] = ()
    """Computed from the image files."""
    private: bool = False
    """Taken from where the file lies."""

    @property
    def name(self) -> str:
        return self.label or self.id

    @cached_property
    def prompt_hash(self) -> str:
        """Of what a contestant is shown: the prompt and its images."""
        return fingerprint(self.prompt.strip(), self.image_digests)

    @cached_property
    def reference_hash(self) -> str:
        """Of what only a judge is shown: the reference and the facts."""
        return fingerprint(self.reference.strip(), self.facts)

    @property
    def image_files(self) -> list[str]:
        """The names under which the images are published: digest and extension."""
        return [
            f"{digest}.{slug(image.rpartition('.')[2])}"
            for image, digest in zip(self.images, self.image_digests, strict=False)
        ]


class NameLookup:
    """For messages: ids as the editor spells them, since a Hangul name's id is a hash."""

    models: dict[str, Model]
    questions: dict[str, Question]

    def model_name(self, key: str) -> str:
        return self.models[key].name if key in self.models else key

    def question_name(self, key: str) -> str:
        return self.questions[key].name if key in self.questions else key

    def cell_name(self, key: tuple[str, str]) -> str:
        return f"{self.model_name(key[0])}/{self.question_name(key[1])}"
