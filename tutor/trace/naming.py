"""Chooses the label of each tensor in a step: a variable, a path in a model, or an expression."""

from collections.abc import Mapping, Sequence
from typing import Any

from . import effects, labels
from .backward import Visit
from .calls import Call
from .modules import Names
from .snapshot import Data, Snapshots, Tensor
from .syntax import Syntax


class Naming:
    def __init__(self, syntax: Syntax, snapshots: Snapshots, paths: Names) -> None:
        self._syntax = syntax
        self._snapshots = snapshots
        self._paths = paths

    def input_states(
        self,
        inputs: Sequence[Tensor],
        node: labels.Node | None,
        variables: Mapping[str, Any],
        named: Mapping[str, Tensor],
    ) -> list[Data]:
        is_tensor = self._snapshots.is_tensor
        written = list(labels.mentioned(self._syntax, node, variables, is_tensor)) if node else []
        states = []
        for tensor in inputs:
            # In `a + b` with `a is b`, each operand keeps the name that was written for it.
            mention = next((pair for pair in written if pair[1] is tensor), None)
            written = [pair for pair in written if pair is not mention]
            label = mention[0] if mention else self._label(tensor, named)
            states.append(self._snapshots.tensor(tensor, label))
        return states

    def _label(self, tensor: Tensor, named: Mapping[str, Tensor]) -> str:
        if path := self._paths.tensor(tensor):
            return path
        names = [name for name, value in named.items() if value is tensor]
        if names:
            return min(reversed(names), key=lambda name: not name.isidentifier())
        return self._snapshots.tensor_identity(tensor).label or "tensor"

    def of_outputs(self, call: Call, outputs: Sequence[Tensor], result: object) -> list[str]:
        if call.node is None:
            return ["tensor"] * len(outputs)
        names = labels.result_labels(self._syntax, call.node, len(outputs), result)
        if call.op == "DataLoader":
            names = labels.item_labels(self._syntax, call.node, len(outputs), result) or names
        if call.whole and call.whole.label:
            names = [call.whole.label] * len(outputs)
        in_place = call.op.endswith("_") or call.op == "zero_grad"
        if not (in_place or effects.writes_values(call.op, call.arguments)):
            return names
        # A tensor that was changed in place keeps the name that it had.
        states = reversed(call.step["inputs"])
        had = {id(x): state["label"] for x, state in zip(call.inputs[::-1], states, strict=True)}
        return [had.get(id(output), name) for output, name in zip(outputs, names, strict=True)]

    def remember(self, call: Call, outputs: Sequence[Tensor], result: object) -> list[str]:
        """Keep a label for each new tensor, for when no variable holds it."""
        texts: list[str] = []
        if call.node is None:
            return texts
        if call.step["effect"] not in ("write", "same") and call.family != "backward":
            texts = labels.result_labels(self._syntax, call.node, len(outputs), result, bound=False)
            if call.whole and call.whole.label:
                texts = [call.whole.label] * len(outputs)
            for output, text in zip(outputs, texts, strict=True):
                identity = self._snapshots.tensor_identity(output)
                identity.label = identity.label or text
        for output, state in zip(outputs, call.step["outputs"], strict=True):
            if state["grad_fn"]:
                identity = self._snapshots.node_identity(output.grad_fn)
                identity.label = identity.label or state["label"]
        return texts

    def of_visit(self, visit: Visit, call: Call) -> str:
        if label := self._snapshots.node_identity(visit.node).label:
            return label
        return "" if visit.tensor is None else self._label(visit.tensor, call.named)
