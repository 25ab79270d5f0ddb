"""Answers a program's imports of plotting libraries and progress bars with stand-ins."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from types import FrameType, ModuleType
from typing import Any

from tensor_tutor.tutor.runner.worker.program import FILENAME
from tensor_tutor.tutor.trace.patches import Patches

_LIBRARIES = frozenset(
    {"matplotlib", "matplotlib_inline", "mpl_toolkits", "pylab", "seaborn", "plotly", "bokeh"}
    | {"altair", "graphviz", "torchviz", "IPython", "tqdm"}
)
_IMPORTERS = ("importlib", "_frozen_importlib", "tensor_tutor.tutor.trace")
_NEEDS_A_BROWSER = "tqdm.notebook"
_FIRST_FIGURE = "matplotlib.backends.backend_agg"
"""The real matplotlib imports this when it makes a figure with no window."""


class Plots:
    """An import finder and loader. With `prefer_installed`, it stands in only for what is absent.

    `on_plot` hears of each plot that nobody will see, and whether a real library made it.
    """

    def __init__(
        self, patches: Patches, on_plot: Callable[[bool], None], *, prefer_installed: bool
    ) -> None:
        self._patches = patches
        self._on_plot = on_plot
        self._prefer_installed = prefer_installed
        self._standing_in: set[str] = set()
        if not prefer_installed and "tqdm" in sys.modules:
            # PyTorch has loaded a part of it, and a confined worker cannot read the rest.
            for name in [name for name in sys.modules if name.partition(".")[0] == "tqdm"]:
                patches.callback(sys.modules.__setitem__, name, sys.modules.pop(name))
        sys.meta_path.insert(0, self)
        patches.callback(self._withdraw)

    def _withdraw(self) -> None:
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]
        for name in self._standing_in:
            sys.modules.pop(name, None)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] not in _LIBRARIES:
            return None
        if self._stands_in_for(name):
            loader: Any = self
            return ModuleSpec(name, loader, is_package=True)
        if name == _FIRST_FIGURE:
            self._on_plot(True)
        return None

    def _stands_in_for(self, name: str) -> bool:
        if "." in name and name != _NEEDS_A_BROWSER:
            return name.partition(".")[0] in self._standing_in
        # A library that looks for one of these has its own way to do without.
        if not _is_programs_import(sys._getframe(2)):
            return False
        return not (self._prefer_installed and PathFinder.find_spec(name)) or "." in name

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        from tensor_tutor.tutor.runner.worker import stand_ins

        if not self._standing_in:
            self._patches.set(sys, "displayhook", stand_ins.unless_a_plot(sys.displayhook))
        self._standing_in.add(spec.name)
        return stand_ins.module(spec.name, lambda: self._on_plot(False))

    def exec_module(self, module: ModuleType) -> None:
        """There is nothing in it to run."""


def _is_programs_import(frame: FrameType | None) -> bool:
    while frame and frame.f_globals.get("__name__", "").startswith(_IMPORTERS):
        frame = frame.f_back
    return frame is not None and frame.f_code.co_filename == FILENAME
