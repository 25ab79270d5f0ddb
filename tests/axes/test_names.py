"""The names that axes get. A line's `#:` comment is what its last step's result must have."""

import json
import re

import pytest

from tensor_tutor.tutor.axes import axes_of, described, names
from tests.support.server import ROOT

START = "import torch\nfrom torch import nn\nimport torch.nn.functional as F\n"

PROGRAMS = {
    "equal sizes": """
N = L = heads = 4
d = 8
x = torch.randn(N, L, heads * d)  #: N L heads*d
q = x.view(N, L, heads, d).permute(2, 0, 1, 3)  #: heads N L d
q @ q.mT  #: heads N L L
q.mean(1)  #: heads L d
q.sum(1, keepdim=True)  #: heads ? L d
q.permute(1, 2, 0, 3).flatten(2)  #: N L heads*d
x.view(N, L, heads, -1)  #: N L heads d
torch.randn(4, 4, 32)  #: ? ? ?
x.reshape(4, 4, 4, 8)  #: N L ? ?
x.reshape(8, 2, 32)  #: ? ? heads*d
""",
    "read from a shape": """
x = torch.zeros(2, 2, 6)  #: B T C
B, T, C = x.shape
torch.ones(T, T).tril()  #: T T
torch.arange(T)  #: T
torch.zeros(x.size(0), x.shape[-1])  #: B C
x.view(B * T, C)  #: B*T C
x.view(*x.shape[:2], 3, 2)  #: B T ? ?
torch.zeros_like(x).unsqueeze(1)  #: B ? T C
""",
    "a variable that has moved on": """
x = torch.zeros(2, 2)
y = x.t()  #: b a
a, b = x.shape
x = torch.ones(2, 2)  #: ? ?
x + 1  #: ? ?
""",
    "indexing and joining": """
B, T, V, k = 3, 3, 3, 2
x = torch.randn(B, T, V)
x[:, -1]  #: B V
x[..., None, 0]  #: B T ?
x[:, 1:]  #: B ? V
x[:, :k]  #: B k V
x[0][torch.zeros(B, k, dtype=torch.long)]  #: B k V
x[x > 0]  #: ?
x.topk(k)  #: B T k
torch.cat([x, x], 1)  #: B ? V
torch.stack([x, x], 1)  #: B ? T V
x.unbind(1)  #: B V
torch.ones(1, 1) + x[0]  #: T V
x[:, :1].expand(B, T, V)  #: B T V
""",
    "attention": """
class Attention(nn.Module):
    def __init__(self, n_embd, n_head):
        super().__init__()
        self.n_head = n_head
        self.qkv = nn.Linear(n_embd, 3 * n_embd)
    def forward(self, x):
        B, T, C = x.size()
        q, k, v = self.qkv(x).split(C, dim=2)  #: B T C
        q = q.view(B, T, self.n_head, C // self.n_head).transpose(1, 2)  #: B n_head T C//n_head
        y = F.scaled_dot_product_attention(q, q, q)  #: B n_head T C//n_head
        return y.transpose(1, 2).contiguous().view(B, T, C)  #: B T C
Attention(16, 4)(torch.randn(4, 4, 16))
""",
    "einsum": """
a, b = torch.ones(2, 2, 2), torch.ones(2, 2, 2)
torch.einsum("bik,bkj->bij", a, b)  #: b i j
a.mT  #: b k i
rows = 2
torch.einsum("...ij->...ji", torch.ones(2, rows, 2))  #: ? j rows
""",
    "jaxtyping": """
def pool(x: "Float[Tensor, 'batch seq d']"):
    return x.mean(1)  #: batch d
class Float:
    def __class_getitem__(cls, item): return cls
def first(x: Float[torch.Tensor, "*rest pos width"]) -> Float[torch.Tensor, "n width"]:
    return x[:, 0]  #: n width
pool(torch.ones(2, 2, 2))
first(torch.ones(2, 2, 2))
""",
    "a convolution": """
x = torch.randn(3, 3, 8, 8)  #: batch channels height width
x = nn.Conv2d(3, 3, 3)(x)  #: batch channels height width
x = F.max_pool2d(x, 2).flatten(1)  #: batch features
n_classes = 3
head = nn.Linear(27, n_classes)
head(x)  #: batch n_classes
""",
    "a recurrent layer": """
tokens = torch.zeros(4, 4, dtype=torch.long)  #: batch seq
x = nn.Embedding(4, 4)(tokens)  #: batch seq features
out, (h, c) = nn.LSTM(4, 4, batch_first=True)(x)  #: batch seq hidden
h + c  #: layers batch hidden
nn.GRU(4, 4)(torch.ones(4, 4, 4))  #: seq batch hidden
""",
    "an attention layer": """
B, T, C = 4, 4, 4
x = torch.ones(B, T, C)
y, weights = nn.MultiheadAttention(4, 2, batch_first=True)(x, x, x)  #: B T C
weights * 2  #: B T T
nn.MultiheadAttention(4, 2)(x, x, x)[1] * 2  #: T B B
""",
    "shapes only": """
B, T, C, heads = 64, 4096, 4096, 64
x = torch.empty(B, T, C, device="meta")
x.view(B, T, heads, -1).transpose(1, 2)  #: B heads T ?
""",
    "einops": """
from einops import einsum, rearrange, reduce, repeat
x = torch.ones(2, 2, 4)  #: b t h*d
q = rearrange(x, "b t (h d) -> b h t d", h=2)  #: b h t d
reduce(q, "b h t d -> t b", "sum")  #: t b
repeat(torch.ones(2), "w -> copies w", copies=2)  #: copies w
einsum(torch.ones(2, 2), torch.ones(2), "row col, col -> row")  #: row
""",
}


