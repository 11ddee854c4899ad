import pytest

from tests.support.server import Server, scratch_database


@pytest.fixture(scope="session")
def replicas(tmp_path_factory):
    """Two servers without models, started at the same moment on one empty store."""
    folder = tmp_path_factory.mktemp("replicas") / "data"
    with scratch_database() as url:
        pair = [Server(folder, database_url=url, api_key="the-replicas-own-key").launch() for _ in range(2)]
        try:
            yield [server.wait_until_ready() for server in pair]
        finally:
            for server in pair:
                server.kill()


@pytest.fixture(scope="session")
def plain(replicas):
    return replicas[0]


@pytest.fixture
def gallery(plain):
    return plain.new_gallery("vectors")
