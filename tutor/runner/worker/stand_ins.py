"""Modules that accept any plotting call and draw nothing, and a progress bar that only iterates.

A stand-in never passes for a number or for data: what would read some raises instead.
"""

import dis
import sys
from collections.abc import Callable, Iterable, Iterator
from math import prod
from types import FrameType, ModuleType
from typing import Any, Self

from tensor_tutor.tutor.runner.worker.program import display

_READERS_OF_DATA = frozenset({"imread", "load_dataset", "get_sample_data"})


def module(name: str, on_plot: Callable[[], None]) -> ModuleType:
    made = ModuleType(name)
    if name.partition(".")[0] == "tqdm":
        bars = {"tqdm": _Bar, "tqdm_notebook": _Bar, "trange": _range_bar, "tnrange": _range_bar}
        vars(made).update(bars, auto=made, autonotebook=made, notebook=made)
    else:
        vars(made).update(__getattr__=Plot(name, on_plot).__getattr__, __all__=[])
    return made


def unless_a_plot(show: Callable[[object], object]) -> Callable[[object], object]:
    return lambda value: None if isinstance(value, Plot) else show(value)


class Plot:
    """Anything that a plotting library holds or gives. `shape` is that of a grid of axes."""

    def __init__(self, name: str, on_plot: Callable[[], None], shape: tuple[int, ...] = ()) -> None:
        self._name, self._on_plot, self._shape = name, on_plot, shape

    def _another(self, *_ignored: object, shape: tuple[int, ...] = ()) -> "Plot":
        return Plot(self._name, self._on_plot, shape)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and name != "__version__":
            raise AttributeError(name)
        if self._name.startswith("IPython") and name == "get_ipython":
            return lambda: None
        if self._name.startswith("IPython") and self._name.endswith(".display"):
            if name == "display":
                return display
            if name == "clear_output":
                return lambda wait=False: None
        if self._shape:
            flat = self._another(shape=(prod(self._shape),))
            if name in ("flatten", "ravel", "reshape"):
                return lambda *_sizes: flat
            known = {"flat": flat, "shape": self._shape, "size": prod(self._shape)}
            known |= {"ndim": len(self._shape), "T": self._another(shape=self._shape[::-1])}
            if name in known:
                return known[name]
        return Plot(f"{self._name}.{name}", self._on_plot)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        library, function = self._name.partition(".")[0], self._name.rpartition(".")[2]
        if function in _READERS_OF_DATA or self._name.startswith("plotly.express.data."):
            problem = f"No module named '{library}' here, and {function}() needs the real one"
            raise ModuleNotFoundError(problem, name=library)
        self._on_plot()
        if function != "subplots":
            return self._another()
        axes = Plot(library, self._on_plot, _grid(*arguments[:2], **options))
        is_method = not self._name.endswith(("pyplot.subplots", "pylab.subplots"))
        return axes if is_method else (Plot(library, self._on_plot), axes)

    def __getitem__(self, index: object) -> "Plot":
        indices = index if isinstance(index, tuple) else (index,)
        sliced = zip(self._shape, indices, strict=False)
        kept = [len(range(size)[part]) for size, part in sliced if isinstance(part, slice)]
        return self._another(shape=(*kept, *self._shape[len(indices) :]))

    def __setitem__(self, index: object, value: object) -> None:
        pass

    def __len__(self) -> int:
        return self._shape[0] if self._shape else 0

    def __iter__(self) -> Iterator["Plot"]:
        count = len(self) or _names_to_fill(sys._getframe(1))
        return iter([self[number] for number in range(count)])

    def __bool__(self) -> bool:
        return True

    def __exit__(self, *exception: object) -> None:
        pass

    def __mro_entries__(self, _bases: object) -> tuple[type, ...]:
        return ()

    def __repr__(self) -> str:
        return "<not drawn>"

    def __format__(self, _style: str) -> str:
        return repr(self)

    __enter__ = __neg__ = __or__ = __and__ = __add__ = __radd__ = __sub__ = __rsub__ = _another
    __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _another


def _grid(
    nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **_style: Any
) -> tuple[int, ...]:
    return tuple(int(size) for size in (nrows, ncols) if size != 1 or not squeeze)


def _names_to_fill(frame: FrameType) -> int:
    """Three for `counts, edges, bars = plt.hist(x)`, and none for a loop."""
    operation, argument = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    return argument if dis.opname[operation] in ("UNPACK_SEQUENCE", "UNPACK_EX") else 0


class _Bar:
    """`tqdm`, with nothing to see."""

    def __init__(
        self, iterable: Any = None, desc: str = "", total: float | None = None, **options: Any
    ) -> None:
        self.iterable, self.desc, self.n = iterable, desc, options.get("initial", 0)
        self.total = len(iterable) if total is None and hasattr(iterable, "__len__") else total

    def __iter__(self) -> Iterator[Any]:
        items: Iterable[Any] = self.iterable
        for item in items:
            yield item
            self.n += 1

    def __len__(self) -> int:
        return len(self.iterable) if self.total is None else int(self.total)

    def __enter__(self) -> Self:
        return self

    def update(self, n: float = 1) -> None:
        self.n += n

    def reset(self, total: float | None = None) -> None:
        self.n, self.total = 0, self.total if total is None else total

    @staticmethod
    def write(s: str, file: Any = None, end: str = "\n", nolock: bool = False) -> None:
        print(s, file=file, end=end)

    def _nothing(self, *_arguments: object, **_options: object) -> None:
        pass

    __exit__ = close = clear = refresh = display = unpause = _nothing
    set_description = set_description_str = set_postfix = set_postfix_str = _nothing


def _range_bar(*bounds: int, **options: Any) -> _Bar:
    return _Bar(range(*bounds), **options)