@pytest.fixture(params=["engine", "torch"])
def run(request, runner):
    return lambda code: runner.run(START + code, backend=request.param)


def spelled(axes):
    return " ".join(name or "?" for name in names(axes))


@pytest.mark.parametrize("name", PROGRAMS)
def test_names(run, name):
    trace = run(PROGRAMS[name])
    assert trace.error is None
    lines = enumerate(trace.source.splitlines(), 1)
    wanted = {number: line.split("#: ")[1] for number, line in lines if "#: " in line}
    pairs = zip(trace.steps, axes_of(trace).steps, strict=True)
    found = {step.span.line: spelled(axes.outputs[0]) for step, axes in pairs if axes.outputs}
    assert {number: found.get(number) for number in wanted} == wanted


@pytest.mark.parametrize(
    ("reshape", "mixed"),
    [
        ("x.view(B, heads, T, d)", "heads T"),
        ("x.view(B, T, heads, d).transpose(1, 2).reshape(B, T, heads * d)", "T heads*d"),
        ("x.reshape(T, B, -1)", "T B"),
        ("x.view(B, T, heads, d)", ""),
        ("x.view(B, T, heads, d).transpose(1, 2).reshape(B * heads, T, d)", ""),
        ("x.view(B * T, -1).view(B, T, -1)", ""),
        ("x.view(4, 4, 4, 4)", ""),
        ("torch.ones(T, T).view(T, T)", ""),
    ],
)
def test_a_reshape_that_was_meant_to_swap(runner, reshape, mixed):
    code = f"B = T = heads = d = 4\nx = torch.randn(B, T, heads * d)\n{reshape}"
    trace = runner.run(START + code, backend="engine")
    assert spelled(axes_of(trace).steps[-1].mixed) == mixed


def test_clashing_sizes_lead_back_to_their_lines(run):
    code = "fc = nn.Linear(256, 10)\nx = torch.ones(2, 16, 5, 5)\nx = x.flatten(1).relu()\nfc(x)"
    failed = axes_of(run(code)).steps[-1]
    got, wanted = (failed.inputs[place][dim] for place, dim in failed.clash)
    assert (got.size, got.product, got.line) == (400, "16 × 5 × 5", 6)
    assert (wanted.size, wanted.line) == (256, 4)


def test_a_module_has_the_axes_of_its_steps(run):
    found = axes_of(run("B = 2\nnn.Sequential(nn.Flatten(), nn.Linear(6, 2))(torch.ones(B, 2, 3))"))
    assert [described(call.outputs[0]) for call in found.modules[:2]] == [
        "(B 2, features 2)",
        "(B 2, features 6)",
    ]
    assert found.modules[0].outputs[0][0] is found.steps[0].outputs[0][0]


def test_no_correct_program_mixes_axes_or_gets_a_name_from_nowhere(runner):
    meanings = "batch channels height width depth length features hidden seq layers directions"
    meanings += " classes heads vocabulary"
    for line in (ROOT / "tests" / "data" / "models.jsonl").read_text(encoding="utf-8").splitlines():
        code = json.loads(line)["code"]
        for step in axes_of(runner.run(code, backend="engine")).steps:
            assert not step.mixed, code
            for axis in (axis for axes in step.outputs for axis in axes):
                for word in re.findall(r"[^\W\d]\w*", axis.name or ""):
                    assert word in code or word in meanings.split()
