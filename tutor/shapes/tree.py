"""Which calls and steps of a trace get a row, nested as they ran, with a loop's turns as one."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from ..trace.model import ModuleCall, Step, Trace

_DEEPEST = 32
_LOSSES = ("loss", "entropy", "entropy_with_logits", "kl_div")


@dataclass(eq=False, slots=True)
class Node:
    key: Hashable
    """Equal for two turns of a loop."""
    start: int
    stop: int
    call: int | None = None
    """Its place in `Trace.modules`. None for the one step at `start`."""
    is_new: bool = False
    """Whether it has parameters that no call before it had, and so repeats none."""
    parts: list["Node"] = field(default_factory=list)
    repeats: list["Node"] = field(default_factory=list)
    """The later calls that it stands for."""


def tree_of(trace: Trace) -> list[Node]:
    """The outermost nodes, with every turn still there."""
    roots: list[Node] = []
    nodes: list[Node] = []
    depths: list[int] = []
    for place, call in enumerate(trace.modules):
        is_new = call.layer.parameters > call.reused and call.layer.registered
        nodes.append(Node(_call_key(call), call.start, call.stop, place, is_new))
        depths.append(0 if call.parent is None else depths[call.parent] + 1)
        if depths[-1] < _DEEPEST:
            (roots if call.parent is None else nodes[call.parent].parts).append(nodes[-1])
    between = _between_layers(trace)
    for number, step in enumerate(trace.steps):
        if step.layer is None and (_is_work(step) if step.modules else number in between):
            shapes = tuple(tensor.shape for tensor in step.inputs)
            node = Node((step.span, step.op, shapes, step.effect == "error"), number, number + 1)
            (nodes[step.modules[-1]].parts if step.modules else roots).append(node)
    for siblings in (roots, *(node.parts for node in nodes)):
        siblings.sort(key=lambda node: (node.start, node.call is None))
    return roots


def _call_key(call: ModuleCall) -> Hashable:
    shapes = tuple(each.shape for each in (*call.inputs, *call.outputs))
    return call.layer.name, call.layer.type, call.span, shapes, call.failed


def _is_work(step: Step) -> bool:
    """Making a mask, or asking for what a tensor is already, says nothing of a model's shapes."""
    return step.effect == "error" or (
        bool(step.inputs and step.outputs) and step.effect not in ("create", "read", "same")
    )


def _between_layers(trace: Trace) -> set[int]:
    """Of the steps outside any module: those that lead from one to another, a reshape just before
    one, and a loss or an error that comes of one."""
    roots = [call for call in trace.modules if call.parent is None]
    outside = [(n, step) for n, step in enumerate(trace.steps) if not step.modules]
    made = {each.id for call in roots for each in call.outputs}
    for _number, step in outside:
        if not made.isdisjoint(tensor.id for tensor in step.inputs):
            made.update(tensor.id for tensor in step.outputs)
    taken = {each.id for call in roots for each in call.inputs}
    lines_made = {
        each.id: step.span.line
        for _number, step in outside
        if step.effect == "create"
        for each in step.outputs
    }
    needed, found = set(taken), set()
    for number, step in reversed(outside):
        inputs, outputs = ({each.id for each in side} for side in (step.inputs, step.outputs))
        if not _is_work(step) or step.family == "backward":
            continue
        if inputs & made and (outputs & needed or step.error or step.op.endswith(_LOSSES)):
            needed |= inputs
            found.add(number)
        elif outputs & taken and step.family == "view" and step.op != "getitem":
            # In `torch.arange(6.).view(2, 3)` the reshape is part of making the data.
            is_fresh = step.span.line in map(lines_made.get, inputs)
            found.update(() if is_fresh else (number,))
    return found


def without_repeats(trace: Trace, roots: list[Node]) -> list[Node]:
    """An outermost call joins any like it above. Inside a module, only whole turns that follow
    one another are joined, so that the rows still read in the order that they ran."""
    kept: list[Node] = []
    alike: dict[Hashable, list[Node]] = {}
    for node in roots:
        _fold_parts(trace, node)
        first = next((each for each in alike.get(node.key, ()) if _repeats(node, each)), None)
        if first is None:
            kept.append(node)
            alike.setdefault(node.key, []).append(node)
        else:
            first.repeats.append(node)
    return kept


def _fold_parts(trace: Trace, node: Node) -> None:
    for part in node.parts:
        _fold_parts(trace, part)
    if node.call is not None and trace.modules[node.call].layer.built_in == "Sequential":
        return
    kept: list[Node] = []
    latest: dict[Hashable, int] = {}
    place = 0
    while place < len(node.parts):
        turn = kept[latest.get(node.parts[place].key, len(kept)) :]
        following = node.parts[place : place + len(turn)]
        if turn and len(following) == len(turn) and all(map(_repeats, following, turn)):
            for first, again in zip(turn, following, strict=True):
                first.repeats.append(again)
            place += len(turn)
        else:
            latest[node.parts[place].key] = len(kept)
            kept.append(node.parts[place])
            place += 1
    node.parts = kept


def _repeats(node: Node, first: Node) -> bool:
    """A folded turn may lack some parts, but one with a layer of its own took another path."""
    if node.key != first.key or node.is_new:
        return False
    known = {part.key for part in first.parts}
    return all(part.key in known for part in node.parts if part.call is not None)


def occurrences(node: Node, shown: Node) -> Iterator[tuple[Node, Node]]:
    """Each call in and under `node`, outer ones first, with the node under `shown` that stands
    for it."""
    for each in (node, *node.repeats):
        yield each, shown
        waiting: dict[Hashable, list[Node]] = {}
        for part in reversed(shown.parts):
            waiting.setdefault(part.key, []).append(part)
        for part in each.parts:
            if alike := waiting.get(part.key):
                yield from occurrences(part, alike.pop() if len(alike) > 1 else alike[0])
