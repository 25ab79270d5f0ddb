"""The reference: a list of Tensor's names to search, and one entry with its example."""

from tensor_tutor.lessons.activities import reference_html
from tensor_tutor.lessons.activities.backends import has_torch, how_to_add_torch
from tensor_tutor.lessons.activities.pictures import course_picture
from tensor_tutor.lessons.activities.practice import lesson_link
from tensor_tutor.lessons.activities.program import console
from tensor_tutor.lessons.activities.visit import Json, Request, Visit
from tensor_tutor.lessons.catalog import Code
from tensor_tutor.lessons.links import pack
from tensor_tutor.tutor.i18n import _, paragraph
from tensor_tutor.tutor.reference.entries import (
    ENGINE,
    MEMORY,
    Entry,
    entries,
    lookalikes,
    named,
    search,
)
from tensor_tutor.tutor.reference.models import built_in
from tensor_tutor.tutor.reference.ports import CREDIT, PORTS, support
from tensor_tutor.visual import markup

_FIRST = "reshape"


class LookUp(Request, tag="reference"):
    name: str = _FIRST
    search: str = ""
    memory: str = ""
    engine: str = ""
    port: str = ""
    follow: bool = False
    """The search or a filter has just changed, so its best match takes the place of `name`."""

    def reply(self, visit: Visit) -> Json:
        found = search(self.search, filter(self._passes, entries().values()))
        # With nothing to narrow the list, its first name is no better than the one on show.
        is_narrowed = self.follow and 0 < len(found) < len(entries())
        entry = found[0] if is_narrowed else named(self.name)
        messages = "" if found else _nothing_found(self.search)
        if entry is None:
            unknown = markup.sentences(_("The reference has no such name. Search for it above."))
            messages += markup.notice("wrong", _("The link could not be opened"), unknown)
            entry = entries()[_FIRST]
        ours = _("For PyTorch and the engine, a tick means that the example works with that dtype.")
        return _example(visit, entry) | {
            "name": entry.name,
            "messages": messages,
            "filters": _filters(),
            "list": reference_html.name_list(found, entry),
            "opening": reference_html.opening(entry),
            "support": reference_html.support_table(entry),
            "code": pack(entry.writing.example),
            "lesson": lesson_link(visit.runs.lessons_by_api_name.get(entry.name)),
            "docs": entry.docs,
            "smallPrint": markup.sentences(paragraph([ours, _(CREDIT)]))
            + reference_html.model_list(),
        }

    def _passes(self, entry: Entry) -> bool:
        return (
            self.memory in ("", entry.memory)
            and self.engine in ("", entry.engine)
            and (self.port not in PORTS or support(entry.name, self.port).supported)
        )


def _filters() -> dict[str, list[tuple[str, str]]]:
    kinds = ((kind, _(label)) for kind, (label, _meaning) in MEMORY.items())
    return {
        "memory": [("", _("Any effect")), *kinds],
        "engine": [("", _("Any back end")), *((key, _(text)) for key, text in ENGINE.items())],
        "port": [("", _("Any port")), *PORTS.items()],
    }


def _nothing_found(typed: str) -> str:
    text = _("The reference covers `Tensor`'s own names, and not functions such as `torch.cat`.")
    if known := built_in(typed):
        return markup.notice(
            "plain", _("It runs without PyTorch"), markup.sentences(paragraph([known, text]))
        )
    if close := lookalikes(typed):
        text = paragraph([text, _("Similar names: {names}.").format(names=", ".join(close))])
    title = _("No name matches this search and these filters")
    return markup.notice("plain", title, markup.sentences(text))


def _example(visit: Visit, entry: Entry) -> Json:
    source, needs_torch = entry.writing.example, entry.engine == "refused"
    listing = markup.prose(markup.code(source))
    if needs_torch and not has_torch(visit):
        absent = how_to_add_torch(_("The built-in engine cannot run this example."))
        return {"picture": None, "example": listing + absent}
    trace = visit.runs.trace(source, "torch" if needs_torch else "engine")
    if not trace.steps:
        return {"picture": None, "example": listing + markup.prose(console(trace), "page-console")}
    own = (number for number, step in enumerate(trace.steps) if step.op == entry.name)
    start = next(own, Code(source, 0).first_step(trace))
    return {"picture": course_picture(visit, trace, start), "example": ""}
