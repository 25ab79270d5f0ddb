"""ResNet-50, forward and backward."""

import torch
import torch.nn.functional as F
from torch import nn


def normalised(inputs, outputs, size, stride=1):
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding=size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))


class Bottleneck(nn.Module):
    def __init__(self, inputs, width, stride):
        super().__init__()
        self.narrow = normalised(inputs, width, 1)
        self.look = normalised(width, width, 3, stride)
        self.widen = normalised(width, 4 * width, 1)
        fits = inputs == 4 * width and stride == 1
        self.shortcut = nn.Identity() if fits else normalised(inputs, 4 * width, 1, stride)
        self.relu = nn.ReLU(inplace=True)

    def forward(self, x):
        out = self.relu(self.narrow(x))
        out = self.relu(self.look(out))
        out = self.widen(out)
        out += self.shortcut(x)
        return self.relu(out)


class ResNet50(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(normalised(3, 64, 7, 2), nn.ReLU(), nn.MaxPool2d(3, 2, 1))
        blocks, channels = [], 64
        for width, count, stride in ((64, 3, 1), (128, 4, 2), (256, 6, 2), (512, 3, 2)):
            for number in range(count):
                blocks.append(Bottleneck(channels, width, 1 if number else stride))
                channels = 4 * width
        self.blocks = nn.Sequential(*blocks)
        self.pool = nn.AdaptiveAvgPool2d(1)
        self.classify = nn.Linear(channels, 1000)
        for module in self.modules():
            if isinstance(module, nn.Conv2d):
                nn.init.kaiming_normal_(module.weight, mode="fan_out", nonlinearity="relu")

    def forward(self, x):
        features = self.pool(self.blocks(self.stem(x)))
        return self.classify(torch.flatten(features, 1))


model = ResNet50()
images, labels = torch.randn(32, 3, 224, 224), torch.randint(0, 1000, (32,))
scores = model(images)
F.cross_entropy(scores, labels).backward()
print(scores.shape, sum(p.grad.numel() for p in model.parameters()))
