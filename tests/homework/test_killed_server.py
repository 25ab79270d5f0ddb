"""A receipt is a promise that holds even if the server is killed."""

from tests.support.killed_server import hand_in_through_kills


def test_every_receipt_survives_and_no_process_does(tmp_path):
    promised, stored = hand_in_through_kills(tmp_path, students=4, kills=1, between=20)
    assert len(promised) >= 20
    assert promised.items() <= stored.items()
