"""A throw-away PostgreSQL cluster on a free loopback port."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import create_engine

from tests.support.server import free_port


def _programs():
    """Debian keeps the server's programs off the PATH."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    for initdb in filter(None, reversed(found)):
        return Path(initdb).resolve().parent
    if os.environ.get("CI"):
        raise RuntimeError("PostgreSQL is not installed, and CI must not skip its tests.")
    pytest.skip("PostgreSQL is not installed")


@contextmanager
def running_postgres():
    """Yield a function that makes an empty database and returns its URL."""
    programs, port, numbers = _programs(), free_port(), count()
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", Path(folder, "data"), *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        def new_database():
            name = f"course_{next(numbers)}"
            with admin.connect() as connection:
                connection.exec_driver_sql(f"CREATE DATABASE {name}")
            return f"postgresql://tutor@127.0.0.1:{port}/{name}"

        run("initdb", "--username=tutor", "--auth=trust", "-E", "UTF8", "--no-locale", "--no-sync")
        # A zone other than UTC shows up any time that is stored without its own.
        options = f"-F -h 127.0.0.1 -p {port} -c unix_socket_directories= -c timezone=Asia/Tokyo"
        run("pg_ctl", "start", "--wait", "-l", Path(folder, "log"), "-o", options)
        url = f"postgresql+psycopg://tutor@127.0.0.1:{port}/postgres"
        admin = create_engine(url, isolation_level="AUTOCOMMIT")
        try:
            yield new_database
        finally:
            admin.dispose()
            run("pg_ctl", "stop", "--wait", "--mode=immediate")
