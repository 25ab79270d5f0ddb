"""The answers that the lessons explain, held against PyTorch.

An explanation is written for one answer, so editing a question's code must not change it unseen.
"""

import pytest

from tensor_tutor.lessons.catalog.course import BUILT_IN, load_lesson
from tensor_tutor.tutor.exercises import check
from tensor_tutor.tutor.practice.results import find_result
from tensor_tutor.tutor.runner import simulates_gpu
from tests.support.exercises import course_exercise

EXPLAINED_ANSWERS = {
    "what-a-tensor-is": {
        "tall": [3, 1],
        "ragged": "error",
        "no-dims": 0,
        "one-frame": [3, 2, 2],
        "how-many": 24,
        "one-dtype": False,
    },
    "making-tensors": {
        "capital-t": [3],
        "by-threes": [10, 13, 16, 19],
        "fence-posts": 2.5,
        "float-step": [4],
        "like-ints": 2,
        "same-seed": False,
        "loaded-coins": [1, 0, 0, 1],
    },
    "dtypes-and-devices": {
        "bytes": 48,
        "to-integers": [2, -2, 0],
        "brighter": [110, 210, 4],
        "lost-one": 0,
        "two-floats": False,
        "already-there": True,
        "two-devices": "error",
    },
    "slices": {
        "thin-slice": [3, 1],
        "stepped-strides": [12, 3],
        "backwards": "error",
        "dots": [2, 3],
        "new-dim": [2, 1, 3],
        "slice-of-slice": [7, 8, 17, 18],
        "swap": [20, 20, 30],
    },
    "moving-axes": {
        "turned-strides": [1, 4],
        "turned-write": [1, 5],
        "permuted-shape": [4, 2, 3],
        "image-strides": [1, 12, 3],
        "move-or-swap": [3, 4, 2],
        "turned-vector": [3],
        "last-batch": [3],
    },
    "in-place": {
        "rebind": [10, 11],
        "plus-equals": [11, 12],
        "forgotten": [2, 3],
        "no-room": False,
        "fresh-zeros": [],
        "detached": "view",
        "from-an-array": [89, 0, 0],
    },
    "elementwise-maths": {
        "negative-root": False,
        "clamped": [5, 2, 3, 5],
        "clamped-in-place": [4, 7],
        "squashed": -1,
        "halves": [0, 2, 2, 4],
        "remainders": [-1, 1],
        "plain-if": False,
        "choose": [0, 50, 0, 80],
    },
    "memory-layout": {
        "table-strides": [4, 1],
        "block-strides": [6, 2, 1],
        "column-strides": [4],
        "by-hand": 20,
        "shared-write": [8, 10],
        "ids": False,
    },
    "contiguity": {
        "transposed": False,
        "lower-rows": True,
        "right-columns": False,
        "single-row": True,
        "packed-strides": [2, 1],
        "write-after-packing": [3, 4],
        "cloned-strides": [1, 3],
    },
    "view-and-reshape": {
        "minus-one": [6, 2],
        "flat-transpose": "error",
        "reshaped-transpose": [10, 13, 11, 14, 12, 15],
        "every-second": "view",
        "split-transpose": "view",
        "lost-write": [],
        "not-a-transpose": [10, 11],
    },
    "broadcasting": {
        "both-stretch": [3, 4],
        "one-per-row": "error",
        "three-dims": [2, 2, 3],
        "expanded-strides": [0, 1],
        "expanded-write": [1, 4, 7],
        "repeated": [10, 20, 10, 20],
        "perfect-model": [3, 3],
    },
    "reductions": {
        "across-the-rows": [6, 60],
        "from-the-right": [2, 4],
        "two-at-once": [3],
        "square-shares": pytest.approx([0.5, 0.2]),
        "winners": [1, 0],
        "middle": 3,
        "running-total": [2, 3],
    },
    "masks-and-indices": {
        "ragged": [4],
        "write-to-the-picked": [],
        "two-lists": [1, 11],
        "true-class": [[70], [50]],
        "lost-votes": [1, 0, 1],
    },
    "joining-and-splitting": {
        "one-more-column": "error",
        "joined-memory": "copy",
        "two-photos": [2, 2, 3],
        "points": [1, 10],
        "side-by-side": [6],
        "write-to-a-piece": [1, 2, 3],
        "four-workers": 3,
    },
    "matrix-products": {
        "star": [1, 4],
        "same-shapes": "error",
        "times-a-vector": [2],
        "shared-weights": [2, 3, 1],
        "row-with-row": [6, 60],
        "nothing-summed": [3, 2],
    },
    "autograd": {
        "weighted-sum": [10, 20, 30],
        "in-between": False,
        "twice": 10,
        "step-on-a-leaf": False,
        "through-a-view": [1, 2],
        "through-a-broadcast": [3, 3],
    },
    "stride-tricks": {
        "slanted": [5],
        "hops": [2, 1],
        "one-write": [2, 4, 6],
        "whose-offset": [11, 13],
        "one-too-many": "error",
        "square-windows": [2, 3, 2, 2],
    },
    "real-models": {
        "ruined": False,
        "pixel-by-pixel": [12, 1, 6, 3],
        "first-patch": [10, 11, 14, 15],
        "head-scores": [2, 3, 3],
        "heads-together": "error",
        "room": 96,
    },
    "layers": {
        "weight-shape": [3, 4],
        "last-dim": [2, 3, 1],
        "features-down": "error",
        "how-many": 23,
        "in-a-list": 6,
        "look-up": [1, 4, 3],
    },
    "convolution": {
        "shrinks": [1, 1, 2, 3],
        "jumps": [1, 1, 2, 2],
        "kernels": [3, 2, 2, 2],
        "loaded-photos": "error",
        "pooled": [5, 7],
        "row-length": [2, 576],
        "larger-image": "error",
    },
    "training-loop": {
        "squared-error": 8,
        "only-backward": 3,
        "piled-up": 3,
        "softmax-first": False,
        "small-batch": [1, 3],
        "still-dropping": False,
    },
    "attention": {
        "blend": [15, 2],
        "score-table": [2, 3],
        "no-preference": pytest.approx([30]),
        "hidden-cells": [1, 2, 5],
        "running-mean": pytest.approx([10, 15, 30]),
        "head-tables": [2, 4, 10, 10],
        "batch-second": [10, 2, 2],
    },
    "einops": {
        "channels-forward": [3, 20, 40],
        "forgot-the-batch": "error",
        "merged": [10, 20, 11, 21, 12, 22],
        "dealt": [10, 12, 14],
        "pairs": [5, 7, 4],
        "patch-tokens": [2, 16, 192],
    },
}


