"""Start-up and the guards, on a real server with unconfined workers."""

import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from tensor_tutor.hosts.app.launch import LaunchError, serve
from tensor_tutor.tutor.store import Store
from tests.support.server import ROOT, running_server
from tests.support.waiting import eventually

LEARNER = "a" * 32
COOKIE = {"Cookie": f"tensor_tutor_learner={LEARNER}"}
WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="module")
def server(data):
    env = {"TENSOR_TUTOR_WORKER": "portable", "TENSOR_TUTOR_HOSTS": "class.example"}
    with running_server(data, env=env) as server:
        yield server


def request(server, path="/", method="GET", body=None, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        if response.status != 101:
            response.body = response.read()
        return response


def save(server, text, **headers):
    body = json.dumps({"action": "save", "place": "playground", "text": text})
    return request(server, "/learner/activity", "POST", body, **headers)


def cookies(response):
    return dict(each.split(";")[0].split("=", 1) for each in response.msg.get_all("set-cookie", []))


@pytest.mark.parametrize(
    "path", ["/", "/playground", "/_stcore/health", "/stage/x", "/learner/activity"]
)
@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "a@localhost", ""])
def test_an_unknown_host_name_is_refused(server, path, host):
    assert request(server, path, Host=host).status == 403


@pytest.mark.parametrize("host", ["localhost:1", "LOCALHOST", "[::1]:8501", "class.example"])
def test_its_own_names_are_served(server, host):
    assert request(server, Host=host).status == 200


def test_only_its_own_pages_may_open_a_session(server):
    def status(**headers):
        return request(server, "/_stcore/stream", **WEBSOCKET, **headers).status

    assert status(Origin=server.url) == 101
    assert status(Origin="http://127.0.0.1:1") == 403
    assert status(Host="other.example", Origin="http://other.example") == 403


def test_a_page_names_its_learner_and_forbids_other_origins(server):
    response = request(server)
    assert len(cookies(response)["tensor_tutor_learner"]) == 32
    assert "HttpOnly" in response.getheader("set-cookie")
    assert response.getheader("content-security-policy").startswith("default-src 'self';")
    assert cookies(request(server, **COOKIE))["tensor_tutor_learner"] == LEARNER


def test_the_token_moves_from_the_address_to_a_cookie(server):
    token = server.launch_url.partition("token=")[2]
    response = request(server, f"/playground?step=2&token={token}")
    assert response.getheader("location") == "/playground?step=2"
    assert list(cookies(response).values()) == [token]
    assert cookies(request(server, "/?token=wrong%E5%BC%A0")) == {}
    assert request(server, "//other.example/?token=x").getheader("location") == "/other.example/"


def test_drafts_are_saved_within_limits(server, data):
    assert b"revision" in save(server, "x = '张'", **COOKIE).body
    assert b"over 200 KB" in save(server, "#" * 200_001, **COOKIE).body
    assert save(server, "#" * 1_600_000, **COOKIE).status == 400
    assert save(server, "y", **COOKIE, Origin="http://other.example").status == 403
    assert b"keeps no cookies" in save(server, "y").body
    with closing(Store.in_folder(data)) as store:
        assert store.draft(LEARNER, "playground") == "x = '张'"


def test_the_route_runs_own_code_only_with_the_token(server):
    def run(**headers):
        body = json.dumps({"action": "run", "source": "print(6 * 7)"})
        return request(server, "/learner/activity?lang=zh", "POST", body, **headers).body.decode()

    token = server.launch_url.partition("token=")[2]
    assert "page-unlock" in run(**COOKIE) and "42" not in run(**COOKIE)
    unlocked = run(Cookie=f"{COOKIE['Cookie']}; tensor_tutor_token_{server.port}={token}")
    assert ">42<" in unlocked and "引擎" in unlocked


@pytest.mark.skipif(os.name != "posix", reason="sends Unix signals")
@pytest.mark.parametrize("names", [["SIGHUP"], ["SIGINT"] * 5])
def test_a_closed_terminal_or_an_impatient_interrupt_is_a_clean_stop(tmp_path, capfd, names):
    with running_server(tmp_path) as server:
        eventually(lambda: save(server, "x", **COOKIE).status == 200)
        process = psutil.Process(server.pid)
        for name in names:
            process.send_signal(getattr(signal, name))
            time.sleep(0.02)
        eventually(lambda: process.status() == psutil.STATUS_ZOMBIE)
    assert [file.name for file in tmp_path.iterdir()] == ["progress.sqlite3"]
    assert "Traceback" not in capfd.readouterr().err


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with pytest.raises(LaunchError, match=f"Port {port} is in use"):
            serve("127.0.0.1", port, tmp_path)


def test_an_unusable_data_folder_is_named(tmp_path):
    (tmp_path / "notes").touch()
    with pytest.raises(LaunchError, match="notes cannot be used: it is a file"):
        serve("127.0.0.1", 0, tmp_path / "notes")


def test_unconfined_workers_stay_on_loopback_without_trust(tmp_path, monkeypatch):
    monkeypatch.setenv("TENSOR_TUTOR_WORKER", "portable")
    # Whatever happens, this test listens on loopback alone.
    monkeypatch.setattr(
        "tensor_tutor.hosts.app.launch._bind",
        lambda *_: socket.create_server(("127.0.0.1", 0)),
    )
    monkeypatch.setattr("uvicorn.Server.run", lambda *_, **__: pytest.fail("It started."))
    with pytest.raises(LaunchError, match="--trust"):
        serve("0.0.0.0", 0, tmp_path)


def test_the_app_starts_without_the_libraries_that_take_seconds_to_import():
    script = "import sys, tensor_tutor.hosts.app.launch; print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    loaded = set(ran.stdout.split())
    assert "streamlit" in loaded and loaded.isdisjoint({"torch", "nbformat", "dateparser"})
