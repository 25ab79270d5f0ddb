import torch
from torch import nn

VERSION = 1
DIFFICULTY = "easy"
TITLE = "Two layers that act as one"
PROMPT = """`Mixer` should be a linear layer, a ReLU and a second linear layer.
    It runs, but can only learn straight lines. Mend it."""
HINTS = ["What happens between the layers?"]
EXPLANATION = "Two linear layers in a row are one linear layer."

# %% starter: no-activation
REPLACE = {"self.first(x).relu()": "self.first(x)"}
FEEDBACK = "Nothing bends the values between the two layers."


# %% solution
class Mixer(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.first = nn.Linear(width, 3)
        self.second = nn.Linear(3, 2)

    def forward(self, x):
        return self.second(self.first(x).relu())


# %% inputs
def inputs(rng):
    width = rng.randint(1, 4)
    return {"width": width, "x": torch.randn(rng.randint(1, 3), width)}
