"""Writes to a tensor between a call and its backward pass, with PyTorch as the judge.

python -m tests.support.overwriting --dtypes float32 --limit 25
python -m tests.support.overwriting addmm nn.functional.conv2d     some operations; see --help

Backward fails if the call saved that tensor, and must give the right gradient if it did not. Each
input and each result is tried, with a gradient for every input and for each one alone.
"""

import sys
from functools import partial
from itertools import product

from tensor_tutor.tutor.engine._core import Refusal
from tests.support import module_samples, opinfo
from tests.support.module_samples import send_back
from tests.support.oracle import agree, tensors_of

OUTCOMES = {
    "same": "both fail in the same words, or both give the same gradients",
    "no-gradient": "the case has no gradient, or differs or is refused with no write",
    "wording": "both fail, and name other tensors or versions",
    "refused": "the engine refuses",
    "known": "differences that docs/engine.md lists",
    "wrong": "anything else",
}
KNOWN = ("kron", "tensordot", "linalg.multi_dot")
_MOST_TENSORS = 4


def overwrite(tensor):
    """As an optimizer writes: outside the graph, and counted."""
    plain = tensor.detach()
    if 0 in plain.stride():
        plain = plain[tuple(slice(None if stride else 1) for stride in plain.stride())]
    if plain.dtype.is_floating_point or plain.dtype.is_complex:
        plain.mul_(0.5)
    else:
        plain.copy_(plain.clone())


def _outcome(call, inputs, place, learned):
    def run(library, *given):
        given = [t.requires_grad_(n in learned) for n, t in enumerate(given)]
        results = tensors_of(call(library, *given))
        # As in a model, the graph goes on from the results before anything is written.
        later = [result.clone() for result in results]
        if place is not None:
            overwrite([*given, *results][place])
        send_back(library, later)
        return [None if t.grad is None else t.grad.contiguous().view(-1) for t in given]

    compare = partial(agree, run, *inputs, strides=False)
    return _verdict(compare, f"writing tensor {place}, learning {learned}")


def _verdict(compare, trial):
    problem = ""
    for outcome, message in (("same", True), ("wording", False)):
        try:
            compare(message=message, rtol=1e-3, atol=1e-3)
        except Refusal as refusal:
            Refusal.raised.clear()
            return "refused", refusal.what
        except AssertionError as error:
            problem = f"{trial}: {str(error).strip()}"
        else:
            return outcome, problem
    return "wrong", problem


def _worst(verdicts):
    order = list(OUTCOMES)
    return max(verdicts, key=lambda verdict: order.index(verdict[0]), default=("no-gradient", ""))


def judge(case):
    """The worst of OUTCOMES that a write gives, and what went wrong."""
    try:
        call, inputs, wants_grad = opinfo.replay(case)
    except Refusal:
        return "no-gradient", ""
    every = tuple(n for n, wanted in enumerate(wants_grad) if wanted)
    if case.layout != "plain" or not every or opinfo.judge(case)[0] != "same":
        return "no-gradient", ""
    results = tensors_of(opinfo.compare(case))
    places = [*range(len(inputs))[:_MOST_TENSORS], *range(len(inputs), len(inputs) + len(results))]
    choices = dict.fromkeys([every, *((n,) for n in every[:_MOST_TENSORS])])
    choices = [each for each in choices if _outcome(call, inputs, None, each)[0] == "same"]
    trials = product(places[: 2 * _MOST_TENSORS], choices)
    outcome, problem = _worst(_outcome(call, inputs, *trial) for trial in trials)
    return "known" if outcome == "wrong" and case.subject.name in KNOWN else outcome, problem


_WRITES = {
    "an optimizer's step": lambda layer, inputs, outputs: layer.parameters(),
    "a write to the input": lambda layer, inputs, outputs: inputs[:1],
    "a write to the output": lambda layer, inputs, outputs: outputs[:1],
}


def judge_layer(case):
    """The same for a layer's sample, with the writes that a training loop makes by mistake."""
    if case.layout != "plain" or case.mode != "train" or module_samples.judge(case)[0] != "same":
        return "no-gradient", ""

    def verdict(name):
        def write(*parts):
            for tensor in _WRITES[name](*parts):
                overwrite(tensor)

        return _verdict(partial(module_samples.compare, case, write), name)

    return _worst(map(verdict, _WRITES))


if __name__ == "__main__":
    failed = opinfo.main("overwriting", judge, OUTCOMES)
    sys.exit((len(sys.argv) == 1 and module_samples.sweep(judge_layer)) or failed)
