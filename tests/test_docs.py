"""Every Python example in the manual runs, and every link in it leads somewhere."""

import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def examples():
    """Each with what it prints, if a `text` block follows it at once."""
    for page in PAGES:
        for block, after in pairwise([*tokens_of(page), None]):
            if block.info == "python":
                printed = after.content if after and after.info == "text" else None
                yield pytest.param(page, block.content, printed, id=f"{page.name}:{block.map[0]}")


@pytest.mark.parametrize(("page", "source", "printed"), list(examples()))
def test_an_example_runs(page, source, printed, runner, tmp_path):
    if "tensor_tutor" in source:
        # A page that shows a file in full may go on to read it.
        shown = next((block.content for block in tokens_of(page) if block.info == "yaml"), "")
        for name in re.findall(r'"([\w-]+\.yaml)"', source):
            (tmp_path / name).write_text(shown, encoding="utf-8")
        environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
        options = {"cwd": tmp_path, "env": environment, "encoding": "utf-8"}
        ran = subprocess.run([sys.executable, "-c", source], capture_output=True, **options)
        assert ran.returncode == 0, ran.stderr
    else:
        # A learner's program. A comment names the error that it is meant to end with.
        ran, expected = runner.run(source), re.search(r"# (\w+Error)", source)
        assert (ran.error and ran.error.type) == (expected and expected[1]), ran.error
    assert printed in (None, ran.stdout)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    links = (child for block in tokens_of(page) for child in block.children or ())
    for link in (child.attrs["href"] for child in links if child.type == "link_open"):
        file, _hash, anchor = link.partition("#")
        if "://" in file:
            continue
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            blocks = pairwise(tokens_of(target))
            titles = (text.content for mark, text in blocks if mark.type == "heading_open")
            slugs = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            assert anchor in slugs, link
