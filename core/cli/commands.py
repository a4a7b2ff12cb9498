"""`bayeslab estimate` and `bayeslab classify`."""

from argparse import Namespace
from itertools import combinations
from typing import Any

from ..analysis.classification import classify
from ..analysis.estimation import estimate
from ..analysis.views import View, view_of
from ..base.language import _
from ..models.gaussian.boundary import conic_between
from ..models.gaussian.model import ATYPICAL_BELOW
from ..topics.blocks import Blocks, Paragraph, said
from ..topics.boundary import boundary_in_words
from ..topics.classifier import classifier
from ..topics.data import left_out, separate_rows, understood
from ..topics.estimates import bayesian, likelihood
from ..topics.points import points
from ..topics.rates import error_rate, tested_error
from ..work.settings import Point
from .output import Output
from .record import MAX_PRINTED_NOTES, record
from .settings import point_of, study_of, with_beliefs
lazy from .export import export_model


def run_estimate(options: Namespace) -> Output:
    study = study_of(options)
    if options.feature:
        study = study.changed(features=(options.feature,))
    feature = study.features[0] if options.feature else study.estimated
    study = with_beliefs(study, feature, options)
    estimates = estimate(study, feature)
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

    def blocks() -> Blocks:
        yield from understood(study, dataset)
        yield from likelihood(study, [feature])
        yield from bayesian(study, [feature])
        yield from left_out(dataset, MAX_PRINTED_NOTES)

    return Output(data, blocks)


def run_classify(options: Namespace) -> Output:
    result = classify(study := study_of(options))
    given = [point_of(study, text) for text in options.point]
    model, bells, dataset, test = result.model, result.gaussians, result.data, study.test
    names = dataset.classes
    pairs = combinations(range(len(names)), 2) if len(dataset.features) == 2 else ()
    conics = {pair: conic for pair in pairs if bells and (conic := conic_between(bells, *pair))}
    view = view_of(result) if study.settings.project else View(result)
    cuts = view.thresholds().tolist() if len(view.titles) == 1 and not dataset.levels else None

    if options.export:
        export_model(result, given, options)

    def typical(point: Point) -> dict[str, Any]:
        found = result.typicality([point])
        if found is None:
            return {"typicality": None, "far": None}
        return {"typicality": found.item(), "far": found.item() < ATYPICAL_BELOW}

    def data() -> dict[str, Any]:
        tested = None
        if test and result.test:
            tested = result.test._asdict() | {"shared_rows": result.shared_rows}
        return {
            "method": study.settings.method,
            "features": dataset.features,
            "classes": [
                {
                    "name": name,
                    "n": int(dataset.counts[index]),
                    "prior": float(model.priors[index]),
                    "mean": bells and bells.means[index].tolist(),
                    "covariance": bells and bells.covariances[index].tolist(),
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
            ]
            if bells
            else None,
            "parameters": model.likelihoods.parameters(),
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
                    **typical(point),
                }
                for point in given
            ],
            "training": result.training._asdict(),
            "test": tested,
        } | record(study, dataset, test)

    def blocks() -> Blocks:
        yield from understood(study, dataset)
        yield from classifier(study)
        yield from boundary_in_words(result)
        if given:
            yield from points(study, given)
        yield Paragraph(_("Training error: {rate}", rate=error_rate(result.training)), "lead")
        yield from said(tested_error(result))
        yield from left_out(dataset, MAX_PRINTED_NOTES)
        yield from separate_rows(study, MAX_PRINTED_NOTES)

    return Output(data, blocks)
