"""GPUs: who may use them, what is said when they are missing, and runs on those that exist."""

import pytest

from tensor_tutor.tutor.runner import Runner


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
