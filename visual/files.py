"""The files that a browser needs: our modules and style sheets, and the installed plotly.js."""

from functools import cache
from importlib.resources import files
from pathlib import Path

PLOTLY = "stage/plotly.min.js"

WEB = Path(__file__).with_name("web")
ICON = WEB / "icon.svg"

_FOLDERS = ("cards", "phone", "stage", "talk")


@cache
def browser_files() -> dict[str, bytes]:
    """By their path in `web`, such as `stage/player.js`."""
    paths = sorted(path for folder in _FOLDERS for path in (WEB / folder).iterdir())
    return {
        path.relative_to(WEB).as_posix(): path.read_bytes()
        for path in paths
        if path.suffix in (".js", ".css")
    }


def plotly_script() -> bytes:
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
