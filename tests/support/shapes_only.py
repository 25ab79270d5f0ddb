"""Replays the OpInfo samples as if they were of real size, with PyTorch on the CPU as the judge.

python -m tests.support.shapes_only             every operation and every layer
python -m tests.support.shapes_only sum tril    some operations; see --help

Each case is tried in every way that `TRIALS` lists. All that is compared at small sizes must
still agree, and so must whatever values the engine does give.
"""

import random
import sys
import warnings
from contextlib import contextmanager

import torch

from tensor_tutor.tutor.engine import _limits as limits
from tensor_tutor.tutor.engine._core import Layout, Refusal, Storage, dtypes, resolve_device
from tensor_tutor.tutor.engine.install import reset
from tests.support import module_samples, opinfo
from tests.support.oracle import Trial

OUTCOMES = {
    "same": "results, or errors with their wording, agree in every trial",
    "values": "the answer or the error depends on values: PyTorch's meta device has none either",
    "as-small": "differs, or is refused, as the same case is at its own size",
    "wrong": "anything else",
}

# Their answers name the device. tests/data/sessions/meta.txt compares those.
_ABOUT_DEVICES = ("is_cpu", "is_meta", "numpy", "type", "typename")
# They are compared by printing their values.
_PRINTED = ("storage", "untyped_storage")
# Errors that only values can cause, in operations that the meta device fails on anyway.
_ABOUT_VALUES = ("without overflow", "weights cannot be negative", "this phase term")


class Absent(Trial):
    """No input has values."""

    may_lack_values = True
    limits = ()

    def before(self, inputs):
        for storage in self.chosen(list(dict.fromkeys(t._storage for t in inputs))):
            storage.replace(Storage.waiting(storage.nbytes(), None, limits.Absence((7, 7))))

    def chosen(self, storages):
        return storages


class OneAbsent(Absent):
    """One input has no values, and the others do."""

    def chosen(self, storages):
        chance = random.Random(str([storage.nbytes() for storage in storages]))
        return chance.sample(storages, min(len(storages), 1))


class TooLarge(Trial):
    """The inputs have values, and the limits are so low that the work is too large."""

    may_lack_values = True
    limits = (("MAX_ELEMENTS", 6), ("MAX_WORK", 600), ("QUICK_WORK", 6))


class OnMeta(Absent):
    """The inputs are on the meta device."""

    def before(self, inputs):
        for tensor in inputs:
            tensor._storage.replace(Storage.waiting(tensor._storage.nbytes(), None, limits.ON_META))
            tensor._storage.device = resolve_device("meta")


class PutOff(Trial):
    """All arithmetic waits until its inputs, and its results, have been written over."""

    limits = (("QUICK_WORK", -1),)

    def after(self, tensors):
        storages = [s for s in dict.fromkeys(t._storage for t in tensors) if s.resizable]
        copies = [storage.copy() for storage in storages]
        for storage in storages:
            junk = b"\x55" * storage.nbytes()
            if storage.ready:
                storage.write(Layout.contiguous([len(junk)]), dtypes.uint8, junk)
            else:
                storage.replace(Storage.holding(junk))
        for copy in copies:
            copy.before_write()
        for storage, copy in zip(storages, copies, strict=True):
            storage.replace(copy)


TRIALS = (Absent(), OneAbsent(), TooLarge(), OnMeta(), PutOff())


@contextmanager
def lowered(changes):
    usual = {name: getattr(limits, name) for name, _ in changes}
    vars(limits).update(changes)
    try:
        yield
    finally:
        vars(limits).update(usual)
        reset()


def meta_raises(case):
    """Whether PyTorch's meta device raises, on the way forward or back."""
    call, tensors, wants_grad = opinfo.replay(case)
    pairs = zip(tensors, wants_grad, strict=True)
    inputs = [tensor.to("meta").requires_grad_(wanted) for tensor, wanted in pairs]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            result = call(torch, *inputs)
            results = result if isinstance(result, list | tuple) else [result]
            for output in results:
                if getattr(output, "requires_grad", False):
                    output.backward(torch.ones_like(output), retain_graph=True)
    except Exception:
        return True
    return False


def _judge(case, trial):
    name = case.subject.name
    if isinstance(trial, OnMeta) and name in _ABOUT_DEVICES + _PRINTED:
        return "same", ""
    try:
        with lowered(trial.limits):
            opinfo.compare(case, trial=trial)
    except Refusal as refusal:
        problem, needs_values = refusal.what, True
    except AssertionError as error:
        problem = str(error).strip()
        needs_values = isinstance(trial, OnMeta) and "meta tensor" in problem
    else:
        return "same", ""
    problem = f"{type(trial).__name__}: {problem}"
    small, small_problem = opinfo.judge(case)
    if small not in ("same", "wrong") and (small == "refused" or not needs_values):
        # Rounding excuses only a difference in values.
        alike = small != "rounding" or "not close" in problem
        return ("as-small", small_problem) if alike else ("wrong", problem)
    if trial.may_lack_values and needs_values and (name in _PRINTED or meta_raises(case)):
        return "values", problem
    unnoticed = trial.may_lack_values and "Only PyTorch raised" in problem
    if unnoticed and (any(words in problem for words in _ABOUT_VALUES) or not meta_raises(case)):
        return "values", problem
    return "wrong", problem


def judge(case, trials=TRIALS):
    """The worst of OUTCOMES that a trial gives, and what went wrong."""
    verdicts = [_judge(case, trial) for trial in trials]
    return max(verdicts, key=lambda verdict: list(OUTCOMES).index(verdict[0]))


def judge_layer(case):
    """The same for a layer's sample. Its weights, and the next random number, are compared too."""
    for trial in (TooLarge(), PutOff()):
        try:
            with lowered(trial.limits):
                module_samples.compare(case, trial=trial)
        except (AssertionError, Refusal) as error:
            differs = module_samples.judge(case)[0] not in ("same", "wrong")
            return "as-small" if differs else "wrong", f"{type(trial).__name__}: {error}"
    return "same", ""


if __name__ == "__main__":
    failed = opinfo.main("shapes_only", judge, OUTCOMES)
    sys.exit((len(sys.argv) == 1 and module_samples.sweep(judge_layer)) or failed)
