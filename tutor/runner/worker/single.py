"""A portable worker: loads a back end, waits for one job, does it and ends."""

import _thread
import faulthandler
import gc
import json
import os
import signal
import sys
import threading
import time
from functools import partial
from typing import IO, NoReturn

from tensor_tutor.tutor.runner import scratch
from tensor_tutor.tutor.runner.wire import Kind, encode, frame, read_frame
from tensor_tutor.tutor.runner.worker import backends, process
from tensor_tutor.tutor.runner.worker.session import Session


def main() -> None:
    settings = json.loads(sys.argv[2])
    folder = settings["folder"]
    requests, channel, nowhere = process.take_standard_streams()
    process.extend_path(settings["paths"])
    backend = backends.load(settings["backend"], settings["device"])
    os.dup2(nowhere, 2)
    process.preload(settings["preload"])
    try:
        process.preload(json.loads(read_frame(requests)[1]))
        gc.freeze()
        gc.enable()
        os.write(channel, frame(Kind.READY, encode({"pid": os.getpid()})))
        job = json.loads(read_frame(requests)[1])
    except (EOFError, OSError):
        _leave(folder)

    seconds, slack = job["limits"]["seconds"], job["limits"]["slack"]
    process.start_afresh(folder, backend)
    session = Session(job, backend, partial(os.write, channel), disposable=True)
    signal.signal(signal.SIGINT, session.on_time_limit)
    threading.Thread(target=_interrupt_after, args=(seconds, slack), daemon=True).start()
    threading.Thread(target=_follow_parent, args=(requests, folder), daemon=True).start()
    # Those threads cannot run during one long call into C. This timer can.
    faulthandler.dump_traceback_later(seconds * slack + 5, exit=True, file=nowhere)
    session.work()


def _interrupt_after(seconds: float, slack: float) -> None:
    process.wait_for_time_limit(seconds, slack)
    while True:
        _thread.interrupt_main()
        time.sleep(0.02)


def _follow_parent(requests: IO[bytes], folder: str) -> None:
    """The parent sends nothing more, so this read returns only when the parent has gone."""
    requests.read(1)
    _leave(folder)


def _leave(folder: str) -> NoReturn:
    # Windows will not remove a process's working folder.
    os.chdir(os.path.dirname(folder))
    scratch.remove(folder)
    os._exit(1)
