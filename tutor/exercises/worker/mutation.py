"""Trying many mutants of a solution in one worker. No learner's code is here.

Each mutant is dropped at the first case that shows it up, so only the few that pass every graded
case meet the many others. The comparison is a quick one, and the real checker has the last word.
"""

from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from .calling import Caller
from .mutants import WITNESS, Facts, Mutant, Solution
from .observing import ANY_VALUES, GRADIENT_LEEWAY, EngineInputs, Inputs, Sink, are_near
from .teacher import objection

if TYPE_CHECKING:
    from tensor_tutor.tutor.runner.worker.session import Session

Data = dict[str, Any]

_RULES_ON_INPUTS = {"in-place", "keeps-inputs", "view", "view-if-possible"}


def try_mutants(payload: Data, session: "Session") -> None:
    """Says everything as progress, which outlives a mutant that hangs or is refused.

    The notes are `{"count"}`, then `{"trying"}` before each mutant and `{"survivor"}` after some.
    The last is `{"done"}`. If a limit comes first, another worker goes on from `payload["first"]`.
    """
    with redirect_stdout(Sink()), redirect_stderr(Sink()):
        trial = _Trial(payload, session)
        mutants = trial.find_mutants()
        session.progress({"count": len(mutants), "flaws": trial.flaws})
        for number, mutant in list(enumerate(mutants))[payload["first"] :]:
            session.progress({"trying": number})
            case = trial.first_difference(mutant)
            if case is not None and case >= payload["graded"]:
                told = {key: value for key, value in mutant._asdict().items() if key != "cases"}
                session.progress({"survivor": told, "case": case})
        session.progress({"done": len(mutants)})


