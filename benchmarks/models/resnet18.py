"""ResNet-18, and a batch for it."""

import torch
from torch import nn


def normalised(inputs, outputs, size, stride=1):
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding=size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))


class Block(nn.Module):
    def __init__(self, inputs, width):
        super().__init__()
        stride = width // inputs
        self.first = normalised(inputs, width, 3, stride)
        self.second = normalised(width, width, 3)
        self.shortcut = normalised(inputs, width, 1, stride) if stride > 1 else None
        self.relu = nn.ReLU(inplace=True)

    def forward(self, x):
        out = self.second(self.relu(self.first(x)))
        out += x if self.shortcut is None else self.shortcut(x)
        return self.relu(out)


class ResNet18(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(normalised(3, 64, 7, 2), nn.ReLU(True), nn.MaxPool2d(3, 2, 1))
        widths = (64, 64, 64, 128, 128, 256, 256, 512, 512)
        self.blocks = nn.Sequential(*map(Block, widths, widths[1:]))
        self.pool = nn.AdaptiveAvgPool2d(1)
        self.classify = nn.Linear(512, 1000)

    def forward(self, x):
        return self.classify(torch.flatten(self.pool(self.blocks(self.stem(x))), 1))


model, images = ResNet18().eval(), torch.randn(8, 3, 224, 224)
