"""The lesson that docs/authoring.md shows, as files."""

import re

from tests.support.server import ROOT

MANUAL = (ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
ENGLISH = re.search(r"````markdown\n(.*?)````", MANUAL, re.DOTALL)[1]
CHINESE = re.search(r"\n```markdown\n(.*?)```", MANUAL, re.DOTALL)[1]


def write_manuals_lesson(course):
    folder = course / "01-turning"
    folder.mkdir(parents=True)
    (folder / "en.md").write_text(ENGLISH, encoding="utf-8")
    (folder / "zh.md").write_text(CHINESE, encoding="utf-8")
    return folder
