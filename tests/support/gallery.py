"""Small programs whose last step shows one kind of picture: name -> (kind, code)."""

TABLE = "x = torch.arange(10, 22).view(3, 4)\n"
CUBE = "x = torch.arange(24).view(2, 3, 4)\n"
SMALL = "x = torch.arange(10, 16).view(2, 3)\n"
IMAGE = "x = torch.arange(16.).view(1, 1, 4, 4)\n"
SEEDED = "torch.manual_seed(0)\n"

GALLERY = {
    "create": ("create", "x = torch.tensor([[3, 1, 4], [1, 5, 9]])"),
    "scalar": ("view", SMALL + "y = x[1, 2]"),
    "uninitialised": ("create", "x = torch.empty(2, 3)"),
    "transpose": ("view", SMALL + "y = x.t()"),
    "slice": ("view", TABLE + "y = x[1:, ::2]"),
    "permute": ("view", CUBE + "y = x.permute(2, 0, 1)"),
    "heads": ("view", CUBE + "y = x.view(2, 3, 2, 2).transpose(1, 2)"),
    "six-dims": ("view", "x = torch.arange(32)\ny = x.view(2, 1, 2, 2, 2, 2)"),
    "large": ("view", "x = torch.zeros(8, 3, 224, 224)\ny = x.permute(0, 2, 3, 1)"),
    "expand": ("view", "x = torch.tensor([[1.5], [2.25]])\ny = x.expand(2, 4)"),
    "empty": ("view", SMALL + "y = x[2:]"),
    "split": ("view", TABLE + "a, b = x.chunk(2, dim=1)"),
    "copy": ("copy", SMALL + "y = x.t()\nz = y.contiguous()"),
    "walk": ("walk", SMALL + "y = x.t()\nprint(y.is_contiguous())"),
    "failed-view": ("failed-view", TABLE + "y = x.t()\nz = y.view(12)"),
    "write": ("write", TABLE + "col = x[:, 1]\nrow = x[0]\ncol += 100"),
    "assign": ("write", TABLE + "v = torch.tensor([7, 8, 9, 6])\nx[1] = v"),
    "broadcast": (
        "broadcast",
        "a = torch.tensor([[10], [20], [30]])\nb = torch.tensor([1, 2, 3])\nc = a + b",
    ),
    "with-number": ("broadcast", SMALL + "y = x > 12"),
    "odd-values": (
        "broadcast",
        "x = torch.tensor([0., -1., 1e-7, 123456.789, 1 / 3])\ny = x.log()",
    ),
    "complex": ("broadcast", "x = torch.tensor([1 + 2j, -0.5 - 1.25j])\ny = x * x"),
    "clash": ("clash", TABLE + "b = torch.tensor([1, 2, 3])\ny = x + b"),
    "reduce": ("reduce", TABLE + "s = x.sum(dim=0, keepdim=True)"),
    "max": ("reduce", "x = torch.tensor([[3, 9, 4], [8, 5, 2]])\ntop, at = x.max(dim=1)"),
    "scan": ("sweep", SMALL + "y = x.cumsum(1)"),
    "sort": ("sweep", "x = torch.tensor([[3, 9, 4], [8, 5, 2]])\ny, order = x.sort(dim=1)"),
    "mask": ("pick", SMALL + "m = x % 2 == 0\ny = x[m]"),
    "gather": ("pick", SMALL + "i = torch.tensor([[2, 0], [1, 1]])\ny = x.gather(1, i)"),
    "scatter": (
        "write",
        "x = torch.zeros(2, 3)\ni = torch.tensor([[2], [0]])\n"
        "v = torch.tensor([[5.], [7.]])\nx.scatter_(1, i, v)",
    ),
    "scatter-copy": (
        "scatter",
        SMALL + "i = torch.tensor([[2], [0]])\ny = x.scatter(1, i, torch.tensor([[5], [7]]))",
    ),
    "stack": (
        "join",
        "a = torch.tensor([1, 2, 3])\nb = torch.tensor([7, 8, 9])\nc = torch.stack([a, b], 1)",
    ),
    "matmul": (
        "matmul",
        "a = torch.tensor([[1, 2, 3], [4, 5, 6]])\nb = torch.tensor([[1, 0], [2, 1], [0, 3]])\n"
        "c = a @ b",
    ),
    "backward": (
        "backward",
        "w = torch.tensor([1., 2., 3.], requires_grad=True)\n"
        "b = torch.tensor(0.5, requires_grad=True)\n"
        "y = w * 2 + b\nloss = y.sum()\nloss.backward()",
    ),
    "linear": (
        "linear",
        SEEDED + "fc = torch.nn.Linear(3, 2)\nx = torch.arange(6.).view(2, 3)\ny = fc(x)",
    ),
    "linear-mismatch": ("mismatch", SEEDED + "y = torch.nn.Linear(3, 4)(torch.ones(3, 2))"),
    "convolution": (
        "window",
        IMAGE + "edge = torch.tensor([[[[1., 0, -1], [2, 0, -2], [1, 0, -1]]]])\n"
        "y = torch.conv2d(x, edge, stride=2, padding=1)",
    ),
    "pooling": ("window", IMAGE + "y = torch.nn.MaxPool2d(2)(x * 7 % 10)"),
    "embedding": (
        "embedding",
        SEEDED
        + "embed = torch.nn.Embedding(5, 3)\nids = torch.tensor([3, 0, 3, 1])\ny = embed(ids)",
    ),
    "batch-norm": ("normalise", TABLE + "norm = torch.nn.BatchNorm1d(4)\ny = norm(x ** 2 % 7.)"),
    "attention": (
        "attention",
        SEEDED + "q, k, v = torch.randn(3, 3, 2)\n"
        "y = torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True)",
    ),
    "inner-sizes": ("mismatch", SMALL + "y = x @ x"),
    "other-error": ("still", SMALL + "y = x.sum(dim=2)"),
    "scramble": (
        "view",
        "ramp = torch.linspace(0, 1, 24)\nimage = torch.zeros(24, 24, 3)\n"
        "image[..., 0] = ramp\nimage[..., 2] = ramp[:, None]\nimage[6:18, 6:18, 1] = 1\n"
        "wrong = image.reshape(3, 24, 24)",
    ),
}


def program(name):
    return "import torch\n\n" + GALLERY[name][1] + "\n"
