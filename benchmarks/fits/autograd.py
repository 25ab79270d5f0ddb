"""Fits a cubic to a sine, with `backward`."""

import math

import torch

torch.manual_seed(0)
x = torch.linspace(-math.pi, math.pi, 2000)
y = torch.sin(x)
a, b, c, d = weights = [torch.randn((), requires_grad=True) for _ in range(4)]
for _step in range(2000):
    guess = a + b * x + c * x**2 + d * x**3
    loss = (guess - y).pow(2).sum()
    loss.backward()
    with torch.no_grad():
        for weight in weights:
            weight.sub_(1e-6 * weight.grad)
            weight.grad = None
print(f"{loss.item():.2f}")
