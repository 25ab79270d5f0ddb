"""One call of an answer to a Python exercise, with its gradients, modes and random draws.

The plan is data: the answer's form, and for each case its weights and which stages are random.
"""

import math
import random
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from .observing import Inputs

Data = dict[str, Any]

SEED = 20
MOST_ELEMENTS_SAMPLED = 24


class Caller:
    """Fills `seen` as it goes, so that what came before an error is kept."""

    def __init__(
        self,
        answer: Any,
        torch: Any,
        form: Data,
        plan: Data,
        new_inputs: Callable[[], Inputs],
        describe: Callable[[BaseException], Data] = lambda _error: {},
        progress: Callable[[str], None] = lambda _note: None,
    ) -> None:
        self._answer, self._torch, self._form, self._plan = answer, torch, form, plan
        self._new_inputs, self._describe, self._progress = new_inputs, describe, progress
        self._weights: dict[str, Any] = {}
        self.seen: Data = {"aspects": [], "parameters": []}

    def call(
        self, inputs: Inputs, watching: Callable[[], AbstractContextManager[Any]] = nullcontext
    ) -> Any:
        """Gives the result, as `inputs` describes it. A module's is the one in eval mode."""
        function = self.prepare(inputs)
        is_module = self._form["kind"] == "module"
        if is_module:
            function.eval()
        described = self._stage("result", function, inputs, watching)
        for name, layer in inputs.layers.items():
            for key, tensor in layer.state_dict().items():
                self._note("afterwards", f"{name}.{key}", inputs.describe_result(tensor.clone()))
        if is_module:
            self._stage("training", function.train(), self._new_inputs(), watching)
            # Only now do running statistics show.
            if not self._plan["random"] and any(True for _buffer in function.buffers()):
                again = self._new_inputs()
                self._note("trained", "", again.describe_result(self.run(function.eval(), again)))
        return described

    def prepare(self, inputs: Inputs) -> Any:
        """What is called with the inputs."""
        seed(self._torch, SEED)
        if self._form["kind"] == "autograd":
            return self._answer.apply
        if self._form["kind"] == "function":
            return self._answer
        module = self._answer(*self._named(inputs, "built_with"))
        if any("Uninitialized" in type(one).__name__ for one in module.parameters()):
            self.run(module.eval(), self._new_inputs())
        self._give_weights(module)
        return module

    def run(self, function: Any, inputs: Inputs) -> Any:
        return function(*self._named(inputs, "called_with"))

    def _named(self, inputs: Inputs, key: str) -> list[Any]:
        return [inputs.arguments[self._form["names"].index(name)] for name in self._form[key]]

    def _give_weights(self, module: Any) -> None:
        """Each parameter takes the weights of its name, or else the next ones of its shape."""
        spare = dict(self._plan["weights"])
        own, roles = dict(module.named_parameters()), {}
        for by_name in (True, False):
            for name, parameter in own.items():
                fitting = (
                    role
                    for role, weight in spare.items()
                    if list(weight["layout"][0]) == list(parameter.shape)
                    and (role == name or not by_name)
                )
                if name not in roles and (role := next(fitting, None)) is not None:
                    roles[name] = role
                    weight = Inputs(self._torch, [spare.pop(role)]).arguments[0]
                    with self._torch.no_grad():
                        parameter.copy_(weight)
                    self._weights[role] = parameter
        self.seen["parameters"] = [
            {
                "name": name[:80],
                "shape": list(parameter.shape),
                "learns": parameter.requires_grad,
                "role": roles.get(name),
            }
            for name, parameter in own.items()
        ]

    def _stage(
        self,
        stage: str,
        function: Any,
        inputs: Inputs,
        watching: Callable[[], AbstractContextManager[Any]],
    ) -> Data:
        seed(self._torch, SEED)
        with watching():
            result = self.run(function, inputs)
        described = inputs.describe_result(result)
        if stage == "training":
            self._note(stage, "", described)
        if stage not in self._plan["random"]:
            kind = "gradient" if stage == "result" else "training-gradient"
            self._gradients(kind, result, inputs)
        elif self._plan["draws"]:
            self.seen.setdefault("samples", {})[stage] = self._sample(function)
        return described

    def _gradients(self, kind: str, result: Any, inputs: Inputs) -> None:
        """Of a sum in which each element has another weight, so that no slip cancels out."""
        torch = self._torch
        leaves = {name: one for name, one in inputs.leaves().items() if one.requires_grad}
        leaves |= {f"self.{name}": one for name, one in self._weights.items() if one.requires_grad}
        outputs = [one for one in parts(result) if getattr(one, "requires_grad", False)]
        if not (leaves and outputs):
            return
        upstream = [self._upstream(one) for one in outputs]
        try:
            gradients = torch.autograd.grad(
                outputs, list(leaves.values()), upstream, allow_unused=True
            )
        except MemoryError:
            raise
        except Exception as error:
            self._note(kind, "", {"kind": "none"}, self._describe(error))
            return
        for (name, leaf), gradient in zip(leaves.items(), gradients, strict=True):
            whole = torch.zeros_like(leaf) if gradient is None else gradient.detach()
            own = whole.clone(memory_format=torch.contiguous_format)
            self._note(kind, name, inputs.describe_result(own))

    def _upstream(self, output: Any) -> Any:
        values = [(1, -2, 3, 0.5, -1, 2, -0.5)[place % 7] for place in range(output.numel())]
        return self._torch.tensor(values, dtype=output.dtype).view(output.shape)

    def _sample(self, function: Any) -> dict[str, list[float]]:
        """For each feature of a result, its value in every draw."""
        # One call has ended, so a limit that comes now shows a slow answer, not a wrong one.
        self._progress("sampling")
        features: dict[str, list[float]] = {}
        for _draw in range(self._plan["draws"]):
            inputs = self._new_inputs()
            numbers = list(_numbers(self.run(function, inputs), inputs, self._torch))
            if self._form["writes"]:
                numbers += _numbers(inputs.arguments, inputs, self._torch)
            for name, value in _features(numbers):
                features.setdefault(name, []).append(float(f"{value:.7g}"))
        return features

    def _note(self, kind: str, name: str, result: Data, error: Data | None = None) -> None:
        aspect = {"kind": kind, "name": name[:80], "result": result, "error": error}
        self.seen["aspects"].append(aspect)


