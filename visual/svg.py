"""A scene at rest as a plain SVG picture, for pages that run no script."""

import re
from functools import cache
from html import escape
from math import atan2, cos, pi, sin
from pathlib import Path

from .scenes.model import CELL, Arrangement, Bar, Cell, Label, Line, Point, Ribbon, Scene, TextRun

_UNIT = 44
_THEME = Path(__file__).with_name("web") / "stage" / "theme.css"
_MONO = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
_SANS = "system-ui, 'PingFang SC', 'Microsoft YaHei', sans-serif"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def svg_of(scene: Scene, width: int = 760) -> str:
    """In the light theme, arranged for about `width` pixels. It scales down with its page."""
    fitting = [each for each in scene.arrangements if each.width * _UNIT <= width]
    arrangement = min(fitting or scene.arrangements[:1], key=lambda each: each.height)
    across, down = round(arrangement.width * _UNIT), round(arrangement.height * _UNIT)
    lines = [line for line in scene.lines if line.leave is None]
    marks = [_ribbon(ribbon, scene.bars, arrangement) for ribbon in scene.ribbons]
    marks += [_bar(bar, arrangement) for bar in scene.bars]
    marks += [_line(line, arrangement) for line in lines if line.shape != "arc"]
    marks += [_cell(cell, arrangement) for cell in scene.cells]
    marks += [_line(line, arrangement) for line in lines if line.shape == "arc"]
    marks += [_label(label, arrangement) for label in scene.labels]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {across} {down}" '
        f'width="{across}" style="max-width:100%;white-space:pre" font-family="{_MONO}" '
        f'text-anchor="middle" fill="{_colour("text")}"><desc>{_text(scene.description)}</desc>'
        f'<rect width="100%" height="100%" fill="{_colour("card")}"/>{"".join(marks)}</svg>'
    )


@cache
def _colour(name: str) -> str:
    """The stage's style sheet gives the light theme's colours first."""
    return str(re.findall(rf"--tt-{name}: (#\w+)", _THEME.read_text(encoding="utf-8"))[0])


def _text(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))


def _spot(point: Point, arrangement: Arrangement) -> tuple[float, float]:
    x, y = arrangement.origins[point.piece]
    return round((x + point.x) * _UNIT, 1), round((y + point.y) * _UNIT, 1)


def _words(x: float, middle: float, font: float, inner: str, extra: str = "") -> str:
    size = font * _UNIT
    return (
        f'<text x="{x}" y="{middle + 0.35 * size:.1f}" font-size="{size:.1f}"{extra}>{inner}</text>'
    )


def _cell(cell: Cell, arrangement: Arrangement) -> str:
    (x, y), side = _spot(cell.at, arrangement), CELL * _UNIT
    edge = _colour("text" if cell.look == "marked" else f"edge{cell.tone}")
    looks = {"marked": ' stroke-width="2"', "ghost": ' fill-opacity=".3" stroke-dasharray="4 3"'}
    drawn = (
        f'<rect x="{x - side / 2:.1f}" y="{y - side / 2:.1f}" width="{side:.1f}" '
        f'height="{side:.1f}" rx="6" fill="{_colour(f"tone{cell.tone}")}" stroke="{edge}"'
        f"{looks.get(cell.look, '')}/>"
    )
    rows = cell.text.split("\n")
    for count, row in enumerate(rows):
        drop = (count - (len(rows) - 1) / 2) * 1.3 * cell.font * _UNIT
        drawn += _words(x, y + drop, cell.font, _text(row))
    return f'<g opacity=".35">{drawn}</g>' if cell.look == "faded" else drawn


