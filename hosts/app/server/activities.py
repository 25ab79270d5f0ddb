"""The route that carries activities' requests, so that a press of Run costs no page rerun.

A reply is one line of JSON. While its runs wait for a worker, lines that give their place in the
queue come before it. A browser that hangs up stops its runs: that is what Stop does.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from html import escape

from msgspec.json import encode
from starlette.requests import Request as HttpRequest
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.hosts.app.server.guard import learner_in
from tensor_tutor.hosts.app.server.site import Site
from tensor_tutor.lessons.activities.drafts import DRAFT_BYTES
from tensor_tutor.lessons.activities.homework import HandInAnswer, OpenHomework, Rehearse
from tensor_tutor.lessons.activities.requests import read_request, refusal, respond
from tensor_tutor.lessons.activities.visit import Locked, Refused, Request, Visit
from tensor_tutor.tutor.i18n import SOURCE_LANGUAGE, _, using_language
from tensor_tutor.tutor.runner import Stopped, stoppable
from tensor_tutor.tutor.runner.turns import on_behalf_of
from tensor_tutor.visual import markup

PATH = "/learner/activity"

_HOMEWORK = (HandInAnswer, OpenHomework, Rehearse)
_LARGEST_REQUEST = 8 * DRAFT_BYTES
"""A request holds up to three programs, which JSON's escapes make longer."""
_GLANCE_SECONDS = 0.25
_HEADERS = {"cache-control": "no-store", "x-accel-buffering": "no"}
_LINES = "application/x-ndjson"


def activity_route(site: Site) -> Route:
    limits = site.runner.limits
    # A thread for each run that the runner would take, so that it is the runner that refuses more.
    running = ThreadPoolExecutor(limits.queue + limits.workers + limits.long_runs + 8, "activity")

    async def carry(http: HttpRequest) -> Response:
        wanted = http.query_params.get("lang")
        language = wanted if wanted and wanted in site.course.languages else SOURCE_LANGUAGE
        with using_language(language):
            try:
                learner, request = _learner(http), read_request(await _body(http), *_HOMEWORK)
            except Refused as refused:
                return Response(refusal(refused), 400, _HEADERS, _LINES)
        job = _Job()
        work = partial(_answer, site, site.visit(learner, http.cookies), language, request, job)
        threads = running if request.waits_its_turn else None
        reply = asyncio.get_running_loop().run_in_executor(threads, work)
        await asyncio.wait([reply], timeout=_GLANCE_SECONDS)
        if reply.done():
            return Response(reply.result(), 200, _HEADERS, _LINES)
        return _Progress(_lines(reply, job), job.stop.set)

    return Route(under_prefix(PATH), carry, methods=["POST"])


def reply_to(visit: Visit, request: Request) -> bytes:
    try:
        return respond(visit, request)
    except Locked:
        return encode({"refused": _unlock_form()})


class _Job:
    def __init__(self) -> None:
        self.stop = threading.Event()
        self.place = 0

    def wait_at(self, place: int) -> None:
        self.place = place


class _Progress(StreamingResponse):
    """However the response ends, its runs end with it."""

    def __init__(self, lines: AsyncIterator[bytes], on_end: Callable[[], None]) -> None:
        super().__init__(lines, 200, _HEADERS, _LINES)
        self._on_end = on_end

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        streaming = asyncio.ensure_future(self.stream_response(send))
        hung_up = asyncio.ensure_future(self.listen_for_disconnect(receive))
        try:
            await asyncio.wait([streaming, hung_up], return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._on_end()
            hung_up.cancel()
            if not streaming.cancel():
                streaming.result()


def _learner(http: HttpRequest) -> str:
    learner = learner_in(http.cookies)
    if learner is None:
        raise Refused(_("That did not work"), _("This browser keeps no cookies."))
    return learner


async def _body(http: HttpRequest) -> bytes:
    body = bytearray()
    async for chunk in http.stream():
        body += chunk
        if len(body) > _LARGEST_REQUEST:
            raise Refused(_("That did not work"), _("The code is over 200 KB."))
    return bytes(body)


def _answer(site: Site, visit: Visit, language: str, request: Request, job: _Job) -> bytes:
    with using_language(language), on_behalf_of(visit.learner, job.wait_at):
        if not request.waits_its_turn:
            return reply_to(visit, request)
        with site.admission.place(job.wait_at), stoppable(job.stop):
            job.wait_at(0)
            try:
                return b"" if job.stop.is_set() else reply_to(visit, request)
            except Stopped:
                return b""


async def _lines(reply: "asyncio.Future[bytes]", job: _Job) -> AsyncIterator[bytes]:
    told = 0
    while not reply.done():
        if job.place != told:
            told = job.place
            yield encode({"waiting": told}) + b"\n"
        await asyncio.wait([reply], timeout=_GLANCE_SECONDS)
    yield reply.result()


def _unlock_form() -> str:
    """Says why the visitor's own code was not run, and takes the launch address if they have it."""
    why = _(
        "On this computer, code runs with the rights of whoever started Tensor Tutor. To show "
        "that this is you, open the address that it printed in the terminal, or paste it here. "
        "Your code is saved."
    )
    label = escape(_("The address from the terminal"))
    form = (
        '<form class="page-form page-unlock"><input name="token" required autocomplete="off" '
        f'aria-label="{label}" placeholder="{label}"><button>{escape(_("Unlock"))}</button></form>'
    )
    return markup.notice("warning", _("Running code is locked"), markup.sentences(why) + form)
