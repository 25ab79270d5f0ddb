"""How long does a quick run take while other learners run endless loops?

python -m benchmarks.overload [--loops 8]

The same load meets four workers twice: as nobody's runs, which are served strictly in order, and
as learners' runs, as in the app.
"""

import argparse
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

from tensor_tutor.tutor.runner import Limits, PoolRunner
from tensor_tutor.tutor.runner.turns import on_behalf_of

QUICK = "import torch\nprint(torch.arange(6).view(2, 3).t().sum().item())"
QUICK_RUNS = 20
SECONDS_APART = 0.2


def waits(loops: int, *, fair: bool) -> list[float]:
    def timed(learner: str, source: str) -> float:
        start = time.perf_counter()
        with on_behalf_of(learner) if fair else nullcontext():
            trace = runner.run(source)
        if source == QUICK and trace.stdout != "15\n":
            raise SystemExit(f"A quick run failed: {trace.error}")
        return time.perf_counter() - start

    with ThreadPoolExecutor(loops + QUICK_RUNS) as threads, PoolRunner(Limits(workers=4)) as runner:
        runner.run(QUICK)
        for number in range(loops):
            threads.submit(timed, f"loop {number}", "while True: pass")
        quick = []
        for number in range(QUICK_RUNS):
            time.sleep(SECONDS_APART)
            quick.append(threads.submit(timed, f"quick {number}", QUICK))
        return [run.result() for run in quick]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loops", type=int, default=8)
    loops = parser.parse_args().loops
    for name, fair in (("in order", False), ("fair", True)):
        seconds = waits(loops, fair=fair)
        print(f"{name}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
