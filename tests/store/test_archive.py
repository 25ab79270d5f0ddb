"""Exporting, importing and erasing one learner's progress."""

import json

import pytest

from tensor_tutor.tutor.store import Archive, ArchiveError, ExerciseRecord, Store, read_archive


@pytest.fixture
def store(tmp_path):
    store = Store.in_folder(tmp_path)
    store.record_prediction("ada", "slices/step", "（2，3）", correct=True)
    store.record_attempt("ada", "column-view", False, "dim-means-each")
    store.record_attempt("ada", "column-view", True)
    store.record_hints("ada", "column-view", 2)
    store.save_draft("ada", "playground", "# 还没写完\nx = 1")
    yield store
    store.close()


def test_a_file_carries_everything_but_the_learners_id(store):
    file = store.export("ada").to_bytes()
    assert b"ada" not in file
    assert json.loads(file)["version"] == 1
    merged = store.merge("bo", read_archive(file))
    assert (merged.answers, merged.attempts, merged.drafts, merged.drafts_kept) == (1, 2, 1, 0)
    assert store.export("bo").to_bytes() == file
    assert store.progress("bo") == store.progress("ada")

    assert set(vars(store.merge("bo", read_archive(file))).values()) == {0}
    assert store.export("bo").to_bytes() == file


def test_an_import_overwrites_nothing(store):
    store.record_prediction("bo", "slices/step", "(9,)", correct=False)
    store.record_attempt("bo", "column-view", False)
    store.record_solution_shown("bo", "column-view")
    store.save_draft("bo", "playground", "mine")
    assert store.merge("bo", store.export("ada")).drafts_kept == 1
    progress = store.progress("bo")
    assert progress.predictions["slices/step"].answer == "(9,)"
    assert progress.exercise("column-view") == ExerciseRecord(3, True, 2, True)
    assert store.draft("bo", "playground") == "mine"


def test_erasing_touches_one_learner_and_keeps_their_language(store):
    before = store.export("ada")
    store.merge("bo", before)
    store.set_preference("bo", "language", "zh")
    store.erase("bo")
    assert (store.export("bo"), store.export("ada")) == (Archive(), before)
    assert store.preference("bo", "language") == "zh"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gbk"])
def test_a_file_saved_again_by_an_editor_reads_the_same(store, encoding):
    archive = store.export("ada")
    text = json.dumps(json.loads(archive.to_bytes()), ensure_ascii=False, indent=4)
    assert read_archive(text.replace("\n", "\r\n").encode(encoding)) == archive


def test_characters_that_a_database_cannot_hold_are_marked(store):
    file = store.export("ada").to_bytes().replace(b"x = 1", rb"\ud800\u0000")
    store.merge("bo", read_archive(file))
    assert store.draft("bo", "playground") == "# 还没写完\n\ufffd\ufffd"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: b"", "not a progress file"),
        (lambda file: b"%PDF-1.7", "not a progress file"),
        (lambda file: b'{"cells": []}', "not a progress file"),
        (lambda file: b"[" * 100_000, "not a progress file"),
        (lambda file: file[:200], "cut short at line"),
        (lambda file: file.replace(b'"version": 1', b'"version": 2'), "is in format 2"),
        (lambda file: file.replace(b'"hints": 2', b'"hints": -2'), "damaged at `help.0.hints`"),
        (lambda file: file.replace(b'"drafts"', b'"draft"'), "damaged at `draft`"),
        (lambda file: file + b" " * 21 * 2**20, "limit of 20 MB"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(store, spoil, cause):
    with pytest.raises(ArchiveError, match=cause):
        read_archive(spoil(store.export("ada").to_bytes()))
