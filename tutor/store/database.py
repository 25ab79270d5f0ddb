"""Opens a database and brings its tables up to date."""

from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from tutor.i18n import _

_MIGRATIONS = Path(__file__).with_name("migrations")
_UPGRADE_LOCK = int.from_bytes(b"tutor")


class StoreError(Exception):
    """The database cannot be used. The message says why, for whoever starts the app."""


def connect(url: str | URL) -> Engine:
    try:
        engine = _engine(make_url(url))
    except ModuleNotFoundError as error:
        message = _('PostgreSQL needs a driver. To add it, run: pip install "psycopg[binary]"')
        raise StoreError(message) from error
    except (ArgumentError, ValueError) as error:
        message = _("The database address cannot be used: {reason}")
        raise StoreError(message.format(reason=error)) from error
    try:
        with engine.begin() as connection:
            _upgrade(connection)
    except DBAPIError as error:
        engine.dispose()
        message = _("The database {name} cannot be opened: {reason}")
        raise StoreError(message.format(name=engine.url.database, reason=error.orig)) from error
    except StoreError:
        engine.dispose()
        raise
    return engine


def insert_into(table: Table, engine: Engine) -> sqlite.Insert | postgresql.Insert:
    """An insert that can be told what to do when the row exists."""
    return sqlite.insert(table) if engine.dialect.name == "sqlite" else postgresql.insert(table)


def _engine(url: URL) -> Engine:
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url)
        event.listen(engine, "connect", _tune_sqlite)
        return engine
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise ValueError(_("it must start with postgresql:// or sqlite:///"))
    url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query})
    # A database that was restarted has dropped the connections that wait in the pool.
    return create_engine(url, pool_pre_ping=True)


def _tune_sqlite(connection: Any, _record: object) -> None:
    """A class saves drafts all at once: writers wait their turn rather than fail."""
    connection.execute("PRAGMA busy_timeout = 15000")


def _upgrade(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        # The driver would commit each CREATE by itself; an upgrade must be all or nothing.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        # Processes that start together take turns.
        connection.execute(select(func.pg_advisory_xact_lock(_UPGRADE_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    found = MigrationContext.configure(connection).get_current_revision()
    if found is not None and found not in known:
        message = _(
            "The database {name} was written by a newer Tensor Tutor (format {found}; this one "
            "reads up to {newest}). It was left as it is. Upgrade Tensor Tutor, or use another "
            "data folder."
        )
        name = connection.engine.url.database
        raise StoreError(message.format(name=name, found=found, newest=max(known)))
    command.upgrade(config, "head")
