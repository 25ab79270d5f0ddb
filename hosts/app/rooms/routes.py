"""The lecturer's routes: a deck's page and its export, "what if?", and control of a room."""

from collections import OrderedDict
from threading import Lock
from urllib.parse import quote, urlencode

import segno
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.hosts.app.rooms import pages
from tensor_tutor.hosts.app.rooms.listener import Listener
from tensor_tutor.hosts.app.rooms.phone_routes import phone_routes
from tensor_tutor.hosts.app.rooms.requests import body_of, route
from tensor_tutor.hosts.app.rooms.rooms import Room, RoomError, Rooms
from tensor_tutor.hosts.app.server.assets import files_url
from tensor_tutor.hosts.app.server.guard import is_loopback, learner_in
from tensor_tutor.hosts.app.server.site import Site
from tensor_tutor.lessons.activities.drafts import DRAFT_BYTES
from tensor_tutor.lessons.links import LinkError, unpack
from tensor_tutor.lessons.talks.decks import (
    DeckError,
    deck_of_edit,
    deck_of_file,
    deck_of_lesson,
    deck_of_trace,
    title_of_program,
)
from tensor_tutor.lessons.talks.pages import exported_page, file_name, presenter_page
from tensor_tutor.lessons.talks.slides import Deck, Unrun
from tensor_tutor.lessons.talks.wire import deck_data
from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.runner.turns import on_behalf_of
from tensor_tutor.tutor.source import SourceError, repair
from tensor_tutor.tutor.trace.model import Trace

_KEPT_DECKS = 64
_LOCKED = N_(
    "Running code is locked. Open the address that Tensor Tutor printed in the terminal, "
    "then come back."
)


class _Edit(BaseModel):
    source: str
    original: str


class _Move(BaseModel):
    deck: str
    slide: int = Field(ge=0)
    beat: int = Field(ge=0)
    voting: bool | None = None


def classroom_routes(site: Site) -> list[Route]:
    lectern, languages = _Lectern(site), site.course.languages
    handlers = (
        ("GET", "/present", lectern.page),
        ("GET", "/present/export", lectern.export),
        ("POST", "/present/run", lectern.what_if),
        ("POST", "/present/rooms", lectern.open_room),
        ("GET", "/present/rooms/{code}", lectern.watch),
        ("PUT", "/present/rooms/{code}", lectern.move),
        ("DELETE", "/present/rooms/{code}", lectern.end_room),
        ("POST", "/present/rooms/{code}/doors", lectern.doors),
    )
    own = [route(method, path, handler, languages) for method, path, handler in handlers]
    return [*own, *phone_routes(lectern.rooms, languages)]


