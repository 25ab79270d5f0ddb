"""A database that is full, locked or read-only gives a clear message, and loses nothing."""

import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from sqlalchemy import create_engine, event, make_url

from tensor_tutor.tutor.store import Store, StoreError, database
from tests.support.server import ROOT

NOW = datetime(2027, 3, 1, tzinfo=UTC)

# Root may write anywhere, so it becomes nobody, having first loaded all that it needs.
OPEN_AS_A_USER = """
import os, sys
from pathlib import Path
from tensor_tutor.tutor.store import Store, StoreError
Store("sqlite://").close()
if os.geteuid() == 0:
    os.setuid(65534)
for folder in sys.argv[1:]:
    try:
        Store.in_folder(Path(folder))
        print("opened")
    except StoreError as error:
        print(error)
"""


@pytest.fixture
def kept(tmp_path, monkeypatch):
    """A SQLite store that holds one draft, and does not wait long for a lock."""
    monkeypatch.setattr(database, "_TIMEOUT_MS", 20)
    with closing(Store.in_folder(tmp_path)) as store:
        store.save_draft("ann", "here", "kept")
        yield store


def assert_writes_fail(store, cause):
    long = "x" * 100_000
    with pytest.raises(StoreError, match=cause):
        store.save_draft("ann", "here", long)
    with pytest.raises(StoreError, match=cause):
        store.homework("a").submit("ann", "item", long, NOW, "receipt", most=1)


def assert_nothing_was_lost_or_used_up(store):
    assert store.draft("ann", "here") == "kept"
    assert store.homework("a").submit("ann", "item", "x", NOW, "receipt", most=1).attempt == 1


def test_a_full_disk(kept):
    def stop_growing(connection, _record):
        connection.execute("PRAGMA max_page_count = 1")

    event.listen(kept._engine, "connect", stop_growing)
    kept._engine.dispose()
    assert_writes_fail(kept, "the disk is full")
    event.remove(kept._engine, "connect", stop_growing)
    kept._engine.dispose()
    assert_nothing_was_lost_or_used_up(kept)


def test_a_database_that_another_program_has_locked(kept, tmp_path):
    with closing(sqlite3.connect(tmp_path / "progress.sqlite3")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert_writes_fail(kept, "another program has locked it")
        with pytest.raises(StoreError, match=r"progress\.sqlite3 cannot be opened: .* locked it"):
            Store.in_folder(tmp_path)
    assert_nothing_was_lost_or_used_up(kept)


def test_every_connection_is_taken(kept):
    kept._engine.pool._timeout = 0.01
    with ExitStack() as held, pytest.raises(StoreError, match="busy"):
        for _ in range(200):
            held.enter_context(kept._engine.connect())
    assert_nothing_was_lost_or_used_up(kept)


@pytest.mark.skipif(os.name != "posix", reason="uses Unix permissions")
def test_a_read_only_data_folder_is_refused_at_the_start():
    with tempfile.TemporaryDirectory() as top:
        empty, used = Path(top, "empty"), Path(top, "used")
        empty.mkdir()
        Store.in_folder(used).close()
        file = used / "progress.sqlite3"
        before = file.read_bytes()
        file.chmod(0o666)
        for folder in (empty, used, Path(top)):
            folder.chmod(0o555)
        command = [sys.executable, "-c", OPEN_AS_A_USER, empty, used, empty / "new"]
        said = subprocess.check_output(command, cwd=ROOT, encoding="utf-8").splitlines()
        assert file.read_bytes() == before
    assert "empty/progress.sqlite3 cannot be opened: its folder is read-only" in said[0]
    assert "used/progress.sqlite3 cannot be opened: it or its folder is read-only" in said[1]
    assert "empty/new cannot be used: Permission denied" in said[2]


def test_postgresql_goes_away_and_comes_back(postgres):
    url = make_url(postgres())
    admin = create_engine(
        url.set(drivername="postgresql+psycopg", database="postgres"), isolation_level="AUTOCOMMIT"
    )
    with closing(Store(url)) as store, admin.connect() as control:
        store.save_draft("ann", "here", "kept")
        control.exec_driver_sql(f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS false")
        control.exec_driver_sql(
            "SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity "
            f"WHERE datname = '{url.database}'"
        )
        assert_writes_fail(store, "it is not answering")
        control.exec_driver_sql(f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS true")
        assert_nothing_was_lost_or_used_up(store)
    admin.dispose()
