"""HTML that needs no script, style sheet or kernel: what a saved notebook shows."""

from html import escape
from urllib.parse import quote

from tensor_tutor.visual import markup
from tensor_tutor.visual.scenes.model import Scene
from tensor_tutor.visual.svg import svg_of

# A notebook may be light or dark, so these read on both.
_TONES = {"right": "#1a9c6e", "wrong": "#e0443e", "warning": "#d08a16", "plain": "#8a909c"}
_WIDTH = 860


def image(scene: Scene) -> str:
    """GitHub and an untrusted notebook drop an `svg` element, but keep it as an image."""
    # With single quotes in the markup, the saved JSON has nothing to escape.
    svg = svg_of(scene, _WIDTH).replace("'", "&#39;").replace('"', "'")
    address = "data:image/svg+xml," + quote(svg, safe=" '=:/;,.()<>-").replace("<", "%3C")
    style = "max-width:100%;margin:6px 0;border:1px solid #e2e0ea;border-radius:10px"
    return f'<img alt="{escape(scene.description)}" style="{style}" src="{address}">'


def notice(mood: markup.Mood, title: str, html: str) -> str:
    tone = _TONES[mood]
    style = f"margin:8px 0;padding:8px 14px;border-left:3px solid {tone};background-color:{tone}14"
    body = html.replace("<p>", '<p style="margin:4px 0">')
    return f'<div style="{style}"><b style="color:{tone}">{escape(title)}</b>{body}</div>'


def code(source: str) -> str:
    return f'<pre style="margin:6px 0;background:none"><code>{escape(source)}</code></pre>'
