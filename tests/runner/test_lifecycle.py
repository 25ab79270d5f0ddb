"""Workers queue, come back after dying, leave nothing behind, and end with their parent."""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from tensor_tutor.tutor.runner import Limits, Runner, scratch
from tests.support.server import ROOT
from tests.support.waiting import eventually, is_gone

WAIT_FOR_GO = """
import os, time
with open("pid", "w") as file: file.write(str(os.getpid()))
os.rename("pid", "started")
while not os.path.exists("go"): time.sleep(0.01)
print("done")
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """Where this test's runners keep their scratch folders."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def started(folder):
    with suppress(FileNotFoundError):
        return list(folder.rglob("started"))
    return []


def running_worker(folder):
    (mark,) = eventually(lambda: started(folder))
    return psutil.Process(int(mark.read_text(encoding="utf-8")))


def family(but=()):
    """Without those in `but` and theirs, since another runner may fork its spare at any time."""
    children = [child for child in psutil.Process().children() if child not in but]
    return {*children, *(one for child in children for one in child.children(recursive=True))}


def test_runs_queue_for_a_bounded_number_of_workers(kind, temporary):
    limits = Limits(seconds=60, workers=1, queue=2)
    with ThreadPoolExecutor() as threads, Runner(limits, worker=kind) as runner:
        first = threads.submit(runner.run, WAIT_FOR_GO)
        (mark,) = eventually(lambda: started(temporary))
        queued = []
        for place in (1, 2):
            queued.append(threads.submit(runner.run, "import time; print(time.time())"))
            eventually(lambda place=place: runner.waiting == place)

        refused = runner.run("print(1)")
        assert (refused.error.type, refused.stdout) == ("Busy", "")

        mark.with_name("go").touch()
        assert first.result().stdout == "done\n"
        earlier, later = (float(run.result().stdout) for run in queued)
        assert earlier < later
        assert runner.waiting == 0


def test_threads_each_get_their_own_answer(runner):
    with ThreadPoolExecutor(8) as threads:
        traces = threads.map(runner.run, [f"print({n})" for n in range(16)])
        assert [trace.stdout for trace in traces] == [f"{n}\n" for n in range(16)]


def test_every_process_can_be_killed_mid_run_or_idle(kind, temporary):
    others = family()

    def kill_the_runners_processes():
        ours = family(but=others)
        for process in ours:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        assert ours
        eventually(lambda: all(map(is_gone, ours)))

    with ThreadPoolExecutor() as threads, Runner(Limits(seconds=60), worker=kind) as runner:
        run = threads.submit(runner.run, "print('kept')" + WAIT_FOR_GO)
        running_worker(temporary)
        kill_the_runners_processes()
        assert (run.result().error.kind, run.result().stdout) == ("crash", "kept\n")
        assert runner.run("print(1)").stdout == "1\n"
        kill_the_runners_processes()
        assert runner.run("print(2)").stdout == "2\n"
    assert not family(but=others)
    assert list(temporary.iterdir()) == []


@pytest.fixture
def idle(temporary):
    """A runner that has had time to fork its spare worker, and that worker."""
    others = family()
    with Runner() as runner:
        if not runner.confined:
            pytest.skip(runner.why_unconfined)
        first = int(runner.run("import os; print(os.getpid())").stdout)
        (warm,) = set(psutil.Process().children()) - others
        (spare,) = eventually(lambda: [child for child in warm.children() if child.pid != first])
        yield runner, spare
    assert not family(but=others)
    assert list(temporary.iterdir()) == []


@pytest.mark.skipif(os.name != "posix", reason="only these systems reap a process")
@pytest.mark.parametrize("leaves", ["", "open('kept', 'w').close()"], ids=["nothing", "a file"])
def test_closing_at_once_leaves_no_worker_unreaped(kind, temporary, leaves):
    with Runner(worker=kind) as runner:
        worker = int(runner.run(f"import os; print(os.getpid())\n{leaves}").stdout)
    assert not psutil.pid_exists(worker)
    assert list(temporary.iterdir()) == []


