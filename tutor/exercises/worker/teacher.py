"""The tasks that run a teacher's file: making its inputs, and its checks. No learner is here."""

import ast
import inspect
import math
import random
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from .calling import SEED, Caller, seed
from .observing import EngineInputs, Inputs, Sink
from .spelling import UnfitError, spell

if TYPE_CHECKING:
    from tensor_tutor.tutor.runner.worker.session import Session

Data = dict[str, Any]

MOST_WEIGHTS = 8192
_LEANING_DRAWS = 8


class Chance(random.Random):
    """The `rng` of `inputs(rng)`. Its first whole numbers may lean to one end of their range.

    Later ones never do, so a loop that draws until something fits still ends.
    """

    def __init__(self, text: str, lean: Sequence[int] = ()) -> None:
        super().__init__(text)
        self._lean = list(lean)

    def randint(self, a: int, b: int) -> int:
        drawn = super().randint(a, b)
        return min(a + self._lean.pop(0), b) if self._lean else drawn


_LEANS = [(0,), (1,), (0, 1), (1, 0), (1, 2, 3), (2, 1), (2**62,)]
"""How far above its lowest value each number is: the smallest, equal, unequal and the largest."""


def make_inputs(payload: Data, session: "Session") -> Data:
    """`{"cases"}`, or else `{"error"}` or `{"unfit"}`."""
    with redirect_stdout(Sink()), redirect_stderr(Sink()):
        try:
            return {"cases": _Maker(payload, session).cases()}
        except UnfitError as unfit:
            return {"unfit": unfit.args}
        except MemoryError:
            raise
        except Exception as error:
            return {"error": session.describe(error)}


class _Maker:
    def __init__(self, payload: Data, session: "Session") -> None:
        self._payload, self._session, self._torch = payload, session, session.torch
        self._form = payload["form"]
        self._kind = EngineInputs if session.backend == "engine" else Inputs
        self._file = session.execute(payload["source"])
        self._solution = self._file[payload["function"]]

    def cases(self) -> list[Data]:
        payload, cases = self._payload, []
        if payload["visible"] and "examples" in self._file:
            seed(self._torch, SEED)
            examples = self._file["examples"]()
            if not isinstance(examples, list | tuple):
                raise UnfitError("examples", type(examples).__name__)
            for number, given in enumerate(examples):
                cases.append(self._case(given, Chance(f"example:{number}")) | {"example": True})
        for turn in range(payload["count"]):
            lean = _LEANS[turn] if payload["visible"] and turn < len(_LEANS) else ()
            chance = Chance(f"{payload['seed']}:{turn}", (lean * _LEANING_DRAWS)[:_LEANING_DRAWS])
            seed(self._torch, chance.getrandbits(32))
            cases.append(self._case(self._file["inputs"](chance), chance))
        return cases

    def _case(self, given: Any, chance: Chance) -> Data:
        names = self._form["names"]
        if not isinstance(given, dict) or given.keys() != set(names):
            raise UnfitError("names", ", ".join(f"{name}=..." for name in names))
        arguments = [spell(given[name], self._torch) for name in names]
        new_inputs = partial(self._kind, self._torch, arguments, names)
        plan: Data = {"weights": {}, "random": [], "draws": 0}
        caller = Caller(self._solution, self._torch, self._form, plan, new_inputs)
        case: Data = {"arguments": arguments, "weights": {}, "draws_in": [], "varies_in": []}
        # If the solution raises, its own run will say so.
        with suppress(Exception):
            function = caller.prepare(new_inputs())
            stages: dict[str, Callable[[], Any]] = {"result": lambda: function}
            if self._form["kind"] == "module":
                case["weights"] = self._weights(function, chance)
                stages = {"result": function.eval, "training": function.train}
            for stage, enter in stages.items():
                self._note_randomness(stage, partial(caller.run, enter()), new_inputs, case)
        if sum(len(weight["memory"]) for weight in case["weights"].values()) > MOST_WEIGHTS or any(
            len(weight["memory"]) > MOST_WEIGHTS // 2 for weight in case["weights"].values()
        ):
            raise UnfitError("weights", "")
        return case

    def _weights(self, module: Any, chance: Chance) -> Data:
        """Short numbers that keep a layer's output near 1. None is 0 or 1, which would hide it."""
        weights = {}
        for name, parameter in module.named_parameters():
            shape = list(parameter.shape)
            reach = min(95, round(200 / math.sqrt(max(math.prod(shape[1:]), 1))) + 10)
            sizes = (chance.randrange(10, reach + 1) / 100 for _n in range(parameter.numel()))
            strides = [math.prod(shape[dim + 1 :]) for dim in range(len(shape))]
            weights[name] = {
                "dtype": str(parameter.dtype).removeprefix("torch."),
                "memory": [chance.choice((-1, 1)) * size for size in sizes],
                "layout": [shape, strides, 0],
            }
        return weights

    def _note_randomness(
        self,
        stage: str,
        run: Callable[[Inputs], Any],
        new_inputs: Callable[[], Inputs],
        case: Data,
    ) -> None:
        """Notes whether this stage draws random numbers, and whether they change what it does."""
        torch = self._torch

        def outcome(number: int) -> tuple[Any, bool]:
            inputs = new_inputs()
            seed(torch, number)
            untouched = torch.rand(2).tolist(), random.random()
            seed(torch, number)
            result = run(inputs)
            has_drawn = (torch.rand(2).tolist(), random.random()) != untouched
            return (inputs.describe_result(result), inputs.describe_again()), has_drawn

        first, has_drawn = outcome(1)
        if has_drawn:
            case["draws_in"].append(stage)
            if any(outcome(number)[0] != first for number in (2, 3, 4)):
                case["varies_in"].append(stage)


