"""A deck as data. The projector, an exported file and the phones all show these slides."""

import secrets
from dataclasses import dataclass, field

from tensor_tutor.lessons.catalog import Prediction
from tensor_tutor.tutor.i18n import current_language
from tensor_tutor.tutor.practice.results import Result
from tensor_tutor.tutor.trace.model import Trace


@dataclass(frozen=True)
class Opening:
    title: str
    goal: str
    """HTML."""


@dataclass(frozen=True)
class Text:
    """Each beat adds one part. With none, the slide is its heading."""

    heading: str
    parts: tuple[str, ...]
    """HTML, as is the heading."""
    tone: str = ""
    listing: str = ""
    """HTML: code that stands beside the parts."""


@dataclass(frozen=True)
class Question:
    """Beat 0 asks, and beat 1 answers."""

    prediction: Prediction
    result: Result
    wording: str
    """HTML."""


@dataclass(frozen=True)
class Figure:
    """A beat is a step of the trace, from `first` on. One more beat shows the note."""

    trace: Trace
    first: int = 0
    note: str = ""
    """HTML."""
    as_image: bool = False


@dataclass(frozen=True)
class Unrun:
    """Code from a link, which waits for its reader to press Run."""

    source: str


Slide = Opening | Text | Question | Figure | Unrun


@dataclass(frozen=True)
class Deck:
    title: str
    slides: tuple[Slide, ...]
    language: str = field(default_factory=current_language)
    id: str = field(default_factory=lambda: secrets.token_hex(12))
