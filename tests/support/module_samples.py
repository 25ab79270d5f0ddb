"""Replays PyTorch's own samples of its layers on the engine, with real PyTorch as the judge.

python -m tests.support.module_samples               every layer, dtype and sample
python -m tests.support.module_samples LSTM Conv2d   some layers
"""

import argparse
import copy
import random
import re
import sys
import warnings
from collections import Counter
from functools import cache
from itertools import cycle, product
from typing import NamedTuple

import torch
from torch.nn.utils.rnn import PackedSequence

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine._core import Refusal
from tests.support.opinfo import LAYOUTS, OUTCOMES
from tests.support.oracle import A, agree, layouts, to_engine
from tests.support.own_module_samples import Sample, own_samples

DTYPES = (torch.float32, torch.float64)
MODES = ("train", "eval", "no_grad")
"""`no_grad` is `eval` with no gradients, where PyTorch has fused kernels of its own."""
_LOOSE = {torch.float32: 1e-3, torch.float16: 0.05}


class Case(NamedTuple):
    name: str
    sample: Sample
    dtype: torch.dtype
    mode: str
    layout: str

    def __str__(self):
        made, called = mapped(self.sample, lambda t: f"{t.dtype}{list(t.shape)}")
        return f"{self.name}{made} on {called} {self.dtype} {self.mode} {self.layout}"


def layer_names():
    """Every layer that the engine has, apart from the containers and the bases."""
    skipped = {"Module", "RNNBase", "RNNCellBase", *engine.nn.modules.container.__all__}
    found = (name for names in engine.nn.modules.CLASSES.values() for name in names.split())
    return sorted(set(found) - skipped)


@cache
def _infos():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from torch.testing._internal.common_modules import module_db
    return {info.module_cls.__name__: info for info in module_db}


def _as_sample(given):
    made, called = given.constructor_input, given.forward_input
    return Sample((made.args, made.kwargs), called and (called.args, called.kwargs))


@cache
def samples(name, dtype):
    """PyTorch's, with those that must raise, and then our own."""
    torch.manual_seed(0)
    found, info = [], _infos().get(name)
    options = {"device": "cpu", "dtype": dtype, "requires_grad": False, "training": True}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if info:
            found += map(_as_sample, info.module_inputs_func(info, **options))
        if info and info.module_error_inputs_func:
            errors = info.module_error_inputs_func(info, **options)
            found += (_as_sample(error.module_error_input) for error in errors)
    return [*found, *own_samples(name, dtype)]


def _ways(name, dtype, layout):
    """The modes and layouts for one sample. Most layers are the same in every mode."""
    if dtype is not torch.float32:
        return [("train", layout)]
    has_modes = re.search("Dropout|BatchNorm|InstanceNorm|Attention|Transformer|RNN|GRU|LSTM", name)
    others = product(MODES[1:], [layout]) if has_modes else ()
    return [*product(["train"], LAYOUTS), *others]


def cases(name, dtype, limit=None):
    """Every sample in each of its ways, or a seeded choice of those."""
    found = [
        Case(name, sample, dtype, *way)
        for sample, layout in zip(samples(name, dtype), cycle(LAYOUTS))
        for way in _ways(name, dtype, layout)
    ]
    return found if limit is None else random.Random(name).sample(found, min(limit, len(found)))


def mapped(value, change, library=None):
    """A value with its tensors changed, and the rest of what is PyTorch's made the library's."""
    if isinstance(value, torch.Tensor):
        return change(value)
    if isinstance(value, PackedSequence) and library:
        return library.nn.utils.rnn.PackedSequence(*mapped(tuple(value), change))
    if isinstance(value, list | tuple):
        items = [mapped(item, change, library) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, dict):
        return {key: mapped(item, change, library) for key, item in value.items()}
    if library and isinstance(value, torch.nn.Module):
        return copy.deepcopy(value) if library is torch else _on_engine(value)
    if library and isinstance(value, torch.dtype):
        return getattr(library, str(value).removeprefix("torch."))
    if library and callable(value):
        return getattr(library.nn.functional, value.__name__)
    return value


def translated(value):
    """Arguments for PyTorch, as arguments for the engine."""
    return mapped(value, lambda tensor: to_engine(tensor)[0], engine)


def _on_engine(module):
    """A module that is an argument of another, with the same settings and weights."""
    kind = type(module)
    home = getattr(engine.nn.modules, kind.__module__.rpartition(".")[2])
    twin = object.__new__(getattr(home, kind.__name__))
    engine.nn.Module.__init__(twin)
    own = {name: value for name, value in vars(module).items() if name not in vars(twin)}
    vars(twin).update(mapped(own, None, engine))
    for name, weight in module._parameters.items():
        twin._parameters[name] = None if weight is None else engine.nn.Parameter(*to_engine(weight))
    twin._modules.update({name: _on_engine(child) for name, child in module._modules.items()})
    return twin


def tensors_in(value):
    if isinstance(value, torch.Tensor | engine.Tensor):
        return [value]
    items = value.values() if isinstance(value, dict) else value
    return (
        [t for item in items for t in tensors_in(item)]
        if isinstance(value, list | tuple | dict)
        else []
    )


