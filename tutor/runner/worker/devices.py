"""The task that lists a back end's devices."""

from tensor_tutor.tutor.runner.worker.backends import devices_of
from tensor_tutor.tutor.runner.worker.session import Session


def list_devices(payload: None, session: Session) -> list[str]:
    return devices_of(session.torch)
