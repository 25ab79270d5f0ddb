"""Our modules and style sheets inside one page, which then needs no server and no folder.

The browser links the modules itself, by an import map. A module in a `data:` address has no
folder, so each of its relative imports is given as a path in `web`, which the map knows.
"""

import base64
import json
import posixpath
from collections.abc import Iterator
from functools import cache

from pygments.lexers.css import CssLexer
from pygments.lexers.javascript import JavascriptLexer
from pygments.token import Comment, String, is_token_subtype

from .files import browser_files, plotly_script


@cache
def scripts(entry: str) -> str:
    """The elements that run plotly.js, and then the module at this path in `web`."""
    addresses = {name: _address(source.encode()) for name, source in modules(entry).items()}
    # Neither text can then end its element. In plotly.js both stand only inside strings.
    plotly = (
        plotly_script().decode().replace("</script", r"\x3C/script").replace("<!--", r"\x3C!--")
    )
    return (
        f"<script>{plotly}</script>"
        f'<script type="importmap">{json.dumps({"imports": addresses})}</script>'
        f'<script type="module">import "{entry}";</script>'
    )


def modules(entry: str) -> dict[str, str]:
    """A module and all that it needs, by their paths in `web`, each after those it imports."""
    found: dict[str, str] = {}
    seen = set()

    def add(name: str) -> None:
        if name not in seen:
            seen.add(name)
            source, imported = _with_mapped_imports(name)
            for other in imported:
                add(other)
            found[name] = source

    add(entry)
    return found


def style(sheet: str) -> str:
    return f"<style>{rules(sheet)}</style>"


@cache
def rules(sheet: str) -> str:
    """The sheet at this path in `web`, with those that it imports."""
    return "".join(_rules(sheet))


def _with_mapped_imports(name: str) -> tuple[str, list[str]]:
    parts: list[str] = []
    imported: list[str] = []
    before = ["", ""]
    for _at, kind, text in JavascriptLexer().get_tokens_unprocessed(_source(name)):
        is_import = before[-1] in ("from", "import") or before[-2:] == ["import", "("]
        if is_import and kind in (String.Double, String.Single):
            imported.append(_beside(name, text))
            parts.append(f'"{imported[-1]}"')
        else:
            parts.append(text)
        if text.strip() and not is_token_subtype(kind, Comment):
            before = [before[-1], text]
    return "".join(parts), imported


def _rules(name: str) -> Iterator[str]:
    tokens = CssLexer().get_tokens_unprocessed(_source(name))
    for _at, _kind, text in tokens:
        if text != "@":
            yield text
            continue
        _at, _kind, word = next(tokens)
        if word == "import":
            for _at, kind, part in tokens:
                if is_token_subtype(kind, String):
                    yield from _rules(_beside(name, part))
                elif part == ";":
                    break
        else:
            yield text + word


def _source(name: str) -> str:
    return browser_files()[name].decode()


def _beside(name: str, quoted: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), quoted.strip("\"'")))


def _address(script: bytes) -> str:
    return "data:text/javascript;base64," + base64.b64encode(script).decode()
