"""The main flow in a second browser: upload, drag, click and reload."""

import pytest
from firefox import firefox, waited_for
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from actions import numbers
from samples import HEADER, ROWS, X, Y, text

SETTLED = ".bl-live[data-settled=true]"


def test_the_main_flow(address, file, tmp_path):
    with firefox(tmp_path) as page:
        page.call("browsingContext.setViewport", viewport={"width": 1366, "height": 768})
        page.call("browsingContext.navigate", url=f"{address}/?lang=en", wait="complete")
        page.find(SETTLED)
        sheet = file("class.csv", text([HEADER, *ROWS]))
        page.call("input.setFiles", element=page.find("input[type=file]"), files=[str(sheet)])
        waited_for(lambda: "60 of 60 rows used" in page.text("body"))
        page.press(".st-key-onward a[href*=classify]")

        def prior():
            page.find(f"{SETTLED} input[type=range]")
            return float(page.run("document.querySelector('.bl-slider .bl-box').value")["value"])

        before = prior()
        page.press(".bl-slider input[type=range]", 20, 45)
        waited_for(lambda: prior() != before)
        dragged, earlier = prior(), page.text(".bl-verdict")
        page.press(".nsewdrag")
        waited_for(lambda: page.text(".bl-verdict") != earlier)
        *point, posterior = numbers(page.text(".bl-verdict").splitlines()[0])
        oracle = QuadraticDiscriminantAnalysis(priors=[dragged, 1 - dragged]).fit(X[:, :2], Y)
        assert posterior == pytest.approx(oracle.predict_proba([point]).max(), abs=3e-4)

        waited_for(
            lambda: page.run(f"localStorage['bayeslab-work']?.includes('{point[0]:g}')").get(
                "value"
            )
        )
        page.call("browsingContext.reload", wait="complete")
        assert prior() == dragged
        waited_for(lambda: "60 of 60 rows used" in page.text("body"))
