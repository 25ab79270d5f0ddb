"""A layer as an input. Its weights are compared after the call."""

import torch
from torch import nn

VERSION = 1
DIFFICULTY = "hard"
TITLE = {"en": "One step downhill", "zh": "下降一步"}
PROMPT = {
    "en": """Write `descend_once(model, x, y, lr)`. It takes one step of gradient descent on the
    mean squared error between `model(x)` and `y`, and returns the loss before it, as a float.""",
    "zh": """编写 `descend_once(model, x, y, lr)`：对 `model(x)` 与 `y` 的均方误差做一步梯度下降，
    并以浮点数返回更新前的损失。""",
}
TOLERANCE = 10
HINTS = [{"en": "Update under `torch.no_grad()`.", "zh": "在 `torch.no_grad()` 中更新。"}]
EXPLANATION = {"en": "The gradient points uphill.", "zh": "梯度指向上升的方向。"}


# %% starter
def descend_once(model, x, y, lr):
    ...


# %% solution
def descend_once(model, x, y, lr):
    loss = nn.functional.mse_loss(model(x), y)
    loss.backward()
    with torch.no_grad():
        for weight in model.parameters():
            weight -= lr * weight.grad
    return loss.item()


# %% inputs
def inputs(rng):
    batch, features = rng.randint(1, 4), rng.randint(1, 3)
    model = nn.Sequential(nn.Linear(features, 2), nn.Tanh(), nn.Linear(2, 1))
    x, y = 2 * torch.randn(batch, features), 2 * torch.randn(batch, 1)
    return {"model": model, "x": x, "y": y, "lr": rng.choice([0.1, 0.5])}


# %% mistake: rebinding-is-not-writing
REPLACE = {"weight -= lr": "weight = weight - lr"}
FEEDBACK = {
    "en": "`weight = ...` only renames. `weight -= ...` writes into the parameter.",
    "zh": "`weight = ...` 只是重新绑定名字，`weight -= ...` 才会写入参数。",
}
