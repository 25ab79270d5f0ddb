import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from tensor_tutor.hosts.app.rooms import rooms
from tensor_tutor.hosts.app.rooms.listener import Listener, likeliest_first
from tensor_tutor.hosts.app.rooms.rooms import RoomError, Rooms
from tensor_tutor.lessons.talks.decks import deck_of_file
from tensor_tutor.lessons.talks.slides import Question
from tests.support.classroom import TALK, Client


def questions(deck):
    return [number for number, slide in enumerate(deck.slides) if isinstance(slide, Question)]


def asking(deck, which):
    """A room with a vote open on the talk's cells (0), outcome (1) or shape (2) question."""
    room = Rooms().open()
    room.move(deck, questions(deck)[which], 0)
    room.set_voting(True)
    return room


def vote(room, *answers):
    ticket = room.for_phone("any")["ticket"]
    for device, answer in enumerate(answers):
        room.vote(str(device), ticket, answer)


def spread(room):
    room.set_voting(False)
    rows = room.for_lecturer()["spread"]["rows"]
    return [(row["label"], *row["counts"], *["right"] * row["right"]) for row in rows]


def test_spellings_of_one_answer_share_a_bar(deck):
    room = asking(deck, 2)
    vote(room, "2", "(2, 1)", "2x1", "（２，１）", "torch.Size([2, 1])", "error", "[2,]")
    assert spread(room) == [("(2, 1)", 4), ("(2,)", 2), ("An error", 1)]


def test_close_floats_share_a_bar_that_does_not_give_the_answer_away(run, tmp_path):
    file = tmp_path / "third.md"
    file.write_text(
        "::: predict a value x / 3\nQ\n```python\nx = torch.tensor(1.)\n```\n---\nA\n:::\n", "utf-8"
    )
    room = asking(deck_of_file(file, run), 0)
    vote(room, "0.33", "0.33", "1/3", "3")
    assert spread(room) == [("0.33", 3), ("3", 1)]


def test_rare_answers_are_gathered_and_the_right_one_appears_only_when_revealed(deck):
    room = asking(deck, 2)
    vote(room, *"3344556677", "8", "2 1")
    before = spread(room)
    assert before == [*((f"({n},)", 2) for n in range(3, 8)), ("Others", 2)]
    room.move(deck, questions(deck)[2], 1)
    assert spread(room) == [*before[:4], ("(2, 1)", 1, "right"), ("Others", 3)]


def test_the_latest_round_stands_beside_the_first(deck):
    room = asking(deck, 1)
    for answers in (["view", "view"], ["error"]):
        vote(room, *answers)
        room.set_voting(False)
        room.set_voting(True)
    vote(room, "copy", "view", "copy")
    assert spread(room) == [("A view", 2, 1), ("A copy", 0, 2), ("An error", 0, 0)]
    assert room.for_lecturer()["spread"]["rounds"] == [1, 3]


def test_each_device_counts_once_from_any_thread(deck):
    room = asking(deck, 1)
    ticket = room.for_phone("any")["ticket"]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: room.vote(str(n % 200), ticket, "copy"), range(600)))
    assert room.for_lecturer() | {"present": 0} == {
        "present": 0,
        "voting": True,
        "round": 1,
        "votes": 200,
        "spread": None,
    }


def test_a_delayed_vote_does_not_land_in_a_later_round(deck):
    room = asking(deck, 1)
    first = room.for_phone("a")["ticket"]
    room.set_voting(False)
    room.set_voting(True)
    with pytest.raises(RoomError, match="closed"):
        room.vote("a", first, "copy")


@pytest.mark.parametrize(("onwards", "beat"), [(0, 1), (1, 0), (-1, 0)])
def test_revealing_or_leaving_closes_the_vote(deck, onwards, beat):
    room = asking(deck, 1)
    room.move(deck, questions(deck)[1] + onwards, beat)
    assert room.for_phone("a")["ticket"] is None
    with pytest.raises(RoomError, match="needs a question"):
        room.set_voting(True)


def test_an_open_vote_outlasts_the_lecturer_s_refresh(deck, run):
    room = asking(deck, 0)
    vote(room, "[1, 4]")
    room.move(deck_of_file(TALK, run), questions(deck)[0], 0)
    assert (room.for_lecturer()["voting"], room.for_lecturer()["votes"]) == (True, 1)


