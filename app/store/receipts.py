"""Queries on the receipts that make a repeated enrolment harmless."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from app.store.tables import receipts


@dataclass(frozen=True)
class Receipt:
    gallery_pk: int
    key_hash: str
    request_hash: str
    outcome: list[dict[str, Any]]
    created_at: float


def by_key(connection: Connection, key_hash: str) -> Receipt | None:
    row = connection.execute(select(receipts).where(receipts.c.key_hash == key_hash)).first()
    return Receipt(*row[1:]) if row else None


def add(connection: Connection, receipt: Receipt) -> None:
    connection.execute(insert(receipts).values(**vars(receipt)))


def forget_before(connection: Connection, time: float) -> None:
    connection.execute(delete(receipts).where(receipts.c.created_at < time))
