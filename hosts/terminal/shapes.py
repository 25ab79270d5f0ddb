"""`tensor-tutor run --shapes`: the shape table, for a person or as JSON."""

from tensor_tutor.hosts.terminal import terminal
from tensor_tutor.hosts.terminal.places import Places
from tensor_tutor.tutor.axes import Axes, names
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.shapes import FAILED_MARK, table_of, table_text
from tensor_tutor.tutor.trace.model import Trace


def show_shapes(trace: Trace) -> None:
    table = table_of(trace)
    if not table.rows:
        terminal.say(_("No module was called, so there is no shape table."), "cyan")
        return
    for line in table_text(table).split("\n"):
        terminal.say(line, "red" if line.startswith(FAILED_MARK) else None)


def shapes_json(trace: Trace, places: Places) -> dict[str, object]:
    def tensors(shapes: tuple[Axes, ...]) -> list[dict[str, object]]:
        return [{"shape": [axis.size for axis in axes], "axes": names(axes)} for axes in shapes]

    table = table_of(trace)
    rows = [
        {
            **places.fields(row.line),
            "name": row.name,
            "type": row.type,
            "parent": row.parent,
            "inputs": tensors(row.inputs),
            "outputs": tensors(row.outputs),
            "parameters": row.parameters,
            "bytes": row.nbytes,
            "failed": row.failed,
            "note": row.problem or row.arithmetic or None,
        }
        for row in table.rows
    ]
    return {"rows": rows, "parameters": table.parameters, "bytes": table.nbytes}
