import json
import uuid

import pytest

from tensor_tutor.lessons.activities.course_runs import CourseRuns
from tensor_tutor.lessons.activities.requests import read_request, respond
from tensor_tutor.lessons.activities.visit import Visit
from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.tutor.store import Store


@pytest.fixture(scope="package")
def runs(runner):
    return CourseRuns(load_course(), runner)


@pytest.fixture(scope="package")
def store(tmp_path_factory):
    store = Store.in_folder(tmp_path_factory.mktemp("activities"))
    yield store
    store.close()


@pytest.fixture
def visit(request, runs, store):
    """A new learner, with the same id at every run of the test."""
    return Visit(uuid.uuid5(uuid.NAMESPACE_OID, request.node.nodeid).hex, runs, store, trusted=True)


@pytest.fixture
def ask(visit):
    """Sends a request as a card does, in JSON both ways."""

    def send(action, *, by=visit, **fields):
        request = read_request(json.dumps({"action": action, **fields}).encode())
        return json.loads(respond(by, request))

    return send
