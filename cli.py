"""The terminal entry point, `tensor-tutor`. The commands are in `hosts/terminal/commands.py`."""

import sys

from tensor_tutor.hosts.terminal import early_worker

if sys.argv[1:2] == ["run"]:
    early_worker.begin(sys.argv[2:])

from tensor_tutor.hosts.terminal import commands, terminal


def main() -> None:
    terminal.run_command(commands.tensor_tutor)


if __name__ == "__main__":
    main()
