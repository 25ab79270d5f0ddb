"""One learner's progress as a file, to keep or to carry to another computer."""

import json
import re
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.source import SourceError
from tensor_tutor.tutor.source.decoding import decode

FORMAT = "tensor-tutor-progress"
VERSION = 1
LARGEST_FILE_MB = 20


class ArchiveError(Exception):
    """The file cannot be read. The message says why, for the learner."""


def _in_utc(moment: datetime) -> datetime:
    """SQLite hands times back without their zone."""
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError as error:
        raise ValueError(str(error)) from error


def _storable(text: str) -> str:
    """PostgreSQL cannot hold a NUL, nor UTF-8 half of a surrogate pair."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)


_Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]
_Text = Annotated[str, AfterValidator(_storable)]
_Moment = Annotated[datetime, AfterValidator(_in_utc)]


class _Row(BaseModel):
    """Its fields are its table's columns, less the learner."""

    model_config = ConfigDict(frozen=True, from_attributes=True)


class Answer(_Row):
    question: _Name
    answer: _Text
    correct: bool
    answered_at: _Moment


class Attempt(_Row):
    exercise: _Name
    passed: bool
    misconception: _Name | None = None
    checked_at: _Moment


class Help(_Row):
    exercise: _Name
    hints: int = Field(ge=0, le=1000)
    solution: bool


class Draft(_Row):
    place: _Name
    source: _Text
    saved_at: _Moment


class Archive(BaseModel):
    """It holds no learner id, so a file that is passed on gives no access to its owner's work."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal["tensor-tutor-progress"] = "tensor-tutor-progress"
    version: Literal[1] = 1
    answers: tuple[Answer, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    help: tuple[Help, ...] = ()
    drafts: tuple[Draft, ...] = ()

    def to_bytes(self) -> bytes:
        # Escaped to ASCII, it survives an editor that saves it in another encoding.
        return (json.dumps(self.model_dump(mode="json"), indent=1) + "\n").encode("ascii")


def read_archive(data: bytes) -> Archive:
    """Raises `ArchiveError`."""
    content = _parse(data)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ArchiveError(_not_ours())
    version = content.get("version")
    if isinstance(version, int) and version > VERSION:
        message = _(
            "This file is in format {found}, and this Tensor Tutor reads up to format {known}. "
            "Upgrade Tensor Tutor, and import it again."
        )
        raise ArchiveError(message.format(found=version, known=VERSION))
    try:
        return Archive.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))[:200]
        message = _("The file is damaged at `{place}`: {cause}.")
        raise ArchiveError(message.format(place=place, cause=first["msg"])) from None


def _parse(data: bytes) -> object:
    if len(data) > LARGEST_FILE_MB * 2**20:
        message = _("The file is over the limit of {limit} MB.")
        raise ArchiveError(message.format(limit=LARGEST_FILE_MB))
    try:
        text, _guessed = decode(data)
        return json.loads(text.strip())
    except json.JSONDecodeError as error:
        if FORMAT not in error.doc:
            raise ArchiveError(_not_ours()) from None
        message = _("The file is damaged or cut short at line {line}. Export it again.")
        raise ArchiveError(message.format(line=error.lineno)) from None
    except (SourceError, ValueError, RecursionError):
        raise ArchiveError(_not_ours()) from None


def _not_ours() -> str:
    return _("This is not a progress file. Choose the .json file that Export saved.")
