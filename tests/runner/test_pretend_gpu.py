"""The engine's pretend GPU: what it does, how it is labelled, and how a real one compares."""

import pytest

from tensor_tutor.lessons.activities.agreement import verdict
from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.tutor.explain import caption, fixes, notes
from tensor_tutor.tutor.runner import Runner, simulates_gpu
from tensor_tutor.tutor.runner.compare import compare
from tensor_tutor.visual.reel import reel_of

SETUP = """# simulate: cuda
import copy, torch
c = torch.arange(4.0).view(2, 2)
g = c.to("cuda")
i = torch.tensor([1, 0])
"""
TWO = "Expected all tensors to be on the same device, but "
FOUND = TWO + "found at least two devices, cuda:0 and cpu!"

PRINTS = {
    "torch.cuda.is_available(), torch.cuda.device_count()": "(True, 1)",
    "g.device, g.is_cuda, g.is_cpu": "(device(type='cuda', index=0), True, False)",
    "g.get_device(), g.type()": "(0, 'torch.cuda.FloatTensor')",
    "g[0]": "tensor([0., 1.], device='cuda:0')",
    "g[0].int()": "tensor([0, 1], device='cuda:0', dtype=torch.int32)",
    "g[:0]": "tensor([], device='cuda:0', size=(0, 2))",
    "g[0].cpu(), c[0]": "(tensor([0., 1.]), tensor([0., 1.]))",
    "g.cuda() is g, g.to(0) is g, c.cpu() is c, g.cpu() is c": "(True, True, True, False)",
    "c.t().cuda().stride()": "(1, 2)",
    "g.sum().item(), g[1].tolist(), g.numpy(force=True).shape": "(6.0, [2.0, 3.0], (2, 2))",
    "c.is_pinned(), c.pin_memory().is_pinned()": "(False, True)",
    "torch.ones(2, pin_memory=True)[1:].is_pinned()": "True",
    "c.pin_memory().clone().is_pinned()": "False",
    "g.to('cpu', non_blocking=True).is_pinned()": "True",
}
ON_GPU = [
    *("torch.zeros(2, device='cuda')", "torch.tensor([1], device=0)", "torch.as_tensor(g)"),
    *("torch.as_tensor([1], device='cuda')", "torch.ones_like(g)", "g.new_zeros(2)"),
    *("c.to(g)", "c.type_as(g)", "g.double()", "g.t().reshape(4)", "g @ g", "2 - g"),
    *("g.max(0).indices", "torch.cat([g, g])", "g.softmax(1)", "g.nonzero()", "g.sort().values"),
    *("g + c.sum()", "c.sum() * g", "g[i]", "g[c > 1]", "g[i.cuda()]", "g.clone().copy_(c)"),
    *("torch.where(g > 1, g, 0)", "copy.deepcopy(g)", "g.view_as(c)", "g.data"),
]
ON_CPU = [
    *("c + 1", "g.to(c)", "torch.ones(2)", "torch.ones_like(g, device='cpu')", "c.new_tensor(3)"),
    *("c.clone().copy_(g)", "c[i.cuda()[0]]", "c.view_as(g)", "torch.rand(2)"),
    "torch.tensor([g.min(), g.max()])",
]
GRADIENTS = """
w = torch.ones(2, requires_grad=True)
v = torch.ones(2, device="cuda", requires_grad=True)
s = torch.tensor(3.0, requires_grad=True)
for _ in range(2):
    (w.cuda() * v * s + (w * w).cuda()).sum().backward()
print(w.grad, v.grad, s.grad, w.cuda(), sep="\\n")
v.grad = None
(v.cpu() * v.cpu()).sum().backward()
print(v.grad)
"""
# The code, its error, and the lines that mend it.
ERRORS = [
    ("g + c", FOUND, ["g + c.to(g.device)", "g.cpu() + c"]),
    ("c * g.sum()", FOUND, ['c.to("cuda:0") * g.sum()', "c * g.sum().cpu()"]),
    ("c.sum().add_(g.sum())", FOUND, None),
    (
        "g @ c",
        TWO + "got mat2 is on cpu, different from other tensors on cuda:0 (when checking "
        "argument in method wrapper_CUDA_mm)",
        ["g @ c.to(g.device)", "g.cpu() @ c"],
    ),
    (
        "torch.cat([c, g])",
        TWO + "got tensors is on cuda:0, different from other tensors on cpu (when checking "
        "argument in method wrapper_CUDA_cat)",
        ["torch.cat([c.to(g.device), g])", "torch.cat([c, g.cpu()])"],
    ),
    (
        "c[g > 1]",
        "indices should be either on cpu or on the same device as the indexed tensor (cpu)",
        ['c.to("cuda:0")[g > 1]', "c[(g > 1).cpu()]"],
    ),
    (
        "g.numpy()",
        "can't convert cuda:0 device type tensor to numpy. Use Tensor.cpu() to copy the tensor "
        "to host memory first.",
        ["g.cpu().numpy()"],
    ),
    (
        "import numpy; numpy.asarray(g)",
        "can't convert cuda:0 device type tensor to numpy. Use Tensor.cpu() to copy the tensor "
        "to host memory first.",
        ["import numpy; numpy.asarray(g.cpu())"],
    ),
    (
        "g.pin_memory()",
        "cannot pin 'torch.cuda.FloatTensor' only dense CPU tensors can be pinned",
        [],
    ),
]


