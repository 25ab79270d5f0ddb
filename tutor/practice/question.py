"""A question about a program. Its right answer is never stored: `results` runs the program."""

from dataclasses import dataclass
from typing import Literal

from tensor_tutor.tutor.i18n import N_, _

Kind = Literal["shape", "strides", "value", "outcome", "truth", "cells"]
"""What a question asks for. `outcome` is view, copy or error."""

_WORDINGS: dict[Kind, str] = {
    "shape": N_("What is the shape of `{subject}`?"),
    "strides": N_("What are the strides of `{subject}`?"),
    "value": N_("What is `{subject}` after the last line?"),
    "outcome": N_("Is `{subject}` a view of `{source}`, a copy, or an error?"),
    "truth": N_("True or false, after the last line: `{subject}`?"),
    "cells": N_("Which cells of `{subject}` does the last line change?"),
}


@dataclass(frozen=True)
class Question:
    source: str
    """A whole program."""
    kind: Kind
    subject: str
    """The Python expression that is asked about, as docs/authoring.md describes it."""

    @property
    def text(self) -> str:
        """In the current language, with code in `backticks`."""
        if self.kind == "truth" and self.subject == "runs":
            return _("True or false: this code runs without an error?")
        subject, source = self.subject, ""
        if self.kind == "outcome":
            subject, source = self.subject.split(", ")
        return _(_WORDINGS[self.kind]).format(subject=subject, source=source)
