"""The modules that a program calls: their paths and settings, and the shapes of each call."""

from collections.abc import Iterable, Iterator, Mapping
from math import prod
from typing import Any, NamedTuple

from .arguments import encode_arguments
from .snapshot import Data, Identity, Snapshots, Tensor, WeakTable, dtype_name

Module = Any
"""An `nn.Module` of the engine or of PyTorch."""

_MOST_CALLS = 2_000
_MOST_ITEMS = 16
_MOST_SETTINGS = 32
_LONGEST_NAME = 120


def is_module(thing: object) -> bool:
    # By name, since importing the engine's `nn` to ask would slow every program that has none.
    return any(
        kind.__name__ == "Module" and kind.__module__ == "torch.nn.modules.module"
        for kind in type(thing).__mro__
    )


def built_in_class(module: Module) -> str | None:
    """The class of `torch.nn` whose `forward` this module runs; None if it has its own."""
    if "forward" not in vars(module):
        for kind in type(module).__mro__:
            if kind.__module__.startswith("torch.nn.modules."):
                return None if kind.__name__.startswith("Module") else kind.__name__
            if "forward" in vars(kind):
                break
    return None


def children(module: Module) -> dict[str, Module]:
    found: dict[str, Module] = vars(module).get("_modules", {})
    return found


def walk(root: Module) -> Iterator[tuple[str, Module]]:
    """Like `named_modules`, which a learner may have overridden."""
    pending, seen = [("", root)], set()
    while pending:
        path, module = pending.pop()
        if module is not None and id(module) not in seen:
            seen.add(id(module))
            yield path, module
            pending += [(dotted(path, n), m) for n, m in reversed(children(module).items())]


def members(root: Module, tables: Iterable[str] = ("_parameters", "_buffers")) -> dict[str, Tensor]:
    """Parameters, then buffers, by their paths from `root`."""
    modules = list(walk(root)) if children(root) else [("", root)]
    return {
        dotted(path, name): tensor
        for table in tables
        for path, module in modules
        for name, tensor in vars(module).get(table, {}).items()
        if tensor is not None and "Uninitialized" not in type(tensor).__name__
    }


