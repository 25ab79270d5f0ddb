"""Grading 3,000 submissions beside 300: is the time linear, and the memory flat?"""

from collections.abc import Iterator

from benchmarks.measuring import MB, Result, within
from benchmarks.submissions import grade_class

SMALL, LARGE = 300, 3000
LEEWAY = 1.15


def measure() -> Iterator[Result]:
    small, large = grade_class(SMALL), grade_class(LARGE)
    each = (large.seconds / LARGE, small.seconds / SMALL)
    yield within(f"time a submission, {LARGE} against {SMALL}", *each, LEEWAY)
    growth = large.peak_memory / small.peak_memory
    found = f"{growth:.2f}× ({large.peak_memory // MB} MB against {small.peak_memory // MB} MB)"
    yield Result("peak memory", f"within {LEEWAY}×", found, growth <= LEEWAY)
