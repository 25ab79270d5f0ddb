"""A program of the course as a live figure, which the learner can edit and run in place."""

from tensor_tutor.lessons.activities.backends import usable, where_it_ran
from tensor_tutor.lessons.activities.drafts import draft_at
from tensor_tutor.lessons.activities.pictures import course_picture
from tensor_tutor.lessons.activities.program import note_html
from tensor_tutor.lessons.activities.report import advice_on
from tensor_tutor.lessons.activities.visit import Json, Refused, Request, Visit
from tensor_tutor.lessons.catalog import Example, Lesson, Prediction
from tensor_tutor.lessons.examples.numpy_pairs import PAIRS
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import BackendChoice, simulates_gpu
from tensor_tutor.visual import controls, markup


class OpenExample(Request, tag="example"):
    key: str
    backend: BackendChoice = "auto"

    def reply(self, visit: Visit) -> Json:
        lesson, block = figure_named(visit, self.key)
        caption = block.caption if isinstance(block, Example) else ""
        code = block.code
        # Only the engine has the pretend GPU.
        is_fixed = simulates_gpu(code.source)
        backend, messages = usable(visit, "engine" if is_fixed else self.backend)
        trace = visit.runs.trace(code.source, backend)
        if code.notes:
            messages += "".join(map(note_html, advice_on(trace)))
        return {
            "key": self.key,
            "source": code.source,
            "draft": draft_at(visit, self.key, code.source),
            "caption": markup.markdown(caption, lesson.folder),
            "picture": course_picture(visit, trace, code.first_step(trace)),
            "asImage": code.image,
            "fixedBackend": "engine" if is_fixed else None,
            "ranOn": "" if backend == "auto" else where_it_ran(trace),
            "messages": messages,
        }


class OpenNumpyPair(Request, tag="numpy"):
    topic: str = PAIRS[0].id

    def reply(self, visit: Visit) -> Json:
        pair = next((pair for pair in PAIRS if pair.id == self.topic), PAIRS[0])
        topics = (controls.chip(_(one.title), f"topic={one.id}", on=one is pair) for one in PAIRS)
        unknown = markup.sentences(_("This page has no such topic. Choose one above."))
        problem = markup.notice("wrong", _("The link could not be opened"), unknown)
        return {
            "topic": pair.id,
            "topics": controls.chips(topics),
            "messages": "" if pair.id == self.topic else problem,
            "text": markup.sentences(_(pair.text)),
            "sides": [
                {"source": source, "draft": draft_at(visit, pair.place(side), source)}
                for side, source in (("numpy", pair.numpy), ("torch", pair.torch))
            ],
        }


def figure_named(visit: Visit, key: str) -> tuple[Lesson, Example | Prediction]:
    found = visit.runs.figure(key)
    if found is None:
        raise gone()
    return found


def gone() -> Refused:
    """For a page that was opened before its lesson was edited."""
    return Refused("", _("The course no longer has this. Reload the page."), "plain")