@pytest.mark.parametrize(("which", "typed"), [(0, "[6]"), (1, "maybe"), (2, "<b>hi</b>"), (2, "")])
def test_an_unreadable_vote_is_not_counted_and_keeps_the_earlier_one(deck, which, typed):
    room = asking(deck, which)
    vote(room, ["[]", "view", "2"][which])
    before = room.for_phone("0")["mine"]
    with pytest.raises(RoomError) as refusal:
        vote(room, typed)
    assert (refusal.value.status, room.for_phone("0")["mine"]) == (422, before)


def test_phones_learn_the_answer_only_when_it_is_shown(deck):
    room = asking(deck, 2)
    vote(room, "2 1")
    assert (room.for_phone("0")["right"], "(2, 1)" in str(room.for_phone("1"))) == (False, False)
    room.move(deck, questions(deck)[2], 1)
    assert (room.for_phone("0")["right"], room.for_phone("1")["view"]["answer"]) == (True, "(2, 1)")


def test_a_waiting_phone_is_woken_by_another_thread(deck):
    room = Rooms().open()

    async def wait():
        waiting = asyncio.create_task(room.wait_for_news(room.for_phone("a")["version"], 3600))
        await asyncio.sleep(0)
        assert not waiting.done()
        await asyncio.to_thread(room.move, deck, 0, 0)
        await asyncio.wait_for(waiting, 60)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, wait()).result()


def test_a_code_is_found_however_it_is_typed():
    all_rooms = Rooms()
    room = all_rooms.open()
    wide = "".join(chr(ord(digit) + 0xFEE0) for digit in room.code)
    for typed in (f" {room.code[:3]} {room.code[3:]}", f"{room.code[:3]}-{room.code[3:]}", wide):
        assert all_rooms.find(typed) is room


def test_limits_are_named_and_abandoned_rooms_make_way(deck, monkeypatch):
    monkeypatch.setattr(rooms, "MOST_ROOMS", 1)
    monkeypatch.setattr(rooms, "MOST_DEVICES", 2)
    with pytest.raises(RoomError, match="at most 2 devices"):
        vote(asking(deck, 1), "view", "view", "view")
    now = [0.0]
    all_rooms = Rooms(lambda: now[0])
    old = all_rooms.open()
    with pytest.raises(RoomError, match="already has 1 rooms"):
        all_rooms.open()
    now[0] = rooms.IDLE_SECONDS + 1
    with pytest.raises(RoomError, match="No room has this code"):
        all_rooms.find(old.code)
    assert all_rooms.open() is not old


def test_wi_fi_is_offered_before_cables_and_virtual_networks():
    addresses = {
        "127.0.0.1": "lo",
        "172.20.0.1": "vEthernet (WSL)",
        "169.254.3.4": "Ethernet 2",
        "192.0.2.7": "Ethernet",
        "198.51.100.9": "WLAN",
    }
    assert likeliest_first(addresses) == ["198.51.100.9", "192.0.2.7", "172.20.0.1"]


@pytest.fixture
def on_loopback(monkeypatch):
    monkeypatch.setenv("TENSOR_TUTOR_ROOM_HOST", "127.0.0.1")
    monkeypatch.setenv("TENSOR_TUTOR_ROOM_PORT", "0")
    return monkeypatch


def test_the_listener_keeps_one_port_and_gives_it_back(on_loopback):
    listener = Listener(Rooms(), [], ["en"])
    (address,) = listener.start()
    try:
        assert (listener.start(), Client(address).send("GET", "/room")[0]) == ([address], 200)
        on_loopback.setenv("TENSOR_TUTOR_ROOM_PORT", address.rpartition(":")[2])
        rival = Listener(Rooms(), [], ["en"])
        with pytest.raises(RoomError, match=r"cannot listen on 127\.0\.0\.1"):
            rival.start()
    finally:
        listener.stop_if_unused()
    assert rival.start() == [address]
    rival.stop_if_unused()


def test_a_tunnel_s_address_must_be_one(on_loopback):
    on_loopback.setenv("TENSOR_TUTOR_ROOM_URL", "room.example/path")
    with pytest.raises(RoomError, match="must look like"):
        Listener(Rooms(), [], ["en"]).start()