def printing(expressions):
    return SETUP + "".join(f"print(repr(({code})))\n" for code in expressions)


WORKING = {
    "prints": printing(PRINTS),
    "devices": printing(f"({code}).device.type" for code in ON_GPU + ON_CPU),
    "gradients": SETUP + GRADIENTS,
}


def printed(runner, name):
    trace = runner.run(WORKING[name])
    assert trace.error is None
    return trace.stdout.splitlines()


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("# simulate: cuda", True),
        ("import torch\r\n  #Simulate：CUDA \r\n", True),
        ("x = 1  # simulate: cuda", False),
        ("# simulate: cuda later", False),
    ],
)
def test_the_marker_is_a_line_of_its_own(source, wanted):
    assert simulates_gpu(source) is wanted


def test_without_the_marker_there_is_no_gpu_even_after_a_run_with_it(runner):
    assert runner.run(SETUP).simulated
    trace = runner.run(SETUP.partition("\n")[2])
    assert (trace.simulated, trace.error.message) == (False, "Torch not compiled with CUDA enabled")


def test_questions_and_printing(runner):
    assert dict(zip(PRINTS, printed(runner, "prints"), strict=True)) == PRINTS


def test_results_stay_on_their_device(runner):
    found = dict(zip(ON_GPU + ON_CPU, printed(runner, "devices"), strict=True))
    assert found == dict.fromkeys(ON_GPU, "'cuda'") | dict.fromkeys(ON_CPU, "'cpu'")


def test_a_gradient_goes_back_to_its_tensors_device(runner):
    assert printed(runner, "gradients") == [
        "tensor([10., 10.])",
        "tensor([6., 6.], device='cuda:0')",
        "tensor(4.)",
        "tensor([1., 1.], device='cuda:0', grad_fn=<ToCopyBackward0>)",
        "tensor([2., 2.], device='cuda:0')",
    ]


@pytest.mark.parametrize(("code", "message", "mended"), ERRORS, ids=[row[0] for row in ERRORS])
def test_errors_and_their_fixes(runner, code, message, mended):
    trace = runner.run(SETUP + code)
    assert (trace.error.kind, trace.error.message) == ("exception", message)
    if mended:
        assert notes(trace)[-1].kind in ("two-devices", "numpy-from-gpu")
        assert [fix.code for fix in fixes(trace, runner)] == mended


@pytest.mark.parametrize(
    "code",
    [
        "torch.rand(2, device='cuda')",
        "c.to('cuda:1')",
        "torch.ones(2, device='cuda', pin_memory=True)",
        "g.long() @ g.long()",
        "g.masked_fill(c > 1, 0)",
        "torch.cuda.memory_allocated()",
        "torch.cuda.Event(enable_timing=True)",
    ],
)
def test_what_only_a_real_gpu_could_answer_is_refused_and_not_rerun(runner, code):
    trace = runner.run(SETUP + code)
    assert (trace.backend, trace.error.kind) == ("engine", "refusal")
    assert "Do this step on the CPU" in trace.error.message


def test_a_transfer_is_drawn_as_a_copy_and_labelled_everywhere(runner):
    trace = runner.run(SETUP)
    transfer = trace.steps[2]
    assert [(s.device, s.simulated) for s in transfer.storages] == [
        ("cpu", False),
        ("cuda:0", True),
    ]
    assert transfer.sources == (tuple(((0, element),) for element in range(4)),)
    assert "from `cpu` to a new storage on `cuda:0`" in caption(transfer)
    assert ["simulated" in caption(step) for step in trace.steps] == [False, False, True, False]
    reel = reel_of(trace)
    assert reel["frames"][2]["effect"] == "copy"
    assert "cuda:0 (simulated)" in str(reel["frames"][2]["scene"])
    assert "simulated" in reel["words"]["output"]


def test_compare_does_not_blame_the_engine_when_pytorch_has_no_gpu(confined):
    ours, theirs = (confined.run(SETUP, backend=name) for name in ("engine", "torch"))
    assert not theirs.simulated
    assert verdict(compare(ours, theirs), ours, theirs)[0] == "PyTorch has no GPU in this run"
    assert "Only the built-in engine can simulate" in notes(theirs)[-1].text


@pytest.fixture(scope="module")
def with_cuda():
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("PyTorch finds no cuda device here")
    # An unconfined worker sees the GPU, and its default device is still the CPU.
    with Runner(worker="portable") as runner:
        yield runner


ON_REAL_CUDA = {
    **WORKING,
    "prints": printing(code for code in PRINTS if "device_count" not in code),
    **{code: SETUP + code for code, _message, _mended in ERRORS},
    **{
        lesson.key(figure): figure.code.source
        for lesson in load_course().lessons
        for figure in lesson.figures
        if simulates_gpu(figure.code.source)
    },
}


@pytest.mark.parametrize("name", ON_REAL_CUDA)
def test_a_real_gpu_agrees(with_cuda, name):
    runs = (with_cuda.run(ON_REAL_CUDA[name], backend=backend) for backend in ("engine", "torch"))
    comparison = compare(*runs)
    assert [pair.differences for pair in comparison.steps if pair.differences] == []
    assert comparison.ending == ()