class _Trial:
    def __init__(self, payload: Data, session: "Session") -> None:
        self._payload = payload
        self._torch = session.torch
        self._inputs = EngineInputs if session.backend == "engine" else Inputs
        self._rules = set(payload["rules"])
        self._checks: Data = {}
        if checks := payload["checks"]:
            file = session.execute(checks["source"])
            self._checks = {name: file[name] for name in checks["names"]}
        self._expected: dict[int, Data] = {}
        self.flaws: list[int] = []
        """The cases on which the solution itself raises or gives NaN."""

    def find_mutants(self) -> list[Mutant]:
        """Run the solution on every case, and make the mutants that would change some value."""
        solution = Solution(self._payload["source"])
        reader = self._inputs(self._torch, [])
        seen: dict[int, list[tuple[int, Facts]]] = {}
        case = None

        def witness(number: int, value: Any) -> Any:
            if case is not None and (facts := self._facts(value, reader)):
                seen.setdefault(number, []).append((case, facts))
            return value

        function = self._load(solution.instrumented(), {WITNESS: witness})
        for case in range(len(self._payload["cases"])):
            outcome = self._call(function, case)
            if outcome is None or ("'nan'" in repr(outcome) and not self._payload["means_nan"]):
                self.flaws.append(case)
            else:
                self._expected[case] = outcome
        return solution.mutants(seen, of_model=self._payload["is_model"])

    def first_difference(self, mutant: Mutant) -> int | None:
        function = self._load(mutant.source, {})
        for case in mutant.cases or self._expected:
            if case in self._expected and self._differs(self._call(function, case), case):
                return case
        return None

    def _facts(self, value: Any, reader: Inputs) -> Facts | None:
        if isinstance(value, self._torch.Tensor):
            dtype, values = str(value.dtype).removeprefix("torch."), reader.values(value)
        elif type(value) in (int, float):
            dtype, values = None, [value]
        else:
            return None
        numbers = [one for one in values if isinstance(one, int | float)] or [0]
        is_whole, shape = all(one % 1 == 0 for one in numbers), tuple(getattr(value, "shape", ()))
        return Facts(dtype, min(numbers), max(numbers), is_whole, shape)

    def _load(self, source: Any, namespace: Data) -> Any:
        namespace |= {"torch": self._torch, "__name__": "mutant"}
        with suppress(BaseException):
            exec(compile(source, "<mutant>", "exec"), namespace)
        return namespace.get(self._payload["function"])

    def _call(self, function: Any, case: int) -> Data | None:
        form, arguments = self._payload["form"], self._payload["cases"][case]
        new_inputs = partial(self._inputs, self._torch, arguments, form["names"] if form else ())
        inputs = new_inputs()
        # The engine's refusals are no `Exception`s.
        with suppress(BaseException):
            more: Data = {}
            if form:
                plan = self._payload["plans"][case]
                caller = Caller(function, self._torch, form, plan, new_inputs)
                result, more = caller.call(inputs), caller.seen
                if objection(self._checks, self._torch, form["names"], arguments, result):
                    return None
            else:
                result = inputs.describe_result(function(*inputs.arguments))
            memory = inputs.describe_again() if self._rules & _RULES_ON_INPUTS else []
            return {"result": result, "memory": memory, "inputs": len(inputs.tensors), **more}
        return None

    def _differs(self, outcome: Data | None, case: int) -> bool:
        expected, leeway = self._expected[case], self._payload["leeways"][case]
        if outcome is None or outcome == expected:
            return outcome is None
        random = self._payload["plans"][case]["random"] if self._payload["form"] else ()
        if "result" in random or not self._payload["compare"]:
            leeway = ANY_VALUES
        if self._payload["form"] and self._other_aspects(outcome, expected, leeway, random):
            return True
        for got, wanted in zip(outcome["memory"], expected["memory"], strict=True):
            if not _are_near(got["memory"], wanted["memory"], wanted["layout"]["dtype"], leeway):
                return True
        if "in-place" in self._rules and expected["result"]["kind"] == "none":
            return False
        return not self._is_alike(outcome["result"], expected["result"], leeway, expected["inputs"])

    def _other_aspects(self, outcome: Data, expected: Data, leeway: float, random: Any) -> bool:
        ours = {(one["kind"], one["name"]): one["result"] for one in outcome["aspects"]}
        for one in expected["aspects"]:
            kind = one["kind"]
            room = (
                ANY_VALUES
                if kind in random
                else max(leeway, GRADIENT_LEEWAY * ("gradient" in kind))
            )
            if not self._is_alike(ours.get((kind, one["name"]), {}), one["result"], room, 0):
                return True
        return bool(outcome["parameters"] != expected["parameters"])

    def _is_alike(self, got: Data, wanted: Data, leeway: float, inputs: int) -> bool:
        match got, wanted:
            case {"kind": "literal"}, {"kind": "literal"} if leeway == ANY_VALUES:
                return True
            case {"items": ours}, {"items": theirs} if got.get("keys") == wanted.get("keys"):
                pairs = zip(ours, theirs, strict=False)
                alike = (self._is_alike(*pair, leeway, inputs) for pair in pairs)
                return len(ours) == len(theirs) and all(alike)
            case {"kind": "number", "value": ours}, {"kind": "number", "value": theirs}:
                dtype = "float32" if isinstance(theirs, float) else "int64"
                return _are_near([ours], [theirs], dtype, leeway)
            case {"kind": "tensor", "layout": ours}, {"kind": "tensor", "layout": theirs}:
                return (
                    (*ours["shape"], ours["dtype"]) == (*theirs["shape"], theirs["dtype"])
                    and _are_near(
                        got["values"] or [], wanted["values"] or [], ours["dtype"], leeway
                    )
                    and (0 in ours["shape"] or self._keeps_rules(ours, theirs, inputs))
                )
        return got == wanted

    def _keeps_rules(self, got: Data, wanted: Data, inputs: int) -> bool:
        rules = self._rules
        needs_view = bool(rules & {"view", "view-if-possible"}) and wanted["storage"] < inputs
        steps = zip(got["shape"], got["strides"], wanted["strides"], strict=True)
        other_steps = any(size > 1 and ours != theirs for size, ours, theirs in steps)
        return not (
            (needs_view and got["storage"] != wanted["storage"])
            or ("copy" in rules and got["storage"] < inputs)
            or (other_steps and rules & {"strides", "contiguous"})
        )


def _are_near(got: list[Any], wanted: list[Any], dtype: str, leeway: float) -> bool:
    return all(are_near(*pair, dtype, leeway) for pair in zip(got, wanted, strict=True))
