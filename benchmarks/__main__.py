"""Measure the speed targets, and say of each whether it is met. Status 1 means that one is not."""

import argparse
import os
import platform
from collections.abc import Iterator
from importlib import import_module

import psutil

from benchmarks.measuring import NotMeasured, Result

NAMES = (
    *("cold", "real_sizes", "training", "picture", "animation", "add", "sums", "views", "loops"),
    *("notebook", "checking", "grading", "batch", "hall", "room", "soak", "site", "pytorch_runs"),
)
_VERDICTS = {True: "met", False: "MISSED", None: "-"}


def _results(name: str) -> Iterator[Result]:
    try:
        yield from import_module(f"benchmarks.{name}").measure()
    except NotMeasured as reason:
        yield Result("NOT MEASURED", "", str(reason), False)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(NAMES)}; by default, all")
    names = parser.parse_args().names or NAMES
    if unknown := [name for name in names if name not in NAMES]:
        parser.error(f"there is no {unknown[0]}: choose from {', '.join(NAMES)}")
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{system}, Python {platform.python_version()}")
    missed = False
    for name in names:
        print(f"\n{name} (load average {psutil.getloadavg()[0]:.1f})", flush=True)
        for what, target, found, met in _results(name):
            goal = f" [target: {target}]" if target else ""
            print(f"  {_VERDICTS[met]:<6}  {what}: {found}{goal}", flush=True)
            missed |= met is False
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
