"""Runs programs one after another in this process, and says what each left changed.

Usage: python -m tests.support.living_process BACKEND < programs.json
"""

import builtins
import gc
import io
import json
import linecache
import signal
import sys
import warnings

from tensor_tutor.tutor.runner import Limits, Runner
from tensor_tutor.tutor.runner.replies import to_trace
from tensor_tutor.tutor.runner.transcript import Transcript
from tensor_tutor.tutor.runner.worker import backends
from tensor_tutor.tutor.runner.worker.session import Session


class OwnProcessRunner(Runner):
    """The least that a host with no processes to start would write."""

    limits = Limits(output_kb=1)

    def __init__(self, backend):
        self.backend = backends.load(backend)

    def run(self, source, *, backend="auto", device="cpu", show_last=False):
        job = {"source": source, "show_last": show_last, "limits": self.limits._asdict()}
        frames, transcript = io.BytesIO(), Transcript()
        Session(job, self.backend, frames.write).work()
        frames.seek(0)
        transcript.read(frames, self.limits)
        return to_trace(transcript, source, self.backend.name, self.limits, torch_installed=False)


def state_of(runner):
    torch = runner.backend.torch
    owners = {"sys": sys, "builtins": builtins, "warnings": warnings, "Tensor": torch.Tensor}
    state = {
        "__main__": sys.modules["__main__"],
        "source": linecache.cache.get("<program>"),
        "recursion": sys.getrecursionlimit(),
        "filters": warnings.filters[:],
        "meta_path": sys.meta_path[:],
    }
    if runner.backend.name == "torch":
        owners |= {"torch": torch, "_C": torch._C, "Parameter": torch.nn.Parameter}
        state["modes"] = torch.overrides._get_current_function_mode_stack()
        state["random"] = torch.get_rng_state().tolist()
    gc.collect()
    state["tensors"] = sum(issubclass(type(thing), torch.Tensor) for thing in gc.get_objects())
    for label, owner in owners.items():
        state |= {f"{label}.{name}": value for name, value in vars(owner).items()}
    return state


def changes(before, after):
    def differs(name):
        old, new = before.get(name, ...), after.get(name, ...)
        return old is not new and old != new

    return sorted(filter(differs, before.keys() | after.keys()))


def main():
    runner = OwnProcessRunner(sys.argv[1])
    # A shell starts its background jobs with interrupts ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Only what the programs make needs searching.
    gc.freeze()
    results = {}
    for name, source in json.load(sys.stdin).items():
        before = state_of(runner)
        trace = runner.run(f"import torch\n{source}")
        results[name] = {
            "ops": [step.op for step in trace.steps],
            "stdout": trace.stdout,
            "error": trace.error and trace.error.type,
            "changed": changes(before, state_of(runner)),
        }
    print(json.dumps(results))


if __name__ == "__main__":
    main()
