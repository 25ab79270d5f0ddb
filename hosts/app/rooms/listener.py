"""A laptop's second listener. It faces the network, and serves only the phones' routes."""

import ipaddress
import os
import re
import socket
from collections.abc import Collection, Mapping
from threading import Lock, Thread, Timer

import psutil
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import RedirectResponse
from starlette.routing import Route

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.hosts.app.rooms.phone_routes import phone_routes
from tensor_tutor.hosts.app.rooms.rooms import RoomError, Rooms
from tensor_tutor.hosts.app.server.guard import Guard
from tensor_tutor.tutor.i18n import _

_USUAL_PORT = 8600
_LINGER_SECONDS = 10
_EVERY_ADDRESS = "0.0.0.0"
_VIRTUAL = re.compile(
    r"docker|br-|veth|virbr|vmnet|vmware|vbox|virtualbox|tun|tap|wg|tailscale|vpn", re.IGNORECASE
)
_WIRELESS = re.compile(r"^wl|wi-?fi|^en0$", re.IGNORECASE)


class Listener:
    """It listens from the opening of the first room to the end of the last."""

    def __init__(self, rooms: Rooms, names: Collection[str], languages: Collection[str]) -> None:
        self._rooms = rooms
        self._host = os.environ.get("TENSOR_TUTOR_ROOM_HOST") or _EVERY_ADDRESS
        self._public = os.environ.get("TENSOR_TUTOR_ROOM_URL", "").strip().rstrip("/")
        front_door = Route("/", RedirectResponse(under_prefix("/room"), 303))
        known = {*names, self._host, *re.findall(r"^https?://([\w.-]+)", self._public.lower())}
        self._app = Starlette(
            routes=[front_door, *phone_routes(rooms, languages)],
            middleware=[Middleware(Guard, names=known, token=None)],
        )
        self._lock = Lock()
        self._running: tuple[uvicorn.Server, Thread, int] | None = None

    def start(self) -> list[str]:
        """The addresses at which phones may find it, the likeliest first."""
        if self._public and not re.fullmatch(r"https?://[\w.-]+(:\d+)?", self._public):
            raise RoomError(
                _("TENSOR_TUTOR_ROOM_URL must look like https://name or http://name:80.")
            )
        hosts = [self._host] if self._host != _EVERY_ADDRESS else _own_addresses()
        if not (hosts or self._public):
            message = _(
                "This computer is on no network, so phones cannot reach it. Join the Wi-Fi or "
                "turn on a hotspot, then try again."
            )
            raise RoomError(message, 503)
        with self._lock:
            self._running = self._running or self._listen()
            port = self._running[2]
        return [self._public] if self._public else [f"http://{host}:{port}" for host in hosts]

    def stop_soon(self) -> None:
        """Phones first get time to learn that their room has ended."""
        timer = Timer(_LINGER_SECONDS, self.stop_if_unused)
        timer.daemon = True
        timer.start()

    def stop_if_unused(self) -> None:
        with self._lock:
            if self._running and not self._rooms:
                server, thread, _port = self._running
                server.should_exit = True
                thread.join()
                self._running = None

    def _listen(self) -> tuple[uvicorn.Server, Thread, int]:
        listening = self._bind()
        config = uvicorn.Config(
            self._app,
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=3,
        )
        server, port = uvicorn.Server(config), listening.getsockname()[1]
        thread = Thread(target=server.run, args=[[listening]], name="room", daemon=True)
        thread.start()
        return server, thread, port

    def _bind(self) -> socket.socket:
        chosen = os.environ.get("TENSOR_TUTOR_ROOM_PORT")
        try:
            try:
                return socket.create_server((self._host, int(chosen or _USUAL_PORT)), backlog=2048)
            except OSError:
                if chosen:
                    raise
                return socket.create_server((self._host, 0), backlog=2048)
        except (OSError, ValueError, OverflowError) as error:
            message = _("The room cannot listen on {host}, port {port}: {reason}.")
            facts = {"host": self._host, "port": chosen or _USUAL_PORT, "reason": error}
            raise RoomError(message.format(**facts), 503) from error


def likeliest_first(addresses: Mapping[str, str]) -> list[str]:
    """Of IPv4 addresses and their interfaces' names: Wi-Fi, then cable, then virtual networks."""

    def is_reachable(address: str) -> bool:
        parsed = ipaddress.ip_address(address)
        return not (parsed.is_loopback or parsed.is_link_local)

    def rank(address: str) -> tuple[bool, bool]:
        return bool(_VIRTUAL.search(addresses[address])), not _WIRELESS.search(addresses[address])

    return sorted(filter(is_reachable, addresses), key=rank)


def _own_addresses() -> list[str]:
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    return likeliest_first(
        {
            each.address: name
            for name, addresses in psutil.net_if_addrs().items()
            for each in addresses
            if name in up and each.family == socket.AF_INET
        }
    )
