"""Every operation. Importing a module registers the operations that it defines."""

# ruff: noqa: F401
from . import (
    arithmetic,
    binary,
    choosing,
    closeness,
    copies,
    extremes,
    gradients,
    histograms,
    indexing,
    norms,
    protocols,
    queries,
    reductions,
    reshaping,
    scans,
    searching,
    sorting,
    statistics,
    unary,
    unary_options,
    views,
)