def dotted(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


class Place(NamedTuple):
    """Where a module is in its model. `model.Layer` describes the fields."""

    path: str
    name: str
    registered: bool = True


class Names:
    """Finds paths for modules and their tensors, from the models that variables hold."""

    def __init__(self) -> None:
        self._places: WeakTable[Place] = WeakTable()
        self._tensors: WeakTable[str] = WeakTable()

    def place(self, module: Module) -> Place | None:
        return self._places.get(module)

    def tensor(self, tensor: Tensor) -> str | None:
        return self._tensors.get(tensor)

    def learn(self, variables: Iterable[tuple[str, object]]) -> None:
        """Name everything in the models among these. A part is named by the largest model."""
        models = [(name, list(walk(value))) for name, value in variables if is_module(value)]
        done: set[int] = set()
        for name, parts in sorted(models, key=lambda model: -len(model[1])):
            if id(parts[0][1]) not in done:
                self._name(Place("", name), [part for part in parts if id(part[1]) not in done])
                done.update(id(module) for _path, module in parts)

    def adopt(self, module: Module, place: Place) -> None:
        """Name a module that no variable's model holds. The layers of `model[:2]` keep theirs."""
        parts = [(path, part) for path, part in walk(module) if not (path and self.place(part))]
        self._name(place, parts)

    def _name(self, root: Place, parts: list[tuple[str, Module]]) -> None:
        for path, module in parts:
            index, dot, rest = path.partition(".")
            if index.isdigit():
                name = f"{root.name}[{index}]{dot}{rest}"
            else:
                name = path if path and root.registered else dotted(root.name, path).rstrip(".")
            self._places.set(module, Place(path, name, root.registered))
            # A model's own parameter is `scale`, but that of a lone layer is `fc.weight`.
            owner = name if path or built_in_class(module) or not root.registered else ""
            for table in ("_parameters", "_buffers"):
                for member, tensor in vars(module).get(table, {}).items():
                    if tensor is not None:
                        self._tensors.set(tensor, dotted(owner, member)[:_LONGEST_NAME])


def layer_of(module: Module, place: Place) -> Data:
    """A `Layer` record."""
    own = vars(module)
    settings = {
        name: value
        for name, value in own.items()
        if isinstance(name, str) and not name.startswith("_") and _is_setting(value)
    }
    if "bias" in own.get("_parameters", ()):
        settings["bias"] = own["_parameters"]["bias"] is not None
    parameters = {id(each): each for each in members(module, ["_parameters"]).values()}
    return {
        "path": place.path[:_LONGEST_NAME],
        "name": place.name[:_LONGEST_NAME],
        "type": type(module).__name__[:_LONGEST_NAME],
        "built_in": built_in_class(module),
        "registered": place.registered,
        "settings": encode_arguments(dict(list(settings.items())[:_MOST_SETTINGS]), ()),
        "parameters": sum(prod(each.shape) for each in parameters.values()),
    }


def parameter_sizes(snapshots: Snapshots, module: Module) -> dict[Identity, int]:
    found = members(module, ["_parameters"]).values()
    return {snapshots.tensor_identity(each): prod(each.shape) for each in found}


def _is_setting(value: object) -> bool:
    if isinstance(value, list | tuple):
        return len(value) <= _MOST_ITEMS and all(type(item) in (int, float) for item in value)
    return value is None or type(value) in (bool, int, float, str)


class Run:
    """One call of a module. It holds neither the module nor a tensor."""

    def __init__(self, layer: Data, parent: "Run | None", span: Data, inputs: list[Data]) -> None:
        self.parent = parent
        self.name: str = layer["name"]
        self.record: Data = {"layer": layer, "span": span, "inputs": inputs}
        self.inner: list[Run] = []
        """The calls inside a layer that is one step."""
        self.number: int | None = None
        self.parameters: Mapping[Identity, int] = {}


class Calls:
    """The `ModuleCall` records of a run. A call is listed once one of its steps is kept."""

    def __init__(self) -> None:
        self._runs: list[Run] = []

    def records(self) -> list[Data]:
        def numbered(outlines: list[Data]) -> list[Data]:
            return [outline | {"id": outline["id"].number} for outline in outlines]

        records = []
        around: list[Run] = []
        ended: set[Identity] = set()
        for run in self._runs:
            while around and around[-1] is not run.parent:
                ended.update(around.pop().parameters)
            around.append(run)
            tensors = {key: numbered(run.record.get(key, [])) for key in ("inputs", "outputs")}
            reused = sum(size for each, size in run.parameters.items() if each in ended)
            records.append(run.record | tensors | {"reused": reused})
        return records

    def include(self, run: Run | None, start: int, stop: int) -> list[int]:
        """These steps ran in `run`. Gives the numbers of the calls around them, outermost first."""
        if run is None:
            return []
        around = self.include(run.parent, start, stop)
        if run.number is None:
            if len(self._runs) >= _MOST_CALLS:
                return around
            run.number = len(self._runs)
            run.record |= {"parent": around[-1] if around else None, "start": start}
            self._runs.append(run)
            for inner in run.inner:
                self.include(inner, start, stop)
        run.record["stop"] = stop
        return [*around, run.number]


def outlines(snapshots: Snapshots, value: object) -> list[Data]:
    """An `Outline`, not yet numbered, for the first tensors in a module's arguments or result."""
    found: list[Data] = []
    pending: list[Any] = [value]
    for _item in range(4 * _MOST_ITEMS):
        if not pending or len(found) == _MOST_ITEMS:
            break
        item = pending.pop()
        if snapshots.is_tensor(item):
            if snapshots.has_strides(item):
                identity, shape = snapshots.tensor_identity(item), tuple(item.shape)
                size = prod(shape) * item.dtype.itemsize
                found.append(
                    {"id": identity, "shape": shape, "dtype": dtype_name(item), "nbytes": size}
                )
        elif isinstance(item, list | tuple):
            pending += reversed(item[:_MOST_ITEMS])
        elif isinstance(item, dict):
            pending += reversed(list(dict.values(item))[:_MOST_ITEMS])
    return found


def models_in(variables: Mapping[str, Any]) -> list[tuple[str, object]]:
    """The variables that hold a module. `self` is named for its class, and comes last."""
    found = [(name, value) for name, value in variables.items() if is_module(value)]
    found.sort(key=lambda pair: pair[0] == "self")
    return [(type(value).__name__ if name == "self" else name, value) for name, value in found]
