"""RH-ISCRC-l2: Eq. 16 of Zhu et al., with the gallery's coefficients eliminated."""

import numpy as np

from app.sets.linalg import Cholesky
from app.sets.ranking import by_residual, largest
from app.sets.scan import HUGE_VALUES, chunks, correlate, per_subject
from app.sets.types import Dictionary, Floats, Indices, Solution

_FEW_SUBJECTS = 32  # up to here, computing every residual is quicker than bounding them
_SCAN_ERROR = 1e-6  # of one float32 product of unit vectors


def scatter_matrix(atoms: Floats) -> Floats:
    """atoms.T @ atoms in float64, without upcasting all of the atoms at once."""
    scatter = np.zeros((atoms.shape[1], atoms.shape[1]))
    for chunk in chunks(*atoms.shape):
        rows = atoms[chunk].astype(np.float64)
        scatter += rows.T @ rows
    return scatter


class RidgeHull:
    """Minimises |a @ frames - codes @ atoms|^2 + sum(lambda1 a^2) + lambda2 |codes|^2 subject to sum(a) = 1.

    The smaller of the atoms' two Gram matrices is factored once, and serves any number of queries and threads.
    `scatter`, if given, is `scatter_matrix(dictionary.atoms)`.
    """

    def __init__(self, dictionary: Dictionary, *, lambda2: float, scatter: Floats | None = None) -> None:
        atoms = dictionary.atoms
        self._few_atoms = len(atoms) <= atoms.shape[1]
        if self._few_atoms or atoms.size <= HUGE_VALUES:
            atoms = atoms.astype(np.float64, copy=False)
        gram = atoms @ atoms.T if self._few_atoms else scatter
        self._dictionary = Dictionary(atoms, dictionary.offsets)
        self._lambda2 = lambda2
        self._factor = Cholesky(scatter_matrix(atoms) if gram is None else gram, lambda2)
        self._most_atoms = int(np.diff(dictionary.offsets).max())

    def solve(self, frames: Floats, *, lambda1: float | Floats, top: int) -> Solution:
        """Rank the subjects for (n_frames, dim) frames. `lambda1` is one penalty, or one per frame."""
        frames = np.asarray(frames, dtype=np.float64)
        atoms = self._dictionary.atoms
        if self._few_atoms:
            products = atoms @ frames.T
            whitened = self._factor.forward(products)
            weights = _affine_minimiser(frames @ frames.T - whitened.T @ whitened, lambda1)
            point, dual = weights @ frames, None
            codes, cosines = self._factor.backward(whitened @ weights), products @ weights
        else:
            whitened = self._factor.forward(frames.T)
            weights = _affine_minimiser(self._lambda2 * (whitened.T @ whitened), lambda1)
            point, dual = weights @ frames, self._factor.backward(whitened @ weights)
            codes, cosines = correlate(atoms, np.stack([dual, point]))

        subjects = self._contenders(point, codes, cosines, dual, top)
        residuals, closeness = self._residuals(subjects, point, codes, dual)
        order = by_residual(residuals, closeness, top)
        return Solution(subjects[order], residuals[order], weights, codes, float(point @ point))

    def _contenders(self, point: Floats, codes: Floats, cosines: Floats, dual: Floats | None, top: int) -> Indices:
        """Every subject that may be among the `top`.

        A subject's reconstruction z misses the hull point y by at least its shortfall along y, |y| - z . y / |y|.
        The overlap z . y is a sum of codes times cosines, so it needs no further pass over the atoms.
        """
        if self._dictionary.subjects <= max(top, _FEW_SUBJECTS):
            return np.arange(self._dictionary.subjects)
        overlaps = per_subject(np.add, codes * cosines, self._dictionary)
        worst = self._residuals(largest(overlaps, top), point, codes, dual)[0].max(initial=0.0)
        length = np.linalg.norm(point)
        reach = 1.0 if dual is None else np.linalg.norm(dual)
        slack = 2 * _SCAN_ERROR * self._most_atoms * reach * length + 1e-12
        return np.flatnonzero(overlaps >= float(length * (length - np.sqrt(worst)) - slack))

    def _residuals(self, subjects: Indices, point: Floats, codes: Floats, dual: Floats | None) -> tuple[Floats, Floats]:
        """These subjects' exact residuals, and their best atoms' products with the hull point."""
        residuals, closeness = np.empty((2, len(subjects)))
        for chunk in chunks(len(subjects), self._most_atoms * len(point)):
            part = self._dictionary.subset(subjects[chunk])
            atoms = part.atoms.astype(np.float64, copy=False)
            own_codes = codes[self._dictionary.rows(subjects[chunk])] if dual is None else atoms @ dual
            misses = per_subject(np.add, own_codes[:, None] * atoms, part) - point
            residuals[chunk] = np.vecdot(misses, misses)
            closeness[chunk] = per_subject(np.maximum, atoms @ point, part)
        return residuals, closeness


def _affine_minimiser(gram: Floats, ridge: float | Floats) -> Floats:
    """The a that minimises a' (gram + diag(ridge)) a subject to sum(a) = 1."""
    weights = Cholesky(gram, ridge).solve(np.ones(len(gram)))
    weights /= weights.sum()
    return weights
