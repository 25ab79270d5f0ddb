"""Works out the reference's own columns, from the engine's definitions and by running examples.

`python -m tests.support.reference_facts` rewrites tutor/reference/facts.json.
"""

import ast
import inspect
import json
import warnings
from functools import cache
from itertools import zip_longest

import numpy
import torch

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine._core import OPERATIONS, Refusal, dtypes
from tensor_tutor.tutor.engine._missing import _RefusedAttribute
from tensor_tutor.tutor.engine.install import load_everything
from tensor_tutor.tutor.reference.entries import FACTS
from tensor_tutor.tutor.reference.writing import writings

load_everything()

DTYPES = [dtype.name for dtype in dtypes.ALL]
DATA = ("x", "y", "z")
"""The variables of an example that take each dtype in turn."""

_SIGNS = """
    add + sub - mul * truediv / floordiv // mod % pow ** matmul @ and & or | xor ^ invert ~
    lshift << rshift >> eq == ne != lt < le <= gt > ge >=
""".split()  # noqa: SIM905
_OPERATORS = dict(zip(_SIGNS[::2], _SIGNS[1::2], strict=True))


class _Watching(ast.NodeTransformer):
    """Turns each `t.NAME(...)` into `watch(t, True, ...)`, and `t.NAME` into `watch(t, False)`."""

    def __init__(self, name):
        self.name = name

    def visit_Call(self, node):
        if getattr(node.func, "attr", None) != self.name:
            return self.generic_visit(node)
        arguments = [self.visit(node.func.value), ast.Constant(True), *node.args]
        return ast.Call(ast.Name("watch", ast.Load()), arguments, node.keywords)

    def visit_Attribute(self, node):
        if node.attr != self.name:
            return self.generic_visit(node)
        return ast.Call(ast.Name("watch", ast.Load()), [node.value, ast.Constant(False)], [])


@cache
def _compiled(name):
    writing = writings()[name]
    body = ast.fix_missing_locations(_Watching(name).visit(ast.parse("\n".join(writing.body))))
    return compile("\n".join(writing.setup), name, "exec"), compile(body, name, "exec")


def use_member(name, tensor, called, *args, **kwargs):
    return getattr(tensor, name)(*args, **kwargs) if called else getattr(tensor, name)


def run_example(name, library, watch, change=lambda tensor: tensor):
    """Runs it with `watch` in place of each use of the name. Returns its data and its output."""
    setup, body = _compiled(name)
    printed = []
    scope = {"torch": library, "watch": watch, "print": printed.append}
    library.default_generator.manual_seed(0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(setup, scope)
        for variable in scope.keys() & DATA:
            tensor = scope[variable]
            scope[variable] = change(tensor.detach()).requires_grad_(tensor.requires_grad)
        exec(body, scope)
    return [scope.get(variable) for variable in DATA], printed


def _addresses(value, library):
    """Where the memory behind a result begins; None if it is not a thing that has any."""
    if isinstance(value, numpy.ndarray):
        return {value.ctypes.data}
    if isinstance(value, library.TypedStorage | library.UntypedStorage):
        return {value.data_ptr()}
    if isinstance(value, tuple) and value and isinstance(value[0], library.Tensor):
        return set().union(*(_addresses(item, library) for item in value))
    if not isinstance(value, library.Tensor):
        return None
    if value.layout == library.strided:
        return {value.untyped_storage().data_ptr()}
    if value.is_sparse:
        return _addresses((value._values(), value._indices()), library)
    return set() if value.is_mkldnn else _addresses(value.values(), library)


def _effect(name, library, tensor, use):
    def state():
        return _addresses(tensor, library), tensor._version, tensor.requires_grad

    before = state()
    result = use()
    if state() != before or (result is tensor and name.endswith("_")):
        return "in-place"
    addresses = _addresses(result, library)
    if addresses is None:
        return "none"
    if addresses & before[0]:
        return "view"
    # What comes back each time from one place, as `grad` does, was there already.
    return "none" if addresses and _addresses(use(), library) == addresses else "copy"


def needs_gpu(name):
    return any(sign in writings()[name].example for sign in ("is_available()", "# simulate"))


def measure(name, library):
    """Over each dtype and over odd layouts: the effect, the dtypes that work, and those refused."""
    if needs_gpu(name):
        return "unmeasured", set(), set()
    changes = [lambda t, dtype=dtype: t.to(getattr(library, dtype)) for dtype in DTYPES]
    changes += [lambda t: library.stack([t, t], -1)[..., 0].detach()]
    changes += [lambda t: t.transpose(0, -1).contiguous().transpose(0, -1).detach()]
    effects, accepted, refused = set(), set(), set()
    for change, dtype in zip_longest(changes, DTYPES):
        seen = []

        def watch(tensor, *args, seen=seen, **kwargs):
            results = []

            def use():
                results.append(use_member(name, tensor, *args, **kwargs))
                return results[-1]

            effect = _effect(name, library, tensor, use)
            seen.append((effect, str(tensor.dtype).removeprefix("torch.")))
            return results[0]

        try:
            run_example(name, library, watch, change)
        except (RuntimeError, TypeError, ValueError):
            # A later call may fail where the first did not, as `imag` does on real numbers.
            del seen[1:]
        except Refusal:
            Refusal.raised.clear()
            refused.add(dtype)
        effects |= {pair[0] for pair in seen}
        accepted |= {pair[1] for pair in seen}
    assert effects, f"The example of {name} never ran"
    effects = effects - {"none"} or effects
    (memory,) = {"either"} if effects == {"view", "copy"} else effects
    return memory, accepted, refused


def in_order(names):
    return " ".join([*(dtype for dtype in DTYPES if dtype in names), *sorted(names - {*DTYPES})])


def engine_status(name):
    if isinstance(getattr(engine.Tensor, name), _RefusedAttribute):
        return "refused"
    return "simulated" if needs_gpu(name) else "built-in"


def has_function(name):
    """Whether `torch.NAME` is a function in PyTorch, unlike `torch.float` or `torch.cpu`."""
    return inspect.isroutine(vars(torch).get(name))


def forms(name):
    prefix = "i" if name.endswith("_") else ""
    signs = [
        sign + "=" * len(prefix)
        for operation in OPERATIONS
        if operation.name == name.removesuffix("_")
        for special, sign in _OPERATORS.items()
        if f"Tensor.__{prefix}{special}__" in operation.spellings
    ]
    return " ".join([f"torch.{name}"] * has_function(name) + signs)


def facts_of(name):
    """From the engine where it has the name, and otherwise from PyTorch."""
    status = engine_status(name)
    memory, accepted, refused = measure(name, torch if status == "refused" else engine)
    return [memory, status, in_order(accepted | refused), in_order(refused), forms(name)]


def main():
    rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(facts_of(name))}" for name in writings())
    FACTS.write_text(f'{{"version": 1, "names": {{\n{rows}\n}}}}\n', encoding="utf-8")


if __name__ == "__main__":
    main()
