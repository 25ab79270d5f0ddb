"""Damaged input gets a reader's own clear error or a usable result, and never a crash.

Every case is seeded. `FUZZ_ROUNDS=50 pytest tests/test_fuzzing.py` tries fifty times as many.
"""

import json
import os
import random
import re
import shutil
from collections import Counter
from urllib.parse import parse_qsl

import msgspec
import pytest

from tensor_tutor.lessons.activities.report import advice_on
from tensor_tutor.lessons.catalog import LessonError, load_lesson
from tensor_tutor.lessons.labs import LABS
from tensor_tutor.lessons.links import LinkError, pack, step_in, unpack
from tensor_tutor.tutor.exercises import ExerciseError, load_exercise
from tensor_tutor.tutor.runner import Limits
from tensor_tutor.tutor.runner.replies import to_trace
from tensor_tutor.tutor.runner.transcript import Transcript
from tensor_tutor.tutor.source import SourceError, read_bytes, repair
from tensor_tutor.visual.reel import reel_of
from tests.support.homework import notebook
from tests.support.server import ROOT

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
LESSON = ROOT / "lessons" / "catalog" / "template" / "01-my-first-lesson"

SPLINTERS = [
    *"\0\r\n\t\f\x1b\x85\xa0\u2028\u200b\u3000\ufeff“’（：²٣张😀\\'\"`#:,.-=&*!|>[]{}()%",
    *("", "    ", "```", "```python\n", ":::", "::: predict ", "\n---\n", ">>> ", "In [1]: "),
    *("0", "-1", "1e999", "9" * 5000, "null", "true", "[]", "{}", "'''", "(" * 300, "../", "*a"),
]
ODD_VALUES = [None, True, -1, 0, 1, 2, 7, 2**31, 2**63 - 1, 10**30, 1e308, "", "<b>", [], {}, [0]]

PASTED = """\
>>> import torch
>>> x = torch.arange(6).view(2, 3)  # 形状
>>> for row in x:
...     print(f"{row} of", '''x''')
tensor([0, 1, 2]) of x
"""
PROGRAM = """\
import torch
x = torch.arange(6.).view(2, 3)
x[0] += x.sum(0)
y = torch.cat([x, x]).t()[[0, 2]] + torch.ones(4)
w = torch.ones(3, requires_grad=True)
(x @ w).max().backward()
x.t().view(6)
"""


def damaged(text, generator):
    """With a few stretches cut out, doubled, swapped for others or replaced by splinters."""
    for _ in range(generator.choice([1, 1, 2, 4])):
        cuts = [0, *(word.end() for word in re.finditer(r"\w+|\W", text))]
        first = generator.randrange(len(cuts))
        last = min(first + generator.choice([0, 1, 1, 2, 8, 40]), len(cuts) - 1)
        start, end, other = cuts[first], cuts[last], generator.choice(cuts)
        middles = [text[start:end] * 2, text[other : other + 20], *generator.sample(SPLINTERS, 4)]
        text = text[:start] + generator.choice(middles) + text[end:]
    return text


def fuzz(read, text, refusal, count):
    """Some damage must be read and some refused, or the cases are not reaching the reader."""
    outcomes = Counter()
    for seed in range(count * ROUNDS):
        case = damaged(text, random.Random(seed))
        try:
            read(case)
            outcomes["read"] += 1
        except refusal as error:
            outcomes["refused" if str(error).strip() else "unexplained"] += 1
        except Exception as error:
            error.add_note(f"seed {seed}: {case[:2000]!r}")
            raise
    return set(outcomes)


def test_pasted_source():
    def read(text):
        assert "\r" not in repair(text).text

    assert {"read"} <= fuzz(read, PASTED, SourceError, 300) <= {"read", "refused"}


def test_notebooks():
    def read(text):
        read_bytes(text.encode())

    text = notebook("%time x = 1\n", PROGRAM)
    assert fuzz(read, text, SourceError, 200) == {"read", "refused"}


@pytest.mark.parametrize("name", ["en.md", "zh.md", "my-last-rows.yaml"])
def test_lessons(tmp_path, name):
    folder = shutil.copytree(LESSON, tmp_path / LESSON.name)

    def read(text):
        (folder / name).write_bytes(text.encode())
        return load_exercise(folder / name) if name.endswith(".yaml") else load_lesson(folder)

    text = (LESSON / name).read_text(encoding="utf-8")
    assert fuzz(read, text, (LessonError, ExerciseError), 100) == {"read", "refused"}


def test_links_to_code():
    def read(text):
        query = dict(parse_qsl(text))
        step_in(query)
        assert unpack(query.get("code", "")) == PROGRAM

    assert fuzz(read, f"code={pack(PROGRAM)}&step=2", LinkError, 500) == {"read", "refused"}


@pytest.mark.parametrize("lab", LABS)
def test_links_to_labs(lab):
    def read(text):
        setting = lab.open(dict(parse_qsl(text)))
        compile(setting.source, "lab", "exec")
        assert lab.open(dict(parse_qsl(setting.link))) == setting

    assert fuzz(read, lab().link, LinkError, 200) == {"read", "refused"}


def places_in(value):
    """Each (container, key) in a piece of JSON. Two items of a list stand for the rest."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            yield value, key
            yield from places_in(value[key])


def test_a_forged_step_that_is_accepted_can_be_drawn_and_explained(runner):
    honest = [msgspec.json.encode(step) for step in runner.run(PROGRAM, backend="engine").steps]
    kept = Counter()
    for seed in range(200 * ROUNDS):
        generator = random.Random(seed)
        step = json.loads(generator.choice(honest))
        places = list(places_in(step))
        container, key = generator.choice(places)
        other, other_key = generator.choice(places)
        elsewhere = json.loads(generator.choice(honest)).get(key)
        borrowed = [json.loads(json.dumps(other[other_key])), elsewhere]
        container[key] = generator.choice(generator.choice([ODD_VALUES, borrowed]))
        transcript = Transcript()
        transcript.steps, transcript.end = [json.dumps(step).encode()], b"{}"
        try:
            trace = to_trace(transcript, PROGRAM, "engine", Limits(), torch_installed=True)
            json.dumps(reel_of(trace))
            advice_on(trace)
        except Exception as error:
            error.add_note(f"seed {seed}: {step['op']}, {key} = {container[key]!r}")
            raise
        kept[len(trace.steps)] += 1
    assert kept.keys() == {0, 1}
