"""What Tensor Tutor adds to Streamlit's server: routes, middleware, start and stop."""

import logging
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from threading import Thread

from starlette.middleware import Middleware
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.hosts.app.rooms.routes import classroom_routes
from tensor_tutor.hosts.app.server import assets, homework
from tensor_tutor.hosts.app.server.activities import activity_route
from tensor_tutor.hosts.app.server.guard import Guard, name_learner
from tensor_tutor.hosts.app.server.site import Site, serving
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.store import StoreError


def routes(site: Site) -> list[BaseRoute]:
    return [
        *assets.routes(),
        *classroom_routes(site),
        *(homework.routes(site.homework) if site.homework else ()),
        activity_route(site),
        Route(under_prefix("/learner/new"), _new_learner, methods=["POST"]),
    ]


async def _new_learner(_request: Request) -> Response:
    response = RedirectResponse(under_prefix("/"), status_code=303)
    name_learner(response)
    return response


def _database_failed(_request: Request, error: Exception) -> Response:
    logging.getLogger(__name__).warning("%s (%s)", error, error.__cause__)
    return PlainTextResponse(str(error), status_code=503)


def middleware(site: Site) -> list[Middleware]:
    return [
        Middleware(Guard, names=site.host_names, token=site.token),
        Middleware(ExceptionMiddleware, handlers={StoreError: _database_failed}),
    ]


def lifespan(
    site: Site, *, open_browser: bool = False
) -> Callable[[object], AbstractAsyncContextManager[None]]:
    @asynccontextmanager
    async def while_serving(_app: object) -> AsyncIterator[None]:
        with serving(site):
            print(_("Tensor Tutor is running at {address}").format(address=site.address))
            if site.token is not None:
                print(_("Code runs with your own rights here, so keep this address to yourself."))
            if site.homework is not None:
                print(homework.announcement(site.homework, site.address))
            print(_("Press Ctrl+C to stop it."), flush=True)
            if open_browser:
                Thread(target=webbrowser.open, args=[site.address], daemon=True).start()
            yield

    return while_serving
