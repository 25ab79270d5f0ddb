"""Homework's own routes: signing in and out, and the teacher's downloads."""

import hashlib
import io
import os
import zipfile
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import parse_qs

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.lessons.assignments import open_assignment
from tensor_tutor.tutor.homework.access import TEACHER, Person, TooManyGuesses
from tensor_tutor.tutor.homework.continuity import with_stored_id
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.gradebook import Gradebook
from tensor_tutor.tutor.homework.grades import grades_csv
from tensor_tutor.tutor.homework.hand_in import HandIn
from tensor_tutor.tutor.homework.retrying_runner import require_confinement
from tensor_tutor.tutor.homework.roster import load_roster
from tensor_tutor.tutor.homework.tables import LARGEST_TABLE
from tensor_tutor.tutor.i18n import _, using_language
from tensor_tutor.tutor.store import Store
from tensor_tutor.visual.reports.feedback import feedback_page
from tensor_tutor.visual.reports.results import Results

_SHORTEST_SECRET = 12
_LONGEST_FORM = 2000
_PRIVATE = {"cache-control": "no-store"}

_Handler = Callable[[Request], Awaitable[Response]]


def open_hand_in(
    file: Path | None, roster: Path | None, store: Store, courses: Sequence[Path], trust: bool
) -> HandIn | None:
    """Raises `HomeworkError`."""
    if file is None and roster is None:
        return None
    if file is None or roster is None:
        raise HomeworkError(_("--assignment and --roster go together."))
    secret = os.environ.get("TENSOR_TUTOR_TEACHER_SECRET", "").strip()
    if 0 < len(secret) < _SHORTEST_SECRET:
        raise HomeworkError(_("TENSOR_TUTOR_TEACHER_SECRET needs at least 12 characters."))
    assignment = open_assignment(file, courses)
    students = load_roster(roster, assignment.zone, assignment.due, print)
    assignment = with_stored_id(assignment, file, store)
    hand_in = HandIn(assignment, students, store.homework(assignment.id), secret or None)
    with ExitStack() as on_failure:
        on_failure.callback(hand_in.close)
        require_confinement(hand_in.grader.runner, trust)
        hand_in.grader.require_working_solutions()
        on_failure.pop_all()
    hand_in.start_grading()
    return hand_in


def announcement(hand_in: HandIn, address: str) -> str:
    root = address.partition("?")[0]
    lines = [
        _("Students hand in “{title}” at {root}homework"),
        _("Their access codes are on the teacher's page, at {root}teacher"),
    ]
    if not os.environ.get("TENSOR_TUTOR_TEACHER_SECRET", "").strip():
        lines.append(_("The teacher's secret is {secret}"))
    secret = hand_in.access.teacher_secret
    return "\n".join(lines).format(title=hand_in.assignment.title, root=root, secret=secret)


def person_in(hand_in: HandIn, cookies: Mapping[str, str]) -> Person | None:
    return hand_in.access.person(cookies.get(_cookie(hand_in)))


def _cookie(hand_in: HandIn) -> str:
    return f"tensor_tutor_homework_{_short_digest(hand_in.assignment.id)[:8]}"


def _short_digest(*names: str) -> str:
    return hashlib.sha256("\n".join(names).encode()).hexdigest()[:24]


def routes(hand_in: HandIn) -> list[BaseRoute]:
    handlers = _Handlers(hand_in)
    private = handlers.for_the_teacher
    return [
        Route(under_prefix("/homework/sign-in"), handlers.sign_in, methods=["POST"]),
        Route(under_prefix("/homework/sign-out"), handlers.sign_out, methods=["POST"]),
        Route(under_prefix("/teacher/codes.csv"), private(handlers.codes)),
        Route(under_prefix("/teacher/grades.csv"), private(handlers.grades)),
        Route(under_prefix("/teacher/receipts.csv"), private(handlers.receipts)),
        Route(
            under_prefix("/teacher/results.zip"), private(handlers.results), methods=["GET", "POST"]
        ),
        Route(under_prefix("/teacher/feedback/{place:int}"), private(handlers.feedback)),
    ]


