"""A small CNN on real-sized images, whose first Linear has the wrong size."""

import torch
from torch import nn

model = nn.Sequential(
    nn.Conv2d(3, 32, 3, padding=1),
    nn.ReLU(),
    nn.MaxPool2d(2),
    nn.Conv2d(32, 64, 3, padding=1),
    nn.ReLU(),
    nn.MaxPool2d(2),
    nn.Flatten(),
    nn.Linear(64 * 28 * 28, 128),
    nn.ReLU(),
    nn.Linear(128, 10),
)
images = torch.randn(32, 3, 224, 224)
print(model[:7](images).shape)
print(model(images).shape)
