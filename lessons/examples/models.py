"""Models for the playground: small layers to watch cell by cell, and whole ones at real sizes."""

SMALL_LAYERS = """\
import torch
from torch import nn

torch.manual_seed(0)
model = nn.Sequential(
    nn.Conv2d(1, 1, 3, padding=1),
    nn.MaxPool2d(2),
    nn.Flatten(),
    nn.LayerNorm(4),
    nn.Linear(4, 2))
x = torch.arange(16.).view(1, 1, 4, 4)
y = model(x)"""

CNN = """\
import torch
from torch import nn

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 6, 5)
        self.conv2 = nn.Conv2d(6, 16, 5)
        self.pool = nn.MaxPool2d(2)
        self.fc1 = nn.Linear(400, 120)
        self.fc2 = nn.Linear(120, 10)

    def forward(self, x):
        x = self.pool(self.conv1(x).relu())
        x = self.pool(self.conv2(x).relu())
        x = x.flatten(1)
        x = self.fc1(x).relu()
        return self.fc2(x)

B, C, H, W = 64, 3, 32, 32
model = Net()
images = torch.randn(B, C, H, W)
scores = model(images)"""

BROKEN_CNN = CNN.replace("64, 3, 32, 32", "64, 3, 28, 28")

LSTM = """\
import torch
from torch import nn

B, T, vocab = 32, 50, 5000
d, hidden = 128, 256

class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(vocab, d)
        self.lstm = nn.LSTM(
            d, hidden, batch_first=True)
        self.head = nn.Linear(hidden, 4)

    def forward(self, tokens):
        x = self.embed(tokens)
        out, (h, c) = self.lstm(x)
        return self.head(out[:, -1])

model = Classifier()
tokens = torch.randint(vocab, (B, T))
scores = model(tokens)"""

TRANSFORMER_BLOCK = """\
import torch
from torch import nn

B, T, C, heads = 32, 128, 512, 8
d = C // heads

class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.qkv = nn.Linear(C, 3 * C)
        self.proj = nn.Linear(C, C)

    def forward(self, x):
        qkv = self.qkv(x).view(B, T, 3, heads, d)
        q, k, v = qkv.permute(2, 0, 3, 1, 4)
        scores = q @ k.mT / d**0.5
        weights = scores.softmax(-1)
        y = (weights @ v).transpose(1, 2)
        return self.proj(y.reshape(B, T, C))

class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm1 = nn.LayerNorm(C)
        self.attn = Attention()
        self.norm2 = nn.LayerNorm(C)
        self.mlp = nn.Sequential(
            nn.Linear(C, 4 * C),
            nn.GELU(),
            nn.Linear(4 * C, C))

    def forward(self, x):
        x = x + self.attn(self.norm1(x))
        return x + self.mlp(self.norm2(x))

block = Block()
x = torch.randn(B, T, C)
y = block(x)"""
