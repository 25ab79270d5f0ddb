"""The magics and the public functions in a real kernel, with PyTorch and without it."""

import json
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import nbformat
import pytest

from tests.support.kernels import ROOT, running_kernel

SETUP = """%load_ext tensor_tutor
import gc, signal, sys, weakref
import tensor_tutor, torch
import torch.nn.functional as F
from torch import nn
signal.signal(signal.SIGINT, signal.default_int_handler)
B, T = 2, 4
x = torch.arange(48).view(B, 3, T, 2)
m = torch.ones(2, 3)
"""
MODEL = """calls = []
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.norm = nn.Conv2d(1, 2, 3), nn.BatchNorm2d(2)
        self.fc = nn.Linear(8, 3)

    def forward(self, images):
        calls.append(1)
        hidden = F.dropout(self.norm(self.conv(images)))
        return self.fc(hidden.flatten(1))

model, small, large = Net(), torch.ones(2, 1, 4, 4), torch.ones(2, 1, 5, 5)
"""
STATE = """def state():
    owners = (torch, torch.Tensor, nn.Module, nn.Parameter, nn.init, __builtins__)
    # The engine's modules fill themselves in as they are used.
    found = {(n, k): v for n, o in enumerate(owners) for k, v in vars(o).items() if k.strip("_")}
    modes = getattr(vars(torch).get("_C"), "_len_torch_function_stack", int)()
    # The kernel sets this for each cell.
    del found[5, "input"]
    return found | {"modes": modes, "observer": observer.watch.observer}

def changed(before):
    now = state()
    lazy = "_C" not in vars(torch)
    return [k for k in (before if lazy else before | now) if before.get(k) is not now.get(k)]

from tensor_tutor.tutor.engine._core import observer
"""


@pytest.fixture(scope="module", params=["torch", "engine"])
def kernel(request, jupyter_folder):
    with running_kernel(jupyter_folder, request.param) as running:
        running.greeting = running.printed(SETUP)
        running.printed(MODEL)
        running.printed(STATE)
        yield running


def pictures(html):
    found = re.findall(r'src="data:image/svg\+xml,([^"]*)"', html)
    return [ElementTree.fromstring(unquote(each)) for each in found]


def check_the_engine_is_announced(kernel):
    assert ("PyTorch is not installed" in kernel.greeting) == (kernel.name == "engine")
    assert kernel.printed("print('_C' in vars(torch))") == str(kernel.name == "torch")


def check_a_cell_runs_once_on_the_live_variables(kernel):
    kernel.run("count = 0")
    result = kernel.run(
        "%%tutor\ncount += 1\nprint('hello')\ny = x.transpose(1, 2).reshape(B, T, -1)\ny.shape"
    )
    assert result.kinds == ["stream", "execute_result", "display_data", "widget"]
    assert (result.stdout, result.value) == ("hello\n", "torch.Size([2, 4, 6])")
    assert "Line 4: No strides can read `x.transpose(1, 2)` as shape (B 2, T 4, 6)" in result.text
    assert len(pictures(result.html)) == 1
    assert kernel.printed("print(count, y[0, 0].tolist())") == "1 [0, 1, 8, 9, 16, 17]"


def check_a_cell_is_still_ipythons(kernel):
    source = "\n%%tutor\nimport asyncio\nawait asyncio.sleep(0)\nhere = %pwd\nm.t();"
    assert kernel.run(source).kinds == ["display_data", "widget"]
    assert kernel.run("%%tutor\nx = (").kinds == ["error"]
    assert "No tensor operation" in kernel.run("%%tutor\n1 + 1").text
    timed = kernel.run("%%tutor\n%%time\nm.t();")
    assert "Wall time" in timed.stdout and "widget" in timed.kinds
    assert "alone on the first line" in kernel.run("%%tutor please\n1").stdout


def check_results_and_random_numbers_are_the_cells_own(kernel):
    cell = "torch.manual_seed(3)\nout = model(small + torch.rand(4))\nout.sum().backward()"
    after = "print(out.tolist(), model.fc.weight.grad.tolist(), torch.rand(2)); model.zero_grad()"
    outcomes = []
    for magic in ("", "%%tutor\n"):
        kernel.printed(magic + cell)
        outcomes.append(kernel.printed(after))
    assert outcomes[0] == outcomes[1]


