"""The programs of tests/data/warnings, with the notes that their marks ask for."""

import re
from pathlib import Path

from tensor_tutor.tutor.explain import notes
from tensor_tutor.tutor.runner import Runner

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


BUGS, LOOK_ALIKES = cases("bugs.txt"), cases("look-alikes.txt")


def main():
    """`make test` runs these on the engine; this runs them on PyTorch as well."""
    faults = 0
    with Runner() as runner:
        for name, (source, expected) in (BUGS | LOOK_ALIKES).items():
            ours, theirs = (notes(runner.run(source, backend=b)) for b in ("engine", "torch"))
            if ours != theirs or [(note.kind, note.line) for note in theirs] != expected:
                faults += 1
                print(name, ours, theirs, sep="\n  ")
    print(f"{len(BUGS)} bugs and {len(LOOK_ALIKES)} look-alikes: {faults} wrong")
    return int(faults > 0)


if __name__ == "__main__":
    raise SystemExit(main())