def test_an_idle_runner_forks_ahead_a_worker_that_is_as_fresh_and_as_confined(idle):
    runner, spare = idle
    source = """import os, torch
print(os.getpid(), [name for name in dir() if name[0] != "_"], torch.initial_seed())
x = torch.ones(2)
os.listdir("..")"""
    first, second = runner.run(source), runner.run(source)
    assert first.stdout.startswith(f"{spare.pid} ['os', 'torch'] ")
    assert first.stdout.split()[-1] != second.stdout.split()[-1]
    assert first.steps[0].outputs == second.steps[0].outputs
    assert first.error.type == second.error.type == "PermissionError"


def test_a_spare_that_has_died_costs_no_run(idle):
    runner, spare = idle
    spare.kill()
    eventually(lambda: is_gone(spare))
    assert runner.run("print(1)").stdout == "1\n"


def test_a_spare_is_passed_over_for_a_job_that_needs_more_loaded(idle):
    runner, spare = idle
    assert runner.run("import os, numpy; print(os.getpid())").stdout.strip() != str(spare.pid)
    assert is_gone(spare)


def test_nothing_outlives_a_killed_parent(kind, tmp_path):
    script = (
        "from tensor_tutor.tutor.runner import Limits, Runner\n"
        f"Runner(Limits(seconds=600), worker={kind!r}).run({WAIT_FOR_GO!r})"
    )
    environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP"), str(tmp_path))
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, env=environment) as parent:
        try:
            worker = running_worker(tmp_path)
            descendants = psutil.Process(parent.pid).children(recursive=True)
        finally:
            parent.kill()
    assert worker in descendants
    eventually(lambda: all(map(is_gone, descendants)))
    assert list(tmp_path.iterdir()) == []


def test_closing_ends_a_run_and_refuses_more(kind, temporary):
    with ThreadPoolExecutor() as threads:
        with Runner(Limits(seconds=600), worker=kind) as runner:
            run = threads.submit(runner.run, WAIT_FOR_GO)
            worker = running_worker(temporary)
        assert run.result(60).error.kind == "crash"
    assert is_gone(worker)
    assert "closed" in runner.run("print(1)").error.message


@pytest.mark.skipif(os.name != "posix", reason="counts file descriptors")
def test_runs_leave_no_descriptors_processes_or_files(kind, temporary):
    others = family()

    def held():
        processes = [psutil.Process(), *(family(but=others))]
        return [process.num_fds() for process in processes], list(temporary.rglob("*"))

    with Runner(worker=kind, once=True) as runner:
        runner.run("")
        before = held()
        for program in ("open('file', 'w')", "import os; os.abort()", "input()"):
            runner.run(program)
        assert held() == before


def test_a_worker_that_cannot_start_is_reported(kind, monkeypatch, temporary):
    monkeypatch.setattr(sys, "executable", str(temporary / "no-python"))
    with Runner(worker=kind) as runner:
        error = runner.run("print(1)").error
    assert (error.kind, error.type) == ("crash", "NoWorker")
    assert list(temporary.iterdir()) == []


@pytest.mark.skipif(os.name != "posix", reason="makes folders that Windows cannot")
def test_deep_and_locked_folders_are_removed(tmp_path, monkeypatch):
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.chdir(folder)
    for _ in range(1200):
        os.mkdir("deeper")
        os.chdir("deeper")
    os.mkdir("locked", 0)
    os.chdir(tmp_path)
    assert scratch.overfull(str(folder), 2**30)
    scratch.remove(str(folder))
    assert not folder.exists()


def test_a_worker_loads_none_of_the_modules_that_would_slow_a_cold_run():
    slow = {"dataclasses", "pathlib", "shutil", "tensor_tutor.tutor.engine.nn"}
    program = f"import sys, torch\ntorch.ones(2).t() + 1\nprint({slow} & set(sys.modules))"
    with Runner(once=True) as runner:
        assert runner.run(program, backend="engine").stdout == "set()\n"
