"""Homework's tables, and access codes over them, on both databases."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import pytest

from tensor_tutor.tutor.homework import access
from tensor_tutor.tutor.homework.access import MOST_GUESSES, TEACHER, Access, TooManyGuesses
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.store import Store

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)
ANN, BO = ROSTER = (Student("ann", "Ann"), Student("学生", "=Bo"))
HERE = "192.0.2.1"


@pytest.fixture
def homework(store):
    return store.homework("week 1")


def test_the_last_answer_counts_and_keeps_its_time(store, homework):
    in_shanghai = NOON.astimezone(timezone(timedelta(hours=8)))
    homework.submit("ann", "a", "first", NOON, "R1", None)
    receipt = homework.submit("ann", "a", "x = '张量'", in_shanghai, "R2", None)
    homework.submit("bo", "a", "theirs", NOON, "R3", None)
    (last,) = homework.latest("ann")
    assert (last.answer, last.receipt) == ("x = '张量'", receipt)
    assert (receipt.attempt, last.receipt.time) == (2, NOON)
    assert len(homework.latest()) == 2
    assert store.homework("week 2").latest() == []


def test_a_result_lasts_only_under_its_rules(homework):
    homework.submit("ann", "a", "code", NOON, "R1", None)
    assert len(homework.ungraded({"a": "v1"})) == 1
    homework.set_result("R1", "v1", "verdict", "picture")
    assert homework.ungraded({"a": "v1", "b": "v2"}) == []
    assert len(homework.ungraded({"a": "v2"})) == 1
    assert [one.picture for one in homework.latest(pictures=True)] == ["picture"]
    homework.forget_results()
    assert [one.answer for one in homework.ungraded({"a": "v1"})] == ["code"]


def test_two_apps_racing_cannot_pass_the_attempt_limit(url, homework):
    with closing(Store(url)) as other, ThreadPoolExecutor(8) as pool:
        apps = [homework, other.homework("week 1")]
        receipts = pool.map(
            lambda n: apps[n % 2].submit("ann", "a", str(n), NOON, f"R{n}", 3), range(16)
        )
        given = sorted(filter(None, receipts), key=lambda receipt: receipt.attempt)
    assert [receipt.attempt for receipt in given] == [1, 2, 3]
    assert [one.receipt for one in homework.history("ann", "a")] == given


def test_one_answer_sent_many_times_at_once_is_one_attempt(homework):
    with ThreadPoolExecutor(8) as pool:
        receipts = list(
            pool.map(lambda n: homework.submit("ann", "a", "x", NOON, f"R{n}", 1), range(8))
        )
    (stored,) = homework.history()
    assert receipts == [stored.receipt] * 8


def test_a_late_answer_leaves_the_earlier_one_in_the_running(homework):
    for hours, answer in enumerate("abcd", start=-1):
        homework.submit("ann", "a", answer, NOON + timedelta(hours=hours), answer, None)
    due = NOON.astimezone(timezone(timedelta(hours=8)))
    assert [one.answer for one in homework.latest(due=due)] == ["b", "c", "d"]
    assert [one.answer for one in homework.ungraded({"a": "v1"}, due)] == ["b", "c", "d"]


def test_upgrading_gives_back_the_attempts_that_double_clicks_took(url):
    with closing(Store(url)) as store:
        for number, answer in enumerate("aaba"):
            store.homework("a").submit(
                "ann", "a", answer, NOON, f"R{number}", None, same=lambda *_: False
            )
        with store._engine.begin() as connection:
            connection.exec_driver_sql("DROP TABLE draft_history")
            connection.exec_driver_sql("ALTER TABLE homework_submissions DROP COLUMN given_back")
            connection.exec_driver_sql("UPDATE alembic_version SET version_num = '0003'")
    with closing(Store(url)) as store:
        given_back = [one.receipt.given_back for one in store.homework("a").history()]
    assert given_back == [False, True, False, False]


def test_apps_that_start_together_agree_on_codes_and_sessions(url):
    with ThreadPoolExecutor(2) as pool:
        stores = list(pool.map(Store, [url, url]))
        first, second = pool.map(lambda store: Access(store.homework("week 1"), ROSTER), stores)
    assert (first.codes(), first.teacher_secret) == (second.codes(), second.teacher_secret)
    token = first.sign_in(first.codes()[BO], HERE)
    assert second.person(token) == BO
    second.sign_out(token)
    assert first.person(token) is None
    for store in stores:
        store.close()


def test_a_code_opens_one_students_door_until_it_is_replaced(store, homework, monkeypatch):
    door = Access(homework, ROSTER)
    code = door.codes()[ANN]
    token = door.sign_in(f" {code.lower().replace('-', ' ')}\n", HERE)
    assert door.person(token) == ANN
    assert Access(store.homework("week 2"), ROSTER).person(token) is None
    assert Access(homework, [BO]).person(token) is None
    assert Access(homework, [BO]).sign_in(code, HERE) is None
    assert [door.sign_in(wrong, HERE) for wrong in ("", "\0", "%", "' OR 1=1")] == [None] * 4

    new = door.replace_code(ANN)
    assert door.person(token) is None
    assert door.sign_in(code, HERE) is None
    assert f"ann,Ann,,{new}\r\n学生,'=Bo,," in door.codes_csv().decode()

    token = door.sign_in(new, HERE)
    monkeypatch.setattr(access, "SESSION_LIFE", timedelta())
    assert door.person(token) is None


def test_a_new_secret_signs_the_teacher_out(homework):
    door = Access(homework, ROSTER, "the first secret")
    token = door.sign_in("the first secret", HERE)
    assert door.person(token) == TEACHER
    assert Access(homework, ROSTER, "the second secret").person(token) is None


def test_guessing_is_limited_by_network_and_for_a_while(homework, monkeypatch):
    door = Access(homework, ROSTER)
    code = door.codes()[ANN]
    assert door.sign_in(code, "2001:db8::1")
    for number in range(MOST_GUESSES):
        assert door.sign_in("wrong", f"2001:db8::{number + 1}") is None
    with pytest.raises(TooManyGuesses):
        door.sign_in(code, "2001:db8::ff")
    assert door.sign_in(code, HERE)
    monkeypatch.setattr(access, "GUESSING_WINDOW", timedelta())
    assert door.sign_in(code, "2001:db8::ff")
