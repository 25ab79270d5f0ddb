"""Sends the same requests to the app's activities and to the static site, and compares the replies.

`make site-sweep` runs this. A reply is compared whole: output, notes, fixes, verdict and picture.
The app is as it is with no PyTorch.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright

from tensor_tutor.hosts.site.build import EngineRunner
from tensor_tutor.lessons.activities.course_runs import CourseRuns
from tensor_tutor.lessons.activities.requests import read_request, respond
from tensor_tutor.lessons.activities.visit import Visit
from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.lessons.catalog.course import load_myths
from tensor_tutor.lessons.examples.starters import STARTERS
from tensor_tutor.tutor.runner.messages import NO_TORCH_IN_A_BROWSER
from tensor_tutor.tutor.store import Store
from tests.support.server import ROOT
from tests.support.static_site import FileServer, ask, wait_for_python

KNOWN = {
    "numpy-01": "NumPy's default integer has 32 bits there.",
    "text_cnn": "Python 3.12 and later give a comprehension no frame, so other names are listed.",
}
"""docs/site.md lists these."""

REMEDY = re.compile(r"To add PyTorch, run: pip install .*?2\.14(\"|&quot;)")
"""After a refusal, the site gives other advice."""

# Sizes and values that do not fit in the browser's 32 bits.
HUGE = {
    "logits": "x = torch.zeros(64, 2048, 50257)\nprint(x.numel(), x.stride(), x[3:, -1].shape)",
    "flat": "x = torch.zeros(2**20, 2**16).flatten()\nprint(x[2**33:].shape, x[::3].shape, x)",
    "scores": "q = torch.randn(32, 96, 8192, 128)\nprint((q @ q.mT).softmax(-1).sum(1).shape)",
    "stretched": "x = torch.arange(3).expand(2**33, 3)\nprint(x[2**32 + 1], x.t().shape, x)",
    "joined": "x = torch.ones(2**32)\nprint(torch.cat([x, x]).chunk(4)[3].shape)",
    "counted": "print(torch.arange(2**34).shape, torch.tensor([2**40]) * 3 << 3)",
    "drawn": "torch.manual_seed(2**40)\nprint(torch.randint(2**40, (2,)), torch.randperm(5))",
}


def requests(course):
    """Each with its group and its name."""
    for group in ("programs", "models"):
        for line in (ROOT / "tests/data" / f"{group}.jsonl").read_text("utf-8").splitlines():
            program = json.loads(line)
            yield group, program["id"], {"action": "run", "source": program["code"]}
    for path in sorted(ROOT.glob("benchmarks/models/*.py")):
        yield "real sizes", path.stem, {"action": "run", "source": path.read_text("utf-8")}
    for name, source in HUGE.items():
        yield "real sizes", name, {"action": "run", "source": f"import torch\n{source}"}
    for starter in STARTERS:
        yield "starters", starter.title, {"action": "run", "source": starter.source}
    for exercise in course.exercises:
        check = {"action": "check", "id": exercise.id}
        for number, mistake in enumerate(exercise.mistakes, 1):
            yield "mistakes", f"{exercise.id} {number}", check | {"source": mistake.code}
        yield "solutions", exercise.id, check | {"source": exercise.solution}
    for lesson in (*course.lessons, load_myths()):
        for key in (lesson.key(one) for one in lesson.predictions if not one.code.varies):
            yield "predictions", key, {"action": "predict", "key": key, "answer": "?"}


def differences(ours, theirs, place=""):
    if isinstance(ours, dict) and isinstance(theirs, dict):
        # A run's handle is random, and zlib's versions may pack a link differently.
        for key in sorted({*ours, *theirs} - {"run"} - ({"code"} if not place else set())):
            yield from differences(ours.get(key), theirs.get(key), f"{place}.{key}")
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for number, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from differences(*pair, f"{place}[{number}]")
    elif isinstance(ours, float) and isinstance(theirs, float):
        # Values come as text, so this is geometry: rounded to a thousandth of a cell, from sums
        # that newer Pythons add more exactly.
        if abs(ours - theirs) > 0.0015:
            yield place, ours, theirs
    elif isinstance(ours, str) and isinstance(theirs, str):
        if REMEDY.sub(NO_TORCH_IN_A_BROWSER, ours) != theirs:
            yield place, ours, theirs
    elif ours != theirs:
        yield place, ours, theirs


def sweep(page, visit, wanted):
    def in_the_app(request):
        return json.loads(respond(visit, read_request(json.dumps(request).encode())))

    tally, unexpected = Counter(), 0
    for group, name, request in requests(visit.course):
        if wanted and not {group, name} & wanted:
            continue
        app, site = in_the_app(request), ask(page, **request)
        found, outcome = list(differences(app, site)), "the same"
        if found and request["action"] == "run" and any(differences(app, in_the_app(request))):
            # It draws unseeded random numbers, so only what it says can be compared.
            found = [each for each in found if not each[0].startswith(".picture")]
            outcome = "the same but for random values"
        if found:
            outcome = "known to differ" if name in KNOWN else "DIFFERENT"
            print(f"{outcome}: {group}, {name}, in {len(found)} places", KNOWN.get(name, ""))
            for place, ours, theirs in found[:2]:
                print(f"  {place}\n    app:  {ours!r:.600}\n    site: {theirs!r:.600}", flush=True)
        unexpected += outcome == "DIFFERENT" or "refused" in site
        tally[group, outcome] += 1
    for (group, outcome), count in tally.items():
        print(f"{group}: {count} {outcome}")
    return unexpected


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        FileServer(Path(folder)) as server,
        closing(Store.in_folder(Path(folder, "data"))) as store,
        EngineRunner() as runner,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        subprocess.run([sys.executable, ROOT / "cli.py", "site", "--out", server.out], check=True)
        page = browser.new_page(service_workers="block")
        page.set_default_timeout(240_000)
        page.goto(f"{server.url}/embed/playground/?step=none")
        wait_for_python(page)
        visit = Visit("sweep", CourseRuns(load_course(), runner), store, trusted=True)
        return bool(sweep(page, visit, set(sys.argv[1:])))


if __name__ == "__main__":
    sys.exit(main())
