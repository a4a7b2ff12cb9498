"""`bayeslab estimate` and `bayeslab classify`."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import combinations, islice
from typing import Any

from .. import formulas, summaries
from ..classification import classify
from ..display import class_title, column_title, number
from ..estimation import estimate
from ..language import _
from ..stats.boundary import conic_between
from ..stats.model import ATYPICAL_BELOW
from ..stats.thresholds import thresholds
from .output import Output, Printed
from .record import record, rows_used, understood
from .settings import numbers, study_of, with_beliefs

MAX_PRINTED_BOUNDARIES = 6


def run_estimate(options: Namespace) -> Output:
    study = study_of(options)
    if options.feature:
        study = study.changed(features=(options.feature,))
    feature = study.features[0]
    estimates = estimate(with_beliefs(study, feature, options), feature)
    ddof = study.settings.ddof
    dataset = study.using([feature])

    def data() -> dict[str, Any]:
        classes = []
        for e in estimates:
            posterior = e.posterior()
            bayes = {
                "mean": posterior.mean.item(),
                "variance": posterior.covariance.item(),
                "interval": [end.item() for end in posterior.interval()],
                "predictive_variance": posterior.predictive_covariance.item(),
                "data_weight": posterior.data_weight.item(),
            }
            ml = {"mean": e.mean, "variance": e.variance, "standard_deviation": e.variance**0.5}
            classes.append(
                {"name": e.name, "n": len(e.values), "ml": ml, "bayes": bayes | e.assumed._asdict()}
            )
        return {"feature": feature, "ddof": ddof, "classes": classes} | record(study, dataset)

    def blocks() -> Iterator[Printed]:
        yield list(understood(study, dataset))
        yield _("Maximum-likelihood estimates")
        yield summaries.likelihood_estimates({feature: estimates}, ddof)
        yield _("Bayesian estimates")
        yield summaries.bayesian_estimates({feature: estimates})
        yield from rows_used(dataset)

    return Output(data, blocks)


def run_classify(options: Namespace) -> Output:
    points = [numbers(text, "X,Y") for text in options.point]
    result = classify(study := study_of(options))
    model, dataset, test = result.model, result.data, study.test
    names = dataset.classes
    pairs = combinations(range(len(names)), 2) if len(dataset.features) == 2 else ()
    conics = {pair: conic for pair in pairs if (conic := conic_between(model, *pair))}
    cuts = thresholds(model).tolist() if len(dataset.features) == 1 else None

    def data() -> dict[str, Any]:
        tested = None
        if test and result.test:
            tested = result.test._asdict() | {"shared_rows": result.shared_rows}
        return {
            "features": dataset.features,
            "classes": [
                {
                    "name": name,
                    "n": int(dataset.counts[index]),
                    "prior": float(model.priors[index]),
                    "mean": model.means[index].tolist(),
                    "covariance": model.covariances[index].tolist(),
                }
                for index, name in enumerate(names)
            ],
            "boundaries": [
                {
                    "classes": [names[index] for index in pair],
                    "shape": conic.shape,
                    "coefficients": conic.coefficients.tolist(),
                }
                for pair, conic in conics.items()
            ],
            "thresholds": cuts,
            "points": [
                {
                    "x": point,
                    "class": names[(verdict := model.explain(point)).winner],
                    "posterior": dict(zip(names, verdict.posteriors.tolist(), strict=True)),
                    "likelihood_term": verdict.likelihood_term,
                    "prior_term": verdict.prior_term,
                    "flip_prior": verdict.flip_prior,
                    "risk": dict(zip(names, verdict.risks.tolist(), strict=True)),
                    "typicality": (typicality := model.typicality([point]).item()),
                    "far": typicality < ATYPICAL_BELOW,
                }
                for point in points
            ],
            "training": result.training._asdict(),
            "test": tested,
        } | record(study, dataset, test)

    def blocks() -> Iterator[Printed]:
        yield list(understood(study, dataset))
        yield _("Features: {names}", names=[column_title(name) for name in dataset.features])
        yield summaries.parameters(result)
        if cuts is not None:
            yield _("Thresholds: {values}", values=[number(cut, 9) for cut in cuts] or "—")
        for (first, second), conic in islice(conics.items(), MAX_PRINTED_BOUNDARIES):
            titles = class_title(names[first]), class_title(names[second])
            yield str(summaries.boundary_title(*titles, conic.shape))
            yield f"  {formulas.equation(conic, model)}"
        if points:
            yield summaries.verdicts(result, points)
        yield _("Training error: {rate}", rate=summaries.error_rate(result.training))
        yield from rows_used(dataset)
        if test:
            yield str(summaries.tested_error(result))
            yield from rows_used(test)

    return Output(data, blocks)
