"""Training errors at every stop of a slider, without classifying the rows again for each."""

from collections.abc import Iterable

import numpy as np

from ..base.arrays import Floats, Integers, count_in_rows
from ..stats.losses import decide, handicaps
from ..stats.monomials import bulk, summed
from .classifier import Classifier
from .gaussian.forms import Forms


class Contest:
    """One class against the best of the others, on labelled rows.

    A slider changes the score of one class only. Each row then either goes to that class or to
    its best rival, which stays the same. Only a general loss table breaks that, and then every
    stop is classified in full.
    """

    def __init__(self, model: Classifier, index: int, codes: Integers, likelihoods: Floats) -> None:
        """`likelihoods` are log densities at the rows; shape (k, n)."""
        self._model, self._index, self._codes = model, index, codes
        self._likelihoods = likelihoods
        weights = model.log_priors if model.log_weights is None else model.log_weights
        weights = weights - handicaps(len(weights))
        scores = likelihoods + weights[:, None]
        scores[index] = -np.inf
        # What the class's log density must exceed for it to win each row.
        self._needed = scores.max(axis=0) - weights[index]
        # Rows that are wrong whoever wins need no scoring.
        self._own = np.flatnonzero(codes == index)
        self._rivals = np.flatnonzero((scores.argmax(axis=0) == codes) & (codes != index))

    @property
    def leads(self) -> Floats:
        """How far the class is ahead of its best rival at each row."""
        return self._likelihoods[self._index] - self._needed  # type: ignore[no-any-return]

    def won(self, rows: Integers, shifts: Floats) -> Integers:
        """How many of `rows` the class wins when each of `shifts` is added to its score."""
        return np.sort(-self.leads[rows]).searchsorted(shifts, "left" if self._index else "right")

    def errors_by_shift(self, shifts: Floats) -> Integers:
        if self._model.log_weights is None:
            return self._in_full(self._likelihoods[self._index] + shift for shift in shifts)
        return self._errors(self.won(self._own, shifts), self.won(self._rivals, shifts))

    def errors_by_density(self, forms: Forms, points: Floats) -> Integers:
        """Errors when the class has each of the densities in `forms`."""
        if self._model.log_weights is None:
            return self._in_full(
                forms.at(stop).log_density(points) for stop in range(len(forms.means))
            )
        origin, reach = bulk(points)
        coefficients = forms.polynomial(origin)
        inaccurate = np.flatnonzero(~forms.keep_digits(origin, reach)).tolist()

        def won(rows: Integers) -> Integers:
            def in_block(block: slice, terms: Floats) -> Integers:
                return count_in_rows(coefficients @ terms > self._needed[rows[block]])

            counts = summed(in_block, own := points[rows], origin, len(coefficients))
            for stop in inaccurate:
                counts[stop] = (forms.at(stop).log_density(own) > self._needed[rows]).sum()
            return counts

        return self._errors(won(self._own), won(self._rivals))

    def _errors(self, own_won: Integers, rivals_won: Integers) -> Integers:
        return len(self._codes) - own_won - (len(self._rivals) - rivals_won)

    def _in_full(self, stops: Iterable[Floats]) -> Integers:
        scores, errors = self._likelihoods + self._model.log_priors[:, None], []
        for likelihoods in stops:
            scores[self._index] = likelihoods + self._model.log_priors[self._index]
            errors.append(np.count_nonzero(decide(scores, self._model.losses) != self._codes))
        return np.array(errors)
