"""One layer of a Transformer's encoder."""

import torch
from torch import nn

layer = nn.TransformerEncoderLayer(512, 8, batch_first=True)
tokens = torch.randn(16, 256, 512)
print(layer(tokens).shape)
