"""Replays PyTorch's own OpInfo samples on the engine, with real PyTorch as the judge.

python -m tests.support.opinfo                  every operation, dtype and sample
python -m tests.support.opinfo sum linalg.norm  some operations, by any of their names
python -m tests.support.opinfo --help
"""

import argparse
import random
import sys
import warnings
from collections import Counter, defaultdict
from functools import cache, reduce
from itertools import cycle
from types import FunctionType
from typing import NamedTuple

import numpy
import torch

from tensor_tutor.tutor.engine._core import OPERATIONS, Refusal, dtypes
from tensor_tutor.tutor.engine.install import load_everything
from tests.support.known_differences import known_difference
from tests.support.oracle import agree, layouts
from tests.support.own_samples import OWN_SAMPLES

load_everything()

DTYPES = [getattr(torch, dtype.name) for dtype in dtypes.ALL]
LAYOUTS = ("plain", "gaps", "permuted")
OUTCOMES = {
    "same": "results, or errors with their wording, agree",
    "rounding": "agree in float64, and loosely in this narrower dtype",
    "wording": "both raise the same type of error, in other words",
    "refused": "the engine refuses",
    "known": "differences that docs/engine.md lists",
    "wrong": "anything else",
}

# Results that hold memory that was never written, whose layout alone is compared.
_UNWRITTEN = ("empty", "new_empty", "resize_", "resize_as_")
_WIDER = {
    torch.float16: torch.float64,
    torch.bfloat16: torch.float64,
    torch.float32: torch.float64,
    torch.complex64: torch.complex128,
}
_LOOSE = {torch.float16: 0.05, torch.bfloat16: 0.25, torch.float32: 1e-3, torch.complex64: 1e-3}


class Form(NamedTuple):
    """One way to make a call: a spelling such as `Tensor.add_`, or an OpInfo's own wrapper."""

    spelling: str
    out: bool = False
    wrapper: FunctionType | None = None

    def __str__(self):
        return self.spelling + ("(out=)" if self.out else "")

    def resolve(self, library):
        if self.wrapper:
            # The wrapper names `torch`, which is now either library.
            scope = {**self.wrapper.__globals__, "torch": library, "wrapper_set_seed": _just_call}
            parts = self.wrapper.__defaults__, self.wrapper.__closure__
            rebound = FunctionType(self.wrapper.__code__, scope, None, *parts)
            rebound.__kwdefaults__ = self.wrapper.__kwdefaults__
            return rebound
        owner, _, path = self.spelling.partition(".")
        if owner == "torch":
            return reduce(getattr, path.split("."), library)

        def call_member(tensor, *args, **kwargs):
            member = getattr(tensor, path)
            return member(*args, **kwargs) if callable(member) else member

        return call_member


def _just_call(function, *args, **kwargs):
    return function(*args, **kwargs)


class Subject(NamedTuple):
    """A set of samples, and the engine's operations and forms that they fit."""

    name: str
    info: object
    """An OpInfo, or None where the samples are our own."""
    operations: list
    forms: list


class Case(NamedTuple):
    subject: Subject
    form: Form
    dtype: torch.dtype | None
    layout: str
    args: tuple
    kwargs: dict

    def __str__(self):
        arguments = [_brief(value) for value in self.args]
        arguments += [f"{name}={_brief(value)}" for name, value in self.kwargs.items()]
        return f"{self.form}({', '.join(arguments)}) {self.layout}"


def _brief(value):
    if isinstance(value, torch.Tensor):
        dtype = str(value.dtype).removeprefix("torch.")
        return f"{dtype}{list(value.shape)}{'+grad' * value.requires_grad}"
    if type(value) in (list, tuple):
        return f"[{', '.join(map(_brief, value))}]"
    return repr(value)[:60]


def _bare(spelling):
    return spelling.partition(".")[2]


@cache
def subjects():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from torch.testing._internal.common_methods_invocations import op_db

    by_name = defaultdict(list)
    for operation in OPERATIONS:
        for name in {_bare(spelling) for spelling in operation.spellings} or {operation.name}:
            by_name[name].append(operation)
    found = []
    for info in op_db:
        if set(DTYPES).isdisjoint(info.supported_dtypes("cpu")):
            continue
        names = [info.name, *(alias.name for alias in info.aliases)]
        matching = [op for name in names for op in (*by_name[name], *by_name[f"{name}_"])]
        operations = list({id(op): op for op in matching}.values())
        if operations and (forms := _forms(info.name, operations, info.op)):
            found.append(Subject(info.full_name, info, operations, forms))
    for name in OWN_SAMPLES:
        assert by_name[name], f"own_samples.py names {name}, which the engine lacks"
        found.append(Subject(name, None, by_name[name], _forms(name, by_name[name], None)))
    return found


