"""A saved notebook runs as in Jupyter, and plots are passed over."""

import json
from pathlib import Path

import pytest

CELLS = (
    "import torch\nx = torch.arange(6).view(2, 3)\nx",
    "x.shape;  # hidden",
    "y = x.t().view(6)\nprint('never')",
    "y + 1",
    "def broken(:\n    pass",
    "from __future__ import annotations\ndef f(a: Unknown): ...\n(x.sum())",
    "def g(a: AlsoUnknown): ...\ndisplay(x[0], '好')\nNone",
    "n = int(input())",
    "",
    "nowhere",
    "(x * 2).max().item()",
)
PLOTS = """\
import torch
import matplotlib.pyplot as plt
import seaborn as sns
from matplotlib import pyplot, cm
from IPython import display as ipd
from IPython.display import HTML, clear_output, display
from tqdm.auto import tqdm, trange
plt.rcParams["font.size"] = 9
x = torch.arange(3.0)
figure, axes = plt.subplots(2, 3, figsize=(4, 4))
print([number for number, _ in enumerate(axes.flat)], len(axes[:, 0]), len(axes.ravel()))
figure, (left, right) = pyplot.subplots(ncols=2)
counts, edges, bars = left.hist(x)
(line,) = right.plot(x, color=cm.viridis(0.5))
with sns.axes_style("white"):
    sns.heatmap(x).set(title=f"{counts[0] / 2:.1f}")
for number in (bar := tqdm(range(2), desc="epoch")):
    bar.set_postfix(loss=1)
    clear_output(wait=True)
    tqdm.write(str(number + sum(trange(3))))
display(HTML("<b>x</b>"), figure)
ipd.display(x)
plt.show()
"""


def notebook(*cells):
    listed = [{"cell_type": "code", "source": cell} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Title"}, *listed]})


@pytest.mark.parametrize("backend", ["engine", "torch"])
def test_each_cell_shows_its_value_and_fails_alone(tutor, backend):
    ran = tutor(f"run p.py --json --backend {backend}", notebook(*CELLS))
    result = json.loads(ran.out)
    assert ran.status == 1
    shown = "tensor([[0, 1, 2],\n        [3, 4, 5]])\ntensor(15)\ntensor([0, 1, 2])\n'好'\n10\n"
    assert result["stdout"] == shown
    assert [(each["cell"], each["line"], each["type"]) for each in result["errors"]] == [
        (3, 5, "RuntimeError"),
        (4, 7, "NameError"),
        (5, 8, "SyntaxError"),
        (8, 16, "NoInput"),
        (10, 18, "NameError"),
    ]
    assert result["error"] == result["errors"][0]
    kinds = [(note["cell"], note["kind"]) for note in result["notes"]]
    assert kinds == [(3, "view-strides"), (4, "earlier-cell")]
    assert "`x.t()`" in result["notes"][0]["text"]
    assert [step["op"] for step in result["steps"][-3:-1]] == ["getitem", "mul"]


def test_each_error_is_followed_by_its_explanation(tutor):
    ran = tutor("run p.py", notebook(*CELLS[:4]))
    said = [line for line in ran.err.splitlines() if line.startswith("p.py:")][1:]
    places = [line.partition(": ")[0] for line in said]
    assert places == ["p.py:5 (cell 3)"] * 2 + ["p.py:7 (cell 4)"] * 2
    assert "because cell 3 failed" in said[-1]


def test_a_refusal_spoils_one_cell_or_moves_the_notebook_to_pytorch(tutor):
    code = notebook("import torch\n1", "torch.ones(1).to_sparse().is_sparse", "exit()", "2")
    ran = tutor("run p.py --backend engine", code)
    assert (ran.status, ran.out, ran.err.count("not available")) == (1, "1\n2\n", 1)
    ran = tutor("run p.py", code)
    assert (ran.status, ran.out) == (0, "1\nTrue\n2\n")


def test_a_limit_ends_the_whole_notebook(tutor):
    ran = tutor("run p.py --json", notebook("1 / 0", "print('x' * 2**21)", "print('later')"))
    result = json.loads(ran.out)
    assert [each["type"] for each in result["errors"]] == ["ZeroDivisionError", "OutputLimit"]
    assert "later" not in result["stdout"]


@pytest.mark.parametrize("backend", ["engine", "torch"])
def test_plots_are_accepted_and_noted_once(tutor, backend):
    ran = tutor(f"run p.py --backend {backend}", notebook(PLOTS, "plt.plot(x)"))
    assert (ran.status, ran.out) == (0, "[0, 1, 2, 3, 4, 5] 2 6\n3\n4\ntensor([0., 1., 2.])\n")
    assert ran.err.count("not drawn") == 1
    assert "p.py:10 (cell 1): Plots are not drawn" in ran.err


def test_a_progress_bar_is_no_plot_and_a_plot_is_no_data(tutor):
    ran = tutor("run p.py", "import tqdm, matplotlib\nprint(list(tqdm.tqdm('ab')))")
    assert (ran.status, ran.out, ran.err) == (0, "['a', 'b']\n", "")
    ran = tutor("run p.py", "import matplotlib.pyplot as plt\nplt.imread('cat.png')")
    assert ran.status == 1
    assert "imread() needs the real one" in ran.err


def test_export_gives_each_failed_cell_a_slide(tutor):
    ran = tutor("export p.py -o out.html", notebook(*CELLS[:4], PLOTS))
    page = Path("out.html").read_text(encoding="utf-8")
    assert ran.status == 0
    assert "p.py:5 (cell 3) fails with RuntimeError" in ran.err
    for text in ("Cell 3 fails", "Cell 4 fails", "because cell 3 failed", "Plots are not drawn"):
        assert page.count(text) == 1
    assert "tensor([0., 1., 2.])" in page


REPORTED = Path(__file__).parents[1] / "data" / "reported-runs.jsonl"


@pytest.mark.parametrize(
    "case",
    list(map(json.loads, REPORTED.read_text(encoding="utf-8").splitlines())),
    ids=lambda case: case["id"],
)
def test_a_reported_program_or_notebook_prints_what_pytorch_printed(tutor, case):
    ran = tutor("run p.py --json --backend engine", case["code"])
    result = json.loads(ran.out)
    assert (ran.status, result["stdout"], result["notes"]) == (0, case["torch_stdout"], [])