@pytest.mark.parametrize("lesson", EXPLAINED_ANSWERS)
def test_each_answer_is_the_one_that_is_explained(lesson, lesson_runner):
    def run(source):
        # The pretend GPU is the engine's alone.
        return lesson_runner.run(source, backend="engine" if simulates_gpu(source) else "torch")

    (folder,) = BUILT_IN.glob(f"[0-9][0-9]-{lesson}")
    predictions = load_lesson(folder).predictions
    found = {each.id: find_result(each, run).answer for each in predictions}
    assert found == EXPLAINED_ANSWERS[lesson]


OTHER_ANSWERS = {
    "erase-negatives": "x.masked_fill_(x < 0, 0)",
    "sub-table": "return x[rows][:, cols]",
    "label-scores": "return scores[torch.arange(len(labels)), labels]",
    "inputs-and-target": "return table[:, :-1], table[:, -1]",
    "shopping-bills": "return (baskets * price).sum(dim=1)",
    "table-gradients": "return upstream @ b, a @ upstream",
    "to-channels-last": "return x.permute(0, 2, 3, 1).contiguous().permute(0, 3, 1, 2)",
    "slide-kernel": (
        "windows = image.unfold(0, len(kernel), 1).unfold(1, kernel.shape[1], 1); "
        "return windows.flatten(2) @ kernel.flatten()"
    ),
}


@pytest.mark.parametrize("name", OTHER_ANSWERS)
def test_the_other_answer_that_an_explanation_names_passes(name, runner):
    exercise = course_exercise(name)
    heading = exercise.solution.splitlines()[0]
    verdict = check(exercise, f"{heading}\n    {OTHER_ANSWERS[name]}\n", runner, backend="torch")
    assert verdict.passed, verdict.feedback
