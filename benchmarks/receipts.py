"""Kills the server again and again while a class hands in, and looks for every receipt.

python -m benchmarks.receipts [--postgresql]
"""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.support.killed_server import hand_in_through_kills
from tests.support.postgres import running_postgres

KILLS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--submissions", type=int, default=1000)
    parser.add_argument("--postgresql", action="store_true", help="use a throw-away cluster")
    given = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database = stack.enter_context(running_postgres())() if given.postgresql else None
        promised, stored = hand_in_through_kills(
            folder, students=20, kills=KILLS, between=given.submissions // KILLS, database=database
        )
    lost = promised.items() - stored.items()
    print(f"{KILLS} kills, {len(promised)} receipts, {len(lost)} lost")
    print(f"{len(stored.keys() - promised.keys())} were stored, but the kill beat their receipt")
    raise SystemExit(bool(lost) or len(promised) < given.submissions)


if __name__ == "__main__":
    main()
