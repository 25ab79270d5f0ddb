"""The stage's own words, in the reader's language. The browser fills in the named fields."""

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Effect


def badge(effect: Effect) -> str:
    return {
        "create": _("new tensor"),
        "compute": _("new tensor"),
        "view": _("view"),
        "same": _("same tensor"),
        "copy": _("copy"),
        "write": _("in place"),
        "read": _("check"),
        "error": _("error"),
    }[effect]


def interface() -> dict[str, str]:
    return {
        "picture": _("Picture. The arrow keys move from cell to cell, and Enter chooses one."),
        "code": _("Code"),
        "play": _("Play"),
        "pause": _("Pause"),
        "replay": _("Replay"),
        "previous": _("Previous step"),
        "next": _("Next step"),
        "scrub": _("Position in the program"),
        "speed": _("Speed"),
        "save": _("Save this step as {format}"),
        "step": _("step {step} of {steps}"),
        "unrecorded": _("{count} more steps ran unrecorded"),
        "names": _("Names"),
        "inside": _("Names inside {scope}"),
        "new": _("new"),
        "rebound": _("rebound"),
        "mutated": _("mutated"),
        "output": _("Output"),
        "line": _("line {line}"),
        "noSteps": _("No tensor operation ran, so there is nothing to draw."),
        "loading": _("Drawing…"),
        "hint": _("Point at a cell to find it. Click to follow it back."),
        "hintStill": _("Point at a cell to find it in memory."),
        "livesIn": _("slot {slot} of storage {storage}"),
        "readBy": _("read by {cells}"),
        "unread": _("no tensor here reads it"),
        "madeFrom": _("from {cells}"),
        "trail": _("Its path:"),
        "release": _("Stop following"),
        "grid": _("Grid"),
        "solid": _("3-D"),
        "image": _("Image"),
        "axes": _("Axes"),
        "hintAxes": _("Point at an axis to follow it. Click to go to the step that made it."),
        "views": _("Kind of picture"),
        "shapes": _("Layers"),
        "takes": _("takes"),
        "gives": _("gives"),
        "stepOver": _("Over"),
        "stepOverAbout": _("Step over the next layer, to its result"),
        "stepInto": _("Into"),
        "stepIntoAbout": _("Step into this layer"),
        "wholeTable": _("All columns"),
        "wholeTableAbout": _("Show the whole table in place of the picture"),
        "dim": _("dim {dim}"),
        "turn": _("Drag, or use the arrow keys, to turn it."),
    }
