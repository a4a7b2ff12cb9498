"""The classifier as a short Python function that needs only NumPy."""

from pprint import pformat

from ..analysis.portable import Portable
from ..base.language import _
from ..stats.losses import TIE_BREAK
from .script import SEAL
from .seal import sealed


def as_function(model: Portable) -> bytes:
    """Users' words appear only through repr(), so they stay strings."""
    tables: dict[str, object] = {"FEATURES": list(model.features), "CLASSES": list(model.classes)}
    arrays = {"CONSTANTS": model.constants}
    steps = [
        f"rows = np.array(rows, dtype={'object' if model.levels else 'float'}).reshape(-1, "
        f"len(FEATURES))",
        "scores = np.tile(CONSTANTS, (len(rows), 1))",
    ]
    if model.numeric:
        arrays["CENTRE"] = model.centre
        steps.append(f"x = rows[:, {model.numeric}].astype(float)" if model.levels else "x = rows")
        if logged := [place for place, is_logged in enumerate(model.logged) if is_logged]:
            steps.append(f"x[:, {logged}] = np.log(x[:, {logged}])")
        if model.matrices.size:
            arrays |= {"MATRICES": model.matrices, "OFFSETS": model.offsets}
            steps.append("whitened = (x - CENTRE) @ MATRICES - OFFSETS[:, None]")
            steps.append("scores -= (whitened**2).sum(axis=2).T / 2")
        else:
            arrays["SLOPES"] = model.slopes
            steps.append("scores += (x - CENTRE) @ SLOPES.T")
    if model.levels:
        tables["LEVELS"] = {
            column: dict(zip([*levels, None], terms.tolist(), strict=True))
            for column, (levels, terms) in model.levels.items()
        }
        steps.append("for column, terms in LEVELS.items():")
        steps.append(
            '    names = [f"{v:.15g}" if isinstance(v, float) else str(v) for v in rows[:, column]]'
        )
        steps.append("    scores += [terms.get(name, terms[None]) for name in names]")
    steps += [
        "if not np.isfinite(scores).all():",
        f"    raise ValueError({_('A row has a value that cannot be scored.')!r})",
        "posteriors = np.exp(scores - scores.max(axis=1, keepdims=True))",
        "posteriors /= posteriors.sum(axis=1, keepdims=True)",
    ]
    if model.regrets is None:
        steps.append(f"is_best = scores >= scores.max(axis=1, keepdims=True) - {TIE_BREAK}")
    else:
        arrays["LOSSES"] = model.regrets
        steps.append("risks = posteriors @ LOSSES.T")
        steps.append(f"is_best = risks <= risks.min(axis=1, keepdims=True) * (1 + {TIE_BREAK})")
    steps.append("return [CLASSES[index] for index in is_best.argmax(axis=1)], posteriors")

    lines = [
        f"{name} = {pformat(table, width=100, sort_dicts=False)}" for name, table in tables.items()
    ]
    lines += [
        f"{name} = np.array({pformat(a.tolist(), width=100, compact=True)})"
        for name, a in arrays.items()
    ]
    about = _(
        "Each row has the FEATURES in their order. Gives each row's class, and its posteriors in "
        "the order of CLASSES."
    )
    body = "".join(f"    {step}\n" for step in (f'"""{about}"""', *steps))
    title = _("A classifier fitted by BayesLab.")
    text = "\n".join(
        [
            f'"""{title}"""',
            "",
            "import numpy as np",
            "",
            *lines,
            "",
            "",
            f"def classify(rows):\n{body}",
            "",
        ]
    )
    return sealed(text.encode(), SEAL)
