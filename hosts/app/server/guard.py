"""Checks every request's Host and Origin, and gives the browser its cookies and security policy."""

import base64
import hashlib
import ipaddress
import re
import secrets
from collections.abc import Collection, Mapping
from functools import cache
from importlib.resources import files
from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from tensor_tutor.tutor.i18n import SOURCE_LANGUAGE, _, language_of, languages, using_language

LEARNER_COOKIE = "tensor_tutor_learner"

_LEARNER_ID = re.compile(r"[0-9a-f]{32}")
_HOST_HEADER = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d+)?", re.ASCII)
_LONGEST_COOKIE_LIFE = 400 * 24 * 3600

# Components arrive as blob: modules, and both Streamlit and Plotly write style elements.
_POLICY = (
    "default-src 'self'; script-src 'self' blob: {scripts}; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self' data:; "
    "connect-src 'self' ws://{host} wss://{host}; "
    "object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'self'"
)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def learner_in(cookies: Mapping[str, str]) -> str | None:
    learner = cookies.get(LEARNER_COOKIE, "")
    return learner if _LEARNER_ID.fullmatch(learner) else None


def name_learner(response: Response, learner: str | None = None) -> None:
    """Have the browser remember a learner: a new one, unless one is given."""
    learner = learner or secrets.token_hex(16)
    response.set_cookie(LEARNER_COOKIE, learner, max_age=_LONGEST_COOKIE_LIFE, httponly=True)


class LaunchToken:
    """A secret in the address that the server prints, which the browser then keeps as a cookie."""

    def __init__(self, port: int) -> None:
        self.secret = secrets.token_urlsafe(24)
        # Cookies ignore ports, so two servers on one computer need two names.
        self.cookie = f"tensor_tutor_token_{port}"

    def matches(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(errors="replace"), self.secret.encode())

    def is_in(self, cookies: Mapping[str, str]) -> bool:
        return self.matches(cookies.get(self.cookie, ""))


class Guard:
    """ASGI middleware in front of every route, Streamlit's included."""

    def __init__(self, app: ASGIApp, names: Collection[str], token: LaunchToken | None) -> None:
        self._app = app
        self._names = names
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        wanted = language_of(request.headers.get("accept-language", ""))
        with using_language(wanted if wanted in languages() else SOURCE_LANGUAGE):
            await self._answer(request, receive, send)

    async def _answer(self, request: HTTPConnection, receive: Receive, send: Send) -> None:
        scope = request.scope
        refusal = self._refusal(request)
        if scope["type"] == "websocket":
            await (WebSocketClose(1008) if refusal else self._app)(scope, receive, send)
        elif refusal:
            await PlainTextResponse(refusal, status_code=403)(scope, receive, send)
        elif "token" in request.query_params:
            await self._take_token(request)(scope, receive, _with_headers(request, send))
        else:
            await self._app(scope, receive, _with_headers(request, send))

    def _refusal(self, request: HTTPConnection) -> str | None:
        host = request.headers.get("host", "").lower()
        if not self._answers_to(host):
            return _(
                "Tensor Tutor does not answer to this host name. Use the address that it printed, "
                "or add the name to TENSOR_TUTOR_HOSTS."
            )
        origin = request.headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] != host:
            return _("Tensor Tutor takes no requests from the pages of other sites.")
        return None

    def _answers_to(self, host: str) -> bool:
        """Another site can point its own name at this server, but cannot own a bare address."""
        match = _HOST_HEADER.fullmatch(host)
        if match is None:
            return False
        name = match["ipv6"] or match["name"]
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return name.removesuffix(".") in self._names
        return True

    def _take_token(self, request: HTTPConnection) -> Response:
        """Move the token from the address, where it would be shared by accident, to a cookie."""
        query = urlsplit(str(request.url.remove_query_params("token"))).query
        # Two leading slashes would name another host.
        path = "/" + quote(request.scope["path"].lstrip("/"))
        response = RedirectResponse(f"{path}?{query}" if query else path, status_code=303)
        offered = request.query_params["token"].strip().rpartition("token=")[2]
        if self._token is not None and self._token.matches(offered):
            response.set_cookie(self._token.cookie, self._token.secret, httponly=True)
        return response


@cache
def _streamlit_scripts() -> str:
    """Hashes of the scripts written into Streamlit's own page: no other inline script may run."""
    page = (files("streamlit") / "static" / "index.html").read_text(encoding="utf-8")
    scripts = re.findall(r"<script>(.*?)</script>", page, re.DOTALL)
    digests = [base64.b64encode(hashlib.sha256(script.encode()).digest()) for script in scripts]
    return " ".join(f"'sha256-{digest.decode()}'" for digest in digests)


def _with_headers(request: HTTPConnection, send: Send) -> Send:
    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers["content-security-policy"] = _POLICY.format(
                host=request.headers["host"], scripts=_streamlit_scripts()
            )
            headers["x-content-type-options"] = "nosniff"
            headers["referrer-policy"] = "same-origin"
            # Each page view renews the cookie. Other responses may be cached and shared.
            if headers.get("content-type", "").startswith("text/html") or message["status"] == 304:
                cookie = Response()
                name_learner(cookie, learner_in(request.cookies))
                headers.append("set-cookie", cookie.headers["set-cookie"])
        await send(message)

    return send_with_headers
