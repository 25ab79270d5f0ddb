"""Every name under `forbidden` is enforced, alike on both back ends."""

import pytest
import torch

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.exercises import check, load_exercise, verify
from tensor_tutor.tutor.exercises.worker.watching import Watcher
from tests.support.exercises import answer, course_exercise, write_small

BOTH = pytest.mark.parametrize("backend", ["engine", "torch"])
TWICE = "torch.eye(len(x)) * 2"


@BOTH
@pytest.mark.parametrize(
    ("forbidden", "code", "passes"),
    [
        ("numel", "x.numel()", False),
        ("numel", "torch.numel(x)", False),
        ("numel", "x.nelement()", False),
        ("numel", "x.shape.numel()", False),
        ("numel", "print(x, list(x), len(x), x.shape)", True),
        ("shape", "x.shape", False),
        ("shape", "x.size(0)", False),
        ("shape, dim, dtype", "print(x, list(x), len(x))", True),
        ("dim", "x.ndim", False),
        ("dtype", "x.dtype", False),
        ("element_size", "getattr(x, 'element_size')()", False),
        ("manual_seed", "torch.manual_seed(0)", False),
        ("no_grad", "torch.no_grad()", False),
        ("Linear", "torch.nn.Linear(2, 2)", False),
        ("linear", "torch.nn.Linear(2, 2)(torch.ones(2))", False),
        ("len", "len(x)", False),
        ("sort", "sorted(x.shape)", False),
        ("max", "max(x.flatten())", False),
        ("math", "from math import prod", False),
        ("backward", "torch.autograd.functional.jacobian(torch.sin, x)", False),
        ("matmul", "torch.einsum('ij,kj->ik', x, x)", False),
        ("matmul", "torch.einsum('ij,ij->ij', x, x)", True),
        ("matmul", "torch.einsum(x, [0, 1], x, [2, 1], [0, 2])", False),
        ("matmul", "torch.tensordot(x, x)", False),
        ("outer", "torch.einsum('i,j', x[0], x[0])", False),
        ("transpose", "torch.einsum('ji', x)", False),
        ("cat", "torch.vstack([x, x])", False),
    ],
)
def test_a_listed_name_is_enforced(runner, tmp_path, backend, forbidden, code, passes):
    exercise = load_exercise(write_small(tmp_path, extra=f"forbidden: [{forbidden}]\n"))
    verdict = check(exercise, answer(exercise, f"{code}\nreturn x + x"), runner, backend=backend)
    assert verdict.passed == passes, verdict.feedback
    assert passes or ("Line 2: " in verdict.feedback and f"`{forbidden}`" in verdict.feedback)


@BOTH
def test_a_stand_in_is_allowed_where_the_solution_uses_one(runner, tmp_path, backend):
    solution = ("x * 2", f"torch.einsum('ij,jk->ik', {TWICE}, x)")
    exercise = load_exercise(write_small(tmp_path, solution, extra="forbidden: [matmul]\n"))
    for body, passes in ((f"torch.tensordot({TWICE}, x, 1)", True), (f"{TWICE} @ x", False)):
        assert check(exercise, answer(exercise, body), runner, backend=backend).passed == passes


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("leaky", "torch.prelu(x, torch.tensor(0.1))"),
        ("pool-blocks", "torch.max_pool3d(image[None, None], (1, k, k))[0, 0]"),
        ("product-by-hand", "torch.ops.aten.mm.default(a, b)"),
    ],
)
def test_what_only_pytorch_has_is_no_way_round(runner, name, body):
    exercise = course_exercise(name)
    verdict = check(exercise, answer(exercise, body), runner)
    assert verdict.feedback.startswith("The results are right, but one rule is broken.")


def test_verify_finds_a_misspelt_name(runner, tmp_path):
    path = write_small(tmp_path, extra="forbidden: [tranpose, numel, T, sorted, numpy]\n")
    (fault,) = (
        one for one in verify(load_exercise(path), runner, mutants=False) if "zh" not in one
    )
    assert fault.endswith(":28: `tranpose` is not a known operation; did you mean `transpose`?")


@pytest.mark.parametrize(("library", "backend"), [(engine, "engine"), (torch, "torch")])
def test_every_wrap_is_undone(library, backend):
    def state():
        return [dict(vars(owner)) for owner in (library.Tensor, torch, torch.nn.functional)]

    before, uses = state(), {}
    watcher = Watcher(library, backend, ["numel", "shape", "T", "relu"], enabled=True)
    with pytest.raises(IndexError), watcher, watcher.watching(uses):
        x = library.ones(2, 2)
        x.relu().T[x.numel() + x.shape[0] + x.stride(0)]
    assert {"numel", "shape", "T", "relu", "stride"} <= uses.keys()
    for now, then in zip(state(), before, strict=True):
        assert now.keys() == then.keys() and all(now[name] is then[name] for name in now)
