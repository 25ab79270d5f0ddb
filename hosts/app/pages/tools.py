"""The pages that are one card: the playground, labs, practice and the rest."""

import streamlit as st

from tensor_tutor.hosts.app.pages.cards import show_card
from tensor_tutor.hosts.app.pages.parts import heading
from tensor_tutor.lessons.activities.compare import OpenCompare
from tensor_tutor.lessons.activities.example import OpenNumpyPair
from tensor_tutor.lessons.activities.lab import SetLab
from tensor_tutor.lessons.activities.playground import OpenPlayground
from tensor_tutor.lessons.activities.practice import Practise
from tensor_tutor.lessons.activities.reference import LookUp
from tensor_tutor.lessons.activities.tracks import OpenMyths, OpenPuzzles
from tensor_tutor.lessons.activities.visit import Request
from tensor_tutor.lessons.catalog.course import load_myths
from tensor_tutor.lessons.labs import Lab
from tensor_tutor.tutor.i18n import _


def show_playground() -> None:
    _show_wide(_("Playground"), OpenPlayground(), "playground")


def show_lab(lab: type[Lab]) -> None:
    _show_wide(_(lab.title), SetLab(id=lab.id), lab.id)


def show_compare() -> None:
    _show_wide(_("Compare"), OpenCompare(), "compare")


def show_reference() -> None:
    _show_wide(_("Reference"), LookUp(), "reference")


def show_numpy() -> None:
    lede = _("Much that you know carries over. Here is what most often does not.")
    _show_under(_("NumPy beside PyTorch"), lede, OpenNumpyPair(), "numpy")


def show_practice() -> None:
    lede = _("New questions for as long as you like. What you get wrong comes back.")
    _show_under(_("Practice"), lede, Practise(), "practice", style="lesson")


def show_myths() -> None:
    text = load_myths().text
    _show_under(text.title, text.goal, OpenMyths(), "myths", style="lesson")


def show_puzzles() -> None:
    lede = _("Build the target from shapes and strides. Each check draws your attempt beside it.")
    _show_under(_("Puzzles"), lede, OpenPuzzles(), "puzzles")


def _show_wide(title: str, request: Request, key: str) -> None:
    """For a card that has its own heading."""
    st.set_page_config(page_title=f"{title} · Tensor Tutor")
    with st.container(key="wide"):
        show_card(request, key=key, opened=False)


def _show_under(title: str, lede: str, request: Request, key: str, style: str = "") -> None:
    st.set_page_config(page_title=f"{title} · Tensor Tutor")
    with st.container(key=style or key):
        heading(title, lede)
        show_card(request, key=key, opened=False)
