"""Tells the cell of a notebook that has a mistake from those that only miss its results."""

import re

from ..i18n import _
from ..trace.model import Failure, Trace

# A cell with a syntax error has no tree to search.
_BINDS = (
    r"(?m)(?:\b(?:def|class|as)\s+{name}\b|^\s*(?:from\s+\S+\s+)?import\b.*\b{name}\b"
    r"|\bfor\s[\w, ()]*\b{name}\b[\w, ()]*\sin\b|(?:^|;)[\w,* \t]*\b{name}\b[\w,* ]*(?::.*)?=(?!=))"
)


def missed_result(trace: Trace, failure: Failure) -> str | None:
    """Why a name is missing, if an earlier cell would have made it had that not failed."""
    missing = re.match(r"name '(\w+)' is not defined", failure.message)
    if failure.type != "NameError" or not missing:
        return None
    lines = trace.source.split("\n")
    for earlier in trace.failures[: trace.failures.index(failure)]:
        if cell := trace.locate(earlier.line or 0).cell:
            stop = trace.parts[cell].line - 1 if cell < len(trace.parts) else None
            text = "\n".join(lines[trace.parts[cell - 1].line - 1 : stop])
            if re.search(_BINDS.format(name=missing[1]), text):
                why = _("`{name}` was never made, because cell {cell} failed. Mend that one first.")
                return why.format(name=missing[1], cell=cell)
    return None
