"""Solves a sparse hull problem on a small pool of atoms, scanning the dictionary only to see who else should join."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from app.sets.active_set import TOLERANCE, Region, minimise
from app.sets.kernels import Kernel
from app.sets.ranking import by_residual, largest
from app.sets.scan import chunks, owners, per_subject
from app.sets.types import Dictionary, Floats, Indices, Mask, Solution

TIME_LIMIT_S = 20.0
_BATCH = 128  # atoms that join the pool per scan, at the least
_WHOLE = 400  # a dictionary of up to this many atoms is its own pool
_MAX_POOL = 1500  # beyond this, unused atoms leave


class HullRegion(Region, Protocol):
    @property
    def min_atoms(self) -> int:
        """How many atoms a feasible point needs."""

    def start(self, gram: Floats) -> Floats:
        """A feasible x, for a pool ordered from the nearest atom to the farthest."""

    def appeal(self, products: Floats) -> Floats:
        """Orders unused atoms by their violation, given their products with what the gallery fails to explain."""


@dataclass(frozen=True)
class SparseFit:
    weights: Floats  # (n_frames,)
    rows: Indices  # the atoms in use, ascending
    codes: Floats  # their coefficients
    products: Floats  # their kernel products with the query's hull point
    cosines: Floats  # (n_atoms,) the same for every atom, in the atoms' precision
    energy: float
    rounds: int
    gap: float


def fit_hull(atoms: Floats, frames: Floats, kernel: Kernel, region: HullRegion) -> SparseFit:
    """Minimise |weights @ phi(frames) - codes @ phi(atoms)|^2 over the region.

    Scans only order the atoms, so they run in the atoms' precision. The leaders join the pool whether or not they
    seem to violate optimality, and the fit ends when float64 finds that none of them does.
    """
    deadline = time.monotonic() + TIME_LIMIT_S
    pool = _Pool(atoms, frames, kernel)
    count = len(frames)
    first = len(atoms) if len(atoms) <= _WHOLE else _BATCH + region.min_atoms
    pool.admit(largest(atoms @ frames.mean(axis=0).astype(atoms.dtype), first))
    descent = minimise(pool.gram, region.start(pool.gram), region, deadline=deadline)
    rounds = descent.rounds
    while True:
        x = descent.x
        cosines, unexplained = pool.scan(x)
        if len(pool.rows) == len(atoms) or descent.gap > TOLERANCE:
            break
        appeal = region.appeal(unexplained)
        appeal[pool.rows] = -np.inf
        joining = largest(appeal, min(max(_BATCH, int(np.count_nonzero(x[count:]))), len(atoms) - len(pool.rows)))
        if len(pool.rows) > _MAX_POOL:
            x = pool.prune(x)
        pool.admit(joining)
        descent = minimise(pool.gram, np.pad(x, (0, len(joining))), region, deadline=deadline)
        rounds += descent.rounds
        if descent.rounds == 0:
            break

    weights, codes = descent.x[:count], descent.x[count:]
    used = np.flatnonzero(codes)
    used = used[np.argsort(pool.rows[used])]
    products = pool.gram[:, :count] @ weights
    energy = max(float(weights @ products[:count]), 0.0)
    return SparseFit(
        weights, pool.rows[used], codes[used], -products[count + used], cosines, energy, rounds, descent.gap
    )


def rank_fit(dictionary: Dictionary, fit: SparseFit, block: Callable[[int, Indices], Floats], top: int) -> Solution:
    """Rank the subjects by |hull point - their own part of the fit|^2.

    `block(subject, rows)` is the kernel matrix among some of one subject's rows.
    """
    cosines = per_subject(np.maximum, fit.cosines, dictionary)
    used, starts = np.unique(owners(dictionary, fit.rows), return_index=True)
    # Subjects without coefficients all have the hull point's energy as their residual: only the nearest can rank.
    idle = np.setdiff1d(largest(cosines, top + len(used)), used)
    subjects = np.concatenate([used, idle])
    residuals = np.full(len(subjects), fit.energy)
    for position, own in enumerate(map(slice, starts, [*starts[1:], None])):
        codes = fit.codes[own]
        residuals[position] += codes @ (block(int(used[position]), fit.rows[own]) @ codes - 2 * fit.products[own])
    np.maximum(residuals, 0, out=residuals)
    order = by_residual(residuals, cosines[subjects], top)
    all_codes = np.zeros(len(dictionary.atoms))
    all_codes[fit.rows] = fit.codes
    return Solution(
        subjects[order], residuals[order], fit.weights, all_codes, fit.energy, fit.gap <= TOLERANCE, fit.rounds, fit.gap
    )


class _Pool:
    """The frames, then the admitted atoms, with the Gram matrix of (phi(frames), -phi(atoms)) in float64."""

    def __init__(self, atoms: Floats, frames: Floats, kernel: Kernel) -> None:
        self._atoms, self._kernel, self._frames = atoms, kernel, len(frames)
        self._points = np.asarray(frames, dtype=np.float64)
        self.rows: Indices = np.arange(0)
        self.gram = kernel(self._points, self._points)

    def admit(self, rows: Indices) -> None:
        joining = self._atoms[rows].astype(np.float64)
        cross = self._kernel(joining, self._points)
        cross[:, : self._frames] *= -1
        self.gram = np.block([[self.gram, cross.T], [cross, self._kernel(joining, joining)]])
        self._points = np.concatenate([self._points, joining])
        self.rows = np.concatenate([self.rows, rows])

    def prune(self, x: Floats) -> Floats:
        """Let the unused atoms go, and return x without them."""
        kept: Mask = x != 0
        kept[: self._frames] = True
        self.gram, self._points = self.gram[kept][:, kept], self._points[kept]
        self.rows = self.rows[kept[self._frames :]]
        return x[kept]

    def scan(self, x: Floats) -> Floats:
        """(2, n_atoms): each atom's product with the query's hull point, and with that point less the gallery's."""
        mixes = np.stack([x, x])
        mixes[0, self._frames :] = 0
        mixes[1, self._frames :] *= -1
        used = np.flatnonzero(x)
        mixes, points = mixes[:, used], self._points[used]
        if self._kernel.kind == "linear":
            mixes, points = np.eye(2), mixes @ points
        mixes, points = mixes.astype(self._atoms.dtype), points.astype(self._atoms.dtype)
        products = np.empty((2, len(self._atoms)), self._atoms.dtype)
        for chunk in chunks(len(self._atoms), max(points.shape)):
            products[:, chunk] = mixes @ self._kernel(self._atoms[chunk], points).T
        return products
