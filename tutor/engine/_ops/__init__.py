"""Every operation, a family to a folder. Importing a module registers what it defines."""

# ruff: noqa: F401
from .autograd import gradients
from .creation import constants, data, exchange, legacy, ranges
from .elementwise import arithmetic, binary, choosing, closeness, unary, unary_options
from .indexing import advanced, basic, gathering, scattering
from .inspection import callbacks, placement, printing, protocols, queries
from .matrices import (
    added_products,
    contractions,
    distances,
    einsum,
    products,
    singular,
    solving,
    triangular,
)
from .memory import complex_views, copies, relayout, reshaping, storages, views
from .moving import diagonals, joining, rearranging, splitting
from .reductions import extremes, histograms, scans, searching, softmax, sorting, statistics, totals
from .sampling import draws, fills
