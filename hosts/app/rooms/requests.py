"""What the classroom's routes share: a request's language and body, and a refusal's reply."""

from collections.abc import Awaitable, Callable, Collection
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.hosts.app.rooms.rooms import RoomError
from tensor_tutor.tutor.i18n import SOURCE_LANGUAGE, _, language_of, using_language

Handler = Callable[[Request], Awaitable[Response]]
_Body = TypeVar("_Body", bound=BaseModel)


def route(method: str, path: str, handler: Handler, languages: Collection[str]) -> Route:
    """A route that speaks its visitor's language, and whose replies are never cached."""

    async def answer(request: Request) -> Response:
        browser = language_of(request.headers.get("accept-language", ""))
        wanted = request.query_params.get("lang", browser)
        with using_language(wanted if wanted in languages else SOURCE_LANGUAGE):
            try:
                response = await handler(request)
            except RoomError as error:
                response = JSONResponse({"problem": str(error)}, error.status)
            except ClientDisconnect:
                response = Response(status_code=400)
        response.headers["cache-control"] = "no-store"
        return response

    return Route(under_prefix(path), answer, methods=[method])


async def body_of(request: Request, model: type[_Body], most_bytes: int = 4096) -> _Body:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > most_bytes:
            raise RoomError(_("This is too long to send."), 413)
    try:
        return model.model_validate_json(body)
    except ValidationError:
        raise RoomError(_("The request could not be read. Reload the page."), 400) from None
