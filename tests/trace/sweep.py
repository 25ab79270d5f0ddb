"""Records every sample program on the engine, and prints what the recorder failed to describe."""

import contextlib
import io
import json
from pathlib import Path

from msgspec.json import decode

from tensor_tutor.tutor.engine.install import install
from tensor_tutor.tutor.trace.engine_feed import recording
from tensor_tutor.tutor.trace.model import Step
from tensor_tutor.tutor.trace.recorder import Recorder

torch = install()
lines = (Path(__file__).parents[1] / "data/programs.jsonl").read_text(encoding="utf-8")
faults = {}
for program in map(json.loads, lines.splitlines()):
    recorder = Recorder(torch, program["code"], "<program>")
    namespace = {}
    with recording(recorder), contextlib.redirect_stdout(io.StringIO()):
        exec(compile(program["code"], "<program>", "exec"), namespace)
    recorder.finish(namespace)
    steps = decode(json.dumps(recorder.steps, allow_nan=False), type=list[Step])
    unnamed = [s.op for s in steps if any(t.label in ("", "tensor") for t in s.inputs + s.outputs)]
    if recorder.faults or unnamed or not steps:
        faults[program["id"]] = [*recorder.faults, *unnamed]
print(json.dumps(faults))