def _bar(bar: Bar, arrangement: Arrangement) -> str:
    x, y = _spot(bar.at, arrangement)

    def rectangle(ink: str, left: float, top: float, width: float, down: float, more: str) -> str:
        return (
            f'<rect x="{x + left * _UNIT:.1f}" y="{y + top * _UNIT:.1f}" fill="{_colour(ink)}" '
            f'width="{width * _UNIT:.1f}" height="{down * _UNIT:.1f}"{more}/>'
        )

    edge = _colour("bad" if bar.look == "clash" else f"edge{bar.tone}")
    looks = {"clash": ' stroke-width="2.4"', "ghost": ' fill-opacity=".3" stroke-dasharray="4 3"'}
    outline = f' rx="6" stroke="{edge}"{looks.get(bar.look, "")}'
    drawn = rectangle("card", 0, 0, bar.width, bar.height, ' rx="6"')
    drawn += rectangle(f"tone{bar.tone}", 0, 0, bar.width, bar.height, outline)
    drawn += "".join(rectangle(*patch, ' rx="3"') for patch in bar.patches)
    for text, ink, font, drop in bar.texts:
        at = Point(bar.at.piece, bar.at.x + bar.width / 2, bar.at.y + drop)
        drawn += _label(Label(at, [TextRun(text, ink)], font, centred=True), arrangement)
    return drawn


def _ribbon(ribbon: Ribbon, bars: list[Bar], arrangement: Arrangement) -> str:
    (x0, y0), (x1, y1) = _spot(ribbon.start, arrangement), _spot(ribbon.end, arrangement)
    bend = _spot(ribbon.bend, arrangement)[1] if ribbon.bend else y0
    right0, right1 = (round(x + w * _UNIT, 1) for x, w in zip((x0, x1), ribbon.widths, strict=True))
    upper, lower = (round(bend + (y1 - bend) * n / 3, 1) for n in (1, 2))
    # Its ends lie under the bars, to fill their round corners.
    tuck = 6 if ribbon.target is not None else 0
    path = (
        f"M{x0},{y0 - 6:.1f}V{bend}C{x0},{upper} {x1},{lower} {x1},{y1}v{tuck}H{right1}v{-tuck}"
        f"C{right1},{lower} {right0},{upper} {right0},{bend}V{y0 - 6:.1f}Z"
    )
    fill = _colour(f"edge{bars[ribbon.source].tone}")
    return f'<path d="{path}" fill="{fill}" fill-opacity="{0.15 if ribbon.faint else 0.3}"/>'


def _label(label: Label, arrangement: Arrangement) -> str:
    spans = "".join(
        f'<tspan fill="{_colour(ink)}" font-weight="{400 if ink in ("text", "muted") else 700}">'
        f"{_text(text)}</tspan>"
        for text, ink in label.runs
    )
    extra = ' xml:space="preserve"' + ("" if label.centred else ' text-anchor="start"')
    extra += f' font-family="{_SANS}"' if label.prose else ""
    return _words(*_spot(label.at, arrangement), label.font, spans, extra)


def _line(line: Line, arrangement: Arrangement) -> str:
    (x0, y0), (x1, y1) = _spot(line.start, arrangement), _spot(line.end, arrangement)
    ink = _colour("rule" if line.shape == "card" else line.ink)
    if line.shape in ("box", "card", "frame"):
        ground = _colour("pane") if line.shape == "card" else "none"
        size = f'width="{x1 - x0:.1f}" height="{y1 - y0:.1f}"'
        return f'<rect x="{x0}" y="{y0}" {size} rx="7" fill="{ground}" stroke="{ink}"/>'
    x, y = round((x0 + x1) / 2, 1), round((y0 + y1) / 2 - 2 * line.rise * _UNIT, 1)
    bend = f"C{x0},{y} {x1},{y}" if line.shape == "curve" else f"Q{x},{y}"
    drawn = f'<path d="M{x0},{y0}{bend} {x1},{y1}" fill="none" stroke="{ink}" stroke-width="1.7"/>'
    if line.arrow:
        heading = pi / 2 if line.shape == "curve" else atan2(y1 - y, x1 - x)
        barbs = "".join(
            f"L{x1 - 10 * cos(heading + turn):.1f},{y1 - 10 * sin(heading + turn):.1f}"
            for turn in (0.45, -0.45)
        )
        drawn += f'<path d="M{x1},{y1}{barbs}Z" fill="{ink}"/>'
    return drawn
