"""A real JupyterLab, and a notebook in it."""

import json
import os
import secrets
import subprocess
import sys
from contextlib import contextmanager

import nbformat

from tests.support.kernels import notebook_of
from tests.support.waiting import eventually

TIMEOUT_MS = 180_000
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@contextmanager
def running_lab(folder):
    """Gives the address of a notebook in `folder`, with a `{}` for its name."""
    for name, values in _SETTINGS.items():
        file = folder / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values), "utf-8")
    token = secrets.token_hex(16)
    environment = os.environ | {
        "JUPYTER_DATA_DIR": str(folder),
        "JUPYTER_CONFIG_DIR": str(folder / "config"),
        "JUPYTER_RUNTIME_DIR": str(folder / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(folder / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(folder / "workspaces"),
        "JUPYTER_TOKEN": token,
    }
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--port=0"),
        *("--ip=127.0.0.1", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"),
        *("--LabApp.news_url=None", "--LanguageServerManager.autodetect=False"),
    ]
    with (
        (folder / "lab.log").open("wb") as log,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log) as server,
    ):
        try:
            about = folder / "runtime" / f"jpserver-{server.pid}.json"
            eventually(lambda: about.exists() and about.stat().st_size)
            port = json.loads(about.read_text("utf-8"))["port"]
            yield f"http://127.0.0.1:{port}/doc/tree/{{}}.ipynb?token={token}"
        finally:
            server.terminate()


class Lab:
    def __init__(self, page, address, folder):
        self.page, self.address, self.folder = page, address, folder
        page.set_default_timeout(TIMEOUT_MS)

    def create(self, name, sources, kernel):
        nbformat.write(notebook_of(sources, kernel), self.folder / f"{name}.ipynb")
        self.page.goto(self.address.format(name))
        self.wait_for_kernel()

    def wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.connectionStatus === 'connected'")

    def command(self, name, **arguments):
        script = "([name, given]) => jupyterapp.commands.execute(name, given).then(() => {})"
        self.page.evaluate(script, [name, arguments])

    def cell(self, number):
        return self.page.locator(".jp-Notebook:visible .jp-CodeCell").nth(number)

    def run(self, *numbers):
        for number in numbers:
            self.page.evaluate(
                "n => jupyterapp.shell.currentWidget.content.activeCellIndex = n", number
            )
            self.command("notebook:run-cell")

    def active_cell(self):
        return self.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex")

    def stage(self, number):
        """That cell's first stage, once it is on screen and drawn."""
        stage = self.cell(number).locator(".tt-stage").first
        stage.scroll_into_view_if_needed()
        stage.locator("svg").first.wait_for()
        return stage
