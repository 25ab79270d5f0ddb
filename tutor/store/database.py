"""Opens a database and brings its tables up to date."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.pool import PoolProxiedConnection, QueuePool

from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.store.records import StoreError

_MIGRATIONS = Path(__file__).with_name("migrations")
_UPGRADE_LOCK = int.from_bytes(b"tutor")
_TIMEOUT_MS = 15_000

_BUSY = N_("it is busy, or another program has locked it")
_CAUSES = {
    "SQLITE_BUSY": _BUSY,
    "SQLITE_READONLY": N_("it or its folder is read-only"),
    "SQLITE_CANTOPEN": N_("its folder is read-only or missing"),
    "SQLITE_FULL": N_("the disk is full"),
    "SQLITE_IOERR": N_("the disk is full or failing"),
}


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
        if engine.dialect.name == "sqlite":
            _write_ahead(engine)
    except DBAPIError as error:
        engine.dispose()
        message = _("The database {name} cannot be opened: {reason}")
        raise StoreError(
            message.format(name=engine.url.database, reason=_cause(error.orig))
        ) from error
    except StoreError:
        engine.dispose()
        raise
    event.listen(engine, "handle_error", _explain)
    return engine


def insert_into(table: Table, engine: Engine) -> sqlite.Insert | postgresql.Insert:
    """An insert that can be told what to do when the row exists."""
    return sqlite.insert(table) if engine.dialect.name == "sqlite" else postgresql.insert(table)


def _cause(error: BaseException | None) -> str:
    family = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
    return _(_CAUSES[family]) if family in _CAUSES else str(error)


def _failure(cause: str) -> StoreError:
    return StoreError(_("The server cannot use its database: {reason}.").format(reason=cause))


def _explain(context: ExceptionContext) -> StoreError | None:
    """Once it is open, a database that fails raises `StoreError`. A clash of keys is no failure."""
    error = context.sqlalchemy_exception
    if context.is_pre_ping or not isinstance(error, DBAPIError):
        return None
    if isinstance(error, IntegrityError):
        return None
    if context.dialect.name == "sqlite":
        return _failure(_cause(error.orig))
    # Learners read this, so PostgreSQL's words, which name its host and user, are left to the log.
    return _failure(_("it is not answering, or has refused"))


class _Pool(QueuePool):
    def connect(self) -> PoolProxiedConnection:
        try:
            return super().connect()
        except PoolTimeoutError as error:
            raise _failure(_(_BUSY)) from error


def _engine(url: URL) -> Engine:
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, poolclass=_Pool)
        event.listen(engine, "connect", _tune_sqlite)
        return engine
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise ValueError(_("it must start with postgresql:// or sqlite:///"))
    url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query})
    # A database that was restarted has dropped the connections that wait in the pool.
    return create_engine(url, poolclass=_Pool, pool_pre_ping=True)


def _tune_sqlite(connection: Any, _record: object) -> None:
    """A class saves drafts all at once: writers wait their turn rather than fail."""
    connection.execute(f"PRAGMA busy_timeout = {_TIMEOUT_MS}")
    # Some builds flush a log only now and then, which a receipt cannot rest on.
    connection.execute("PRAGMA synchronous = FULL")


def _write_ahead(engine: Engine) -> None:
    """With a log, a save is one flush to disk and stops no reader. The file remembers this."""
    # Another process may have the file just now. It works without a log too, only more slowly.
    with suppress(DBAPIError), engine.connect() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")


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
    # A database that takes no writes is found out now, and not by the first learner.
    connection.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")
