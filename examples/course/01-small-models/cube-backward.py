"""A hand-written backward."""

import torch

VERSION = 1
DIFFICULTY = "medium"
TITLE = {"en": "A backward of your own", "zh": "自己写反向传播"}
PROMPT = {
    "en": "Complete `Cube`, which computes `x ** 3`, by writing its `backward`.",
    "zh": "`Cube` 计算 `x ** 3`。请补全它的 `backward`。",
}
HINTS = [{"en": "`ctx.saved_tensors` holds `x`.", "zh": "`x` 保存在 `ctx.saved_tensors` 中。"}]
EXPLANATION = {
    "en": "By the chain rule, the slope is multiplied by the gradient that arrives.",
    "zh": "根据链式法则，导数还要乘以传进来的梯度。",
}


# %% starter
class Cube(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x**3

    @staticmethod
    def backward(ctx, grad):
        ...


# %% solution
class Cube(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x**3

    @staticmethod
    def backward(ctx, grad):
        (x,) = ctx.saved_tensors
        return grad * 3 * x**2


# %% inputs
def inputs(rng):
    return {"x": (2 * torch.randn(rng.randint(1, 3), rng.randint(1, 3))).requires_grad_()}


# %% mistake: chain-rule-forgotten
REPLACE = {"grad * 3": "3"}
FEEDBACK = {"en": "Multiply the slope by `grad`.", "zh": "导数还要乘以 `grad`。"}
