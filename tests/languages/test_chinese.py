"""Chinese reaches the reader: in the app, in a lecture, in the terminal and in written files."""

import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tensor_tutor.tutor.explain import caption
from tensor_tutor.tutor.i18n import close_gaps, paragraph, using_language
from tensor_tutor.tutor.system_language import system_language
from tests.support.classroom import data_in
from tests.support.pages import part, press, submit, visiting
from tests.support.server import ROOT, running_server

FAILING = "import torch\nx = torch.arange(6).view(2, 3)\ny = x.t().view(6)\n"
WHY = "一维视图只有一个步长"
CHINESE_BROWSER = {"locale": "zh-CN", "reduced_motion": "reduce"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its terminal speaks Chinese, which must not change what a visitor gets."""
    env = {"TENSOR_TUTOR_LANGUAGE": "zh"}
    with running_server(tmp_path_factory.mktemp("data"), env=env, options=["--trust"]) as server:
        yield server


def test_a_chinese_browser_gets_chinese_and_can_switch(browser, server):
    with visiting(browser, **CHINESE_BROWSER) as visit:
        page = visit.page
        page.goto(server.launch_url)
        expect(part(page, "entry-memory-layout")).to_contain_text("内存布局")
        expect(page.locator("html")).to_have_attribute("lang", "zh")

        page.get_by_role("link", name="演练场").first.click()
        submit(page, FAILING, "运行")
        expect(page.get_by_role("button", name="应用这个修改").first).to_be_visible()
        expect(page.get_by_text(WHY).first).to_be_visible()
        expect(page.get_by_role("button", name="上一步")).to_be_visible()

        press(page, "English")
        expect(page.get_by_role("button", name="Apply this fix").first).to_be_visible()
        expect(page.get_by_role("button", name="Previous step")).to_be_visible()
        expect(page.get_by_text(WHY)).to_have_count(0)
        page.reload()
        expect(page.get_by_role("button", name="中文")).to_be_visible()
        expect(page.locator("html")).to_have_attribute("lang", "en")
        visit.assert_stayed_on(server)


def test_lectures_phones_and_refusals_follow_the_browser(browser, server):
    def fetch(path, language, **headers):
        return context.request.get(path, headers={"accept-language": language, **headers}).text()

    with browser.new_context(base_url=server.url) as context:
        context.request.get(server.launch_url)
        deck = data_in(fetch("/present?lesson=memory-layout", "zh-CN,zh;q=0.9"))["deck"]
        assert deck["title"] == "内存布局"
        assert "加入课堂" in fetch("/room", "zh-CN")
        assert "Join the room" in fetch("/room", "fr-FR,fr;q=0.9")
        assert "其他网站" in fetch("/", "zh-CN", origin="null")
        assert "other sites" in fetch("/", "en-GB", origin="null")


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "zh"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "zh_SG"}, "zh"),
        ({"LANG": "fr_FR.UTF-8"}, "en"),
        ({"LANG": "zh_CN.UTF-8", "TENSOR_TUTOR_LANGUAGE": "en"}, "en"),
        ({"LANG": "zh_CN.UTF-8", "TENSOR_TUTOR_LANGUAGE": ""}, "zh"),
        ({"LANG": "C", "TENSOR_TUTOR_LANGUAGE": " ZH-cn "}, "zh"),
    ],
)
def test_the_terminal_follows_the_setting_or_else_the_system(monkeypatch, variables, language):
    for name in ("TENSOR_TUTOR_LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert system_language() == language


@pytest.fixture
def tutor(tmp_path):
    def call(*arguments, language="zh"):
        return subprocess.run(
            [sys.executable, ROOT / "cli.py", *arguments],
            cwd=tmp_path,
            env={**os.environ, "TENSOR_TUTOR_LANGUAGE": language},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    return call


def test_commands_and_exports_speak_chinese(tutor, tmp_path):
    (tmp_path / "p.py").write_text(FAILING, encoding="utf-8")
    assert "启动应用。" in tutor("--help").stdout
    ran = tutor("run", "p.py")
    assert "view size is not compatible" in ran.stderr
    assert WHY in ran.stderr
    assert "已写入" in tutor("export", "p.py", "-o", "p.html").stderr
    exported = (tmp_path / "p.html").read_text(encoding="utf-8")
    assert '<html lang="zh">' in exported


def test_an_unknown_language_is_refused(tutor):
    ran = tutor("doctor", language="chinese")
    assert (ran.returncode, ran.stdout) == (2, "")
    assert "TENSOR_TUTOR_LANGUAGE must be one of en, " in ran.stderr
    assert "“chinese”" in ran.stderr


def test_an_assignment_started_in_chinese_gets_chinese_feedback(tutor, tmp_path):
    tutor("homework", "new", "week1.yaml", "column-view")
    (tmp_path / "in").mkdir()
    answer = "def column(x, j):\n    return x[:, j].clone()\n"
    (tmp_path / "in" / "张三.py").write_text(answer, encoding="utf-8")
    graded = tutor("grade", "week1.yaml", "in", "--trust", language="en")
    assert "1 graded" in graded.stdout
    pages = [page.read_text(encoding="utf-8") for page in (tmp_path / "graded").rglob("*.html")]
    assert any("班级报告" in page for page in pages)
    assert any("出错的调用" in page for page in pages)


def test_captions_read_as_chinese_whatever_fills_their_fields(runner):
    code = "import torch\nx = torch.ones(2, 3, 4)\nx.view(24)\nx = x + 1\nx.unbind(1)"
    with using_language("zh"):
        captions = [caption(step) for step in runner.run(code).steps]
    assert captions[1] == "没有复制。结果按同样的顺序读同样的 24 个元素，只是形状成了 (24,)。"
    assert captions[2].startswith("`add` 分别作用于原来的 `x` 的每个元素")
    assert captions[3].endswith("偏移量分别是 0、4 和 8。")
    assert not any(re.search(r"\b[Tt]he\b", text) for text in captions)


def test_gaps_close_in_chinese_prose_alone():
    assert close_gaps("所以 结果 是 `'甲 乙'` ， 共 2 个") == "所以结果是 `'甲 乙'`，共 2 个"
    assert close_gaps("So `x` is a view. It is.") == "So `x` is a view. It is."
    assert paragraph(["甲。", "乙。", "One.", "Two."]) == "甲。乙。One. Two."