def check_a_silent_bug_is_warned_of(kernel):
    result = kernel.run("%%tutor\nloss = (m[:, :1] - m[:, 0]).mean()")
    assert "Is line 2 what you meant?" in result.text and "do not pair up" in result.html


def check_a_backward_pass_in_an_earlier_cell_is_not_missed(kernel):
    kernel.printed("w = nn.Parameter(torch.ones(3)); sgd = torch.optim.SGD([w], lr=0.1)")
    cell = "%%tutor\nloss = (w * w).sum()\nsgd.step()"
    assert "No `backward` ever runs" in kernel.run(cell).text
    kernel.printed("w.sum().backward()")
    assert "what you meant" not in kernel.run(cell).text


def check_an_error_in_an_earlier_cells_model_is_drawn_and_fails_the_cell(kernel):
    kernel.run("calls.clear()")
    result = kernel.run("%%tutor\nmodel(large)")
    assert result.kinds == ["error", "display_data", "widget"]
    assert "wants in_features 8, got 18" in result.text
    traceback = "".join(result.outputs[0].traceback)
    assert "forward" in traceback and not re.search(r"tutor[/\\](trace|engine)", traceback)
    assert "return self.fc(hidden.flatten(1))" in result.text
    assert kernel.printed("print(len(calls))") == "1"


def check_fixes_touch_nothing(kernel):
    kernel.run("z = torch.zeros(2, 3); calls.clear()")
    result = kernel.run("%%tutor\ncalls.append(1)\nflat = z.add_(1).t().view(6)")
    assert "z.add_(1).t().reshape(6)" in result.text
    assert kernel.printed("print(z.sum().item(), calls, 'flat' in globals())") == "6.0 [1] False"
    result = kernel.run("torch.save(z, 'kept.pt') or z.t().view(6)")
    assert "z.t().reshape(6)" in result.text and "save" not in result.text


def check_any_cells_tensor_error_is_explained_under_its_traceback(kernel):
    kernel.run("calls.clear(); criterion = nn.CrossEntropyLoss(); labels = torch.tensor([0, 3])")
    for source, words in {
        "x.transpose(1, 2).view(B, T, -1)": "x.transpose(1, 2).reshape(B, T, -1)",
        "model(large)": "= 18 features, but `self.fc` expects 8",
        "criterion(model(small), labels)": "`model(small)` has scores for the classes 0 to 2",
        "F.cross_entropy(model(small), labels)": "There is no class 3",
    }.items():
        result = kernel.run(source)
        assert result.kinds == ["error", "display_data"] and words in result.text, source
    assert kernel.printed("print(len(calls))") == "3"
    assert kernel.run("[1][2]").kinds == ["error"]
    assert "needs a number for every dim" not in kernel.run("m[0] = torch.ones(3, 1)").text
    kernel.run("%tutor off")
    assert kernel.run("m @ m").kinds == ["error"]
    kernel.run("%tutor on")
    assert "inner sizes" in kernel.run("m @ m").text


def check_nothing_stays_behind_however_a_cell_ends(kernel):
    start = "%%tutor\nt = torch.ones(3, requires_grad=True); alive = weakref.ref(t)\nmodel(small)\n"
    for ending, error in {
        "(t * 2).sum().backward()": None,
        "with tensor_tutor.watch(): tensor_tutor.show(t * 2)": None,
        "t.view(2)": "RuntimeError",
        "signal.raise_signal(signal.SIGINT)": "KeyboardInterrupt",
    }.items():
        kernel.run("before = state()")
        assert kernel.run(start + ending).error == error
        # IPython keeps the latest error, with its frames.
        kernel.run("1 / 0")
        assert kernel.printed("del t; gc.collect(); print(changed(before), alive())") == "[] None"


def check_a_long_run_is_sent_in_parts(kernel):
    source = (
        """import json
with tensor_tutor.watch() as run:
    v = torch.ones(16, 16)"""
        + "\n    v = v.t().contiguous()" * 12
    )
    kernel.run(source)
    asked = """picture = run._opening()["parts"][0]["picture"]
more = json.loads(run._respond({"action": "scenes", "run": picture["run"], "around": 24}))
print(["scene" in reel["frames"][24] for reel in (picture["reel"], more["reel"])])"""
    assert kernel.printed(asked) == "[False, True]"


