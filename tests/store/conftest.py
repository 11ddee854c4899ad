from contextlib import closing

import pytest

from app.store.database import Database
from tests.support.server import scratch_database


@pytest.fixture
def url(tmp_path):
    """Of an empty database."""
    with scratch_database() as postgres:
        yield postgres or f"sqlite:///{tmp_path / 'facehull.db'}"


@pytest.fixture
def database(url):
    with closing(Database(url)) as database:
        database.migrate()
        yield database
