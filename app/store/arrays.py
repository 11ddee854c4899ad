"""How arrays are kept in a column."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_STORED = np.dtype("<f4")


def pack(array: NDArray[np.floating[Any]]) -> bytes:
    return array.astype(_STORED, copy=False).tobytes()


def unpack(data: bytes) -> NDArray[np.float32]:
    return np.frombuffer(data, _STORED)
