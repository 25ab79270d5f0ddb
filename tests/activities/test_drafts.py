"""No save destroys what a learner typed."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tensor_tutor.lessons.examples.starters import STARTERS
from tensor_tutor.lessons.links import pack
from tensor_tutor.tutor.store.records import EARLIER_DRAFTS

MINE = "import torch\nmine = torch.ones(2, 3)  # 我的"


@pytest.fixture
def history(ask):
    return lambda place="playground": [one["text"] for one in ask("history", place=place)["drafts"]]


def test_typing_on_fills_no_history_but_a_large_deletion_does(ask, history):
    revision = ""
    for text in (MINE[:20], MINE, MINE[:-2], MINE + "\nmore = 1"):
        revision = ask("save", place="playground", text=text, revision=revision)["revision"]
    assert history() == []
    ask("save", place="playground", text="pasted = 0", revision=revision)
    assert history() == [MINE + "\nmore = 1"]


def test_replaced_text_is_kept_though_it_was_never_saved_and_examples_are_not(ask, history):
    first, second = (starter.source for starter in STARTERS[:2])
    revision = ask("save", place="playground", text=first, replaced=[MINE])["revision"]
    ask("save", place="playground", text=second, revision=revision, replaced=[first])
    assert history() == [MINE]
    assert ask("draft", place="playground")["draft"]["text"] == second


def test_a_tab_with_an_older_draft_does_not_destroy_the_newer_one(ask, history):
    known_to_both = ask("save", place="playground", text=MINE)["revision"]
    ask("save", place="playground", text=MINE + "\na = 1", revision=known_to_both)
    ask("save", place="playground", text=MINE + "\nb = 1", revision=known_to_both)
    assert history() == [MINE + "\na = 1"]


def test_saves_that_race_are_all_kept(ask, history):
    texts = [f"tab = {number}" for number in range(8)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda text: ask("save", place="playground", text=text), texts))
    assert sorted([*history(), ask("draft", place="playground")["draft"]["text"]]) == texts


def test_the_history_is_bounded_and_erased_with_the_rest(ask, history, visit):
    texts = [f"version = {number}" for number in range(EARLIER_DRAFTS + 2)]
    ask("save", place="exercise:column-view", text="last", replaced=[*texts, texts[-3]])
    assert history("exercise:column-view") == [texts[-3], *texts[:-3:-1], *texts[-4:1:-1]]
    visit.store.erase(visit.learner)
    assert history("exercise:column-view") == []


@pytest.mark.parametrize(
    ("place", "text", "reason"),
    [
        ("playground", "张" * 70_000, "over 200 KB"),
        ("playground:address", "x", "no such editor"),
        ("exercise:nothing", "x", "no such editor"),
        ("broadcasting/nothing", "x", "no such editor"),
        ("homework/student-1/column-view", "x", "no such editor"),
    ],
    ids=range(5),
)
def test_what_cannot_be_saved_says_why(ask, place, text, reason):
    assert reason in ask("save", place=place, text=text)["reason"]


def test_a_link_opens_on_its_own_code_and_keeps_every_draft(ask, history):
    ask("save", place="playground", text=MINE)
    first = ask("playground", query={"code": pack("a = 1"), "step": "2", "backend": "engine"})
    assert (first["draft"]["text"], first["step"], first["backend"]) == ("a = 1", 1, "engine")
    ask("save", **first["draft"] | {"text": "a = 1\nedited = 2"})

    # A refresh leads back to the edit. The same link from anywhere else shows what it holds.
    query = {"code": pack("a = 1")}
    assert "edited" in ask("playground", query=query, resume="playground/link")["draft"]["text"]
    assert ask("playground", query=query)["draft"]["text"] == "a = 1"
    assert history() == ["a = 1\nedited = 2"]
    own = ask("playground")
    assert (own["draft"]["text"], own["linked"]) == (MINE, "")


@pytest.mark.parametrize(
    ("query", "reason"),
    [({"code": "1.abc"}, "damaged"), ({"step": "x"}, "step"), ({"backend": "jax"}, "backend")],
)
def test_a_bad_link_is_explained_and_opens_the_learners_draft(ask, query, reason):
    opened = ask("playground", query=query)
    assert reason in opened["problem"]
    assert opened["draft"]["place"] == "playground"
