"""The playground lists the runner's devices, and keeps a GPU from anyone without the token."""

from dataclasses import replace

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from tensor_tutor.hosts.app.server.launch import _open_site
from tensor_tutor.hosts.app.server.site import serving


class RunnerWithGpu:
    """Lists a GPU and notes where each run was sent, but runs them all on the engine."""

    backends = ("engine", "torch")
    confined = True

    def __init__(self, real):
        self.real, self.used = real, []

    def devices(self):
        return ("cpu", "cuda")

    def run(self, source, *, backend, device="cpu", show_last=False):
        self.used.append(device)
        return self.real.run(source, backend="engine", show_last=show_last)

    def close(self):
        self.real.close()


def playground():
    from tensor_tutor.hosts.app.pages.playground import show_playground

    show_playground()


@pytest.mark.parametrize("has_token", [False, True])
def test_a_gpu_waits_for_run_and_takes_the_token(tmp_path, monkeypatch, has_token):
    site = _open_site("127.0.0.1", 0, tmp_path, trust=True)
    gpu = RunnerWithGpu(site.runner)
    cookies = {site.token.cookie: site.token.secret} if has_token else {}
    monkeypatch.setattr(type(st.context), "cookies", cookies)
    with serving(replace(site, runner=gpu)):
        app = AppTest.from_function(playground, default_timeout=60)
        app.query_params.update(backend="torch", device="cuda")
        picker = app.run().radio(key="device")
        assert (picker.options, picker.value) == (["cpu", "cuda"], "cpu")
        picker.set_value("cuda").run()
        assert gpu.used == ["cpu"]

        app.session_state["editor-playground:memory"].pressed = "run"
        shown = " ".join(part.proto.body for part in app.run().get("html"))
        assert not app.exception
        assert ("cuda" in gpu.used) == has_token
        assert ("Running code is locked" in shown) != has_token
