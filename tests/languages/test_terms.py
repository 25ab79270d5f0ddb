"""The Chinese keeps to the terms that textbooks use, one for each idea."""

import re

import pytest

from tests.support.server import ROOT

INSTEAD = {
    "就地": "原地",
    "合并掉": "归约掉",
    "阅读顺序|读取顺序": "行优先顺序",
    "来历": "计算历史",
    "叶子(?!张量)": "叶子张量",
    "要求梯度": "需要梯度",
    "第[一二三四]个?维": "第 0 维, and so on",
    "置换": "重排",
    "克隆|拷贝": "副本, 复制",
    "下标": "索引",
}


@pytest.fixture(scope="module")
def texts():
    patterns = (
        "lessons/**/*.md",
        "lessons/**/*.yaml",
        "lessons/**/*.toml",
        "lessons/course/*/*.py",
    )
    files = [file for each in (*patterns, "tutor/locales/zh/*.po") for file in ROOT.glob(each)]
    return {str(file.relative_to(ROOT)): file.read_text(encoding="utf-8") for file in files}


@pytest.mark.parametrize("avoided", INSTEAD, ids=range(len(INSTEAD)))
def test_a_word_is_avoided(texts, avoided):
    found = [name for name, text in texts.items() if re.search(avoided, text)]
    assert found == [], f"write {INSTEAD[avoided]}, not {avoided}"
