"""A worker's reply is untrusted: whatever it holds, the parent gives a valid trace."""

import io
import json
import random

import msgspec
import pytest

from tensor_tutor.tutor.runner import Limits, Task
from tensor_tutor.tutor.runner.replies import to_reply, to_trace
from tensor_tutor.tutor.runner.supervise import supervise
from tensor_tutor.tutor.runner.wire import Kind, encode, frame
from tensor_tutor.tutor.trace.window import LEAD_UP

SOURCE = "import torch\nx = torch.arange(6).view(2, 3)\nx[0] += x.sum(0)"
LIMITS = Limits(output_kb=1, steps=10, reply_mb=1)
END = frame(Kind.END, b"{}")


class Scripted:
    """A worker that says these bytes, and then dies."""

    scratch = "no such folder"

    def __init__(self, reply):
        self.reader = io.BytesIO(reply)

    def send(self, data):
        pass

    def excess(self, memory):
        return None

    def kill(self):
        return 1


def trace_of(reply):
    transcript = supervise(Scripted(reply), b"{}", LIMITS)
    return to_trace(transcript, SOURCE, "engine", LIMITS, torch_installed=True)


@pytest.fixture(scope="module")
def steps(runner):
    return [msgspec.json.encode(step) for step in runner.run(SOURCE).steps]


def test_an_honest_reply_is_accepted(steps):
    trace = trace_of(b"".join(frame(Kind.STEP, step) for step in steps) + END)
    assert (len(trace.steps), trace.error) == (6, None)


@pytest.mark.parametrize(
    "reply",
    [
        b"plain text, which is no frame",
        b"\x05\xff\xff\xff\xff",
        frame(Kind.JOB, b"{}"),
        frame(Kind.STEP, b"{}") + END,
        frame(Kind.STEP, b"[" * 100_000) + END,
        frame(Kind.END, b'{"value": ' + b"[" * 100_000),
        frame(Kind.END, b'{"value": "\xff"}'),
        frame(Kind.END, b"\xff"),
        frame(Kind.END, b""),
        frame(Kind.END, b'{"passed": true}'),
        frame(Kind.END, b'{"unrecorded": -1}'),
        frame(Kind.END, b'{"stop": {"reason": "{limits}"}}'),
        frame(Kind.END, encode({"error": {"type": "E", "message": "x" * 100_000}})),
        frame(Kind.REFUSAL, b"3") + END,
        frame(Kind.PROGRESS, bytes(600_000)) * 2 + END,
    ],
    ids=lambda reply: repr(reply[:30]),
)
def test_a_malformed_reply_is_a_failure_that_keeps_the_output(reply):
    trace = trace_of(frame(Kind.STDOUT, b"kept") + reply)
    assert (trace.error.type, trace.stdout, trace.steps) == ("BadReply", "kept", ())


def test_more_steps_or_output_than_allowed_are_cut_off(steps):
    trace = trace_of(frame(Kind.STEP, steps[0]) * (11 + LEAD_UP) + END)
    assert (trace.error.type, len(trace.steps)) == ("BadReply", 10 + LEAD_UP)
    trace = trace_of(frame(Kind.STDOUT, b"x" * 2000) + END)
    assert (trace.error.type, len(trace.stdout)) == ("OutputLimit", 1024)


@pytest.mark.parametrize(
    "damage",
    [
        lambda step: step["outputs"][0].update(shape=[2, 4]),
        lambda step: step["outputs"][0].update(shape=[-2, -3]),
        lambda step: step["outputs"][0].update(strides=[1]),
        lambda step: step["outputs"][0].update(shape=[9] * 9999, strides=[1] * 9999),
        lambda step: step["outputs"][0].update(storage=9),
        lambda step: step["span"].update(line=0),
        lambda step: step["arguments"].update(shape=json.loads("[" * 300 + "]" * 300)),
        lambda step: step["span"].update(end_line=9),
        lambda step: step.update(sources=[[[[5, 0]]] * 6]),
        lambda step: step.update(sources=[[[[0, 6]]] * 6]),
        lambda step: step.update(sources=[[[[0, 0]]]]),
        lambda step: step.update(writes=[{"storage": 9, "slot": 0, "before": 0, "after": 0}]),
        lambda step: step.update(graph=[{"name": "N", "label": "", "shape": [], "next": [1]}]),
    ],
)
def test_a_step_that_contradicts_itself_is_dropped(steps, damage):
    view = json.loads(steps[1])
    damage(view)
    trace = trace_of(frame(Kind.STEP, steps[0]) + frame(Kind.STEP, encode(view)) + END)
    assert (trace.error, [step.op for step in trace.steps]) == (None, ["arange"])


def test_damaged_replies_never_raise(steps):
    honest = frame(Kind.STDOUT, b"out") + b"".join(frame(Kind.STEP, step) for step in steps) + END
    generator = random.Random(0)
    outcomes = set()
    for _ in range(300):
        reply = bytearray(honest)
        reply[generator.randrange(len(reply))] = generator.choice(b'0159-"[]{},\xff\x00')
        error = trace_of(reply[: generator.choice([None, None, len(reply) // 2])]).error
        outcomes.add(error and error.type)
    assert outcomes == {None, "BadReply", "Crash"}


def test_a_task_gives_json_and_keeps_its_progress_through_a_crash():
    def reply_to(said):
        transcript = supervise(Scripted(frame(Kind.PROGRESS, b"[1]") + said), b"{}", LIMITS)
        return to_reply(transcript, "engine", LIMITS, torch_installed=True)

    assert reply_to(frame(Kind.END, b'{"value": {"a": [1.5]}}')).value == {"a": [1.5]}
    crashed = reply_to(b"")
    assert (crashed.value, crashed.failure.kind, crashed.progress) == (None, "crash", ([1],))


def test_a_task_runs_in_a_worker(runner):
    task = Task("tensor_tutor.tutor.runner.worker.devices", "list_devices")
    assert runner.call(task, None, backend="torch").value[0] == "cpu"
    assert runner.call(task._replace(function="missing"), None).failure.type == "AttributeError"
    with pytest.raises(ValueError, match="must live under"):
        runner.call(Task("os", "getenv"), None)