def _state(layer):
    return {
        name: repr(tensor) if "Uninitialized" in type(tensor).__name__ else tensor.clone()
        for name, tensor in layer.state_dict().items()
    }


def send_back(library, outputs):
    """The same uneven gradient goes back through both libraries."""
    outputs = [output for output in tensors_in(outputs) if output.requires_grad]
    seeds = [A(*output.shape) % 7 / 4 - 0.625 for output in outputs]
    seeds = seeds if library is torch else to_engine(*seeds)
    if outputs:
        library.autograd.backward(
            outputs, [s.to(o.dtype) for s, o in zip(seeds, outputs, strict=True)]
        )


def compare(case, before_backward=None, **options):
    """Raises AssertionError if the two libraries differ. Returns what PyTorch gave or raised.

    `before_backward` is given the layer, its inputs and its outputs.
    """
    place = LAYOUTS.index(case.layout)
    settings, inputs = map(tensors_in, case.sample)
    relaid = {id(t): layouts(t)[place].detach() for t in inputs}
    for packed in case.sample.called[0] if inputs else ():
        if isinstance(packed, PackedSequence):
            # PyTorch reads the sizes straight from memory, whatever their strides.
            relaid[id(packed.batch_sizes)] = packed.batch_sizes

    def run(library, settings, inputs):
        given = iter([*settings, *inputs])
        made, called = mapped(case.sample, lambda _: next(given), library)
        library.manual_seed(0)
        layer = getattr(library.nn, case.name)(*made[0], **made[1])
        layer.to(mapped(case.dtype, None, library)).train(case.mode == "train")
        facts = {"printed": repr(layer), "class": repr(type(layer)), "at first": _state(layer)}
        if called is None:
            return facts
        # Masks, which come by keyword, have no gradient. An in-place layer cannot take a leaf.
        learned = called[0][:1] if case.name == "SoftMarginLoss" else called[0]
        leaves = [t for t in tensors_in(learned) if t.is_floating_point()]
        leaves = [t.requires_grad_() for t in leaves if case.mode != "no_grad"]
        args = [t * 1 for t in called[0]] if getattr(layer, "inplace", False) else called[0]
        with library.set_grad_enabled(case.mode != "no_grad"):
            facts["output"] = output = layer(*args, **called[1])
        if before_backward:
            facts["output"] = [t.clone() for t in tensors_in(output)]
            before_backward(layer, tensors_in(args), tensors_in(output))
        send_back(library, facts["output"])
        facts["gradients"] = [
            t.grad if t.grad is None else t.grad.contiguous().view(-1)
            for t in (*leaves, *layer.parameters())
        ]
        return facts | {"at last": _state(layer), "next random number": library.rand(())}

    return agree(run, settings, [relaid[id(t)] for t in inputs], **options)


def _agrees(case, **options):
    try:
        compare(case, **options)
    except (AssertionError, Refusal):
        return False
    return True


def judge(case):
    """One of OUTCOMES, and what went wrong."""
    try:
        compare(case)
    except Refusal as refusal:
        return "refused", refusal.what
    except AssertionError as error:
        problem = str(error).strip()
    else:
        return "same", ""
    finally:
        Refusal.raised.clear()
    if problem.startswith("engine:") and _agrees(case, message=False):
        return "wording", problem
    involved = [case.dtype, *(tensor.dtype for tensor in tensors_in(case.sample))]
    loose = max(_LOOSE.get(dtype, 0) for dtype in involved) if case.dtype in _LOOSE else 0
    if "not close" in problem and loose and _agrees(case, rtol=loose, atol=loose):
        return "rounding", problem
    is_known = case.name == "NLLLoss" and "grad_input must be contiguous" in problem
    return "known" if is_known else "wrong", problem


def sweep(judge_layer):
    """Every float32 sample, before another judge. Gives an exit status."""
    total = Counter()
    for name in layer_names():
        for case in cases(name, torch.float32):
            outcome, problem = judge_layer(case)
            total[outcome] += 1
            if outcome == "wrong":
                print(f"wrong: {case}\n    {' '.join(problem.split())[:400]}", flush=True)
    print(f"\nlayers, {total.total():,} cases: {dict(total)}")
    return 1 if total["wrong"] else 0


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.support.module_samples")
    parser.add_argument("names", nargs="*", help="layers; default: all")
    parser.add_argument("--limit", type=int, help="cases for each layer and dtype")
    parser.add_argument("--show", default="wrong", help="outcomes to print, joined by commas")
    options = parser.parse_args()

    names, total = options.names or layer_names(), Counter()
    for name in names:
        shown = Counter()
        for case in (case for dtype in DTYPES for case in cases(name, dtype, options.limit)):
            outcome, problem = judge(case)
            total[outcome] += 1
            shown[outcome] += 1
            if outcome in options.show.split(",") and shown[outcome] <= 2:
                print(f"{outcome}: {case}\n    {' '.join(problem.split())[:400]}", flush=True)
    print(f"\n{len(names)} layers, {total.total():,} cases")
    for outcome, meaning in OUTCOMES.items():
        print(f"{total[outcome]:>9,}  {outcome:<9} {meaning}")
    return 1 if total["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
