"""Running a program, and all that comes with it."""

import tracemalloc
from dataclasses import replace

import pytest

from tensor_tutor.lessons.activities.course_runs import CourseRuns
from tensor_tutor.lessons.activities.recent_runs import RecentRuns
from tensor_tutor.lessons.activities.report import shortened
from tensor_tutor.lessons.activities.requests import read_request
from tensor_tutor.lessons.activities.visit import Locked, Refused
from tensor_tutor.lessons.examples.starters import STARTERS
from tensor_tutor.tutor.i18n import using_language
from tensor_tutor.visual import markup

PROGRAM = "import torch\nx = torch.arange(6).view(2, 3)\ny = x.t()\nz = y.reshape(6)"
BROKEN = PROGRAM.replace("reshape", "view")


class OtherComputer:
    """Notes where each run was sent, but runs them all on the engine."""

    def __init__(self, real, *, confined=True, backends=("engine", "torch")):
        self.real, self.confined, self.backends, self.used = real, confined, backends, []

    def devices(self):
        return ("cpu", "cuda")

    def run(self, source, *, backend, device="cpu", **options):
        self.used.append(device)
        return self.real.run(source, backend="engine", **options)


def on(visit, computer, *, trusted):
    return replace(visit, runs=CourseRuns(visit.course, computer), trusted=trusted)


@pytest.mark.parametrize(
    ("source", "previous", "start"),
    [
        (PROGRAM, "", 0),
        (PROGRAM, PROGRAM, 0),
        (PROGRAM.replace(".t()", ".T"), PROGRAM, 2),
        (PROGRAM + "\nprint(1)", PROGRAM, 3),
        (BROKEN + "\nx + 1", "", 3),
    ],
    ids=["first", "unchanged", "edited", "appended", "error"],
)
def test_the_picture_starts_where_the_edit_or_the_error_is(ask, source, previous, start):
    assert ask("run", source=source, previous=previous)["picture"]["start"] == start


def test_a_run_is_tidied_and_prints_its_last_expression(ask):
    run = ask("run", source=">>> import torch\n>>> torch.ones(2, 3).stride()")
    assert run["source"].startswith("import torch\n")
    assert "Your code was tidied" in run["messages"]
    assert ">(3, 1)<" in run["output"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text,
        lambda text: text + "\nlater = z + 1",
        lambda text: "# mine\n" + text.replace("y = ", "w = 2\ny = ") + "\nprint(z)\n",
    ],
    ids=["unedited", "lines after", "lines all round"],
)
def test_a_fix_keeps_what_was_typed_since_the_run(ask, edit):
    run = ask("run", source=BROKEN)
    assert run["fixes"]
    for fix in run["fixes"]:
        applied = ask("fix", ran=run["source"], fixed=fix["source"], text=edit(run["source"]))
        assert applied["text"] == edit(fix["source"])
        assert ask("run", source=applied["text"])["errorLine"] is None


def test_a_fix_may_add_a_line_but_does_not_overwrite_an_edited_one(ask):
    assert ask("fix", ran="a\nc", fixed="a\nb\nc", text="0\na\nc\nd")["text"] == "0\na\nb\nc\nd"
    refused = ask("fix", ran="a\nc", fixed="a\nC", text="a\nc + 1")
    assert "changed that line" in refused["reason"]


def test_a_run_is_reworded_without_running_again(ask):
    source = "import torch\nprint(torch.rand(3))\ntorch.ones(3, 1) - torch.ones(3)"
    first = ask("run", source=source)
    with using_language("zh"):
        again = ask("run", source=first["source"], reuse=first["picture"]["run"])
        other = ask("run", source="print(7)", reuse=first["picture"]["run"])
    assert again["output"] == first["output"]
    assert "引擎" in again["ranOn"] and "引擎" not in first["ranOn"]
    assert ">7<" in other["output"]


def test_a_long_run_is_drawn_in_parts(ask):
    source = "import torch\nx = torch.ones(16, 16)\n" + "x = x + 1\n" * 30
    picture = ask("run", source=source)["picture"]
    assert "scene" not in picture["reel"]["frames"][-1]
    assert "scene" in ask("scenes", run=picture["run"], around=30)["reel"]["frames"][-1]
    assert "no longer kept" in ask("scenes", run="guess", around=0)["reason"]