class _Handlers:
    """Addresses are relative, so that they hold behind a proxy's path prefix."""

    def __init__(self, hand_in: HandIn) -> None:
        self._hand_in = hand_in
        self._access = hand_in.access

    async def sign_in(self, request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > _LONGEST_FORM:
                return PlainTextResponse(_("That is too long to be a code."), status_code=413)
        form = parse_qs(body.decode(errors="replace"))
        back = "teacher" if form.get("page") == ["teacher"] else "homework"
        address = request.client.host if request.client else ""
        try:
            token = await run_in_threadpool(
                self._access.sign_in, form.get("code", [""])[0], address
            )
        except TooManyGuesses:
            return RedirectResponse(f"../{back}?problem=wait", status_code=303)
        if token is None:
            return RedirectResponse(f"../{back}?problem=wrong", status_code=303)
        await self._end_session(request)
        person = await run_in_threadpool(self._access.person, token)
        page = "teacher" if person == TEACHER else "homework"
        response = RedirectResponse(f"../{page}", status_code=303)
        secure = request.url.scheme == "https"
        response.set_cookie(_cookie(self._hand_in), token, httponly=True, secure=secure)
        return response

    async def sign_out(self, request: Request) -> Response:
        await self._end_session(request)
        response = RedirectResponse("../homework", status_code=303)
        response.delete_cookie(_cookie(self._hand_in))
        return response

    async def _end_session(self, request: Request) -> None:
        if token := request.cookies.get(_cookie(self._hand_in)):
            await run_in_threadpool(self._access.sign_out, token)

    def for_the_teacher(self, handler: _Handler) -> _Handler:
        async def guarded(request: Request) -> Response:
            if await run_in_threadpool(person_in, self._hand_in, request.cookies) != TEACHER:
                return PlainTextResponse(_("Only the teacher may see this."), status_code=403)
            with using_language(self._hand_in.assignment.language):
                response = await handler(request)
            response.headers.update(_PRIVATE)
            return response

        return guarded

    async def codes(self, _request: Request) -> Response:
        return _download("codes.csv", await run_in_threadpool(self._access.codes_csv))

    async def receipts(self, _request: Request) -> Response:
        return _download("receipts.csv", await run_in_threadpool(self._hand_in.receipts_csv))

    async def grades(self, _request: Request) -> Response:
        def table() -> bytes:
            self._hand_in.grade_waiting()
            return grades_csv(self._hand_in.assignment, self._hand_in.grades())

        return _download("grades.csv", await run_in_threadpool(table))

    async def feedback(self, request: Request) -> Response:
        hand_in, place = self._hand_in, request.path_params["place"]
        if place >= len(hand_in.roster):
            return PlainTextResponse(_("There is no such student."), status_code=404)
        grade = await run_in_threadpool(hand_in.grade_of, hand_in.roster[place])
        return HTMLResponse(await run_in_threadpool(feedback_page, hand_in.assignment, grade))

    async def results(self, request: Request) -> Response:
        """The files that `grade` writes, with the gradebook that came in the form, if one did."""
        results = Results(self._hand_in.assignment)
        async with request.form(max_files=1) as form:
            upload, column = form.get("gradebook"), str(form.get("column", "")).strip()
            if isinstance(upload, UploadFile) and upload.filename:
                data = await upload.read(LARGEST_TABLE + 1)
                try:
                    results.gradebook = await run_in_threadpool(
                        Gradebook, data, upload.filename, results.assignment, column or None
                    )
                except HomeworkError as error:
                    return PlainTextResponse(str(error), status_code=400)
        return _download("results.zip", await run_in_threadpool(self._zipped, results))

    def _zipped(self, results: Results) -> bytes:
        self._hand_in.grade_waiting()
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in results.files(self._hand_in.grades(pictures=True)):
                archive.writestr(name, data)
        return packed.getvalue()


def _download(name: str, data: bytes) -> Response:
    kind = "application/zip" if name.endswith(".zip") else "text/csv"
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(data, media_type=kind, headers=headers)