def seed(torch: Any, number: int) -> None:
    torch.manual_seed(number)
    random.seed(number)


def parts(result: Any) -> Iterator[Any]:
    if isinstance(result, dict):
        result = [result[key] for key in sorted(result, key=repr)]
    if isinstance(result, tuple | list):
        for item in result:
            yield from parts(item)
    else:
        yield result


def _numbers(result: Any, inputs: Inputs, torch: Any) -> Iterator[float]:
    for part in parts(result):
        for value in inputs.values(part) if isinstance(part, torch.Tensor) else [part]:
            if isinstance(value, int | float) and math.isfinite(value):
                yield max(-1e30, min(float(value), 1e30))
            elif isinstance(value, str):
                # Any number will do for a word, so long as it is always the same one.
                yield float(int.from_bytes(value.encode("utf-8", "replace")) % 1009)


def _features(numbers: list[float]) -> Iterator[tuple[str, float]]:
    """Single elements, and summaries that show how the elements go together."""
    if len(numbers) > 1:
        mean = sum(numbers) / len(numbers)
        yield "zeros", numbers.count(0) / len(numbers)
        yield "mean", mean
        yield "spread", math.sqrt(sum((one - mean) ** 2 for one in numbers) / len(numbers))
        # Floats that are equal in one right answer may differ by rounding in another.
        if all(one % 1 == 0 for one in numbers):
            yield "distinct", len(set(numbers))
    step = math.ceil(len(numbers) / MOST_ELEMENTS_SAMPLED) or 1
    yield from ((str(place), numbers[place]) for place in range(0, len(numbers), step))
