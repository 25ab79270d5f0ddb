"""The example course's Python exercises, and answers that are right in other words."""

from functools import cache
from pathlib import Path

from tensor_tutor.tutor.exercises import load_exercise

COURSE = Path(__file__).parents[2] / "examples" / "course"

RIGHT = {
    "encode-words": """
from torch.nn.utils.rnn import pad_sequence

def encode_words(texts, table):
    rows = [torch.tensor([table[w] if w in table else 1 for w in t.split(" ")]) for t in texts]
    return dict(lengths=tuple(map(len, rows)), ids=pad_sequence(rows, batch_first=True))
""",
    "heads-by-name": """
import einops

def heads_by_name(x, heads):
    return einops.rearrange(x, "n s (a d) -> n a s d", d=x.shape[-1] // heads)
""",
    "hide-scores": """
def hide_scores(scores, hidden, dtype):
    copy = scores.to(dtype, copy=True)
    copy[hidden] = -torch.finfo(dtype).max
    return copy
""",
    "earlier-places": """
def earlier_places(n):
    return ~(torch.arange(n)[:, None] - torch.arange(n)[None] < 0)
""",
    "any-best": """
def any_best(scores, k):
    return scores.argsort()[-k:]
""",
    "round-through": """
def round_through(x):
    return x.round().detach() + x - x.detach()
""",
    "cube-backward": """
class Cube(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(3 * x * x)
        return x * x * x

    @staticmethod
    def backward(ctx, grad):
        return ctx.saved_tensors[0] * grad
""",
    "own-dropout": """
def own_dropout(x, p):
    dropped = torch.bernoulli(torch.full(x.t().shape, p)).t()
    return x * (1 / (1 - p)) * (1 - dropped)
""",
    "descend-once": """
def descend_once(model, x, y, lr):
    optimizer = torch.optim.SGD(model.parameters(), lr=lr)
    loss = ((model(x) - y) ** 2).mean()
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    return float(loss.detach())
""",
    "mend-classifier": """
from torch import nn

class Classifier(nn.Module):
    def __init__(self, a, b, c):
        super(Classifier, self).__init__()
        self.net = nn.Sequential(nn.Linear(a, b), nn.Dropout(), nn.ReLU(), nn.Linear(b, c))

    def forward(self, x):
        return self.net(x)
""",
}


@cache
def example_exercise(id):
    return load_exercise(next(COURSE.glob(f"*/{id}.py")))


class Spy:
    """A runner that keeps each task's name and payload."""

    def __init__(self, runner):
        self.runner, self.calls = runner, []

    def __getattr__(self, name):
        return getattr(self.runner, name)

    def call(self, task, payload, **options):
        self.calls.append((task.function, payload))
        return self.runner.call(task, payload, **options)
