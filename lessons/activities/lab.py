"""One setting of a lab: its controls, and the picture of its code."""

from functools import partial

from msgspec import field

from tensor_tutor.lessons.activities.example import gone
from tensor_tutor.lessons.activities.pictures import course_picture
from tensor_tutor.lessons.activities.visit import Json, Refused, Request, Visit
from tensor_tutor.lessons.labs import LABS
from tensor_tutor.lessons.links import LinkError, pack, step_in
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup


class SetLab(Request, tag="lab"):
    id: str
    query: dict[str, str] = field(default_factory=dict)

    def reply(self, visit: Visit) -> Json:
        kind = next((kind for kind in LABS if kind.id == self.id), None)
        if kind is None:
            raise gone()
        messages = ""
        try:
            lab, step = kind.open(self.query), step_in(self.query)
        except LinkError as error:
            lab, step = kind(), None
            title = _("The link could not be opened")
            messages = markup.notice("wrong", title, markup.sentences(str(error)))
        run = partial(_trace_of, visit)
        return {
            "id": kind.id,
            "title": _(kind.title),
            "lede": markup.sentences(_(kind.lede)),
            "messages": messages,
            "controls": lab.controls(run),
            "picture": course_picture(visit, run(lab.source), -1 if step is None else step),
            "paused": step is not None,
            "link": lab.link,
            "code": pack(lab.source),
        }


def _trace_of(visit: Visit, source: str) -> Trace:
    """A lab writes its own code from checked settings, so it runs for anyone."""
    trace = visit.runs.trace(source, "engine")
    if trace.error is not None and trace.error.kind != "exception":
        raise Refused(_("This cannot be run"), trace.error.message)
    return trace
