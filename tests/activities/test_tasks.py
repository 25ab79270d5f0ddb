"""Predictions and exercises, alone and on their tracks."""

import pytest

from tensor_tutor.lessons.catalog import Aside, Prose
from tensor_tutor.lessons.catalog.sequels import with_sequels
from tensor_tutor.tutor.i18n import using_language
from tensor_tutor.tutor.practice import Result, UnreadableAnswerError
from tensor_tutor.tutor.practice.answers import require_same_form

STRIDES = "memory-layout/table-strides"
WRONG, RIGHT = (f"def column(x, j):\n    return x[{index}]" for index in ("j", ":, j"))


def test_a_prediction_hides_its_picture_until_its_first_readable_answer(ask):
    opened = ask("predict", key=STRIDES)
    assert (opened["example"], opened["verdict"]) == (None, "")
    assert "(4, 1)" not in str(opened["form"])
    assert "whole number for each dim" in ask("predict", key=STRIDES, answer="four")["reason"]
    answered = ask("predict", key=STRIDES, answer="1, 4")
    assert "You said: (1, 4)" in answered["verdict"] and answered["example"]["picture"]
    assert ask("predict", key=STRIDES, answer="4, 1")["verdict"] == answered["verdict"]


def test_a_number_in_brackets_gets_another_try(ask):
    key = "what-a-tensor-is/no-dims"
    assert "without brackets" in ask("predict", key=key, answer="[0]")["reason"]
    assert "Right: 0" in ask("predict", key=key, answer="0")["verdict"]


def test_only_a_slip_of_brackets_is_excused():
    with pytest.raises(UnreadableAnswerError, match="in brackets"):
        require_same_form("value", "24", Result([24]))
    for typed, right in (("[2, 3]", 24), ("24", [2, 3]), ("[23]", [24]), ("23", 24)):
        assert require_same_form("value", typed, Result(right)) is None


def test_a_myth_that_was_only_shown_is_not_marked_wrong(ask):
    first = ask("myths")
    ask("predict", key=first["key"], answer="?")
    track = ask("myths")
    assert track["items"][0] == [first["id"], "shown"]
    assert track["id"] == first["next"]


def test_an_exercise_from_a_mistake_to_its_solution(ask, visit):
    assert ask("exercise", id="column-view", folded=True)["task"] is None
    assert "x[:, j]" not in str(ask("exercise", id="column-view"))
    wrong = ask("check", id="column-view", source=WRONG)
    assert "That is row <code>j</code>" in wrong["verdict"] and wrong["call"]["still"]
    watched = ask("watch", id="column-view", source=WRONG, **wrong["failing"])["picture"]
    assert watched["reel"]["frames"][watched["start"]]["scope"] == "column()"
    assert "Hint 1 of" in ask("help", id="column-view", want="hint")["help"]["html"]
    with using_language("zh"):
        reworded = ask("check", id="column-view", source=WRONG, again=True)
    assert "That is row" not in reworded["verdict"] and "page-wrong" in reworded["verdict"]
    right = ask("check", id="column-view", source=RIGHT)
    assert right["solved"] and "One solution" in right["help"]["html"]
    assert visit.progress().exercise("column-view").attempts == 2


def test_a_solved_puzzle_is_counted_and_the_track_moves_on(ask, visit):
    first = ask("puzzles")
    ask("check", id=first["id"], source=visit.course.exercise(first["id"]).solution)
    assert ask("puzzles", id=first["id"])["tally"].startswith("Solved: 1 of")
    assert ask("puzzles")["id"] == first["next"]


@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("predict", {"key": "memory-layout/corner"}),
        ("example", {"key": "nothing"}),
        ("exercise", {"id": "nothing"}),
        ("lab", {"id": "nothing"}),
        ("practise", {"key": "practice/nothing/1"}),
    ],
)
def test_what_the_course_lacks_is_refused(ask, action, fields):
    assert "no longer has this" in ask(action, **fields)["reason"]


def test_text_after_a_prediction_waits_up_to_the_next_heading(visit):
    lesson = visit.course.lesson("broadcasting")
    question, example = lesson.predictions[0], lesson.examples[0]
    trap, recap = Aside("trap", "Mind this."), Aside("recap", "In short.")
    blocks = [question, trap, Prose("So.\n\n## Next\nNew."), example, trap, question, recap]
    assert with_sequels(blocks) == [
        (question, [trap, Prose("So.\n\n")]),
        (Prose("## Next\nNew."), []),
        (example, []),
        (trap, []),
        (question, []),
        (recap, []),
    ]
