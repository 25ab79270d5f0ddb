"""The Chinese README gives the same commands, figures and links as the English one."""

import re

import pytest

from tests.support.messages import ROOT

PARTS = {
    "commands": r"(?:^|`)((?:make|py|pip|playwright|python|tensor-tutor) [^`#\n]*[^`#\s])",
    "figures": r"\d+(?:\.\d+)*",
    "links": r"\]\((docs/[^)]+)\)",
}


@pytest.mark.parametrize("part", PARTS)
def test_both_readmes_agree(part):
    english, chinese = (
        set(re.findall(PARTS[part], (ROOT / name).read_text(encoding="utf-8"), re.MULTILINE))
        for name in ("README.md", "README.zh.md")
    )
    assert english
    assert chinese == english
