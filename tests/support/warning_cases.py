"""The programs of tests/data/warnings, with the notes that their marks ask for."""

import re
from pathlib import Path

from tensor_tutor.lessons.catalog import Example, Prediction, load_course
from tensor_tutor.tutor.explain import notes
from tensor_tutor.tutor.runner import Limits, Runner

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


# These examples of the course set out to show the very thing that is warned of.
SHOWN_ON_PURPOSE = {
    "capital-t": {"size-for-value"},
    "brighter": {"wrap-around"},
    "swap": {"swap-through-views"},
    "last-batch": {"bare-squeeze"},
    "forgotten": {"discarded-result"},
    "expanded-write": {"write-to-expanded"},
    "perfect-model": {"column-with-vector"},
    "negative-root": {"new-nan"},
    "square-shares": {"missing-keepdim"},
    "write-to-the-picked": {"write-to-copy"},
    "lost-votes": {"repeated-indices"},
    "four-workers": {"fewer-chunks"},
    "ruined": {"reshape-for-permute"},
    "in-a-list": {"unregistered-layer"},
    "piled-up": {"missing-zero-grad"},
    "softmax-first": {"softmax-twice"},
    "batch-second": {"batch-first"},
}


def warnings_in_course(runner):
    found = {}
    for lesson in load_course().lessons:
        for block in next(iter(lesson.texts.values())).blocks:
            if isinstance(block, Example | Prediction):
                said = notes(runner.run(block.code.source, backend="engine"))
                if kinds := {note.kind for note in said if note.severity == "warning"}:
                    found[block.id] = kinds
    return found


def main():
    """`make test` runs some on the engine; this runs them all, on PyTorch as well."""
    faults = 0
    bugs, correct = BUGS | cases("more-bugs.txt"), LOOK_ALIKES | cases("more-look-alikes.txt")
    with Runner(Limits(slack=6)) as runner:
        for name, (source, expected) in (bugs | correct).items():
            traces = [runner.run(source, backend=backend) for backend in ("engine", "torch")]
            ours, theirs = ([(n.kind, n.line, n.text) for n in notes(t)] for t in traces)
            errors = [trace.error for trace in traces if trace.error]
            if errors or ours != theirs or [note[:2] for note in theirs] != expected:
                faults += 1
                print(name, errors, ours, theirs, sep="\n  ", flush=True)
        if (warned := warnings_in_course(runner)) != SHOWN_ON_PURPOSE:
            faults += 1
            print("the course", warned)
    print(f"{len(bugs)} bugs and {len(correct)} look-alikes: {faults} wrong")
    return int(faults > 0)


if __name__ == "__main__":
    raise SystemExit(main())
