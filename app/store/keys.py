"""Queries on API keys."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, bindparam, insert, select, update

from app.store.tables import galleries, keys


@dataclass(frozen=True)
class Key:
    id: str
    name: str
    scopes: list[str]
    created_at: float
    revoked_at: float | None
    gallery: str | None


_SELECT: Select[*tuple[Any, ...]] = select(
    *keys.c["id", "name", "scopes", "created_at", "revoked_at"], galleries.c.name
).select_from(keys.outerjoin(galleries))
_LIVE_BY_HASH = _SELECT.where(keys.c.secret_hash == bindparam("hash"), keys.c.revoked_at.is_(None))


def live_by_hash(connection: Connection, secret_hash: str) -> Key | None:
    row = connection.execute(_LIVE_BY_HASH, {"hash": secret_hash}).first()
    return Key(*row) if row else None


def every(connection: Connection) -> list[Key]:
    return [Key(*row) for row in connection.execute(_SELECT.order_by(keys.c.pk))]


def add(connection: Connection, **values: Any) -> None:
    connection.execute(insert(keys).values(**values))


def revoke(connection: Connection, key_id: str, now: float) -> None:
    connection.execute(update(keys).where(keys.c.id == key_id, keys.c.revoked_at.is_(None)).values(revoked_at=now))
