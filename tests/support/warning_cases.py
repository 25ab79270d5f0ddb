"""The programs of tests/data/warnings, with the notes that their marks ask for."""

import re
from pathlib import Path

IMPORTS = """import copy
import torch
import torch.nn.functional as F
from torch import nn, optim
from torch.utils.data import DataLoader, TensorDataset
torch.manual_seed(0)
"""
_MARK = re.compile(r"  #! ([a-z-]+)$", re.MULTILINE)


def cases(name):
    """By id: the source, and the kind and line of each note."""
    text = (Path(__file__).parents[1] / "data/warnings" / name).read_text(encoding="utf-8")
    found = {}
    for part in text.split("\n=== ")[1:]:
        title, _newline, code = part.partition("\n")
        code = IMPORTS + code
        marks = [(m[1], code.count("\n", 0, m.start()) + 1) for m in _MARK.finditer(code)]
        found[title] = _MARK.sub("", code) + "\n", marks
    return found
