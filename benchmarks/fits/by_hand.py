"""Fits a cubic to a sine, with the gradients worked out by hand."""

import math

import torch

torch.manual_seed(0)
x = torch.linspace(-math.pi, math.pi, 2000)
y = torch.sin(x)
a, b, c, d = (torch.randn(()) for _ in range(4))
for _step in range(2000):
    guess = a + b * x + c * x**2 + d * x**3
    loss = (guess - y).pow(2).sum().item()
    slope = 2.0 * (guess - y)
    a -= 1e-6 * slope.sum()
    b -= 1e-6 * (slope * x).sum()
    c -= 1e-6 * (slope * x**2).sum()
    d -= 1e-6 * (slope * x**3).sum()
print(f"{loss:.2f}")