class _Lectern:
    """A room shows only decks that this server made, so no page can send phones its own HTML."""

    def __init__(self, site: Site) -> None:
        self.rooms = Rooms()
        self._site = site
        self._listener = Listener(self.rooms, site.host_names, site.course.languages)
        self._lock = Lock()
        self._decks: OrderedDict[str, Deck] = OrderedDict()
        self._approved: set[str] = set()
        """Programs that the holder of the launch token has chosen to run."""

    async def page(self, request: Request) -> Response:
        if not ({"lesson", "code"} & request.query_params.keys() or self._site.talk):
            return RedirectResponse(under_prefix("/"), 303)
        return await run_in_threadpool(self._show, request, as_file=False)

    async def export(self, request: Request) -> Response:
        return await run_in_threadpool(self._show, request, as_file=True)

    async def what_if(self, request: Request) -> Response:
        self._require_token(request)
        # JSON may spend six bytes on one, and the original comes too.
        edit = await body_of(request, _Edit, 12 * DRAFT_BYTES)
        return await run_in_threadpool(self._run_edit, request, edit)

    async def open_room(self, request: Request) -> Response:
        self._require_token(request)
        room = self.rooms.open()
        return JSONResponse({"code": room.code, "key": room.key}, 201)

    async def doors(self, request: Request) -> Response:
        """Where phones can come in. An address on loopback is no use to them."""
        room = self._room(request)
        is_laptop = request.client and is_loopback(request.client.host)
        if is_laptop and is_loopback(request.url.hostname or ""):
            addresses = await run_in_threadpool(self._listener.start)
        else:
            addresses = [request.headers.get("origin") or str(request.base_url).rstrip("/")]
        return JSONResponse([_door(address, room.code) for address in addresses])

    async def watch(self, request: Request) -> Response:
        return JSONResponse(self._room(request).for_lecturer())

    async def move(self, request: Request) -> Response:
        room, move = self._room(request), await body_of(request, _Move)
        deck = room.deck if room.deck and room.deck.id == move.deck else self._decks.get(move.deck)
        if deck is None:
            raise RoomError(_("The phones cannot follow this page any more. Reload it."))
        await run_in_threadpool(room.move, self._keep(deck), move.slide, move.beat)
        if move.voting is not None:
            room.set_voting(move.voting)
        return JSONResponse(room.for_lecturer())

    async def end_room(self, request: Request) -> Response:
        self.rooms.end(self._room(request))
        self._listener.stop_soon()
        return JSONResponse({})

    def _room(self, request: Request) -> Room:
        key = request.headers.get("x-room-key", "")
        return self.rooms.controlled_by(request.path_params["code"], key)

    def _has_token(self, request: Request) -> bool:
        token = self._site.token
        return self._site.runner.confined or token is None or token.is_in(request.cookies)

    def _require_token(self, request: Request) -> None:
        if not self._has_token(request):
            raise RoomError(_(_LOCKED), 403)

    def _keep(self, deck: Deck) -> Deck:
        with self._lock:
            self._decks[deck.id] = deck
            self._decks.move_to_end(deck.id)
            if len(self._decks) > _KEPT_DECKS:
                self._decks.popitem(last=False)
        return deck

    def _show(self, request: Request, *, as_file: bool) -> Response:
        try:
            deck = self._deck_for(request)
        except (DeckError, LinkError) as error:
            return HTMLResponse(pages.problem_page(str(error)), 400)
        if not as_file:
            return HTMLResponse(presenter_page(self._keep(deck), files_url()))
        if isinstance(deck.slides[0], Unrun):
            return RedirectResponse(
                under_prefix(f"/present?{urlencode(request.query_params)}"), 303
            )
        saved_as = {"content-disposition": f"attachment; filename*=UTF-8''{quote(file_name(deck))}"}
        return HTMLResponse(exported_page(deck), headers=saved_as)

    def _deck_for(self, request: Request) -> Deck:
        site, query = self._site, request.query_params
        if "code" in query:
            source = unpack(query["code"])
            title = title_of_program(query.get("title", ""))
            if not self._may_run_unasked(request, source):
                return Deck(title, (Unrun(source),))
            return deck_of_trace(self._run(request, source), title)
        if "lesson" not in query and site.talk:
            if not self._has_token(request):
                raise DeckError(_(_LOCKED))
            return deck_of_file(site.talk, site.runs.trace)
        lesson = site.course.lesson(query.get("lesson", ""))
        if lesson is None:
            raise DeckError(_("There is no such lesson."))
        return deck_of_lesson(lesson, site.runs.trace)

    def _may_run_unasked(self, request: Request, source: str) -> bool:
        """Unconfined workers run a link's code only if the link was one of the app's buttons."""
        if self._site.runner.confined or self._site.runs.is_course_code(source):
            return True
        if not self._has_token(request):
            return False
        if request.headers.get("sec-fetch-site") == "same-origin":
            self._approved.add(source)
        return source in self._approved

    def _run(self, request: Request, source: str) -> Trace:
        chosen = request.query_params.get("backend")
        backend = chosen if chosen in ("engine", "torch") else "auto"
        with on_behalf_of(learner_in(request.cookies) or "a browser with no cookie"):
            return self._site.runner.run(source, backend=backend, show_last=True)

    def _run_edit(self, request: Request, edit: _Edit) -> Response:
        try:
            source = repair(edit.source).text
        except SourceError as error:
            raise RoomError(str(error), 422) from error
        if not self._site.runner.confined:
            self._approved.add(edit.source)
        deck = deck_of_edit(self._run(request, source), edit.original)
        return JSONResponse(deck_data(self._keep(deck)))


def _door(address: str, code: str) -> dict[str, str]:
    entrance = address + under_prefix("/room")
    link = f"{entrance}/{code}"
    picture = segno.make_qr(link, error="m").svg_data_uri(light="#fff", omitsize=True)
    return {"link": link, "typed": entrance.removeprefix("http://"), "qr": picture}
