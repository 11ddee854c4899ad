"""Connections, transactions and migrations."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import Connection, create_engine, delete, event, exc, make_url

from app.errors import Unavailable
from app.store import tables
from app.store.shredding import blank_bytes

_MIGRATION_LOCK = 0x66616365
_BUSY_TIMEOUT_S = 60
_CHECKPOINT_WAIT_MS = 200  # a waiting checkpoint holds writers up, so it waits in short turns
_POOL_SIZE = 8
_COMPACT_FROM_BYTES = 32 * 1024 * 1024


class Database:
    def __init__(self, url: str) -> None:
        parsed = make_url(url.replace("postgres://", "postgresql://", 1))
        self._file = Path(parsed.database or "") if parsed.get_backend_name() == "sqlite" else None
        options: dict[str, Any] = (
            {"connect_args": {"timeout": _BUSY_TIMEOUT_S, "isolation_level": None}}
            if self._file
            else {"connect_args": {"connect_timeout": 3, "tcp_user_timeout": 10_000}, "pool_pre_ping": True}
        )
        self._engine = create_engine(parsed, pool_size=_POOL_SIZE, max_overflow=24, hide_parameters=True, **options)
        # SQLite's own wait for the write lock polls, which is slow and unfair between threads.
        self._writer: AbstractContextManager[object] = threading.Lock() if self._file else nullcontext()
        if self._file:
            event.listen(self._engine, "connect", _configure_sqlite)

    @contextmanager
    def read(self, *, snapshot: bool = False) -> Iterator[Connection]:
        """With `snapshot`, every statement sees the same committed state."""
        with _outages_reported(), self._engine.connect() as connection:
            if not self._file:
                connection.execution_options(isolation_level="REPEATABLE READ" if snapshot else "AUTOCOMMIT")
            elif snapshot:
                connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, on disk when the block ends."""
        with _outages_reported(), self._writer, self._engine.begin() as connection:
            if self._file:
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # a later upgrade to writing would fail, not wait
            yield connection

    def migrate(self) -> None:
        if self._file is None:
            with self.write() as connection:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
                _upgrade(connection)
            return
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(f"{self._file}.lock", mode=0o600):
            if not self._file.exists():
                self._file.touch(mode=0o600)  # the journal files copy this mode
            with _outages_reported(), self._engine.begin() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                # Altering a table recreates it, which would cascade to its children.
                connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                _upgrade(connection)
            self._engine.dispose()

    def flush_journal(self) -> None:
        """Move SQLite's journal into the file and empty it, so that shredded bytes are in neither."""
        if self._file is None:
            return
        deadline = time.monotonic() + _BUSY_TIMEOUT_S
        with self.read() as connection:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {_CHECKPOINT_WAIT_MS}")
            try:
                while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]:
                    if time.monotonic() > deadline:
                        raise Unavailable(
                            "journal_busy",
                            "The data is deleted, but a long read keeps old pages in the journal. Repeat the request.",
                        )
                    time.sleep(_CHECKPOINT_WAIT_MS / 1000)
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {_BUSY_TIMEOUT_S * 1000}")

    def wastes_space(self) -> bool:
        if self._file is None:
            return False
        with self.read() as connection:
            return blank_bytes(connection) > max(_COMPACT_FROM_BYTES, self._file.stat().st_size / 2)

    def compact(self) -> None:
        """Rewrite a SQLite file with its live rows alone."""
        if self._file is None:
            return
        with self.write() as connection:
            for table in tables.PERSONAL:
                connection.execute(delete(table).where(table.c.erased))
        with self._writer, self.read() as connection:
            connection.exec_driver_sql("VACUUM")
        self.flush_journal()

    def close(self) -> None:
        self._engine.dispose()


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = FULL"):
        connection.execute(f"PRAGMA {pragma}")


@contextmanager
def _outages_reported() -> Iterator[None]:
    try:
        yield
    except (exc.OperationalError, exc.InterfaceError, exc.TimeoutError) as error:
        message = "The database cannot be reached or written, or its disk is full. Try again shortly."
        raise Unavailable("database_unavailable", message) from error


def _upgrade(connection: Connection) -> None:
    from alembic import command, config, util  # slow to import, and needed only here

    package = Path(__file__).parents[1]
    # A wheel carries the migrations inside the package; a checkout has them beside it.
    scripts = package / "migrations" if (package / "migrations").is_dir() else package.parent / "migrations"
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(scripts).replace("%", "%%"))
    try:
        command.upgrade(settings, "head")
    except util.CommandError as error:
        raise Unavailable("schema_unknown", "A newer facehull wrote this database. Upgrade facehull.") from error
