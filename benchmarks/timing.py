"""What the speed benchmarks share."""

import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.data import model_folder
from tests.support.server import Server


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_seconds(work, runs=5):
    """After one run to warm up."""
    work()
    return statistics.median(seconds(work) for _ in range(runs))


def shown(duration_s):
    return f"{duration_s:.2f} s" if duration_s >= 1 else f"{duration_s * 1e3:.3g} ms"


@contextmanager
def scratch_server(**settings):
    """A real server on SQLite, with the models, and with keys on as always."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch, "data"), model_dir=model_folder(), **settings) as server,
    ):
        yield server