def check_show_draws_tensors_over_one_storage(kernel):
    result = kernel.run("tensor_tutor.show(m, m.t(), last=m[1])")
    assert result.kinds == ["display_data", "widget"]
    assert "m.t(): shape (3, 2), strides (1, 3), offset 0, in storage A" in result.text
    assert "last: shape (3,), strides (1,), offset 3, in storage A" in result.text
    assert "(300, 300)" in kernel.run("tensor_tutor.show(torch.zeros(300, 300))").text
    assert kernel.run("tensor_tutor.show([1])").error == "TypeError"


def check_shapes_changes_nothing_and_stops_at_an_error(kernel):
    seen = "print(model.norm.running_mean, model.training, torch.get_rng_state().tolist())"
    before = kernel.printed(seen)
    whole = kernel.run("tensor_tutor.shapes(model, small)")
    assert whole.kinds == ["display_data"] and "<table" in whole.html
    assert re.search(
        r"fc +Linear +\(batch 2, features 8\) +\(batch 2, features 3\) +27", whole.text
    )
    broken = kernel.run("table = tensor_tutor.shapes(model, images=large); print(table.error)")
    assert "(2x18 and 8x3)" in broken.stdout and "wants in_features 8, got 18" in broken.text
    assert kernel.printed(seen) == before
    source = "v = -m; tensor_tutor.shapes(nn.ReLU(inplace=True), v); print(v.sum().item())"
    assert kernel.printed(source) == "-6.0"


def check_watch_explains_an_error_once_and_lets_it_through(kernel):
    result = kernel.run("with tensor_tutor.watch():\n    m.t().view(6)")
    assert result.kinds == ["display_data", "widget", "error"]


def check_a_verdict_has_its_picture(kernel):
    kernel.run("def column(x, j):\n    return x[:, j].clone()")
    result = kernel.run("tensor_tutor.check('column-view', column)")
    assert result.kinds == ["display_data", "widget"] and "they are a copy" in result.text
    assert len(pictures(result.html)) == 1


def check_lessons_and_languages(kernel):
    assert "view-and-reshape" in kernel.printed("%tutor lesson")
    assert "There is no lesson “views”" in kernel.run("%tutor lesson views").stdout
    result = kernel.run("%tutor lesson slices")
    assert result.kinds == ["display_data", "widget"] and len(pictures(result.html)) == 1
    kernel.run("%tutor language zh")
    assert "第 2 行" in kernel.run("%%tutor\nm.t();").text
    kernel.run("%tutor language en")


def check_twenty_outputs_add_under_two_megabytes(kernel):
    client = kernel.client
    client.widget_state.clear()
    cells = ["x.transpose(1, 2).reshape(B, T, -1)", "torch.rand(16, 16).t().contiguous()"]
    cells += ["model(small)", "torch.rand(6, 8).t().contiguous()"]
    outputs = [kernel.run(f"%%tutor\n{cell};").outputs for cell in cells]
    assert len(client.widget_state) >= len(cells)
    largest = max(len(json.dumps(each)) for each in outputs)
    assert 20 * (largest + len(json.dumps(client.widget_state)) / len(cells)) < 2_000_000


def check_the_example_notebook_does_what_it_says(kernel):
    example = nbformat.read(ROOT / "examples" / "debug-a-model.ipynb", 4)
    for cell in (cell for cell in example.cells if cell.cell_type == "code"):
        result = kernel.run(cell.source)
        assert bool(result.error) == ("raises-exception" in cell.metadata.get("tags", ()))
        saved = [each for each in cell.outputs if each.output_type == "display_data"]
        assert bool(result.text) == bool(saved), cell.source
        warned = "what you meant" in json.dumps(saved)
        assert ("what you meant" in result.text) == warned, cell.source


def check_unloading(kernel):
    kernel.printed("%reload_ext tensor_tutor")
    assert kernel.run("%%tutor\nm.t();").kinds == ["display_data", "widget"]
    kernel.printed("%unload_ext tensor_tutor")
    assert kernel.run("m @ m").kinds == ["error"]
    assert "not found" in kernel.run("%%tutor\nm").stdout


def test_a_session(kernel, subtests):
    """One test, in order, since a kernel is dear to start and tests are dealt out to processes."""
    for name, check in globals().items():
        if name.startswith("check_"):
            with subtests.test(name):
                check(kernel)