def test_a_small_steps_axes_come_when_they_are_asked_for(ask):
    source = "import torch\nx = torch.ones(2, 3).t()\ntorch.ones(30, 30)\ntorch.tensor(1)"
    picture = ask("run", source=source)["picture"]
    small, _turned, large, scalar = picture["reel"]["frames"]
    assert small["axes"] is None and large["axes"]["bars"] and "axes" not in scalar
    assert ask("scenes", run=picture["run"], around=0)["reel"]["frames"][0]["axes"]["bars"]


@pytest.mark.parametrize("making", ["x.t()[:2, :2].clone()", "x + x", "x @ x"])
def test_the_runs_that_are_kept_stay_near_their_memory(runner, making):
    source = "import torch\nx = torch.rand(12, 12)\n" + f"y = {making}\n" * 3
    runner.run(source)
    recent = RecentRuns(most_bytes=2_000_000)
    tracemalloc.start()
    try:
        first = recent.keep(runner.run(source))
        while first in recent._traces:
            recent.keep(runner.run(source))
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert 1_000_000 < held < 3_000_000


def test_the_least_recently_used_runs_are_let_go(runner):
    recent, trace = RecentRuns(most_bytes=1_000_000), runner.run(PROGRAM)
    used, unused = recent.keep(trace), recent.keep(trace)
    for _run in range(1000):
        recent.keep(trace)
        assert recent.find(used) is trace
    assert recent.find(unused) is None


@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("run", {}),
        ("run-both", {}),
        ("check", {"id": "column-view"}),
        ("watch", {"id": "column-view"}),
    ],
)
def test_no_request_runs_a_strangers_code_unconfined(ask, visit, runner, action, fields):
    computer = OtherComputer(runner, confined=False)
    with pytest.raises(Locked):
        ask(action, by=on(visit, computer, trusted=False), source=PROGRAM, **fields)
    assert computer.used == []


def test_the_courses_own_code_runs_for_anyone_but_a_link_waits_for_a_press(ask, visit, runner):
    stranger = on(visit, OtherComputer(runner, confined=False), trusted=False)
    assert ask("run", by=stranger, source=STARTERS[0].source)["picture"]
    assert ask("playground", by=stranger)["runsUnasked"]
    assert not ask("playground", by=stranger, query={"code": "1.eNqrULBVMAQABAUBJw"})["runsUnasked"]


@pytest.mark.parametrize("source", [PROGRAM, STARTERS[0].source], ids=["own", "course's"])
def test_a_gpu_is_only_for_a_trusted_visitor(ask, visit, runner, source):
    computer, request = OtherComputer(runner), {"backend": "torch", "device": "cuda"}
    assert ask("devices", by=on(visit, computer, trusted=True))["devices"] == ["cpu", "cuda"]
    with pytest.raises(Locked):
        ask("run", by=on(visit, computer, trusted=False), source=source, **request)
    ask("run", by=on(visit, computer, trusted=True), source=source, **request)
    assert computer.used == ["cuda"]
    assert "no such device" in ask("run", source=source, device="tpu")["reason"]


def test_an_absent_pytorch_is_explained(ask, visit, runner):
    bare = on(visit, OtherComputer(runner, backends=("engine",)), trusted=True)
    run = ask("run", by=bare, source=PROGRAM, backend="torch")
    assert "PyTorch is not installed" in run["messages"] and run["picture"]
    assert "Comparing needs it" in ask("compare", by=bare)["absent"]


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"[]",
        b'{"action": "erase"}',
        b'{"action": "run"}',
        b'{"action": "run", "source": 1}',
        b'{"action": "run", "source": "\xff"}',
        b'{"action": "run", "source": "\\ud800"}',
    ],
)
def test_a_damaged_request_is_refused(data):
    with pytest.raises(Refused, match="damaged"):
        read_request(data)


def test_a_flood_keeps_its_start_and_its_end():
    text = shortened("first" + "." * 100_000 + "last")
    assert text.startswith("first") and text.endswith("last")
    assert "[80009 characters left out]" in text and len(text) < 21_000


def test_text_stays_text():
    assert markup.sentences("`<b>` **x** <i>\n\n[a](b)") == (
        "<p><code>&lt;b&gt;</code> **x** &lt;i&gt;</p><p>[a](b)</p>"
    )
    assert "<b>" not in markup.code("x = '<b>'")
    assert "<b>" not in markup.markdown("<b>\n\n```\n<b>\n```\n")


def test_a_figure_shows_its_notes_only_if_it_is_marked(ask):
    assert "nn.ModuleList" in ask("example", key="layers/in-a-list")["messages"]
    assert ask("example", key="broadcasting/perfect-model")["messages"] == ""