def _forms(name, operations, usual):
    """The first is the form that the samples were written for."""
    forms = []
    for operation in operations:
        for spelling in operation.spellings or [f"torch.{operation.name}"]:
            if "__" in spelling and _bare(spelling) != name:
                continue
            forms.append(Form(spelling))
            if operation.takes_out and spelling.startswith("torch.") and spelling[-1] != "_":
                forms.append(Form(spelling, out=True))
    forms.sort(key=lambda form: (_bare(form.spelling) != name, form.spelling.endswith("_")))
    if isinstance(usual, FunctionType) and usual.__module__.startswith("torch.testing"):
        # Its samples may be in a method's order, which the function does not share.
        methods = [form for form in forms if form.spelling.startswith("Tensor.")]
        return [Form(name, wrapper=usual), *methods]
    return forms


def map_tensors(value, change):
    if isinstance(value, torch.Tensor):
        return change(value)
    if type(value) in (list, tuple):
        return type(value)(map_tensors(item, change) for item in value)
    if type(value) is dict:
        return {name: map_tensors(item, change) for name, item in value.items()}
    return value


def tensors_in(value):
    found = []
    map_tensors(value, found.append)
    return found


def _samples(subject, dtype):
    """(args, kwargs) for each sample. With no dtype, those that are meant to raise."""
    info = subject.info
    if info is None:
        return OWN_SAMPLES[subject.name](dtype) if dtype else []
    for seed in (torch.default_generator.manual_seed, random.seed, numpy.random.seed):
        seed(0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # Its `sample_inputs` gives the same, after a search of the call stack that takes 50 ms.
        if dtype is None:
            errors = info.error_inputs_func(info, "cpu") if info.error_inputs_func else ()
            samples = [error.sample_input for error in errors]
        else:
            grad = info.supports_autograd and dtype in info.supported_backward_dtypes("cpu")
            samples = list(info.sample_inputs_func(info, "cpu", dtype, grad))
    return [((sample.input, *sample.args), sample.kwargs) for sample in samples]


def supported_dtypes(subject):
    supported = subject.info.supported_dtypes("cpu") if subject.info else DTYPES
    return [dtype for dtype in DTYPES if dtype in supported]


def cases(subject, dtype, limit=None):
    """Each sample in three layouts in its usual form, and once more in another form."""
    chance = random.Random(f"{subject.name} {dtype}")
    samples = list(_samples(subject, dtype))
    if limit is not None and len(samples) > limit:
        samples = chance.sample(samples, limit)
    usual, *others = subject.forms
    other_forms = cycle(chance.sample(others, len(others)))
    for args, kwargs in samples:
        tensors = tensors_in((args, kwargs))
        if any(tensor.layout != torch.strided or tensor.is_meta for tensor in tensors):
            continue
        fitting = LAYOUTS[: 1 + bool(tensors) + any(tensor.ndim > 1 for tensor in tensors)]
        for layout in fitting if dtype else fitting[:1]:
            yield Case(subject, usual, dtype, layout, args, kwargs)
        if others and dtype:
            form = next(other_forms)
            if form.spelling.startswith("torch.") or isinstance(args[0], torch.Tensor):
                yield Case(subject, form, dtype, chance.choice(fitting), args, kwargs)


def _translate(value, library):
    """Arguments that belong to PyTorch, such as dtypes, as the other library's."""
    if isinstance(value, torch.dtype | torch.memory_format | torch.layout):
        return getattr(library, str(value).removeprefix("torch."))
    if isinstance(value, torch.Size):
        return library.Size(value)
    if isinstance(value, torch.device):
        return library.device(str(value))
    if type(value) in (list, tuple):
        return type(value)(_translate(item, library) for item in value)
    return value


def _empty_results(result, library):
    if isinstance(result, library.Tensor):
        return library.empty(0, dtype=result.dtype, device=result.device)
    return tuple(_empty_results(item, library) for item in result)


def replay(case):
    """A function of a library and some tensors, the tensors, and which of them have gradients."""
    form, arguments = case.form, (case.args, tuple(case.kwargs.values()))
    wants_grad = [tensor.requires_grad and not form.out for tensor in tensors_in(arguments)]

    @cache
    def relaid(tensor):
        if tensor.dtype not in DTYPES:
            raise Refusal(str(tensor.dtype))
        place = LAYOUTS.index(case.layout)
        return (layouts(tensor)[place] if place else tensor).detach()

    def call(library, *tensors):
        # `agree` asks for the gradient of every input; the sample says which ones have one.
        pairs = zip(tensors, wants_grad, strict=True)
        given = (t.detach() if t.requires_grad and not wanted else t for t, wanted in pairs)
        args, values = _translate(map_tensors(arguments, lambda _: next(given)), library)
        kwargs = dict(zip(case.kwargs, values, strict=True))
        function = form.resolve(library)
        writes = form.spelling.endswith("_") and not form.spelling.endswith("__")
        if writes and getattr(args[0], "requires_grad", False):
            args = (args[0].clone(), *args[1:])
        if form.out:
            kwargs["out"] = _empty_results(function(*args, **kwargs), library)
        library.default_generator.manual_seed(0)
        return function(*args, **kwargs)

    return call, list(map(relaid, tensors_in(arguments))), wants_grad


def compare(case, **options):
    """Raises AssertionError if the two libraries differ. Returns what PyTorch gave or raised."""
    call, tensors, wants_grad = replay(case)
    options.setdefault("values", not case.subject.name.startswith(_UNWRITTEN))
    return agree(call, *tensors, grad=any(wants_grad), **options)


def _agrees(case, **options):
    try:
        compare(case, **options)
    except (AssertionError, Refusal):
        return False
    return True


def _widened(case):
    def widen(tensor):
        wide = tensor.detach().to(_WIDER.get(tensor.dtype, tensor.dtype))
        return wide.requires_grad_(tensor.requires_grad)

    args, kwargs = map_tensors((case.args, case.kwargs), widen)
    if kwargs.get("dtype") in _WIDER:
        kwargs["dtype"] = _WIDER[kwargs["dtype"]]
    return case._replace(args=args, kwargs=kwargs)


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
    involved = [t.dtype for t in tensors_in((case.args, case.kwargs))]
    involved += [case.dtype, case.kwargs.get("dtype")]
    loose = max(_LOOSE.get(dtype, 0) for dtype in involved)
    if "not close" in problem and loose and _agrees(_widened(case)):  # noqa: SIM102
        if _agrees(case, rtol=loose, atol=loose * 10):
            return "rounding", problem
    return "known" if known_difference(case, problem) else "wrong", problem


def _report(subject, chosen_dtypes, options, judge):
    counts, shown = Counter(), Counter()
    for dtype in chosen_dtypes:
        for case in cases(subject, dtype, options.limit):
            outcome, problem = judge(case)
            counts[outcome] += 1
            if outcome in options.show.split(",") and shown[outcome] < options.examples:
                shown[outcome] += 1
                print(f"  {outcome}: {case}\n      {' '.join(problem.split())[: options.width]}")
    if shown or options.names:
        print(f"{subject.name}: {dict(counts)}", flush=True)
    return counts


def main(module="opinfo", judge=judge, outcomes=OUTCOMES):
    parser = argparse.ArgumentParser(prog=f"python -m tests.support.{module}")
    parser.add_argument("names", nargs="*", help="operations, or modules: _ops.memory.views")
    parser.add_argument("--dtypes", help="such as float32,int64; default: all that PyTorch takes")
    parser.add_argument("--limit", type=int, help="samples for each operation and dtype")
    parser.add_argument("--show", default="wrong", help="outcomes to print, joined by commas")
    parser.add_argument("--examples", type=int, default=3, help="how many of each to print")
    parser.add_argument("--width", type=int, default=400, help="characters of each to print")
    options = parser.parse_args()

    chosen = [s for s in subjects() if not options.names or _names_of(s) & set(options.names)]
    if unknown := set(options.names).difference(*map(_names_of, chosen)):
        parser.error(f"there are no samples for {', '.join(sorted(unknown))}")
    asked = options.dtypes and [getattr(torch, name) for name in options.dtypes.split(",")]
    total = Counter()
    for subject in chosen:
        usable = [d for d in supported_dtypes(subject) if not asked or d in asked]
        total += _report(subject, [*usable, None], options, judge)
    operations = {id(operation) for subject in chosen for operation in subject.operations}
    print(f"\n{len(operations)} operations, {total.total():,} cases")
    for outcome, meaning in outcomes.items():
        print(f"{total[outcome]:>9,}  {outcome:<9} {meaning}")
    return 1 if total["wrong"] else 0


def _names_of(subject):
    names = {subject.name, *(_bare(form.spelling) for form in subject.forms)}
    for operation in subject.operations:
        module = operation.overloads[0].signature.body.__module__
        names |= {operation.name, module.removeprefix("tensor_tutor.tutor.engine.")}
    return names


if __name__ == "__main__":
    sys.exit(main())
