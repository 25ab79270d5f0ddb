"""Guesses, without loading PyTorch, which GPUs a program may want and PyTorch may have."""

import os
import re
import sys


def kinds_named_in(source: str) -> set[str]:
    """The kinds of GPU that the code names, outside lines that are only a comment."""
    code = re.sub(r"(?m)^[ \t]*#.*", "", source)
    named = set(re.findall(r"\b(?:cuda|mps|accelerator)\b", code))
    return {"cuda", "mps"} if "accelerator" in named else named


def kinds_built_into(torch_folder: str) -> set[str]:
    """The kinds of GPU that the PyTorch in this folder could use, if the computer had one."""
    if sys.platform == "darwin":
        return {"mps"}
    libraries = os.path.join(torch_folder, "lib")
    names = os.listdir(libraries) if os.path.isdir(libraries) else []
    # PyTorch calls AMD's GPUs `cuda` as well.
    return {"cuda"} if any("c10_cuda" in name or "c10_hip" in name for name in names) else set()
