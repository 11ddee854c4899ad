"""A primal active-set method for the piecewise quadratic programs behind the l1 and the kernel hull.

Each round frees many variables at once and factors their Gram matrix once. Variables that then reach a bound are
fixed there by a projection, not by a new factorisation, so the objective never rises and the zeros are exact.
"""

import time
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from app.sets.linalg import Cholesky
from app.sets.ranking import largest
from app.sets.types import Floats, Indices

TOLERANCE = 1e-9  # on the largest violation of the optimality conditions
_MAX_ROUNDS = 500
_DAMPING = 1e-10  # on the step, not the solution: singular faces factor, and the minimiser is unchanged
_MIN_ENTERING = 16


@dataclass(frozen=True)
class Slopes:
    """The objective around a point, one entry per variable."""

    reduced: Floats  # its slope along the variable, less the multiplier of the variable's sum
    violations: Floats  # how far the variable is from optimal; positive where moving it pays
    lower: Floats  # the bounds within which the objective stays one quadratic
    upper: Floats


class Region(Protocol):
    """The constraints and penalties on x = (weights, codes), beside the quadratic x' gram x."""

    def sums(self, count: int) -> Floats:
        """(n_sums, count) indicator rows of the groups of variables whose sums are fixed."""

    def slopes(self, x: Floats, gradient: Floats) -> Slopes: ...


@dataclass(frozen=True)
class Descent:
    x: Floats
    rounds: int
    gap: float


def minimise(gram: Floats, start: Floats, region: Region, *, deadline: float) -> Descent:
    """Descend from a feasible start until no violation exceeds TOLERANCE, or `time.monotonic()` passes `deadline`."""
    x, sums = start.copy(), region.sums(len(start))
    rounds, stalled = 0, False
    while True:
        slopes = region.slopes(x, 2 * (gram @ x))
        gap = float(slopes.violations.max(initial=0.0))
        if gap <= TOLERANCE or rounds == _MAX_ROUNDS or time.monotonic() > deadline:
            return Descent(x, rounds, gap)
        face = _choose_face(x, slopes, sums, cautious=stalled)
        moved = _descend_face(
            gram[face][:, face], x[face], slopes.reduced[face], slopes.lower[face], slopes.upper[face], sums[:, face]
        )
        stalled = bool(np.abs(moved - x[face]).max() < 1e-14)
        x[face] = moved
        rounds += 1


def _choose_face(x: Floats, slopes: Slopes, sums: Floats, *, cautious: bool) -> Indices:
    """The variables between their bounds, and the worst of those that should leave one."""
    free = (x > slopes.lower) & (x < slopes.upper)
    waiting = np.where(free, 0.0, slopes.violations)
    if cautious:
        # At a vertex, variables freed together can block one another. The worst one and its best partner cannot.
        worst = int(waiting.argmax())
        partners = (sums[:, worst] @ sums > 0) & (slopes.reduced * slopes.reduced[worst] < 0)
        entering = np.array([worst, (waiting * partners).argmax()])
        entering = entering[: 1 if (free & (sums[:, worst] @ sums > 0)).any() or not partners.any() else 2]
    else:
        entering = largest(waiting, max(_MIN_ENTERING, int(free.sum()) // 2))
    free[entering[waiting[entering] > TOLERANCE / 2]] = True
    return np.flatnonzero(free)


def _descend_face(gram: Floats, x: Floats, slope: Floats, lower: Floats, upper: Floats, sums: Floats) -> Floats:
    """Follow Newton's direction with the sums held, fixing each variable that meets a bound, to the face's minimum.

    With gram = L L', the step is L'^-1 z, and every constraint is a direction that z must be orthogonal to.
    """
    count = len(x)
    factor = Cholesky(gram, _DAMPING)
    z = factor.forward(-0.5 * slope)
    normals, held = np.empty((count + len(sums), count)), 0
    moving = np.ones(count)
    constraints = [row for row in sums if row.any()]
    groups = np.array(constraints).reshape(-1, count)
    for _ in range(count + 1):
        for constraint in constraints:
            normal = factor.forward(constraint)
            for _ in range(2):  # one pass of Gram-Schmidt is not enough on singular faces
                normal -= (normals[:held] @ normal) @ normals[:held]
            normals[held] = normal / np.sqrt(normal @ normal)
            z -= (normals[held] @ z) * normals[held]
            held += 1
        if held >= count:
            break
        step = factor.backward(z) * moving
        step -= (groups @ step / (groups @ moving)) @ groups * moving  # keeps rounding out of the sums
        bounds = np.where(step < 0, lower, upper)
        room = np.divide(bounds - x, step, out=np.full(count, np.inf), where=step != 0)
        blocked = int(room.argmin())
        if room[blocked] >= 1:
            x = x + step
            break
        if room[blocked] > 0:
            x = x + room[blocked] * step
            z *= 1 - room[blocked]
        else:
            blocked = int(np.where(room <= 0, np.abs(step), -1.0).argmax())
        x[blocked], moving[blocked] = bounds[blocked], 0.0
        constraints = [np.eye(1, count, blocked)[0]]
    return np.clip(x, lower, upper)
