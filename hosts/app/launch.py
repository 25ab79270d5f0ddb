"""Starts the app, or says plainly why it cannot start."""

import errno
import gc
import os
import socket
import sys
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st
import uvicorn
from streamlit.web.bootstrap import load_config_options

from tensor_tutor.hosts.app.addresses import prefix, under_prefix
from tensor_tutor.hosts.app.pages.main import main
from tensor_tutor.hosts.app.pages.outages import explain_outage
from tensor_tutor.hosts.app.server.guard import LaunchToken, is_loopback
from tensor_tutor.hosts.app.server.homework import open_hand_in
from tensor_tutor.hosts.app.server.site import Site
from tensor_tutor.hosts.app.server.stopping import Server
from tensor_tutor.hosts.app.web import lifespan, middleware, routes
from tensor_tutor.lessons.activities.course_runs import CourseRuns
from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.lessons.talks.decks import DeckError, deck_of_file
from tensor_tutor.tutor.data_folder import default_data_folder
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import PoolRunner, SettingError
from tensor_tutor.tutor.store import Store, StoreError

_STREAMLIT_SETTINGS = Path(__file__).parents[2] / ".streamlit" / "config.toml"
_EVERY_ADDRESS = {"", "0.0.0.0", "::"}


class LaunchError(Exception):
    """The app cannot start. The message says why, and what to do."""


def serve(
    host: str = "127.0.0.1",
    port: int = 8501,
    data: Path | None = None,
    open_browser: bool = True,
    trust: bool = False,
    courses: Sequence[Path] = (),
    talk: Path | None = None,
    *,
    database: str | None = None,
    assignment: Path | None = None,
    roster: Path | None = None,
) -> None:
    """Serve until interrupted, with the lessons in `courses` after the built-in ones.

    Port 0 picks a free port. With `talk`, the app opens on that file. Raises `LaunchError`.
    """
    with _bind(host, port) as listener:
        port = listener.getsockname()[1]
        site = _open_site(host, port, data, trust, courses, database)
        site = _with_homework(site, assignment, roster, courses, trust)
        site = _with_talk(site, talk) if talk else site
        listener.listen()
        settings = dict(_flatten(tomllib.loads(_STREAMLIT_SETTINGS.read_text(encoding="utf-8"))))
        settings |= {"server.address": host, "server.port": port, "server.baseUrlPath": prefix()}
        load_config_options(settings)
        app = st.App(
            main,
            routes=routes(site),
            middleware=middleware(site),
            lifespan=lifespan(site, open_browser=open_browser),
            on_script_error=explain_outage,
        )
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)
        # What is loaded by now stays for good, so no collection need pause to look through it.
        gc.freeze()
        with suppress(KeyboardInterrupt):
            Server(config).run(sockets=[listener])


def open_site_for_streamlit() -> Site:
    """The site for `streamlit run`, which has chosen the address and the port."""
    host, port = st.get_option("server.address") or "", st.get_option("server.port")
    try:
        return _open_site(host, port, None, trust=os.environ.get("TENSOR_TUTOR_TRUST") == "1")
    except LaunchError as error:
        raise SystemExit(str(error)) from None


def _open_site(
    host: str,
    port: int,
    data: Path | None,
    trust: bool,
    courses: Sequence[Path] = (),
    database: str | None = None,
) -> Site:
    with ExitStack() as on_failure:
        try:
            root = under_prefix("/")
            url = database or os.environ.get("TENSOR_TUTOR_DATABASE")
            folder = (data or default_data_folder()).expanduser()
            store = Store(url) if url else Store.in_folder(folder)
            on_failure.callback(store.close)
            runner = on_failure.enter_context(PoolRunner(trust=trust))
        except (StoreError, SettingError) as error:
            raise LaunchError(str(error)) from error
        if not (runner.confined or trust or is_loopback(host)):
            message = _(
                "Code cannot be confined on this computer, so anyone who runs code at {host} "
                "could do all that you can. Leave out --host, or add --trust if you trust "
                "everyone who gets the address."
            )
            raise LaunchError(message.format(host=host or "0.0.0.0"))
        runner.warm_up()
        on_failure.pop_all()
    course = load_course(*courses)
    for fault in course.faults:
        print(_("Left out of the course: {fault}").format(fault=fault), file=sys.stderr)
    # Trust turns on GPU workers, which are never confined.
    token = LaunchToken(port) if trust or not runner.confined else None
    address = _address(host, port, root, token)
    return Site(CourseRuns(course, runner), store, address, _host_names(host), token)


def _with_homework(
    site: Site, assignment: Path | None, roster: Path | None, courses: Sequence[Path], trust: bool
) -> Site:
    try:
        return replace(site, homework=open_hand_in(assignment, roster, site.store, courses, trust))
    except (HomeworkError, StoreError) as error:
        site.close()
        raise LaunchError(str(error)) from error


def _with_talk(site: Site, talk: Path) -> Site:
    """A fault in the file is reported now, in the terminal, and not in front of a class."""
    try:
        deck_of_file(talk, site.runs.trace)
    except DeckError as error:
        site.close()
        raise LaunchError(str(error)) from error
    root, _slash, query = site.address.rpartition("/")
    return replace(site, talk=talk, address=f"{root}/present{query}")


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    try:
        # On Windows this option would let two servers share a port.
        if os.name != "nt":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
    except (OSError, OverflowError, TypeError) as error:
        listener.close()
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            message = _(
                "Port {port} is in use, perhaps by a Tensor Tutor that is still running. "
                "Stop that program, or choose another port with --port."
            )
        else:
            message = _("Cannot listen on {host}, port {port}: {reason}.")
        reason = getattr(error, "strerror", None) or error
        raise LaunchError(message.format(host=host, port=port, reason=reason)) from error
    return listener


def _address(host: str, port: int, root: str, token: LaunchToken | None) -> str:
    shown = "localhost" if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    return f"http://{shown}:{port}{root}" + (f"?token={token.secret}" if token else "")


def _host_names(host: str) -> frozenset[str]:
    names = {"localhost", host, *os.environ.get("TENSOR_TUTOR_HOSTS", "").split(",")}
    if not is_loopback(host):
        names |= {socket.gethostname(), socket.gethostname() + ".local"}
    return frozenset(name.strip().lower() for name in names)


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
