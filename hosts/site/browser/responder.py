"""Answers the page's requests, in web/responder-worker.js, which never runs a learner's code."""

import gc
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tensor_tutor.hosts.site.browser import course_file
from tensor_tutor.hosts.site.browser.record import Record, RecordStore, read_record
from tensor_tutor.hosts.site.browser.replay import Outcome, ReplayRunner, RunNeeded
from tensor_tutor.hosts.site.browser.requests import OWN_REQUESTS
from tensor_tutor.lessons.activities.course_runs import CourseRuns
from tensor_tutor.lessons.activities.requests import read_request, refusal, respond
from tensor_tutor.lessons.activities.visit import Refused, Visit
from tensor_tutor.lessons.catalog import Course
from tensor_tutor.tutor.i18n import _, using_language
from tensor_tutor.tutor.runner import Limits
from tensor_tutor.tutor.store import StoreError


class Responder:
    def __init__(self, course: Course, limits: Limits) -> None:
        self._runner = ReplayRunner(limits)
        self._runs = CourseRuns(course, self._runner)

    @classmethod
    def open(cls) -> "Responder":
        responder = cls(*course_file.read(Path(course_file.PATH).read_bytes()))
        gc.freeze()
        gc.enable()
        return responder

    def answer(
        self, request: str, language: str, stored: str, outcomes: Mapping[str, Outcome]
    ) -> dict[str, Any]:
        """A `job` to run first; or the `reply`, with the `record` to store if it has changed.

        `stored` is the learner's record, and is empty at their first visit.
        """
        self._runner.outcomes = outcomes
        with using_language(language):
            try:
                before = read_record(stored) if stored else None
                store = RecordStore(before or Record.new())
                visit = visit_to(self._runs, store)
                reply = respond(visit, read_request(request.encode(), *OWN_REQUESTS))
            except RunNeeded as needed:
                return {"job": needed.job, "preload": needed.preload}
            except Refused as refused:
                return {"reply": refusal(refused).decode()}
            except Exception as error:
                if not isinstance(error, StoreError):
                    traceback.print_exc()
                failed = Refused(_("That did not work"), str(error) or type(error).__name__)
                return {"reply": refusal(failed).decode()}
        changed = "" if store.record is before else store.record.model_dump_json()
        return {"reply": reply.decode(), "record": changed}


def visit_to(runs: CourseRuns, store: RecordStore) -> Visit:
    """A link's code waits for Run: it would spend the visitor's own battery and memory."""
    return Visit(store.record.learner, runs, store, runs_links=False)
