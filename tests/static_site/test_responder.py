"""The browser's Python, run here: it must answer as the app does, and keep the same progress."""

import json
import random
from contextlib import closing

import pytest

from tensor_tutor.hosts.site.browser.record import Record, RecordStore, read_record
from tensor_tutor.hosts.site.browser.responder import Responder
from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.lessons.links import pack
from tensor_tutor.tutor.runner import Limits
from tensor_tutor.tutor.runner.wire import Kind, frame
from tensor_tutor.tutor.store import Store, read_archive
from tests.support.server import ROOT

ARCHIVE = read_archive((ROOT / "tests/data/formats/progress-1.json").read_bytes())


@pytest.fixture(scope="module")
def responder():
    return Responder(load_course(), Limits())


def answer(responder, outcomes=(), stored="", **request):
    return responder.answer(json.dumps(request), "en", stored, dict(outcomes))


def change(dice):
    """A method of a store, and its arguments."""
    name, text, flag = dice.choice("ab"), f"text {dice.randrange(40)}", dice.random() < 0.5
    saving = ("replace_draft", name, text, "history", lambda stored: [stored] if stored else [])
    return dice.choice(
        [
            *[saving] * 6,
            ("record_prediction", name, text, flag),
            ("record_attempt", name, flag, dice.choice([None, "off-by-one"])),
            ("record_hints", dice.choice("abc"), dice.randrange(4)),
            ("record_solution_shown", dice.choice("abd")),
            ("merge", ARCHIVE),
        ]
    )


def known(store):
    history = [draft.source for draft in store.earlier_drafts("ann", "history")]
    drafts = {draft.place: store.draft("ann", draft.place) for draft in store.export("ann").drafts}
    return store.progress("ann"), store.prediction("ann", "a"), drafts, history


def test_the_record_keeps_what_the_database_keeps(tmp_path):
    dice, stored = random.Random(0), Record.new().model_dump_json()
    with closing(Store.in_folder(tmp_path)) as database:
        for method, *arguments in [*(change(dice) for _turn in range(150)), ("erase",)]:
            browser = RecordStore(read_record(stored))
            results = [getattr(each, method)("ann", *arguments) for each in (browser, database)]
            stored = browser.record.model_dump_json()
            assert results[0] == results[1]
            assert known(RecordStore(read_record(stored))) == known(database)


@pytest.mark.parametrize("stored", ['{"version": 2, "learner": "ann"}', "{", "[]"])
def test_a_newer_or_damaged_record_is_left_as_it_is(responder, stored):
    said = answer(responder, stored=stored, action="save", place="playground", text="x = 1")
    assert "saved by a newer Tensor Tutor" in said["reply"] and "record" not in said


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        ({"stopped": "time"}, "TimeLimit"),
        ({"status": 3}, "exit status 3"),
        ({"frames": frame(Kind.STDOUT, b"so far\n") + b"\xff" * 9}, "BadReply"),
    ],
)
def test_a_worker_that_ends_badly_keeps_its_output(responder, ending, said):
    request = {"action": "run", "source": "print('so far')"}
    needed = answer(responder, **request)
    assert "reply" not in needed and "record" not in needed
    outcome = {"frames": frame(Kind.STDOUT, b"so far\n")} | ending
    output = json.loads(answer(responder, {needed["job"]: outcome}, **request)["reply"])["output"]
    assert "so far" in output and said in output


def test_an_answer_that_names_numpy_gets_it(responder):
    source = "def column(x, j):\n    return torch.from_numpy(x.numpy()[:, j])"
    assert "numpy" in answer(responder, action="check", id="column-view", source=source)["preload"]
    assert (
        "numpy"
        not in answer(responder, action="check", id="column-view", source="x = 1")["preload"]
    )


@pytest.mark.parametrize("as_file", [False, True])
def test_a_links_code_is_not_presented_until_it_has_been_run(responder, as_file):
    request = {"action": "talk", "code": pack("print(1)"), "as_file": as_file}
    deck = json.loads(answer(responder, **request)["reply"])["deck"]
    assert deck["slides"] == [{"kind": "unrun", "source": "print(1)"}]
    assert "print(1)" in answer(responder, **request, has_run=True)["job"]


def test_a_learners_own_draft_runs_as_the_playground_opens_but_a_links_code_waits(responder):
    stored = answer(responder, action="save", place="playground", text="print(1)")["record"]
    for query, runs in (({}, True), ({"code": pack("print(2)")}, False)):
        opened = answer(responder, stored=stored, action="playground", query=query)
        assert json.loads(opened["reply"])["runsUnasked"] is runs
