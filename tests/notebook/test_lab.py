"""Outputs in a real JupyterLab: stepping, pointing, keys, themes, reloading and no kernel."""

import re
import subprocess
import sys

from playwright.sync_api import expect

from tests.support.jupyter_lab import TIMEOUT_MS, Lab, running_lab
from tests.support.kernels import ROOT
from tests.support.stage_page import centre
from tests.support.waiting import eventually

CELLS = [
    "%load_ext tensor_tutor\nimport torch, tensor_tutor\nx = torch.arange(6).view(2, 3)",
    "%%tutor\ny = x.t().reshape(6)",
    "tensor_tutor.show(x, x[1])",
    "%%tutor\nx.t().view(6)",
    "reached = True",
]
FILL = "stage => getComputedStyle(stage.querySelector('.tt-cell')).fill"


def has(locator, attribute, value):
    expect(locator).to_have_attribute(attribute, value, timeout=TIMEOUT_MS)


def step_and_point(page, stage):
    has(stage, "data-state", "rest")
    stage.locator(".tt-next").click()
    has(stage, "data-step", "1")
    stage.locator(".tt-previous").click()
    has(stage, "data-step", "0")
    has(stage, "data-state", "rest")
    page.mouse.move(*centre(stage.locator('.tt-cell[data-name="x[1, 2]"]')))
    expect(stage.locator(".tt-readout")).to_contain_text("x[1, 2]", timeout=TIMEOUT_MS)
    page.mouse.move(0, 0)


def run_all_stops_at_the_error(lab):
    lab.command("notebook:run-all-cells")
    lab.stage(3)
    expect(lab.cell(3)).to_contain_text("x.t().reshape(6)")
    assert not re.search(r"\d", lab.cell(4).locator(".jp-InputPrompt").inner_text())


def keys_are_shared_fairly(lab, stage):
    stage.locator(".tt-next").focus()
    active = lab.active_cell()
    lab.page.keyboard.press("ArrowRight")
    has(stage, "data-step", "1")
    lab.page.keyboard.press("ArrowDown")
    stage.locator(".tt-previous").press("Enter")
    has(stage, "data-step", "0")
    assert lab.active_cell() == active
    file = lab.folder / "engine.ipynb"
    lab.page.keyboard.press("Control+s")
    eventually(lambda: "tt-saved" in file.read_text("utf-8"))
    assert file.stat().st_size < 3 * 100_000


def the_theme_is_followed(lab, stage):
    light = stage.evaluate(FILL)
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    has(stage, "data-theme", "dark")
    eventually(lambda: stage.evaluate(FILL) != light)
    assert stage.locator(".tt-header").bounding_box()["height"] > 20


def a_lesson_checks_an_answer(lab):
    lab.page.evaluate(
        "jupyterapp.shell.currentWidget.model.cells.get(4).sharedModel"
        ".setSource('%tutor lesson slices')"
    )
    lab.run(4)
    editor = lab.cell(4).locator("textarea").first
    editor.fill("x = 1")
    cells = lab.page.locator(".jp-Cell").count()
    # In the notebook, these would delete the cell and run it.
    editor.press_sequentially("  # dd")
    editor.press("Control+Enter")
    lab.cell(4).get_by_text("Not yet").wait_for()
    assert (editor.input_value(), lab.page.locator(".jp-Cell").count()) == ("x = 1  # dd", cells)


def test_a_visit(browser, jupyter_folder):
    with running_lab(jupyter_folder) as address:
        page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
        faults, requests, sizes = [], [], []
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: requests.append(request.url))
        page.on(
            "websocket", lambda s: s.on("framereceived", lambda frame: sizes.append(len(frame)))
        )
        lab = Lab(page, address, jupyter_folder)

        lab.create("engine", CELLS, "engine")
        run_all_stops_at_the_error(lab)
        lab.stage(2)
        stage = lab.stage(1)
        expect(lab.cell(1).locator(".tt-saved")).to_be_hidden()
        step_and_point(page, stage)
        expect(stage.locator(".tt-names .tt-new")).to_have_count(0)
        assert sum(size > 1_000_000 for size in sizes) == 1
        keys_are_shared_fairly(lab, stage)
        the_theme_is_followed(lab, stage)
        a_lesson_checks_an_answer(lab)

        lab.create("torch", CELLS, "torch")
        run_all_stops_at_the_error(lab)
        lab.command("docmanager:save")
        page.reload()
        step_and_point(page, lab.stage(1))

        lab.command("kernelmenu:shutdown")
        lab.command("docmanager:save")
        page.reload()
        still = lab.cell(1).locator(".tt-saved img")
        still.wait_for()
        eventually(lambda: still.evaluate("image => image.naturalWidth"))
        message = lab.cell(1).get_by_text("model not found")
        message.wait_for(state="attached")
        expect(message).to_be_hidden()
        expect(lab.cell(3)).to_contain_text("x.t().reshape(6)")

        origin = address.partition("/doc")[0]
        assert [url for url in requests if not url.startswith((origin, "blob:", "data:"))] == []
        assert [fault for fault in faults if "blob:" in fault] == []
        page.close()


def test_a_script_saves_a_page_that_plays_with_no_python(browser, tmp_path):
    (tmp_path / "layers.py").write_text("def flat(x):\n    return x.t().reshape(6)\n", "utf-8")
    (tmp_path / "main.py").write_text(
        f"import sys; sys.path.append({str(ROOT)!r})\n"
        "import tensor_tutor, layers\n"
        "from tensor_tutor.tutor.engine.install import install\n"
        "x = install().arange(6).view(2, 3)\n"
        "with tensor_tutor.watch() as run:\n"
        "    y = layers.flat(x)  # </script>\n"
        "run.save('run.html')\n",
        "utf-8",
    )
    printed = subprocess.check_output([sys.executable, "main.py"], cwd=tmp_path, text=True)
    assert "`reshape` copies its 6 elements" in printed
    page = browser.new_page(reduced_motion="reduce", offline=True)
    page.set_default_timeout(TIMEOUT_MS)
    page.goto((tmp_path / "run.html").as_uri())
    stage = page.locator(".tt-stage")
    step_and_point(page, stage)
    expect(stage.locator(".tt-code")).to_contain_text("# layers.py")
    expect(stage.locator(".tt-code mark")).to_have_text("x.t()")
    page.close()
