import torch
import torch.nn.functional as F

VERSION = 1
DIFFICULTY = "hard"
TITLE = {
    "en": "One whole epoch",
    "zh": "完整地训练一轮",
}
PROMPT = {
    "en": "Write `one_epoch(model, batches, lr)`. `batches` is a list of pairs `(xb, yb)`, of "
    "inputs and labels. For each pair in order, take one step of SGD on the "
    "cross-entropy, with learning rate `lr`. Change `model` itself, and return each "
    "batch's loss from before its step, in a list of Python floats.",
    "zh": "编写 `one_epoch(model, batches, lr)`。`batches` 是由输入和标签 `(xb, yb)` "
    "组成的列表。按顺序对每个批量的交叉熵做一步 SGD，学习率为 `lr`。请直接更新 `model`，"
    "并把每个批量更新之前的损失以 Python 浮点数的形式放进列表返回。",
}
HINTS = [
    {
        "en": "Make the optimiser once, before the loop: "
        "`torch.optim.SGD(model.parameters(), lr=lr)`.",
        "zh": "优化器只在循环之前创建一次：`torch.optim.SGD(model.parameters(), lr=lr)`。",
    },
    {
        "en": "Each turn clears, predicts, measures, goes backward and steps.",
        "zh": "每次迭代依次是：清空梯度、预测、计算损失、反向传播、更新参数。",
    },
    {
        "en": "`loss.item()` gives a plain float.",
        "zh": "`loss.item()` 给出普通的浮点数。",
    },
]
EXPLANATION = {
    "en": "A `DataLoader` can stand in for the list, and `torch.optim.Adam` for SGD, with no "
    "other change. `item()` keeps the number and lets go of the batch's graph.",
    "zh": "把列表换成 `DataLoader`，或把 SGD 换成 `torch.optim.Adam`，其余代码都不用改。"
    "`item()` 只留下数值，不会带上这个批量的计算图。",
}
TOLERANCE = 10


# %% starter
def one_epoch(model, batches, lr): ...


# %% solution
def one_epoch(model, batches, lr):
    opt = torch.optim.SGD(model.parameters(), lr=lr)
    losses = []
    for xb, yb in batches:
        opt.zero_grad()
        loss = F.cross_entropy(model(xb), yb)
        loss.backward()
        opt.step()
        losses.append(loss.item())
    return losses


# %% inputs
def inputs(rng):
    width, classes = rng.randint(1, 3), rng.randint(2, 3)
    sizes = [rng.randint(1, 3) for _ in range(rng.randint(1, 3))]
    batches = [(3 * torch.randn(n, width), torch.randint(classes, (n,))) for n in sizes]
    return {
        "model": torch.nn.Linear(width, classes),
        "batches": batches,
        "lr": rng.choice([0.1, 0.5]),
    }


# %% mistake: gradients-reset-themselves
REPLACE = {"        opt.zero_grad()\n": ""}
FEEDBACK = {
    "en": "The first step is right, and the later ones use the old gradients too. Clear them "
    "in each turn.",
    "zh": "第一步是对的，之后的每一步却把旧梯度也用上了。每次迭代都要清空梯度。",
}

# %% mistake: backward-updates
REPLACE = {"        opt.step()\n": ""}
FEEDBACK = {
    "en": "The model has not changed. `backward` finds the gradients, and `opt.step()` uses them.",
    "zh": "模型没有任何变化。`backward` 只求出梯度，要靠 `opt.step()` 来更新。",
}

# %% mistake: softmax-twice
REPLACE = {"model(xb)": "model(xb).softmax(dim=1)"}
FEEDBACK = {
    "en": "`cross_entropy` takes its own softmax. Give it the logits.",
    "zh": "`cross_entropy` 自己会做 softmax，请直接给它 logits。",
}
