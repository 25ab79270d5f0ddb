"""A note or a fix in its three forms: for a live page, for a saved notebook, and as text."""

from typing import NamedTuple

from tensor_tutor.hosts.notebook import stills
from tensor_tutor.tutor.explain import Fix, Note
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup


class Remark(NamedTuple):
    live: str
    saved: str
    text: str


def remark(mood: markup.Mood, title: str, text: str, code: str = "") -> Remark:
    said = markup.sentences(text)
    return Remark(
        markup.notice(mood, title, said + (code and markup.code(code))),
        stills.notice(mood, title, said + (code and stills.code(code))),
        "\n".join([title, text, *(f"    {line}" for line in code.splitlines())]),
    )


def note_remark(note: Note, trace: Trace) -> Remark:
    """It quotes the line, whose number is that of the stage's listing."""
    failed = note.severity == "error"
    title = _("Why line {line} failed") if failed else _("Is line {line} what you meant?")
    line = "".join(trace.source.split("\n")[note.line - 1 : note.line]).strip()
    return remark("wrong" if failed else "warning", title.format(line=note.line), note.text, line)


def fix_remark(fix: Fix) -> Remark:
    return remark("plain", _("A fix ({cost})").format(cost=fix.cost), fix.text, fix.code)
