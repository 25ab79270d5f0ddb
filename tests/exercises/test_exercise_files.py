"""Reading exercise files, and the inputs that they describe."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from tensor_tutor.tutor.exercises import ExerciseError, load_exercise, load_exercises, verify
from tensor_tutor.tutor.exercises.cases import make_cases
from tensor_tutor.tutor.i18n import using_language
from tests.support.exercises import PATHS, SMALL, course_exercise, write_small

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("version: 1", "version: 3\nnovelty: 1", 1, "reads up to `version: 2`"),
        ("[rows, cols]}", "[rows, cols], domain: any}", 13, "needs `version: 2`"),
        ("difficulty: easy", "difficulty: tough", 3, "'easy', 'medium' or 'hard'"),
        ("hints:", "hint:", 16, "did you mean `hints`?"),
        ("title: Twice\n", "", 1, "`title` is missing"),
        ("title: Twice", "title: Twice\ntitle: Again", 5, "`title` is given twice"),
        ("title: Twice", "title: Twice: again", 4, "not valid YAML"),
        ("- Multiply.", "- `x * 2`", 17, "starts with a backtick"),
        ("- Multiply.", "- Think: multiply.", 17, "colon"),
        ("- Multiply.", "- note: multiply.", 17, "colon"),
        ("title: Twice", "title: !!python/name:os.getcwd", 4, "not valid YAML"),
        ("title: Twice", "title: &a [*a]", 4, "too many nested values"),
        ("title: Twice", "title: " + "[" * 50_000, 4, " nest"),
        ("title: Twice", "title: Tw\aice", 4, "not valid YAML"),
        ("[rows, cols]}", "[rows, cols], dtpye: int64}", 13, "did you mean `dtype`?"),
        ("[rows, cols]}", "[rows, cols], layout: odd}", 13, "'contiguous'"),
        ("[rows, cols]}", "[rows, cols], values: 5..1}", 13, "is empty"),
        ("[rows, cols]}", "[rows, cols], dtype: uint8, values: -1..1}", 13, "uint8"),
        ("[rows, cols]", "[rows, columns]", 13, "`columns` is not a size"),
        ("[rows, cols]", "[rows, cols ** 99]", 13, "may use only numbers"),
        ("[rows, cols]", "[rows, __import__('os')]", 13, "may use only numbers"),
        ("[rows, cols]", "[rows, cols // 0]", 13, "cannot be worked out"),
        ("[rows, cols]", "[rows, cols * 1000]", 13, "2048 elements"),
        ("[rows, cols]", "[..., rows, ...]", 13, "only one `...`"),
        ("rows: 1..4", "rows: 1..99999999999999999999999", 11, "a range must stay"),
        ("rows: 2, cols: 3", "rows: 9, cols: 3", 15, "`rows`, a whole number from 1 to 4"),
        ("cols: 3}", "cols: 3, y: 1}", 15, "`y` is not a size"),
        ("cols: 3}", "cols: 3, x: [[1, 2], [3, 4]]}", 15, "with shape (2, 3)"),
        ("return x * 2", "return x *", 20, "not valid Python"),
        ("(x):\n          return x * x", "(y):\n          return y", 24, "define `double(x)`"),
        ("    feedback: That is the square.\n", "", 23, "`mistakes.feedback` is missing"),
        ("hints:", "rules: [view, copy]\nhints:", 16, "contradict"),
        ("hints:", "rules: [veiw]\nhints:", 16, "'view'"),
        (SMALL, "", 1, "expected `key: value` lines"),
        (SMALL, "#" * 200_001, 1, "at most 200 KB"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_reported_with_its_file_and_line(tmp_path, old, new, line, words):
    path = write_small(tmp_path, (old, new))
    with pytest.raises(ExerciseError) as caught:
        load_exercise(path)
    assert str(caught.value).startswith(f"{path}:{line}: ")
    assert words in str(caught.value)


def test_a_missing_file_and_a_badly_named_one(tmp_path):
    with pytest.raises(ExerciseError, match="cannot be read"):
        load_exercise(tmp_path / "absent.yaml")
    with pytest.raises(ExerciseError, match="name is the exercise's id"):
        load_exercise(write_small(tmp_path).rename(tmp_path / "Twice copy.yaml"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "gbk"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    original = course_exercise("column-view")
    text = original.path.read_text(encoding="utf-8").replace("\n", "\r\n")
    path = tmp_path / "column-view.YML"
    path.write_bytes(text.encode(encoding))
    (tmp_path / "._column-view.yaml").write_bytes(b"\0\5\26\7")
    assert load_exercises(tmp_path) == (original.model_copy(update={"path": path}),)


def test_a_file_pasted_from_a_web_page_reads_the_same(tmp_path):
    path = write_small(tmp_path)
    plain, text = load_exercise(path), path.read_text(encoding="utf-8")
    pasted = text.replace("  ", "\xa0 ").replace("title: ", "title:\xa0")
    path.write_text(f"```yaml\n{pasted}```\n", encoding="utf-8")
    assert load_exercise(path).model_copy(update={"lines": plain.lines}) == plain
    dashed = load_exercise(write_small(tmp_path, ("[rows, cols]", "[rows, 5 – cols]")))
    assert make_cases(dashed, seed=0)[0].tensors["x"].layout.shape == (2, 2)


def test_a_quoted_version_is_the_same_version(tmp_path):
    plain = load_exercise(write_small(tmp_path))
    assert load_exercise(write_small(tmp_path, ("version: 1", 'version: "1"'))) == plain


def test_text_falls_back_to_english(tmp_path):
    exercise = load_exercise(write_small(tmp_path))
    with using_language("zh"):
        assert (exercise.title, exercise.prompt) == ("Twice", "返回 `x` 的两倍。")
    assert exercise.languages == ("en",)


def build(case):
    memory = torch.tensor(case.memory, dtype=getattr(torch, case.dtype))
    return memory.as_strided(*case.layout)


@pytest.mark.parametrize("name", [path.stem for path in PATHS])
def test_pytorch_builds_each_input_as_described(name):
    for case in make_cases(course_exercise(name), seed=7):
        for described in case.tensors.values():
            tensor = build(described)
            assert tensor.is_contiguous() == described.layout.is_contiguous()
            assert tensor.flatten().tolist() == [
                described.memory[s] for s in described.layout.slots()
            ]


def test_every_seed_covers_the_awkward_inputs():
    cases = make_cases(course_exercise("row-normalize"), seed=1)
    fixed = [build(case.tensors["x"]) for case in cases if not case.seeded]
    assert {(1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (3, 2)} <= {tuple(x.shape) for x in fixed}
    assert any(x.is_contiguous() and x.storage_offset() for x in fixed)
    assert any(x.t().is_contiguous() and not x.is_contiguous() for x in fixed)
    assert any(min(x.stride()) > 1 for x in fixed)
    assert {x.dtype for x in fixed} == {torch.float32, torch.float64}
    assert all(min(case.tensors["x"].memory) > 0 for case in cases)


def test_an_exercise_gets_only_the_inputs_that_it_allows():
    for case in make_cases(course_exercise("split-heads"), seed=3):
        x = build(case.tensors["x"])
        assert x.is_contiguous() and x.shape[2] % case.arguments["heads"] == 0
    ranks = {
        len(case.tensors["x"].layout.shape)
        for case in make_cases(course_exercise("flatten-any"), 0)
    }
    assert ranks == {0, 1, 2, 3, 4}


def values_in(exercise):
    tensors = (case.tensors["x"] for case in make_cases(exercise, seed=5))
    return [build(tensor).flatten().tolist() for tensor in tensors]


@pytest.mark.parametrize(
    ("version", "keys", "low", "high"),
    [
        (1, "values: 1..30", 1, 30),
        (2, "values: 1..30", 1, 30),
        (2, "values: 1..30, domain: values", 1, 30),
        (2, "values: 1..30, domain: positive", 2**-10, None),
        (2, "domain: positive", 2**-10, None),
        (2, "domain: non-negative", 0, None),
        (2, "dtype: uint8, domain: positive", 1, 255),
        (2, "dtype: int64, values: 5..9, domain: positive", 1, None),
    ],
)
def test_inputs_reach_the_ends_of_their_domain_and_no_further(tmp_path, version, keys, low, high):
    changes = ("version: 1", f"version: {version}"), ("cols]}", f"cols], {keys}}}")
    tensors = values_in(load_exercise(write_small(tmp_path, *changes)))
    assert min(map(min, tensors)) == low
    assert max(map(max, tensors)) == high if high else max(map(max, tensors)) > 500


def test_only_version_2_has_ties_and_large_values_by_default(tmp_path):
    old = values_in(load_exercise(write_small(tmp_path)))
    assert all(len(set(one)) == len(one) and max(map(abs, one)) < 50 for one in old)
    new = values_in(load_exercise(write_small(tmp_path, ("version: 1", "version: 2"))))
    assert any(len(set(one)) == 2 < len(one) for one in new) and min(map(min, new)) < -500


def test_the_seed_alone_decides_the_generated_inputs():
    exercise = course_exercise("column-view")
    visible = make_cases(exercise, 0)
    first, second = (make_cases(exercise, seed)[len(visible) :] for seed in (1, 2))
    assert make_cases(exercise, 1)[: len(visible)] == visible
    assert make_cases(exercise, 1) == make_cases(exercise, 1)
    assert first and not [case for case in first if case in second]


def test_the_workers_side_needs_only_the_standard_library():
    code = "import tensor_tutor.tutor.exercises.worker"
    subprocess.run([sys.executable, "-S", "-c", code], cwd=ROOT, check=True)


def test_the_manuals_example_is_a_sound_exercise(runner, tmp_path):
    manual = (ROOT / "docs" / "exercises.md").read_text(encoding="utf-8")
    path = tmp_path / "last-rows.yaml"
    path.write_text(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1], encoding="utf-8")
    assert verify(load_exercise(path), runner) == []


def test_every_sentence_of_the_checker_has_a_chinese_version():
    from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir

    from tensor_tutor.tutor.i18n import _

    found = extract_from_dir(ROOT / "tutor" / "exercises", keywords=DEFAULT_KEYWORDS)
    messages = {message for _file, _line, message, *_rest in found}
    assert len(messages) > 50
    with using_language("zh"):
        for message in messages:
            assert _(message) != message
            assert set(re.findall(r"{\w+}", _(message))) == set(re.findall(r"{\w+}", message))
