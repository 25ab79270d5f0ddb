"""One program on both back ends, step against step."""

from tensor_tutor.lessons.activities.agreement import first_to_show, steps_table, verdict
from tensor_tutor.lessons.activities.backends import has_torch, how_to_add_torch
from tensor_tutor.lessons.activities.drafts import COMPARE, draft_at
from tensor_tutor.lessons.activities.pictures import picture
from tensor_tutor.lessons.activities.playground import offered
from tensor_tutor.lessons.activities.program import console, source_to_run
from tensor_tutor.lessons.activities.visit import Json, Request, Visit
from tensor_tutor.lessons.examples.starters import PARTING, STARTERS
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner.compare import run_on_both
from tensor_tutor.visual import markup


class OpenCompare(Request, tag="compare"):
    def reply(self, visit: Visit) -> Json:
        draft = draft_at(visit, COMPARE, STARTERS[0].source)
        absent = how_to_add_torch(_("Comparing needs it. Everything else works without it."))
        return {
            "draft": draft,
            "absent": "" if has_torch(visit) else absent,
            "runsUnasked": visit.runs.is_course_code(draft["text"]),
            "starters": offered((*STARTERS, PARTING)),
        }


class RunOnBoth(Request, tag="run-both"):
    source: str

    def reply(self, visit: Visit) -> Json:
        source, messages = self.source, ""
        if not visit.runs.is_course_code(source):
            source, messages = source_to_run(visit, source)
        engine, torch, comparison = run_on_both(visit.runner, source, show_last=True)
        title, text = verdict(comparison, engine, torch)
        step = first_to_show(comparison)
        return {
            "source": source,
            "messages": messages,
            "verdict": markup.notice(
                "right" if comparison.agree else "warning", title, markup.sentences(text)
            ),
            "table": steps_table(comparison, source, step) if comparison.steps else "",
            "step": step,
            "sides": [
                {"picture": picture(visit, trace, step), "output": console(trace)}
                for trace in (engine, torch)
            ],
        }
