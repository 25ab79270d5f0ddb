"""Opening the playground, on the learner's own draft or on the code of a link."""

from typing import get_args

from msgspec import field

from tensor_tutor.lessons.activities.drafts import LINKED_PLAYGROUND, PLAYGROUND, draft_at, save
from tensor_tutor.lessons.activities.visit import Json, Request, Visit
from tensor_tutor.lessons.examples.starters import MODELS, STARTERS, Starter
from tensor_tutor.lessons.links import LinkError, step_in, unpack
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.reference.ports import PORTS
from tensor_tutor.tutor.runner import BackendChoice
from tensor_tutor.visual import markup


class OpenPlayground(Request, tag="playground"):
    query: dict[str, str] = field(default_factory=dict)
    resume: str = ""
    """The editor from which this very tab put its code in the address.

    A refresh thus leads back to that draft, with whatever was typed since. Any other link opens on
    exactly the code that it holds.
    """

    def reply(self, visit: Visit) -> Json:
        place, step, backend, problem = PLAYGROUND, None, "auto", ""
        try:
            place = self._place(visit)
            step, backend = step_in(self.query), self._backend()
        except LinkError as error:
            title = _("The link could not be opened")
            problem = markup.notice("wrong", title, markup.sentences(str(error)))
        draft = draft_at(visit, place, STARTERS[0].source)
        return {
            "draft": draft,
            "problem": problem,
            "linked": _from_a_link(visit) if place == LINKED_PLAYGROUND else "",
            "step": step,
            "backend": backend,
            "runsUnasked": runs_unasked(visit, draft["text"], linked=place == LINKED_PLAYGROUND),
            "starters": offered((*STARTERS, *MODELS)),
            "ports": [["", _("Off")], *PORTS.items()],
        }

    def _place(self, visit: Visit) -> str:
        if self.resume in (PLAYGROUND, LINKED_PLAYGROUND):
            return self.resume
        if "code" not in self.query:
            return PLAYGROUND
        source = unpack(self.query["code"])
        if source == visit.store.draft(visit.learner, PLAYGROUND):
            return PLAYGROUND
        save(visit, LINKED_PLAYGROUND, source)
        return LINKED_PLAYGROUND

    def _backend(self) -> str:
        backend, known = self.query.get("backend", "auto"), get_args(BackendChoice)
        if backend not in known:
            message = _("In this link, `{name}` must be one of these: {words}.")
            raise LinkError(message.format(name="backend", words=", ".join(known)))
        return backend


def runs_unasked(visit: Visit, source: str, *, linked: bool) -> bool:
    """An unconfined worker gets other code only when the learner has pressed Run for it."""
    is_welcome = visit.runs_links or not linked
    return (is_welcome and visit.runner.confined) or visit.runs.is_course_code(source)


def offered(starters: tuple[Starter, ...]) -> list[Json]:
    return [{"title": _(starter.title), "source": starter.source} for starter in starters]


def _from_a_link(visit: Visit) -> str:
    text = _("Your own draft is kept.")
    if not visit.runner.confined:
        text = _("Read it before you press Run: it runs with your rights. Your own draft is kept.")
    return markup.notice("plain", _("This code came from a link"), markup.sentences(text))
