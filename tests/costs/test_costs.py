"""The cost lab's programs, method and charts. Nothing here asserts how long anything takes."""

import os
import threading
from timeit import Timer
from types import SimpleNamespace

import pytest
import torch
from playwright.sync_api import expect

from tensor_tutor.lessons.labs.costs import finding
from tensor_tutor.tutor.costs import bench, timing
from tensor_tutor.tutor.costs.experiments import EXPERIMENTS, experiment_named
from tensor_tutor.tutor.costs.results import ENGINE, Platform, Point, Result, curves_of
from tensor_tutor.tutor.runner import Runner
from tensor_tutor.visual.costs import COLOURS, chart, duration
from tests.support.environments import environment_without_torch
from tests.support.pages import part, press, visiting
from tests.support.server import running_server

CPU = Platform("torch")
VIEW_COPY = experiment_named("view-copy")


def assert_complete(result, side):
    assert result.problem == ""
    ways = result.experiment.ways_on(result.place.device)
    assert [(point.way, point.side) for point in result.points] == [(way.id, side) for way in ways]
    assert {len(point.seconds) for point in result.points} == {timing.SAMPLES}


def named(job):
    return f"{job[0].id}-{job[1].backend}"


@pytest.mark.parametrize("job", bench.plan([ENGINE, CPU]), ids=named)
def test_every_experiment_runs_in_a_worker(runner, job):
    assert_complete(bench.measure(runner, *job, [3]), 3)


@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_every_experiment_runs_on_a_real_gpu(device):
    if not getattr(torch, device).is_available():
        pytest.skip(f"PyTorch finds no {device} device here")
    with Runner(trust=True, once=True) as runner:
        for job in bench.plan([Platform("torch", device)]):
            assert_complete(bench.measure(runner, *job, [3]), 3)


def test_a_transfer_is_planned_only_for_a_gpu():
    gpu = Platform("torch", "cuda")
    jobs = bench.plan([ENGINE, CPU, gpu])
    assert [place for experiment, place in jobs if experiment.id == "transfer"] == [gpu]
    assert len(jobs) == 3 * len(EXPERIMENTS) - 2


def test_the_engine_does_the_work_that_is_timed(runner):
    """Were the product of 120 put off, it would seem free, and 500 would be tried and refused."""
    result = bench.measure(runner, experiment_named("places"), ENGINE, [120, 500])
    assert (result.problem, [point.side for point in result.points]) == ("", [120])


def test_the_engine_is_never_timed_as_a_gpu(runner):
    result = bench.measure(runner, experiment_named("transfer"), Platform("engine", "cuda"), [3])
    assert result.points == ()
    assert "cuda" in result.problem


def prepared(experiment):
    names = {"torch": torch, "n": 3, "device": "cpu"}
    exec(experiment.setup, names)
    return names


def test_the_loops_and_the_broadcast_compute_the_same():
    experiment = experiment_named("loop-broadcast")
    x, row = torch.arange(9.0).view(3, 3), torch.tensor([10.0, 20.0, 30.0])
    for way in experiment.ways:
        names = prepared(experiment) | {"x": x, "row": row}
        exec(way.code, names)
        assert names["out"].equal(x + row), way.id


@pytest.mark.parametrize(("id", "source"), [("view-copy", "x"), ("expand-repeat", "row")])
def test_the_first_way_shares_memory_and_the_second_does_not(id, source):
    experiment = experiment_named(id)
    names = prepared(experiment)
    results = [eval(way.code, names) for way in experiment.ways]
    assert [made.data_ptr() == names[source].data_ptr() for made in results] == [True, False]


def test_samples_leave_out_the_warm_up_and_wait_for_the_gpu(monkeypatch):
    """On a made-up GPU, whose work only reaches the clock when it is waited for."""
    gpu = SimpleNamespace(now=0.0, queued=[], calls=0)

    def call():
        gpu.calls += 1
        gpu.queued.append(100.0 if gpu.calls == 1 else 0.001)

    def synchronize(device):
        gpu.now += sum(gpu.queued)
        gpu.queued.clear()

    monkeypatch.setattr(timing, "time", SimpleNamespace(perf_counter=lambda: gpu.now))
    clock = timing.clock_for(SimpleNamespace(cuda=SimpleNamespace(synchronize=synchronize)), "cuda")
    assert timing.samples(Timer(call, timer=clock)) == pytest.approx([0.001] * timing.SAMPLES)


