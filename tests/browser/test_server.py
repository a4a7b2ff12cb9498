"""What BayesLab adds to Streamlit's server, and visitors side by side."""

import asyncio
import re
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import harness
from classroom import attend
from harness import go_to, settle

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def get(address):
    return DIRECT.open(urllib.request.Request(address, headers={"Accept": "text/html"}))


def test_the_page_names_assets_that_browsers_may_keep(address):
    names = re.findall(r'href="(assets-[^"]+)"', get(f"{address}/classify").read().decode())
    assert any(name.endswith("plotly.min.js") for name in names)
    assert all("immutable" in get(f"{address}/{name}").headers["Cache-Control"] for name in names)


def test_another_sites_page_cannot_connect(address):
    stream = f"{address.replace('http', 'ws')}/_stcore/stream"
    with connect(stream, origin=address, proxy=None) as own:
        assert own.response.status_code == 101
    # Streamlit alone would let in any port of this computer.
    with pytest.raises(InvalidStatus):
        connect(stream, origin="http://127.0.0.1:1", proxy=None)


def test_it_works_under_a_base_path(visit):
    with harness.serve([*harness.BAYESLAB, "--server.baseUrlPath", "lab"]) as address:
        assert visit("/lab/classify", server=address).get_by_role("slider").count() == 2


def test_visitors_at_once_see_their_own_data_only(address):
    async def lesson():
        return await asyncio.gather(*(attend(address, number, 120, 0) for number in range(4)))

    with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop
        results = pool.submit(asyncio.run, lesson()).result()
    assert [(v.seen, v.faults) for _times, v in results] == [({n}, []) for n in range(4)]


def test_plotly_sets_up_a_kind_of_trace_only_when_a_page_needs_it(visit):
    page = visit("/classify")
    assert page.evaluate("Plotly.waiting.length") > 30
    go_to(page, "Sandbox")
    page.locator(".st-key-fold_surface summary").click()
    settle(page)
    assert page.evaluate(
        "[...document.querySelectorAll('.bl-plotly')].some(p => p._fullData[0].type === 'surface')"
    )
