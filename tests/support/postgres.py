"""A throwaway PostgreSQL server on a loopback port.

`python -m tests.support.postgres COMMAND...` runs a command with FACEHULL_TEST_POSTGRES pointing at one.
"""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.server import free_port

_ACCOUNT = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root


def program(name):
    """Debian keeps the server's programs off the PATH."""
    installed = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3]))
    if not (found := installed[-1] if installed else shutil.which(name)):
        raise RuntimeError(f"PostgreSQL's {name} is not installed.")
    return str(found)


class Postgres:
    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="facehull-postgres-")), free_port()
        password = secrets.token_hex(16)
        self.url = f"postgresql://facehull:{password}@127.0.0.1:{self.port}/postgres"
        (self.folder / "password").write_text(password)
        if _ACCOUNT:
            shutil.chown(self.folder, _ACCOUNT)
            shutil.chown(self.folder / "password", _ACCOUNT)
        access = ["--username=facehull", "--pwfile=password", "--auth=scram-sha-256"]
        self._run("initdb", *access, "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c max_connections=200"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def crash(self):
        """Stops without a checkpoint, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def _run(self, name, *arguments, check=True):
        command = [program(name), f"--pgdata={self.folder / 'data'}", *arguments]
        subprocess.run(command, cwd=self.folder, user=_ACCOUNT, stdout=subprocess.DEVNULL, check=check)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the server is stopped on the way out
    with Postgres() as postgres:
        environment = os.environ | {"FACEHULL_TEST_POSTGRES": postgres.url}
        sys.exit(subprocess.run(sys.argv[1:], env=environment, check=False).returncode)
