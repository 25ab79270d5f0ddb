"""Every operation. Importing a module registers the operations that it defines."""

# ruff: noqa: F401
from . import (
    copies,
    gradients,
    indexing,
    protocols,
    queries,
    reshaping,
    views,
)
