"""Decides what a confined worker may read and import: its libraries, and never the course."""

import os
import sys
from collections.abc import Container, Iterator
from importlib.machinery import ModuleSpec, PathFinder
from os.path import dirname, realpath
from typing import Any

_TUTOR = dirname(dirname(dirname(realpath(__file__))))

_FOR_EVERYONE = ("numpy", "einops", "jaxtyping", "wadler_lindig", "typing_extensions")
_FOR_PYTORCH = (
    *("torch", "torchgen", "functorch", "nvidia", "triton", "optree", "opt_einsum"),
    *("sympy", "mpmath", "networkx", "jinja2", "markupsafe", "filelock", "fsspec"),
)
_SYSTEM_FILES = (
    *("/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/dev/urandom"),
    *("/proc/cpuinfo", "/sys/devices/system/cpu"),
)


class Libraries:
    """Also an import finder, for the packages that stay within reach."""

    def __init__(self, backend: str, standard: list[str], installed: list[str]) -> None:
        """`standard` and `installed` are the two parts of `sys.path`."""
        self._standard = standard
        names = _FOR_EVERYONE + (_FOR_PYTORCH if backend == "torch" else ())
        found = (PathFinder.find_spec(name, installed) for name in names)
        self._packages = {spec.name: spec for spec in found if spec}
        self._records = dict(_install_records(self._packages, installed))

        # The course may be installed inside any of these, and they inside the standard library.
        hidden = [dirname(_TUTOR), *map(realpath, installed)]
        hidden += [
            realpath(os.path.join(folder, name))
            for folder in filter(os.path.isdir, standard)
            for name in os.listdir(folder)
            if name.endswith("-packages")
        ]
        self.browsable = standard
        self.readable = {*_SYSTEM_FILES, _TUTOR, *self._package_paths(), *self._records.values()}
        folders = {*standard, *_shared_library_folders()}
        self.roots = self.readable | folders
        """A few paths that cover all of `readable`, and perhaps the course too."""
        for folder in folders:
            self.readable.update(_without(realpath(folder), hidden))

    def _package_paths(self) -> Iterator[str]:
        for spec in self._packages.values():
            for folder in spec.submodule_search_locations or ():
                yield folder
                # Where a wheel keeps the shared libraries that it bundles.
                yield f"{folder}.libs"
            if spec.origin:
                yield spec.origin
            if spec.cached:
                yield spec.cached

    def hide_the_rest(self) -> None:
        """Make other packages look absent, which is clearer than their being unreadable."""
        sys.path[:] = self._standard
        sys.meta_path.append(self)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return self._packages.get(name)

    def find_distributions(self, context: Any = None) -> list[Any]:
        """Tells `importlib.metadata` the versions of those packages."""
        from importlib.metadata import Distribution  # Whoever asks has imported it already.

        wanted = (getattr(context, "name", None) or "").lower().replace("-", "_")
        return [Distribution.at(at) for name, at in self._records.items() if wanted in ("", name)]


def _install_records(names: Container[str], installed: list[str]) -> Iterator[tuple[str, str]]:
    """Each package's `.dist-info` folder, with the one that takes precedence last."""
    for folder in filter(os.path.isdir, reversed(installed)):
        for entry in os.listdir(folder):
            name = entry.partition("-")[0].lower()
            if entry.endswith(".dist-info") and name in names:
                yield name, os.path.join(folder, entry)


def _shared_library_folders() -> set[str]:
    """Where the libraries behind modules such as `zlib` and `sqlite3` live."""
    with open("/proc/self/maps", encoding="utf-8", errors="replace") as maps:
        loaded = {line.split(maxsplit=5)[-1].strip() for line in maps}
    system = ("libc.so", "libc-", "ld-musl")
    folders = {dirname(path) for path in loaded if os.path.basename(path).startswith(system)}
    if sys.base_prefix != "/usr":
        folders.add(os.path.join(sys.base_prefix, "lib"))
    return folders


def _without(path: str, hidden: list[str]) -> list[str]:
    """Paths that cover `path` but nothing hidden. Landlock has no way to make an exception."""
    if path in hidden:
        return []
    inside = os.path.join(path, "")
    if not any(folder.startswith(inside) for folder in hidden) or not os.path.isdir(path):
        return [path]
    kept = []
    with os.scandir(path) as entries:
        for entry in entries:
            # Landlock judges a link by its target, which is either kept as well or not wanted.
            if entry.is_file(follow_symlinks=False):
                kept.append(entry.path)
            elif entry.is_dir(follow_symlinks=False):
                kept += _without(entry.path, hidden)
    return kept
