"""What the stage is sent for a run or for one call. visual/web/cards/picture.js draws it."""

from functools import lru_cache
from typing import Any

from msgspec import Raw
from msgspec.json import encode

from tensor_tutor.lessons.activities.visit import Json, Refused, Request, Visit
from tensor_tutor.lessons.examples.starters import WELCOME
from tensor_tutor.tutor.exercises import Counterexample
from tensor_tutor.tutor.i18n import _, current_language
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup
from tensor_tutor.visual.reel import reel_of, still_of
from tensor_tutor.visual.scenes.comparison import comparison


class ShowWelcome(Request, tag="welcome"):
    def reply(self, visit: Visit) -> Json:
        return course_picture(visit, visit.runs.trace(WELCOME), 1)


class MoreScenes(Request, tag="scenes"):
    """A long run is sent in parts. This asks for the part around a step, in every view."""

    run: str
    around: int

    def reply(self, visit: Visit) -> Json:
        trace = visit.runs.recent.find(self.run)
        if trace is None:
            raise Refused("", _("The rest of this run is no longer kept. Run it again."), "plain")
        return {"reel": reel_of(trace, self.around, with_code=False)}


def picture(visit: Visit, trace: Trace, start: int, *, with_code: bool = False) -> Json:
    """A run that opens at step `start`; -1 is the last."""
    start = _within(trace, start)
    reel = reel_of(trace, start, with_code=with_code, every_view=False)
    return {"reel": reel, "start": start, "run": visit.runs.recent.keep(trace)}


def course_picture(visit: Visit, trace: Trace, start: int) -> Json:
    """The same with its code, for a trace that all visitors share. It is laid out once."""
    start = _within(trace, start)
    reel, is_whole = _shared_reel(_Same(trace), start, current_language())
    return {"reel": reel, "start": start, "run": "" if is_whole else visit.runs.recent.keep(trace)}


def call_picture(case: Counterexample | None, legend: str) -> Json | None:
    """An input, with the learner's result beside the expected one. `legend` has a `{call}`."""
    if case is None:
        return None
    scene = comparison(
        case.inputs,
        case.yours or case.yours_text,
        case.expected or case.expected_text,
        case.storages,
        case.about_input,
        case.shows,
    )
    return {"legend": markup.sentences(legend.format(call=case.call)), "still": still_of(scene)}


def _within(trace: Trace, start: int) -> int:
    last = max(len(trace.steps) - 1, 0)
    return last if start < 0 else min(start, last)


class _Same:
    """Stands for one trace in a cache, by its identity."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace

    def __hash__(self) -> int:
        return id(self.trace)

    def __eq__(self, other: Any) -> bool:
        return self.trace is other.trace


@lru_cache(maxsize=200)
def _shared_reel(same: _Same, start: int, _language: str) -> tuple[Raw, bool]:
    reel = reel_of(same.trace, start)
    return Raw(encode(reel)), all("scene" in frame for frame in reel["frames"])