def run_checks(payload: Data, session: "Session") -> list[Any]:
    """For each result, the first check that it fails, or None."""
    with redirect_stdout(Sink()), redirect_stderr(Sink()):
        file = session.execute(payload["source"])
        checks = {name: file[name] for name in payload["checks"]}
        return [
            result and objection(checks, session.torch, payload["names"], arguments, result)
            for arguments, result in zip(payload["cases"], payload["results"], strict=True)
        ]


def objection(
    checks: Data, torch: Any, names: list[str], arguments: list[Any], result: Data
) -> Data | None:
    """The check's name, and what its `assert` says in each language."""
    for name, check in checks.items():
        given = dict(zip(names, Inputs(torch, arguments).arguments, strict=True))
        wanted = list(inspect.signature(check).parameters)[1:]
        try:
            check(_rebuilt(result, torch), **{key: given[key] for key in wanted})
        except MemoryError:
            raise
        except Exception as error:
            said = error.args[0] if isinstance(error, AssertionError) and error.args else {}
            texts = said if isinstance(said, dict) else {"en": said}
            return {"check": name, "texts": {str(key): str(one) for key, one in texts.items()}}
    return None


def _rebuilt(seen: Data, torch: Any) -> Any:
    """A result from its description, with every tensor contiguous."""
    match seen["kind"]:
        case "tensor":
            layout = seen["layout"]
            flat = {"dtype": layout["dtype"], "memory": seen["values"]}
            flat["layout"] = [[len(seen["values"])], [1], 0]
            tensor = Inputs(torch, [flat]).arguments[0].view(tuple(layout["shape"]))
            return tensor.detach().requires_grad_(seen.get("requires_grad", False))
        case "sequence":
            return [_rebuilt(item, torch) for item in seen["items"]]
        case "mapping":
            pairs = zip(seen["keys"], seen["items"], strict=True)
            return {_literal(key): _rebuilt(item, torch) for key, item in pairs}
        case "number":
            return float(seen["value"]) if isinstance(seen["value"], str) else seen["value"]
        case "literal":
            return (
                getattr(torch, seen["code"][6:])
                if seen["type"] == "dtype"
                else _literal(seen["code"])
            )
    return None


def _literal(code: str) -> Any:
    """This text comes from a learner's worker, so it is read and never run."""
    return ast.literal_eval(code)
