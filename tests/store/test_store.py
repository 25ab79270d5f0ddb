import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from tensor_tutor.tutor.store import ExerciseRecord, PredictionRecord, Store, StoreError, schema
from tensor_tutor.tutor.store.database import connect

FIRST_TABLES = {"drafts", "predictions", "attempts", "help_shown"}


def test_a_data_folder_may_have_any_name(tmp_path):
    folder = tmp_path / "学习 100% ?#" / "data"
    Store.in_folder(folder).close()
    assert [file.name for file in folder.iterdir()] == ["progress.sqlite3"]


def test_a_save_stops_no_reader_and_a_clean_stop_leaves_one_whole_file(tmp_path):
    file = tmp_path / "progress.sqlite3"
    with closing(Store.in_folder(tmp_path)) as store, closing(sqlite3.connect(file)) as other:
        store.save_draft("ann", "here", "kept")
        other.execute("BEGIN EXCLUSIVE")
        assert store.draft("ann", "here") == "kept"
    assert list(tmp_path.iterdir()) == [file]
    with closing(Store.in_folder(tmp_path)) as store:
        assert store.draft("ann", "here") == "kept"


def test_everything_survives_reopening(url):
    with closing(Store(url)) as store:
        store.save_draft("ann", "playground", "old")
        store.save_draft("ann", "playground", "x = '张量'; DROP TABLE drafts; --")
        store.record_prediction("ann", "lesson/q", "2x3", True)
        store.record_attempt("ann", "column-view", False, "indexing-copies")
        store.record_hints("ann", "column-view", 2)
        store.record_solution_shown("ann", "column-view")
    with closing(Store(url)) as store:
        assert store.draft("ann", "playground") == "x = '张量'; DROP TABLE drafts; --"
        progress = store.progress("ann")
    assert progress.predictions == {"lesson/q": PredictionRecord("2x3", True)}
    assert progress.exercises == {"column-view": ExerciseRecord(1, False, 2, True)}


def test_a_pass_is_kept_after_a_later_failure(store):
    for passed in (False, True, False):
        store.record_attempt("ann", "pair-up", passed)
    assert store.progress("ann").exercise("pair-up") == ExerciseRecord(attempts=3, passed=True)


def test_learners_are_kept_apart(store):
    store.save_draft("ann", "playground", "mine")
    store.record_attempt("ann", "pair-up", True)
    store.record_hints("ann", "pair-up", 1)
    store.record_prediction("ann", "lesson/q", "view", True)
    assert store.draft("bo", "playground") is None
    assert store.progress("bo").exercises == store.progress("bo").predictions == {}


def test_an_emptied_draft_is_still_a_draft(store):
    store.save_draft("ann", "playground", "")
    assert store.draft("ann", "playground") == ""


def test_a_draft_may_hold_a_character_that_postgresql_cannot(store):
    store.save_draft("ann", "playground", "a\0b")
    assert store.draft("ann", "playground") == "a\ufffdb"


def test_a_class_writes_at_once(store):
    def work(number):
        store.save_draft("ann", "playground", str(number))
        store.record_attempt("ann", "pair-up", False)

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(work, range(60)))
    assert store.progress("ann").exercise("pair-up").attempts == 60


def test_the_migrations_build_the_schema(url):
    engine = connect(url)
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
    engine.dispose()


def test_an_older_database_is_upgraded_with_its_data(url):
    with closing(Store(url)) as store:
        store.save_draft("ann", "playground", "x = 1")
    engine = connect(url)
    with engine.begin() as connection:
        for table in schema.metadata.tables.keys() - FIRST_TABLES:
            connection.exec_driver_sql(f"DROP TABLE {table}")
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '0001'")
    engine.dispose()
    with closing(Store(url)) as store:
        store.set_preference("ann", "language", "zh")
        assert store.preference("ann", "language") == "zh"
        assert store.draft("ann", "playground") == "x = 1"


def test_a_newer_database_is_refused_and_left_alone(tmp_path):
    Store.in_folder(tmp_path).close()
    (file,) = tmp_path.iterdir()
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9000'")
    before = file.read_bytes()
    with pytest.raises(StoreError, match=r"newer Tensor Tutor \(format 9000"):
        Store.in_folder(tmp_path)
    assert file.read_bytes() == before


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    file = tmp_path / "progress.sqlite3"
    file.write_bytes(b"my notes" * 100)
    with pytest.raises(StoreError, match=r"progress\.sqlite3 cannot be opened: file is not a"):
        Store.in_folder(tmp_path)
    assert file.read_bytes() == b"my notes" * 100


@pytest.mark.parametrize("url", ["not a url", "nosuchdatabase://host/name"])
def test_a_bad_address_is_explained(url):
    with pytest.raises(StoreError, match="address cannot be used"):
        Store(url)


def test_a_database_that_is_not_there_is_named_without_its_password(postgres):
    url = postgres().replace("tutor@", "tutor:hush-hush@") + "_absent"
    with pytest.raises(StoreError, match=r"_absent cannot be opened: .*does not exist") as caught:
        Store(url)
    assert "hush-hush" not in str(caught.value)
