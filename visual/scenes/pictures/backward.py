"""A backward pass: the graph from its root down, with gradients flowing into `.grad`."""

from collections.abc import Sequence

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import GraphNode, Value
from tensor_tutor.tutor.trace.window import ABSENT

from ..board import Board
from ..model import Cell, Line, Point, TextRun, Window
from ..text import BODY, SMALL, by_dim, cell_font, cell_value, short_name, whole_value
from ..tones import TONES

_MOST_NODES = 12
_MOST_CELLS = 6
_TURN = 0.75
_PADDING = 0.2


def draw(board: Board) -> None:
    graph = board.step.graph
    shown = _shown(graph)
    depths = dict.fromkeys(shown, 0)
    for number in shown:
        for below in graph[number].next:
            if below in depths:
                depths[below] = max(depths[below], depths[number] + 1)
    last = max(depths.values()) + 1
    fed = {below for number in shown for below in graph[number].next}
    depths |= {number: last for number in shown[1:] if number not in fed}
    pieces: dict[int, int] = {}
    for depth in sorted(set(depths.values())):
        board.middle.append([])
        if depth == last:
            text = _("⋯ {count} more nodes ⋯").format(count=len(graph) - len(shown))
            board.write(board.note(board.middle[-1]), [TextRun(text, "muted")], BODY, prose=True)
            board.middle.append([])
        for number in shown:
            if depths[number] == depth:
                pieces[number] = board.note(board.middle[-1])
                _node(board, graph[number], pieces[number], depth, number % TONES)
    for number, piece in pieces.items():
        start = depths[number] * _TURN + 0.3
        for below in dict.fromkeys(graph[number].next):
            if below in pieces:
                tail = Point(piece, board.size(piece)[0] / 2, board.size(piece)[1])
                tip = Point(pieces[below], board.size(pieces[below])[0] / 2, 0.0)
                enter = Window(start, depths[below] * _TURN)
                board.lines.append(Line(tail, tip, "curve", "accent", True, enter=enter))


def _shown(graph: Sequence[GraphNode]) -> list[int]:
    """All of a small graph; of a large one, the nodes nearest the root and the first leaves."""
    if len(graph) <= _MOST_NODES:
        return list(range(len(graph)))
    leaves = [number for number, node in enumerate(graph) if not node.next][: _MOST_NODES // 3]
    return sorted({*range(_MOST_NODES // 2), *leaves})


def _node(board: Board, node: GraphNode, piece: int, depth: int, tone: int) -> None:
    name = short_name(node.label, 18)
    title = [TextRun(name + " " * bool(name), "strong"), *by_dim(node.shape)]
    board.label(Point(piece, _PADDING, 0.4), title, BODY)
    board.label(Point(piece, _PADDING, 0.8), [TextRun(short_name(node.name), "muted")], SMALL)
    left, start = board.size(piece)[0] + 0.3, depth * _TURN
    rows = [(_("gradient"), "muted", node.gradient), (".grad", "accent", node.stored)]
    if node.gradient == node.stored:
        del rows[0]
    y = 0.62
    for caption, ink, values in rows:
        if values:
            enter = Window(start, start + 0.4)
            label = board.label(Point(piece, left, y), [TextRun(f"{caption:>8}", ink)], SMALL)
            label.enter = enter
            at = Point(piece, left + 1.95, y)
            if ABSENT in values:
                values = values[:1]
                note = [TextRun(_("values not computed"), "muted")]
                board.label(at, note, SMALL, prose=True).enter = enter
            else:
                _values(board, values, at, tone, enter)
            board.sentences.append(f"{name} {caption}: {', '.join(map(whole_value, values[:24]))}.")
            y, start = y + 1.0, start + 0.4
    board.reach(piece, board.size(piece)[0] + _PADDING, max(y - 0.38, 1.24))
    corner = Point(piece, *board.size(piece))
    board.lines.append(Line(Point(piece, 0.0, 0.0), corner, "card", "muted"))


def _values(board: Board, values: Sequence[Value], at: Point, tone: int, enter: Window) -> None:
    shown = values[:_MOST_CELLS]
    font = cell_font(map(cell_value, shown))
    for count, value in enumerate(shown):
        cell = Cell(at._replace(x=at.x + count), cell_value(value), font, tone, enter=enter)
        cell.value = whole_value(value)
        board.cell(cell)
    if len(values) > len(shown):
        board.label(at._replace(x=at.x + len(shown) - 0.4), [TextRun("⋯", "muted")]).enter = enter
