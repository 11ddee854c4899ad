"""What the reliability scripts, and the tests that are their short forms, share."""

import sys
import tempfile
import zlib
from contextlib import contextmanager
from pathlib import Path

import numpy as np

DIMENSION = 64


def vectors_of(name, frames=3, take=0):
    """A made-up person's embeddings, the same for the same name and take."""
    seed = zlib.crc32(name.encode())
    centre = np.random.default_rng(seed).normal(size=DIMENSION)
    rows = centre + 0.1 * np.random.default_rng([seed, take]).normal(size=(frames, DIMENSION))
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).tolist()


def ranked(client, name, **options):
    """The names that a new set of this person is ranked against, best first."""
    result = client.identify(vectors=vectors_of(name, take=99), **options)["results"][0]
    return [candidate["subject"] for candidate in result["ranking"]]


@contextmanager
def scratch_folder():
    with tempfile.TemporaryDirectory(prefix="facehull-reliability-") as folder:
        yield Path(folder)


def conclude(summary, faults):
    print(summary)
    for fault in faults[:20]:
        print(f"FAULT: {fault}")
    sys.exit(f"{len(faults)} faults" if faults else 0)
