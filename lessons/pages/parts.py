"""What pages are set from. A page is named as in its address: `playground`, or a lesson's id."""

from html import escape
from typing import NamedTuple

from tensor_tutor.lessons.activities.visit import Request
from tensor_tutor.visual import markup

HOME = "home"


class Card(NamedTuple):
    key: str
    """For a card that keeps a learner's work, the name under which that is stored."""
    request: Request


class Link(NamedTuple):
    page: str
    label: str


class Entry(NamedTuple):
    """A block of HTML, all of which leads to a page."""

    page: str
    html: str


def heading(title: str, lede: str = "") -> str:
    """The top of a page that is a tool, and so has little room for words."""
    said = markup.sentences(lede) if lede else ""
    return markup.prose(f"<h1>{escape(title)}</h1>{said}", "page-name")
