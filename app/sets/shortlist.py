"""The subjects worth handing to a solver."""

import numpy as np

from app.sets.ranking import largest
from app.sets.scan import per_subject
from app.sets.types import Dictionary, Floats, Indices


def nearest_subjects(dictionary: Dictionary, direction: Floats, count: int) -> Indices:
    """The `count` subjects whose best atom has the largest cosine to `direction`, nearest first."""
    cosines = dictionary.atoms @ direction.astype(dictionary.atoms.dtype)
    return largest(per_subject(np.maximum, cosines, dictionary), count)
