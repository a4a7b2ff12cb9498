"""Work outlives a reload, a break and a restart, and travels as a file."""

import pytest

import harness
from actions import box, download, press, type_value, verdict
from core.work.examples import EXAMPLES
from core.work.links import write_link
from core.work.work import Work
from harness import go_to, settle, upload
from samples import TABLE, xlsx

STORED = """async () => {
  const opened = indexedDB.open('bayeslab');
  await new Promise(done => opened.onsuccess = done);
  const counted = opened.result.transaction('data').objectStore('data').count();
  await new Promise(done => counted.onsuccess = done);
  const keys = [localStorage, sessionStorage].flatMap(Object.keys).concat(document.cookie);
  return counted.result + keys.filter(key => key.includes('bayeslab')).length;
}"""


@pytest.fixture
def worked(tmp_path):
    """Uploads a sheet, changes a prior and classifies a point; gives what the page then says."""

    def worked(page, name="一班.xlsx", prior=0.35):
        (sheet := tmp_path / name).write_bytes(xlsx(TABLE))
        go_to(page, "Data")
        upload(page, sheet)
        go_to(page, "Classify")
        type_value(page, "Class prior", prior)
        box(page, "身高").fill("169")
        type_value(page, "体重", 57)
        assert verdict(page).startswith("(169, 57)")
        return state(page)

    return worked


def state(page):
    return page.locator(".st-key-rows_in_use").inner_text(), verdict(page)


def reloaded(page):
    page.reload()
    settle(page)
    return state(page)


def new_tab(page, address):
    tab = page.context.new_page()
    tab.goto(address)
    settle(tab)
    return tab


def test_a_reload_keeps_the_work_until_the_copy_is_cleared(visit, worked):
    page = visit("/classify")
    opening = state(page)
    assert page.evaluate("document.cookie.includes('bayeslab')") is False
    before = worked(page)
    assert reloaded(page) == before != opening
    assert page.evaluate(STORED) > 0
    press(page, "My work")
    press(page, "Clear this browser's copy")
    assert (page.evaluate(STORED), state(page)) == (0, before)
    assert reloaded(page) == opening


def test_tabs_keep_their_own_work_and_a_link_displaces_none(visit, worked, address):
    first = visit()
    one = worked(first)
    second = new_tab(first, address + "/classify")
    assert state(second) == one
    two = worked(second, "二班.xlsx", 0.8)
    code = write_link(Work(EXAMPLES["nhanes"].open(), "nhanes"))
    linked = new_tab(first, f"{address}/classify?s={code}")
    assert "NHANES" in reloaded(linked)[0]
    assert state(new_tab(first, address + "/classify")) == two
    assert (reloaded(second), reloaded(first)) == (two, one)

    first.goto(f"{address}/?s={code}")
    settle(first)
    press(first, "Undo")
    go_to(first, "Classify")
    assert state(first) == one
    second.goto(f"{address}/classify?s={code[:-9]}")
    settle(second)
    assert "link is damaged" in second.get_by_test_id("stAlert").inner_text()


def test_clearing_reaches_other_tabs_until_they_keep_a_copy_again(visit, worked, address):
    first = visit()
    before = worked(first)
    second = new_tab(first, address + "/classify")
    press(first, "My work")
    press(first, "Clear this browser's copy")
    press(second, "Ellipses")
    assert second.evaluate(STORED) == 0
    press(second, "My work")
    press(second, "Keep a copy again")
    assert reloaded(second) == before


def test_a_lost_copy_does_not_hold_up_the_page(visit, worked):
    page = visit("/classify")
    opening = state(page)
    worked(page)
    page.evaluate("localStorage.clear(), sessionStorage.clear()")
    assert reloaded(page) == opening


def test_saved_work_opens_in_a_fresh_browser(visit, worked, tmp_path):
    page = visit()
    before = worked(page)
    press(page, "My work")
    name, data = download(page, "Save work")
    assert name == "一班.bayeslab"
    (whole := tmp_path / name).write_bytes(data)
    (cut := tmp_path / "cut.bayeslab").write_bytes(data[:-200])
    fresh = visit("/classify")
    press(fresh, "My work")
    upload(fresh, whole)
    assert state(fresh) == before
    upload(fresh, cut)
    assert "damaged or cut short" in fresh.get_by_test_id("stAlert").inner_text()
    assert state(fresh) == before


def test_an_open_page_recovers_after_a_restart(visit, worked):
    """The same happens when a laptop sleeps for longer than the server keeps its session."""
    with harness.serve() as address:
        page = visit(server=address)
        before = worked(page)
    with harness.serve(port=address.port):
        page.wait_for_event("request", lambda request: request.method == "PUT", timeout=70_000)
        settle(page)
        press(page, "Ellipses")
        assert state(page) == before
        assert page.get_by_role("switch", name="Ellipses").is_checked()
