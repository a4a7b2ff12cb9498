"""Error rates and their intervals, as every topic writes them."""

from ..analysis.classification import Classification
from ..base.display import joined, percent, whole
from ..base.language import Text, _
from ..stats.rates import Errors
from .blocks import interval


def error_rate(errors: Errors) -> str:
    rate = percent(errors.errors / errors.n)
    return _("{errors} of {rows} ({rate})", errors=errors.errors, rows=errors.n, rate=rate)


def overlap(shared: int, rows: int) -> Text:
    return Text(
        "{shared:,} of the {rows:,} test rows equal a training row", shared=shared, rows=rows
    )


def tested_error(result: Classification) -> Text | None:
    """The test error never stands without the overlap, which would make it optimistic."""
    if (errors := result.test) is None:
        return None
    return Text(
        "Test error: {rate}; {overlap}.",
        rate=error_rate(errors),
        overlap=overlap(result.shared_rows, errors.n),
    )


def span(errors: Errors) -> str:
    return interval("{} – {}", *map(percent, errors.interval()))


def counts_cell(errors: Errors) -> str:
    return joined("{} / {}", {"": whole(errors.errors, False), _("of"): whole(errors.n, False)})
