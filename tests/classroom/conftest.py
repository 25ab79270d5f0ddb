from functools import cache, partial

import pytest

from tensor_tutor.lessons.talks.decks import deck_of_file
from tests.support.classroom import TALK
from tests.support.server import running_server


@pytest.fixture(scope="session")
def run(runner):
    return cache(partial(runner.run, show_last=True))


@pytest.fixture(scope="session")
def deck(run):
    return deck_of_file(TALK, run)


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    """`tensor-tutor present` as on Windows or macOS, where workers are not confined."""
    data = tmp_path_factory.mktemp("data")
    with running_server(data, talk=TALK, env={"TENSOR_TUTOR_WORKER": "portable"}) as server:
        yield server
