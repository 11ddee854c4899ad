"""Passes over a dictionary that may be far too large to copy or upcast."""

from collections.abc import Iterator

import numpy as np

from app.sets.types import Dictionary, Floats, Indices

CACHED_VALUES = 1 << 17  # a block that stays in a core's own cache
CHUNK_VALUES = 1 << 20  # a block worth one temporary array
HUGE_VALUES = 1 << 22  # beyond this a dictionary is scanned in float32
SCAN_ERROR = 2e-6  # allowed for in a float32 product of unit vectors


def chunks(count: int, width: int, values: int = CHUNK_VALUES) -> Iterator[slice]:
    """Cut `count` items of `width` values each into runs of about `values` values."""
    step = max(1, values // max(1, width))
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def per_subject(reduction: np.ufunc, values: Floats, dictionary: Dictionary) -> Floats:
    """Reduce one value, or one row, per atom to one per subject."""
    if dictionary.subjects == len(values):
        return values
    reduced: Floats = reduction.reduceat(values, dictionary.offsets[:-1], axis=0)
    return reduced


def owners(dictionary: Dictionary, rows: Indices) -> Indices:
    """The subject that owns each of these rows."""
    return np.searchsorted(dictionary.offsets, rows, side="right") - 1
