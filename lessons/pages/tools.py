"""The pages that are one card: the playground, labs, practice and the rest."""

from typing import Literal, NamedTuple

from tensor_tutor.lessons.activities.example import OpenNumpyPair
from tensor_tutor.lessons.activities.lab import SetLab
from tensor_tutor.lessons.activities.playground import OpenPlayground
from tensor_tutor.lessons.activities.practice import Practise
from tensor_tutor.lessons.activities.reference import LookUp
from tensor_tutor.lessons.activities.tracks import OpenMyths, OpenPuzzles
from tensor_tutor.lessons.activities.visit import Request
from tensor_tutor.lessons.catalog.course import load_myths
from tensor_tutor.lessons.labs import LABS
from tensor_tutor.tutor.i18n import _


class Tool(NamedTuple):
    page: str
    title: str
    request: Request
    layout: Literal["wide", "lesson", "numpy", "puzzles"] = "wide"
    """A wide card has a heading of its own. The others stand under the title and `lede`."""
    lede: str = ""


def playground() -> Tool:
    return Tool("playground", _("Playground"), OpenPlayground())


def training() -> list[Tool]:
    myths = load_myths().text
    endless = _("New questions for as long as you like. What you get wrong comes back.")
    build = _("Build the target from shapes and strides. Each check draws your attempt beside it.")
    return [
        Tool("practice", _("Practice"), Practise(), "lesson", endless),
        Tool("myths", myths.title, OpenMyths(), "lesson", myths.goal),
        Tool("puzzles", _("Puzzles"), OpenPuzzles(), "puzzles", build),
    ]


def labs() -> list[Tool]:
    return [Tool(lab.id, _(lab.title), SetLab(id=lab.id)) for lab in LABS]


def exploring() -> list[Tool]:
    lede = _("Much that you know carries over. Here is what most often does not.")
    return [
        Tool("reference", _("Reference"), LookUp()),
        Tool("numpy", _("NumPy beside PyTorch"), OpenNumpyPair(), "numpy", lede),
    ]
