"""A CNN, an LSTM and a transformer block at real sizes, and edits that break each one."""

CNN = """\
import torch
from torch import nn
import torch.nn.functional as F

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 6, 5)
        self.conv2 = nn.Conv2d(6, 16, 5)
        self.pool = nn.MaxPool2d(2)
        self.fc1 = nn.Linear(400, 10)

    def forward(self, x):
        x = self.pool(F.relu(self.conv1(x)))
        x = self.pool(F.relu(self.conv2(x)))
        x = x.flatten(1)
        return self.fc1(x)

images = torch.randn(32, 3, 32, 32)
logits = Net()(images)
loss = F.cross_entropy(logits, torch.zeros(32, dtype=torch.long))
"""

LSTM = """\
import torch
from torch import nn

vocab, d_embed, d_hidden = 10000, 128, 256
embed = nn.Embedding(vocab, d_embed)
lstm = nn.LSTM(d_embed, d_hidden, num_layers=2, batch_first=True)
head = nn.Linear(d_hidden, 5)

tokens = torch.zeros(64, 50, dtype=torch.long)
x = embed(tokens)
out, (h, c) = lstm(x)
last = out[:, -1]
both = torch.cat([last, out.mean(1)], dim=1)
logits = head(last)
"""

TRANSFORMER = """\
import torch
from torch import nn

B, T, C, heads = 32, 128, 512, 8
d = C // heads
x = torch.randn(B, T, C)
qkv = nn.Linear(C, 3 * C)
q, k, v = qkv(x).split(C, dim=2)
q = q.view(B, T, heads, d).transpose(1, 2)
k = k.view(B, T, heads, d).transpose(1, 2)
v = v.view(B, T, heads, d).transpose(1, 2)
scores = q @ k.mT
mask = torch.ones(T, T).tril()
weights = (scores + mask.log()).softmax(-1)
y = (weights @ v).transpose(1, 2)
y = y.contiguous().view(B, T, C)
out = x + y
"""

MODELS = {
    "cnn": CNN,
    "cnn with a wrong size": CNN.replace("Linear(400", "Linear(256"),
    "cnn with a wrong count": CNN.replace("flatten(1)", "view(-1, 16 * 6 * 6)"),
    "lstm": LSTM,
    "lstm with a wrong size": LSTM.replace("head(last)", "head(both)"),
    "transformer": TRANSFORMER,
    "transformer that mixes": TRANSFORMER.replace(
        "q.view(B, T, heads, d).transpose(1, 2)", "q.reshape(B, heads, T, d)"
    ),
    "transformer with no copy": TRANSFORMER.replace(".contiguous()", ""),
    "transformer with no transpose": TRANSFORMER.replace("k.mT", "k"),
    "transformer with a short mask": TRANSFORMER.replace("ones(T, T)", "ones(64, 64)"),
}
