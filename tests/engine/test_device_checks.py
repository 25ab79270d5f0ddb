"""Calls that look at a tensor's device notice the pretend GPU."""

import pytest
import torch

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine._core.devices import gpu


@pytest.fixture
def on_gpu(monkeypatch):
    monkeypatch.setattr(gpu, "present", True)
    return engine.ones(2).cuda()


def test_assert_close_compares_devices(on_gpu):
    # The meta device is PyTorch's second device on a machine with no GPU.
    with pytest.raises(AssertionError) as real:
        torch.testing.assert_close(torch.ones(2, device="meta"), torch.ones(2).double())
    with pytest.raises(AssertionError) as ours:
        engine.testing.assert_close(on_gpu, engine.ones(2).double())
    assert str(ours.value) == str(real.value).replace("meta", "cuda:0")
    engine.testing.assert_close(on_gpu, engine.ones(2), check_device=False)


def test_typename_names_the_device(on_gpu):
    assert torch.typename(torch.ones(2, device="meta")) == "torch.meta.FloatTensor"
    assert engine.typename(on_gpu) == "torch.cuda.FloatTensor"
    assert engine.typename(on_gpu.cpu()) == torch.typename(torch.ones(2))
