"""Training errors at every stop of a slider, without classifying the rows again for each."""

import numpy as np

from .arrays import Floats, Integers
from .gaussians import Forms, monomials
from .model import Model

BLOCK_ROWS = 1024


class Contest:
    """One class against the best of the others, on the training rows.

    A slider changes the score of one class only. Each row then either goes to that class or to
    its best rival, which stays the same.
    """

    def __init__(
        self, model: Model, index: int, points: Floats, codes: Integers, likelihoods: Floats
    ) -> None:
        """`likelihoods` are the model's log densities at `points`; shape (k, n)."""
        scores = likelihoods + model.log_priors[:, None]
        scores[index] = -np.inf
        rival_right = scores.argmax(axis=0) == codes
        # Rows that are wrong whoever wins need no scoring.
        self._own = np.flatnonzero(codes == index)
        self._rivals = np.flatnonzero(rival_right)
        self._always_wrong = len(codes) - len(self._own) - len(self._rivals)
        self._best_rival = scores.max(axis=0)
        self._model, self._index, self._points = model, index, points
        self._likelihoods = likelihoods[index]

    def errors_by_prior(self, priors: Floats) -> Integers:
        """Errors when the class has each of `priors` and the others keep their proportions."""
        rest = np.delete(self._model.priors, self._index).sum()
        needed = self._best_rival - np.log(rest) - self._likelihoods  # log odds at which it wins
        log_odds = np.log(priors) - np.log1p(-priors)
        own, rivals = (
            np.sort(needed[rows]).searchsorted(log_odds) for rows in (self._own, self._rivals)
        )
        return self._errors(own, rivals)

    def errors_by_density(self, forms: Forms) -> Integers:
        """Errors when the class has each of the two-dimensional densities in `forms`."""
        origin = self._model.means[self._index]
        coefficients = forms.polynomial(origin)
        coefficients[:, -1] += self._model.log_priors[self._index]

        def won(rows: Integers) -> Integers:
            counts = np.zeros(len(coefficients), dtype=np.intp)
            for start in range(0, len(rows), BLOCK_ROWS):
                block = rows[start : start + BLOCK_ROWS]
                scores = coefficients @ monomials(self._points[block] - origin)
                counts += np.bitwise_count(np.packbits(scores > self._best_rival[block], 1)).sum(
                    axis=1, dtype=np.intp
                )
            return counts

        return self._errors(won(self._own), won(self._rivals))

    def _errors(self, own_won: Integers, rivals_won: Integers) -> Integers:
        return self._always_wrong + len(self._own) - own_won + rivals_won
