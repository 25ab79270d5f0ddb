"""A recorded run as an output: the stage, its notes and fixes, and a still for when it is saved."""

import math
from collections.abc import Sequence
from functools import partial

from msgspec.json import encode

from tensor_tutor.hosts.notebook import stills
from tensor_tutor.hosts.notebook.outputs import Json, Output
from tensor_tutor.hosts.notebook.remarks import Remark, fix_remark, note_remark
from tensor_tutor.lessons.activities.recent_runs import RecentRuns
from tensor_tutor.tutor.axes import axes_of
from tensor_tutor.tutor.explain import Fix, Note, caption, notes
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.shapes import table_of, table_text
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup
from tensor_tutor.visual.reel import CELLS_AT_ONCE, reel_of
from tensor_tutor.visual.scenes.axes import AxesView, has_axes, prefers_axes
from tensor_tutor.visual.scenes.choose import scene_of
from tensor_tutor.visual.scenes.tones import Tones
from tensor_tutor.visual.shape_table import table_html

_RECENT = RecentRuns()
"""A kernel never hears that an output is gone, so only the latest runs are kept for their pages."""

_MOST_SAVED_CELLS = 200
_MOST_SAVED_ROWS = 40
_MOST_CAPTIONS = 8


class RecordedRun(Output):
    """A block that was recorded."""

    trace: Trace

    def _describe(self, trace: Trace, fixes: Sequence[Fix] = ()) -> None:
        self.trace = trace
        advice = deserved_notes(trace)
        self.notes = [note.text for note in advice]
        remarks = [*(note_remark(note, trace) for note in advice), *map(fix_remark, fixes)]
        texts = [remark.text for remark in remarks]
        self._html = "".join(remark.saved for remark in remarks)
        if not trace.steps:
            nothing = [] if trace.error else [_("No tensor operation ran, so there is no picture.")]
            self._text = "\n\n".join(nothing + texts)
            self._html += "".join(map(markup.sentences, nothing))
            return
        last = len(trace.steps) - 1
        start = last if trace.error else next((n.step for n in advice if n.step is not None), 0)
        shown = start if trace.error or advice else _last_result(trace)
        said = caption(trace.steps[shown], axes_of(trace).steps[shown])
        # An error's picture has its explanation for a caption.
        live = [r for r, note in zip(remarks, advice, strict=False) if note.text != said]
        live += remarks[len(advice) :]
        table = table_of(trace)
        self._text = "\n\n".join([table_text(table) if table.rows else _captions(trace), *texts])
        saved = "".join(remark.saved for remark in live)
        self._html = markup.sentences(said) + _still(trace, shown) + saved
        self._html += table_html(table, _MOST_SAVED_ROWS)
        self._opening = partial(_opening, _RECENT.keep(trace), start, live)
        self._respond = _more_scenes
        self._whole = partial(_content, trace, "", start, live, math.inf)


def deserved_notes(trace: Trace) -> list[Note]:
    """Without a warning of something left out, which an earlier cell may have done."""

    def had_gradients(note: Note) -> bool:
        step = None if note.step is None else trace.steps[note.step]
        return step is None or any(step.arguments.get("has_grad", ()))

    return [n for n in notes(trace) if not (n.kind == "missing-backward" and had_gradients(n))]


def _opening(handle: str, start: int, remarks: list[Remark]) -> Json | None:
    trace = _RECENT.find(handle)
    return None if trace is None else _content(trace, handle, start, remarks, CELLS_AT_ONCE)


def _more_scenes(request: Json) -> bytes:
    if trace := _RECENT.find(request["run"]):
        return encode({"reel": reel_of(trace, request["around"], with_code=False)})
    return encode({"reason": _("The rest of this run is no longer kept. Run it again.")})


def _content(trace: Trace, handle: str, start: int, remarks: list[Remark], cells: float) -> Json:
    picture = {"reel": reel_of(trace, start, cells), "start": start, "run": handle}
    return {"parts": [{"picture": picture}, *({"html": remark.live} for remark in remarks)]}


def _last_result(trace: Trace) -> int:
    """The last step that gave a tensor with axes, which says more than `x.sum()` after it."""
    places = range(len(trace.steps) - 1, -1, -1)
    return next((n for n in places if any(x.shape for x in trace.steps[n].outputs)), places[0])


def _still(trace: Trace, place: int) -> str:
    step = trace.steps[place]
    if not prefers_axes(step):
        scene = scene_of(step, Tones(trace.steps))
        if len(scene.cells) <= _MOST_SAVED_CELLS or not has_axes(step):
            return stills.image(scene)
    return stills.image(AxesView(trace).scene(place))


def _captions(trace: Trace) -> str:
    steps = list(zip(trace.steps, axes_of(trace).steps, strict=True))
    lines = [
        f"{_('Line {line}').format(line=step.span.line)}: {caption(step, axes)}"
        for step, axes in steps[-_MOST_CAPTIONS:]
        if step.error is None
    ]
    return "\n".join(["…", *lines] if len(steps) > _MOST_CAPTIONS else lines)
