"""Generated questions: repeatable, varied, and answered alike by the engine and by PyTorch."""

from functools import cache, partial

import pytest

from tensor_tutor.tutor.explain import MISCONCEPTIONS
from tensor_tutor.tutor.practice import TOPICS, Question, find_result, generate, is_right
from tensor_tutor.tutor.practice.schedule import Evidence, next_topic, unsettled

SEEDS = range(3)


def test_every_misconception_is_a_topic():
    assert len(MISCONCEPTIONS) == 27
    assert set(MISCONCEPTIONS) < set(TOPICS)


@pytest.mark.parametrize("topic", TOPICS)
def test_a_seed_fixes_the_question_and_seeds_differ(topic):
    questions = [generate(topic, seed) for seed in range(100)]
    assert questions == [generate(topic, seed) for seed in range(100)]
    assert len(set(questions)) >= 10
    for question in questions:
        compile(question.source, topic, "exec")
        assert question.text.endswith("?")


def test_questions_that_were_handed_out_stay_the_same():
    lines = "a = torch.zeros(2, 4)\nb = torch.ones(2, 4)\ny = torch.stack([a, b], dim=0)"
    assert generate("stack-is-cat", "ada") == Question(f"import torch\n{lines}", "shape", "y")


@pytest.mark.parametrize("topic", TOPICS)
def test_pytorchs_answer_typed_in_is_marked_right_by_the_engine(topic, runner):
    on_engine = cache(partial(runner.run, backend="engine"))
    on_torch = cache(partial(runner.run, backend="torch"))
    for seed in SEEDS:
        question = generate(topic, seed)
        typed = str(find_result(question, on_torch).answer)
        assert is_right(question.kind, typed, find_result(question, on_engine)), question


def test_a_wrong_answer_takes_two_right_ones_to_settle():
    wrong, right = Evidence("a", right=False), Evidence("a", right=True)
    assert unsettled([right, right, wrong]) == {"a": 2}
    assert unsettled([wrong, right]) == {"a": 1}
    assert unsettled([wrong, right, wrong]) == {"a": 2}
    assert unsettled([wrong, right, right, right]) == {}


def test_practice_comes_back_to_a_mistake_but_not_at_once():
    history = [Evidence("gather-rows", right=False)]
    picks = [next_topic(history, list(TOPICS), seed) for seed in range(300)]
    assert 170 < picks.count("gather-rows") < 230
    assert all(
        next_topic(history, list(TOPICS), seed, after="gather-rows") != "gather-rows"
        for seed in range(50)
    )
    assert next_topic(history, ["gather-rows"], 0, after="gather-rows") == "gather-rows"


def test_a_learner_who_is_always_right_meets_every_topic_before_any_twice():
    history = []
    for seed in range(len(TOPICS)):
        history.append(Evidence(next_topic(history, list(TOPICS), seed), right=True))
    assert {evidence.topic for evidence in history} == set(TOPICS)
