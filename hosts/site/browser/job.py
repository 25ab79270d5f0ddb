"""A worker's side of a run. web/run-worker.js calls these, and restores memory after each job."""

import gc
import json
import os
import signal
import sys
from functools import partial

from tensor_tutor.tutor.runner.limits import Limits
from tensor_tutor.tutor.runner.worker import backends, process
from tensor_tutor.tutor.runner.worker.session import Session

_CHANNEL = 1000
"""The descriptor on which run-worker.js gives the job and takes the reply."""
_FOLDER = "/tmp"
_OFTEN_USED = (
    *("tensor_tutor.tutor.exercises.worker", "tensor_tutor.tutor.runner.worker.stand_ins"),
    *("copy", "dataclasses", "random", "typing"),
)
_REHEARSAL = """
import torch
x = torch.arange(6.0).view(2, 3).requires_grad_()
torch.nn.Linear(2, 2)(x.t().contiguous()[1:] * 2).sum().backward()
print(x.grad)
x.t().view(6)
"""

_backend = backends.load("engine", rehearse=True)


def prepare() -> None:
    """What is loaded now is there for every job. What a job loads, it loads each time."""
    if _backend.problem:
        raise RuntimeError(_backend.problem[1])
    job = {"source": _REHEARSAL, "show_last": True, "limits": Limits()._asdict()}
    Session(job, _backend, len).work()
    preload(*_OFTEN_USED)


def preload(*modules: str) -> None:
    sys.dont_write_bytecode = False
    process.preload(modules)
    sys.dont_write_bytecode = True
    gc.freeze()
    gc.enable()


def work() -> None:
    """Ends by `os._exit`, as any worker does."""
    job = json.loads(b"".join(iter(partial(os.read, _CHANNEL, 2**18), b"")))
    process.start_afresh(_FOLDER, _backend)
    sys.modules["random"].seed()
    session = Session(job, _backend, partial(os.write, _CHANNEL), disposable=True)
    signal.signal(signal.SIGINT, session.on_time_limit)
    session.work()
