"""Passes over a dictionary that may be far too large to copy or upcast."""

from collections.abc import Iterator

import numpy as np

from app.sets.types import Dictionary, Floats, Indices

CACHED_VALUES = 1 << 16  # a block that stays in a core's own cache
CHUNK_VALUES = 1 << 20  # a block worth one temporary array
HUGE_VALUES = 1 << 22  # beyond this a dictionary is scanned in float32


def chunks(count: int, width: int, values: int = CHUNK_VALUES) -> Iterator[slice]:
    """Cut `count` items of `width` values each into runs of about `values` values."""
    step = max(1, values // max(1, width))
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def correlate(atoms: Floats, directions: Floats) -> Floats:
    """directions @ atoms.T in the atoms' precision, reading the atoms from memory once for a few directions."""
    directions = directions.astype(atoms.dtype)
    products = np.empty((len(directions), len(atoms)), atoms.dtype)
    for block in chunks(len(atoms), atoms.shape[1], CACHED_VALUES):
        np.matmul(directions, atoms[block].T, out=products[:, block])
    return products


def per_subject(reduction: np.ufunc, values: Floats, dictionary: Dictionary) -> Floats:
    """Reduce one value, or one row, per atom to one per subject."""
    if dictionary.subjects == len(values):
        return values
    reduced: Floats = reduction.reduceat(values, dictionary.offsets[:-1], axis=0)
    return reduced


def owners(dictionary: Dictionary, rows: Indices) -> Indices:
    """The subject that owns each of these rows."""
    return np.searchsorted(dictionary.offsets, rows, side="right") - 1
