"""Serves the style sheets, our modules and plotly.js: compressed, and cached under one version."""

import gzip
import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.visual.files import PLOTLY, browser_files, plotly_script

_TYPES = {".js": "text/javascript", ".css": "text/css"}
_FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}

_STYLE = "pages.css"
_SHEET_FOLDER = Path(__file__).parents[1] / "pages" / "static"
_SHEETS = ("frame", "lesson", "costs", "home", "homework")
_IMPORTED = ("stage/stage.css", "cards/cards.css")


def routes() -> list[Route]:
    return [Route(under_prefix("/stage/{version}/{name:path}"), _send)]


def files_url() -> str:
    """The folder that holds the files. It changes whenever one of them does."""
    return under_prefix(f"/stage/{_version()}/")


def style_url() -> str:
    return files_url() + _STYLE


@cache
def _own_files() -> dict[str, bytes]:
    style = "".join(f'@import url("{sheet}");\n' for sheet in _IMPORTED).encode()
    style += b"".join((_SHEET_FOLDER / f"{sheet}.css").read_bytes() for sheet in _SHEETS)
    return browser_files() | {_STYLE: style}


@cache
def _version() -> str:
    contents = b"".join([version("plotly").encode(), *_own_files().values()])
    return hashlib.sha256(contents).hexdigest()[:12]


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(plotly_script() if name == PLOTLY else _own_files()[name], 6)


def _send(request: Request) -> Response:
    name = request.path_params["name"]
    if request.path_params["version"] != _version() or name not in {*_own_files(), PLOTLY}:
        return Response("No such file.", 404, media_type="text/plain")
    kind = _TYPES[Path(name).suffix]
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(gzip.decompress(_compressed(name)), 200, _FOR_GOOD, kind)
    return Response(_compressed(name), 200, _FOR_GOOD | {"Content-Encoding": "gzip"}, kind)
