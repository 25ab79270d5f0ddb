"""Modules and sheets inside one page, and what every sheet owes to older browsers."""

import re

from tensor_tutor.visual import offline
from tests.support.server import ROOT

FILES = {
    "a/main.js": """
        // import { gone } from "./gone.js";
        import {
          two,
        } from '../b/two.js';
        import "./effect.js";
        const { three } = await import("./three.js");
        document.title = [window.one, two, three, 'from "./here.js"', Array.from("./")].join(" ");
    """,
    "a/effect.js": "window.one = 1;",
    "a/three.js": "export const three = 3;",
    "a/unused.js": "",
    "b/two.js": 'import "../a/effect.js"; export { two } from "./three.js";',
    "b/three.js": "export const two = 2;",
    "a/main.css": '/* @import url("gone.css"); */ @import url("../b/b.css"); body { top: 1px }',
    "b/b.css": "@import 'c.css'; @media (min-width: 1px) { body { left: 2px } }",
    "b/c.css": "body { right: 3px }",
}


def test_every_kind_of_import_works_and_other_text_is_left_alone(browser, monkeypatch, tmp_path):
    monkeypatch.setattr(offline, "browser_files", lambda: {n: t.encode() for n, t in FILES.items()})
    monkeypatch.setattr(
        offline, "plotly_script", lambda: b'window.Plotly = "<!--<script></script>"'
    )
    html = offline.style("a/main.css") + offline.scripts("a/main.js")
    assert "unused" not in html
    file = tmp_path / "page.html"
    file.write_text(html + "<body>", encoding="utf-8")
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(file.as_uri())
        page.wait_for_function("document.title")
        assert page.title() == '1 2 3 from "./here.js" .,/'
        assert page.evaluate("Plotly") == "<!--<script></script>"
        sides = "['top', 'left', 'right'].map((side) => getComputedStyle(document.body)[side])"
        assert page.evaluate(sides) == ["1px", "2px", "3px"]


def declarations(css, value):
    return {
        (" ".join(selector.split()), name)
        for selector, body in re.findall(r"([^{}]+)\{([^{}]*)\}", css)
        for name in re.findall(rf"([\w-]+):[^;]*{value}", body)
    }


def test_each_use_of_light_dark_has_a_fallback():
    sheets = [sheet for folder in ("hosts", "visual") for sheet in (ROOT / folder).rglob("*.css")]
    assert sheets
    for sheet in sheets:
        css = re.sub(r"/\*.*?\*/", "", sheet.read_text(encoding="utf-8"), flags=re.DOTALL)
        css = re.sub(r"@import [^;]*;", "", css)
        modern, _, older = css.partition("@supports not (color: light-dark(#000, #fff)) {")
        assert declarations(modern, r"light-dark\(") <= declarations(older, ""), sheet.name
