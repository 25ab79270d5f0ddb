"""GPUs: who may use them, what is said when they are missing, and runs on those that exist."""

from types import SimpleNamespace

import pytest

from tensor_tutor.tutor.runner import Runner, gpus
from tensor_tutor.tutor.runner.transcript import Transcript


@pytest.fixture(scope="module")
def trusted():
    with Runner(trust=True, once=True) as runner:
        yield runner


@pytest.fixture(params=["cuda", "mps"])
def gpu(request, trusted):
    if not any(name.startswith(request.param) for name in trusted.devices()):
        pytest.skip(f"PyTorch finds no {request.param} device here")
    return request.param


def test_the_cpu_is_listed_first(trusted):
    assert trusted.devices()[0] == "cpu"


def test_a_missing_device_is_named(trusted):
    trace = trusted.run("print('ran')", device="cuda:63")
    assert (trace.error.type, trace.stdout) == ("NoDevice", "")
    assert "no cuda:63 device" in trace.error.message


def test_a_confined_runner_uses_no_gpu_without_trust(confined):
    assert confined.devices() == ("cpu",)
    trace = confined.run("print('ran')", device="cuda")
    assert (trace.error.type, trace.stdout) == ("Unconfined", "")
    assert "--trust" in trace.error.message


def test_pytorchs_error_for_a_full_gpu_is_explained(runner):
    program = "import torch\nraise torch.OutOfMemoryError('Tried to allocate 4 GiB')"
    error = runner.run(program, backend="torch").error
    assert (error.kind, error.line) == ("limit", 2)
    assert error.message.startswith("The GPU ran out of memory.")
    assert error.message.endswith("Tried to allocate 4 GiB")


def test_a_transfer_is_a_copy_between_devices(trusted, gpu):
    trace = trusted.run("import torch\ntorch.arange(6).view(2, 3).t().cpu()", device=gpu)
    assert (trace.backend, trace.error) == ("torch", None)
    transfer = trace.steps[-1]
    assert (transfer.effect, transfer.outputs[0].values) == ("copy", (0, 3, 1, 4, 2, 5))
    assert [storage.device for storage in transfer.storages] == [f"{gpu}:0", "cpu"]
    assert transfer.sources == (tuple(((0, element),) for element in range(6)),)


def test_a_mismatch_is_pytorchs_error(trusted, gpu):
    trace = trusted.run("import torch\ntorch.ones(2) + torch.ones(2, device='cpu')", device=gpu)
    assert "same device" in trace.error.message
    assert trace.steps[-1].effect == "error"


def test_running_out_of_gpu_memory(trusted, gpu):
    if gpu == "mps":
        pytest.skip("mps rejects a huge buffer before it tries to allocate it")
    error = trusted.run("import torch\ntorch.empty(2**40)", device=gpu).error
    assert error.message.startswith("The GPU ran out of memory.")


@pytest.mark.parametrize(
    ("code", "found", "backend"),
    [
        ("x.to('mps')", "mps", "torch"),
        ("print(torch.backends.mps.is_available())", "mps", "torch"),
        ("torch.accelerator.is_available()", "mps", "torch"),
        ("x.cuda()", "cuda:1", "torch"),
        ("x.cuda()", "mps", "engine"),
        ("x.to('mps')", "cpu", "engine"),
        ("  # Later, try mps.\nlamps = 2", "mps", "engine"),
        ("# simulate: cuda\nx.cuda()", "cuda", "engine"),
    ],
)
def test_auto_gives_pytorch_a_program_that_names_a_gpu_it_has(monkeypatch, code, found, backend):
    """No worker starts: the test is of the choice, on a made-up computer."""
    monkeypatch.setattr(gpus, "kinds_built_into", lambda folder: {"cuda", "mps"})
    with Runner(worker="portable") as runner:
        monkeypatch.setattr(runner, "devices", lambda: ("cpu", found))
        monkeypatch.setattr(runner, "_attempt", lambda *job: Transcript())
        assert runner.run(code).backend == backend
        assert runner.run(code, backend="engine").backend == "engine"


@pytest.mark.parametrize(
    ("system", "library", "kinds"),
    [
        ("darwin", "libc10.dylib", {"mps"}),
        ("win32", "c10.dll", set()),
        ("win32", "c10_cuda.dll", {"cuda"}),
        ("linux", "libc10_hip.so", {"cuda"}),
    ],
)
def test_a_build_tells_which_gpus_to_look_for(monkeypatch, tmp_path, system, library, kinds):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / library).touch()
    monkeypatch.setattr(gpus, "sys", SimpleNamespace(platform=system))
    assert gpus.kinds_built_into(str(tmp_path)) == kinds


def test_auto_reaches_a_real_gpu(gpu):
    program = f"import torch\nprint(torch.ones(2).to('{gpu}').device.type)"
    with Runner(worker="portable", once=True) as runner:
        assert runner.run(program).stdout == f"{gpu}\n"
