"""The programs of tests/data/layer-errors.txt, with what each should be told."""

import re
from pathlib import Path
from typing import NamedTuple

IMPORTS = "import torch\nfrom torch import nn\nimport torch.nn.functional as F\n"


class BrokenModel(NamedTuple):
    name: str
    source: str
    kind: str
    says: list[str]
    fixes: list[str]


def _read(entry):
    name, _, body = entry.partition("\n")
    kinds, says, fixes = (
        re.findall(f"(?m)^#> {key}: (.*)", body) for key in ("kind", "says", "fix")
    )
    source = IMPORTS + re.sub("(?m)^#>.*\n", "", body)
    return BrokenModel(name, source, kinds[0], says, [fix.replace("\\n", "\n") for fix in fixes])


_TEXT = (Path(__file__).parents[1] / "data/layer-errors.txt").read_text(encoding="utf-8")
BROKEN_MODELS = [_read(entry) for entry in _TEXT.split("\n=== ")[1:]]
