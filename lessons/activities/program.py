"""Running what is in an editor: its picture, what it printed, and the notes and fixes on it."""

from difflib import SequenceMatcher
from html import escape

from tensor_tutor.lessons.activities.backends import usable, where_it_ran
from tensor_tutor.lessons.activities.drafts import shared_ends
from tensor_tutor.lessons.activities.pictures import course_picture, picture
from tensor_tutor.lessons.activities.report import Report, first_step_to_show, shortened
from tensor_tutor.lessons.activities.visit import Json, Refused, Request, Visit
from tensor_tutor.lessons.links import LinkError, pack
from tensor_tutor.tutor.explain import Fix, Note
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.reference.portability import check_portability
from tensor_tutor.tutor.reference.ports import PORTS
from tensor_tutor.tutor.runner import BackendChoice, is_device
from tensor_tutor.tutor.source import SourceError, repair
from tensor_tutor.tutor.trace.model import Trace
from tensor_tutor.visual import markup


class RunProgram(Request, tag="run"):
    source: str
    backend: BackendChoice = "auto"
    device: str = "cpu"
    previous: str = ""
    """The program that is on show. The picture starts where this one differs from it."""
    step: int | None = None
    port: str = ""
    """The port of PyTorch to check the run against."""
    reuse: str = ""
    """The handle of a run of this program, to describe again: in another language, say."""

    def reply(self, visit: Visit) -> Json:
        if not is_device(self.device):
            raise Refused(_("This cannot be run"), _("There is no such device."))
        backend, messages = usable(visit, self.backend)
        is_shared = self.device == "cpu" and visit.runs.is_course_code(self.source)
        source = self.source
        if is_shared:
            trace = visit.runs.trace(source, backend)
        else:
            source, tidied = source_to_run(visit, source, self.device)
            messages += tidied
            trace = self._kept_trace(visit, source) or visit.runner.run(
                source, backend=backend, device=self.device, show_last=True
            )
        report = Report.of(trace, visit.runner, self.device)
        start = first_step_to_show(trace, self.previous) if self.step is None else self.step
        draw = course_picture if is_shared else picture
        return {
            "source": source,
            "messages": messages,
            "picture": draw(visit, trace, start) if trace.steps else None,
            "errorLine": trace.error and trace.error.line,
            "output": console(trace),
            "ranOn": where_it_ran(trace),
            "notes": "".join(map(note_html, report.notes)),
            "fixes": [_fix(fix) for fix in report.fixes],
            "portability": _portability(trace, self.port) if self.port in PORTS else "",
            **_link_to(source),
        }

    def _kept_trace(self, visit: Visit, source: str) -> Trace | None:
        trace = visit.runs.recent.find(self.reuse)
        if trace is None or trace.source != source:
            return None
        # A limit or a refusal is in our words, and was put in the language of its moment.
        return trace if trace.error is None or trace.error.kind == "exception" else None


class ApplyFix(Request, tag="fix"):
    """Makes the change from `ran` to `fixed` in `text`, which may have been edited since."""

    ran: str
    fixed: str
    text: str

    def reply(self, visit: Visit) -> Json:
        ran, fixed, text = (each.split("\n") for each in (self.ran, self.fixed, self.text))
        start, end = shared_ends(ran, fixed)
        # An insertion has no lines of its own to find, so it goes with the line after it.
        end -= start + end == len(ran) and end > 0
        old, new = ran[start : len(ran) - end], fixed[start : len(fixed) - end]
        for was, now, size in _unedited_blocks(ran, text):
            if was <= start and start + len(old) <= was + size:
                at = now + start - was
                return {"text": "\n".join([*text[:at], *new, *text[at + len(old) :]])}
        said = _("You have changed that line since the run. Run it again, for a fix that fits.")
        raise Refused(_("The fix was not applied"), said, "plain")


def source_to_run(visit: Visit, typed: str, device: str = "cpu") -> tuple[str, str]:
    """The learner's own text, repaired, and a notice of what was repaired."""
    visit.require_right_to_run(device)
    try:
        source = repair(typed)
    except SourceError as error:
        raise Refused(_("This cannot be run"), str(error)) from None
    if not source.repairs:
        return source.text, ""
    repairs = markup.sentences("\n\n".join(source.repairs))
    return source.text, markup.notice("plain", _("Your code was tidied"), repairs)


def console(trace: Trace) -> str:
    """All that the run printed, at once: nobody should wait for an animation to read it."""
    printed = [("page-output", trace.stdout), ("page-warnings", trace.stderr)]
    if error := trace.error:
        where = _("Line {line}").format(line=error.line) + " · " if error.line else ""
        printed.append(("page-error", f"{where}{error.type}: {error.message}"))
    return "".join(
        f'<pre class="{style}" tabindex="0">{escape(shortened(text))}</pre>'
        for style, text in printed
        if text
    )


def _unedited_blocks(before: list[str], after: list[str]) -> list[tuple[int, int, int]]:
    """Each run of lines that both have: where it was, where it is, and its length."""
    start, end = shared_ends(before, after)
    middles = before[start : len(before) - end], after[start : len(after) - end]
    inner = SequenceMatcher(None, *middles).get_matching_blocks()[:-1]
    return [
        (0, 0, start),
        *((start + was, start + now, size) for was, now, size in inner),
        (len(before) - end, len(after) - end, end),
    ]


def note_html(note: Note) -> str:
    stopped = note.severity == "error"
    title = _("Why line {line} failed") if stopped else _("Is line {line} what you meant?")
    mood: markup.Mood = "wrong" if stopped else "warning"
    return markup.notice(mood, title.format(line=note.line), markup.sentences(note.text))


def _fix(fix: Fix) -> Json:
    return {
        "html": markup.sentences(fix.text) + markup.code(fix.code),
        "label": _("Apply this fix ({cost})").format(cost=fix.cost),
        "source": fix.source,
    }


def _portability(trace: Trace, port: str) -> str:
    found = check_portability(trace, port)
    line = _("Line {line}")
    remarks = (f"{line.format(line=each.line)} · {each.text}" for each in found.remarks)
    html = "".join(map(markup.sentences, remarks))
    small_print = markup.prose("".join(map(markup.sentences, found.small_print)), "page-small")
    return (
        markup.notice("warning" if found.problems else "plain", found.headline, html) + small_print
    )


def _link_to(source: str) -> Json:
    try:
        return {"code": pack(source), "noLink": ""}
    except LinkError as error:
        return {"code": "", "noLink": str(error)}
