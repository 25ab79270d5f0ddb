"""The shape table: a model's layers as a tree, with what went into and came out of each.

    table = table_of(trace)       # plain data; `table.rows` is empty if no module was called
    table_text(table)             # for a terminal

`visual/shape_table.py` has its forms for a page and for the stage.
"""

from .model import Row, Table
from .table import table_of
from .text import FAILED_MARK, table_text

__all__ = ["FAILED_MARK", "Row", "Table", "table_of", "table_text"]
