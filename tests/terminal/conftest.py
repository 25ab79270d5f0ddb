import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from tensor_tutor import cli
from tensor_tutor.hosts.terminal import check, compare, present, run


@pytest.fixture
def tutor(runner, tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, on the shared runner, with `code` in p.py."""
    for command in (check, compare, present):
        monkeypatch.setattr(command, "PoolRunner", lambda **options: nullcontext(runner))
    monkeypatch.setattr(run, "runner_for_own_code", lambda: nullcontext(runner))
    monkeypatch.chdir(tmp_path)

    def call(line, code=""):
        Path("p.py").write_bytes(code if isinstance(code, bytes) else code.encode())
        monkeypatch.setattr(sys, "argv", ["tensor-tutor", *line.split()])
        with pytest.raises(SystemExit) as ending:
            cli.main()
        out, err = capsys.readouterr()
        assert "Traceback" not in err
        return SimpleNamespace(status=ending.value.code, out=out, err=err)

    return call
