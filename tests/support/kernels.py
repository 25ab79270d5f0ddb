"""Real Jupyter kernels, with PyTorch and without it."""

import json
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

from tests.support.environments import environment_without_torch

ROOT = Path(__file__).parents[2]
VIEW = "application/vnd.jupyter.widget-view+json"


def install_kernels(folder):
    """Describes the kernels `torch` and `engine` in `folder`, which is a Jupyter data folder."""
    environment_without_torch(folder / "bare")
    pythons = {"torch": sys.executable, "engine": str(folder / "bare" / "bin" / "python")}
    settings = {
        "PYTHONPATH": str(ROOT),
        "IPYTHONDIR": str(folder / "ipython"),
        "TENSOR_TUTOR_DATA": str(folder / "data"),
    }
    for name, python in pythons.items():
        command = [python, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        spec = {"argv": command, "display_name": name, "language": "python", "env": settings}
        (folder / "kernels" / name).mkdir(parents=True)
        (folder / "kernels" / name / "kernel.json").write_text(json.dumps(spec), "utf-8")
    return folder


def notebook_of(sources, kernel):
    cells = list(map(nbformat.v4.new_code_cell, sources))
    spec = {"name": kernel, "display_name": kernel, "language": "python"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": spec})


class Kernel:
    def __init__(self, client):
        self.client = client
        self.name = client.kernel_name

    def run(self, source):
        cells = self.client.nb.cells
        cells.append(nbformat.v4.new_code_cell(source))
        return Result(self.client.execute_cell(cells[-1], len(cells) - 1).outputs)

    def printed(self, source):
        result = self.run(source)
        assert result.error is None, result.outputs
        return result.stdout.strip()


class Result:
    def __init__(self, outputs):
        self.outputs = outputs
        self.kinds = [
            "widget" if VIEW in each.get("data", ()) else each.output_type for each in outputs
        ]
        self.error = next((each.ename for each in outputs if each.output_type == "error"), None)
        self.stdout = "".join(each.get("text", "") for each in outputs)
        shown = [each.data for each in outputs if each.output_type == "display_data"]
        self.text = "\n".join(data.get("text/plain", "") for data in shown)
        self.html = "".join(data.get("text/html", "") for data in shown)
        values = (each.data for each in outputs if each.output_type == "execute_result")
        self.value = next((data["text/plain"] for data in values), None)


@contextmanager
def running_kernel(folder, name):
    client = NotebookClient(notebook_of([], name), kernel_name=name, allow_errors=True, timeout=300)
    client.coalesce_streams = True
    client.km = client.create_kernel_manager()
    client.km.kernel_spec_manager = KernelSpecManager(kernel_dirs=[str(folder / "kernels")])
    client.reset_execution_trackers()
    with client.setup_kernel(cwd=os.fspath(folder), cleanup_kc=True):
        yield Kernel(client)