def test_a_slow_way_is_not_tried_on_larger_tables(monkeypatch):
    seconds = iter([0.001, 0.002, 0.001, 5.0, 0.001])
    monkeypatch.setattr(timing, "samples", lambda timer: [next(seconds)])
    sent = []
    payload = {"experiment": "view-copy", "device": "cpu", "sides": [1, 2, 3]}
    session = SimpleNamespace(torch=torch, progress=sent.append, compute_at_once=lambda: None)
    timing.measure(payload, session)
    assert [point["side"] for point in sent if point["way"] == "copy"] == [1, 2]
    assert [point["side"] for point in sent if point["way"] == "view"] == [1, 2, 3]


def test_one_measurement_at_a_time(monkeypatch):
    reached, go_on = threading.Event(), threading.Event()

    def held(runner, experiment, place, sides):
        reached.set()
        go_on.wait()
        return Result(experiment, place, ())

    monkeypatch.setattr(bench, "measure", held)
    monkeypatch.setattr(bench, "_places", lambda runner: [ENGINE])
    lab = bench.Bench()
    for _round in range(2):
        reached.clear()
        go_on.clear()
        assert lab.start()
        reached.wait()
        second, during = lab.start(), lab.status
        go_on.set()
        lab.wait()
        assert not second
        assert (during.measuring, during.now, during.results) == (True, (VIEW_COPY, ENGINE), ())
        assert (lab.status.measuring, len(lab.status.results)) == (False, len(EXPERIMENTS) - 1)
    lab.close()
    assert not lab.start()


def curves(view, copy):
    points = (Point("view", 10, view), Point("copy", 10, copy), Point("view", 20, view))
    return curves_of([Result(VIEW_COPY, CPU, points)])


def test_a_chart_has_a_median_and_a_band_for_each_way():
    view_band, _copy_band, view, copy = chart(curves((1, 2, 3, 4, 50), (7, 8, 9, 10, 11))).data
    assert (view.x, view.y, copy.x, copy.y) == ((100, 400), (3, 3), (100,), (9,))
    assert view_band.y == (4, 4, 2, 2)
    assert view.text[0] == "view: 3 s (from 1 s to 50 s)"
    assert max(len(experiment.ways) for experiment in EXPERIMENTS) <= len(COLOURS)


@pytest.mark.parametrize(
    ("view", "copy", "said"),
    [
        ((1, 1, 1), (1234, 1234, 1234), "“copy” took 1,200 times as long as “view”."),
        ((5, 5, 5), (2, 2, 2), "“view” took 2.5 times as long as “copy”."),
        ((1, 2, 9), (1, 3, 9), "“copy” and “view” are too close to tell apart."),
    ],
)
def test_the_finding_follows_the_numbers(view, copy, said):
    assert finding(curves(view, copy)) == f"At 100 elements, {said}"


def test_durations():
    shown = [duration(seconds) for seconds in (4.2e-7, 1e-6, 9.99e-4, 0.0154, 120)]
    assert shown == ["420 ns", "1 µs", "1 ms", "15 ms", "120 s"]


@pytest.mark.skipif(os.name != "posix", reason="borrows packages by symbolic link")
def test_the_page_measures_the_engine_with_pytorch_absent(browser, tmp_path):
    environment_without_torch(tmp_path / "env")
    options = {"python": tmp_path / "env/bin/python", "env": {"TENSOR_TUTOR_WORKER": "portable"}}
    with running_server(tmp_path / "data", **options) as server, visiting(browser) as visit:
        page = visit.page
        page.goto(f"{server.url}/lab-costs")
        expect(page.get_by_text("PyTorch adds the times of compiled code")).to_be_visible()
        press(page, "Measure")
        expect(page.get_by_role("progressbar")).to_be_visible()
        expect(page.get_by_role("button", name="Measure again")).to_be_enabled()
        expect(page.locator(".js-plotly-plot")).to_have_count(len(EXPERIMENTS) - 1)
        expect(part(page, "cost-view-copy")).to_contain_text("At ")
        expect(part(page, "cost-transfer")).to_contain_text("needs PyTorch and a GPU")
        expect(page.get_by_text("stopped early")).to_have_count(0)
        visit.assert_stayed_on(server)
