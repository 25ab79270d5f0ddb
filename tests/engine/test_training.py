"""What the sessions on optimizers, loaders and saving cannot show by printing."""

import io
import pickle

import pytest
import torch

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine._core import Refusal
from tests.support import sessions


def checkpoint(lib):
    lib.manual_seed(0)
    model = lib.nn.Linear(3, 2)
    optimizer = lib.optim.Adam(model.parameters())
    whole = lib.arange(6.0).view(2, 3)
    model(whole).sum().backward()
    optimizer.step()
    views = [whole, whole.t()[1:], whole.bfloat16(), lib.tensor(1j).conj(), model.weight]
    plain = [whole.shape, whole.dtype, whole.device, {1}, b"x"]
    return [dict(model.state_dict()), optimizer.state_dict(), views, plain]


def carried(value, writer, reader, **options):
    buffer = io.BytesIO()
    writer.save(value, buffer)
    buffer.seek(0)
    return reader.load(buffer, **options)


@pytest.mark.parametrize(("writer", "reader"), [(engine, torch), (torch, engine)])
def test_a_checkpoint_passes_between_the_engine_and_pytorch(writer, reader):
    loaded = carried(checkpoint(writer), writer, reader)
    assert repr(loaded) == repr(checkpoint(torch))
    whole, part, *_ = loaded[2]
    assert (part.stride(), part.data_ptr() - whole.data_ptr()) == ((1, 3), 4)


def test_files_that_the_engine_cannot_read_are_refused():
    with pytest.raises(Refusal, match="Linear that PyTorch saved"):
        carried(torch.nn.Linear(1, 1), torch, engine, weights_only=False)
    with pytest.raises(Refusal, match="that PyTorch saved"):
        carried(torch.ones(2).to_sparse(), torch, engine)
    with pytest.raises(Refusal, match="current format"):
        engine.load(io.BytesIO(pickle.dumps([1])))


def test_a_save_that_fails_leaves_the_earlier_file(tmp_path):
    engine.save([1], tmp_path / "a.pt")
    with pytest.raises(TypeError, match="generator"):
        engine.save((n for n in [2]), tmp_path / "a.pt")
    assert engine.load(tmp_path / "a.pt") == [1]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_long_sums_have_pytorchs_last_bits(dtype):
    torch.manual_seed(0)
    for length in (31, 32, 63, 64, 65, 100, 255, 256, 511, 512, 545, 1023, 2000, 4095, 4096):
        values = torch.randn(length, dtype=getattr(torch, dtype))
        ours = engine.tensor(values.tolist(), dtype=getattr(engine, dtype)).sum().item()
        if torch.backends.cpu.get_cpu_capability().startswith("AVX"):
            assert ours == values.sum().item(), length
        assert ours == pytest.approx(values.sum().item(), abs=1e-4)


@pytest.mark.parametrize("shape", [(40, 1, 1), (33, 3, 1), (32, 6, 5), (40, 2, 0)])
def test_a_tall_and_shallow_product(shape):
    height, depth, width = shape
    ours, real = (
        (lib.arange(height * depth).view(depth, height).t() - 9)
        @ lib.arange(depth * width).view(depth, width)
        for lib in (engine, torch)
    )
    assert (ours.tolist(), ours.stride()) == (real.tolist(), real.stride())


def matrices():
    torch.manual_seed(0)
    for rows, columns in [(1, 1), (2, 2), (3, 1), (4, 3), (3, 4), (2, 7), (7, 2), (6, 6)]:
        for dtype in (torch.float64, torch.complex128):
            full = torch.randn(rows, columns, dtype=dtype)
            yield from (full, full * 1e-150, full * 1e150, full * 0, full.triu(1), full * 0 + 1)
            yield full[:, :1] @ full[:1]
            yield torch.eye(rows, columns, dtype=dtype).flip(0)


def test_svd_gives_orthonormal_factors_even_for_singular_and_extreme_matrices():
    for matrix in matrices():
        found = engine.linalg.svd(engine.from_numpy(matrix.numpy()))
        U, S, Vh = (torch.from_numpy(factor.numpy()) for factor in found)
        near = {"rtol": 0, "atol": 1e-12 * matrix.abs().max().item()}
        torch.testing.assert_close(S, torch.linalg.svdvals(matrix), **near)
        torch.testing.assert_close(U[:, : len(S)] * S @ Vh[: len(S)], matrix, **near)
        for factor in (U, Vh):
            torch.testing.assert_close(factor @ factor.mH, torch.eye(len(factor)).to(factor))


def test_training_goes_on_with_shapes_only():
    program = """
import torch
for name in "SGD Adam AdamW RMSprop Adagrad".split():
    model = torch.nn.Linear(5000, 5000)
    optimizer = getattr(torch.optim, name)(model.parameters(), weight_decay=0.1)
    data = torch.utils.data.TensorDataset(torch.zeros(8, 5000))
    for (batch,) in torch.utils.data.DataLoader(data, 4, shuffle=True):
        optimizer.zero_grad()
        model(batch).sum().backward()
        optimizer.step()
print(optimizer.state[model.weight]["sum"].shape, optimizer.state[model.weight]["step"])
print(torch.linalg.svd(model.weight[:100]).Vh.shape)
torch.save(model.state_dict(), __import__("io").BytesIO())
"""
    *shapes, stop = sessions.run("engine", [program])[0].splitlines()
    assert shapes == ["torch.Size([5000, 5000]) tensor(2.)", "torch.Size([5000, 5000])"]
    assert stop.startswith("NeedsValues")
