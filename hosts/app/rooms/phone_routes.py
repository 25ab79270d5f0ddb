"""All that a phone can reach. These routes hold the rooms alone: no runner, course or database."""

import re
import secrets
from collections.abc import Collection

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.hosts.app.rooms import pages
from tensor_tutor.hosts.app.rooms.requests import body_of, route
from tensor_tutor.hosts.app.rooms.rooms import RoomError, Rooms
from tensor_tutor.tutor.i18n import _, using_language
from tensor_tutor.visual.files import WEB

DEVICE_COOKIE = "tensor_tutor_device"

_FILES = (
    *("phone/phone.js", "cards/answer-form.js", "stage/dom.js"),
    *("phone/phone.css", "cards/answer-form.css"),
)
_A_DAY = 24 * 3600
# Short, so that a dead connection is soon noticed and a server that is stopping need not wait.
_HOLD_SECONDS = 2.5


class _Vote(BaseModel):
    ticket: int
    answer: str


def phone_routes(rooms: Rooms, languages: Collection[str]) -> list[Route]:
    async def join(request: Request) -> Response:
        typed = request.path_params.get("code") or request.query_params.get("code")
        if typed is None:
            return HTMLResponse(pages.join_page())
        try:
            room = rooms.find(typed)
        except RoomError as error:
            return HTMLResponse(pages.join_page(str(error)), error.status)
        if request.path_params.get("code") != room.code:
            return RedirectResponse(under_prefix(f"/room/{room.code}"), 303)
        with using_language(room.language):
            response = HTMLResponse(pages.phone_page(room.code))
        # An id of its own, so that a vote cannot be tied to a learner's progress or homework.
        device = _device_in(request) or secrets.token_hex(16)
        response.set_cookie(
            DEVICE_COOKIE, device, _A_DAY, path=under_prefix("/room"), httponly=True
        )
        return response

    async def news(request: Request) -> Response:
        room, device = rooms.find(request.path_params["code"]), _device_in(request)
        since = request.query_params.get("since", "")
        known = int(since) if re.fullmatch(r"[0-9]{1,9}", since) else 0
        await room.wait_for_news(known, _HOLD_SECONDS)
        return JSONResponse(rooms.find(room.code).for_phone(device, known))

    async def vote(request: Request) -> Response:
        room, device = rooms.find(request.path_params["code"]), _device_in(request)
        if not device:
            raise RoomError(_("This browser keeps no cookies, so it cannot vote."), 403)
        ballot = await body_of(request, _Vote)
        room.vote(device, ballot.ticket, ballot.answer)
        return JSONResponse(room.for_phone(device))

    async def send_file(request: Request) -> Response:
        name = request.url.path.rpartition("/room/files/")[2]
        kind = "text/css" if name.endswith(".css") else "text/javascript"
        return FileResponse(WEB / name, media_type=kind)

    return [
        route("GET", "/room", join, languages),
        *(route("GET", f"/room/files/{name}", send_file, languages) for name in _FILES),
        route("GET", "/room/{code}", join, languages),
        route("GET", "/room/{code}/news", news, languages),
        route("POST", "/room/{code}/vote", vote, languages),
    ]


def _device_in(request: Request) -> str:
    device = request.cookies.get(DEVICE_COOKIE, "")
    return device if re.fullmatch(r"[0-9a-f]{32}", device) else ""
