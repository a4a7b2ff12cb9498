"""Phones, the clipboard, a full server, and every download in LibreOffice."""

import io
import zipfile
from pathlib import Path

from playwright.sync_api import expect

import harness
from actions import choose, download, hold, pixel, press, ranges, slider, verdict
from harness import go_to, settle, upload
from office import converted
from samples import HEADER, ROWS, text

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


def scrolled(page):
    return page.get_by_test_id("stMain").evaluate("main => main.scrollTop")


def test_on_a_phone(visit):
    page = visit(**PHONE)
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_test_id("stSidebar").get_by_text("Classify").tap()
    settle(page)
    expect(page.get_by_test_id("stExpandSidebarButton")).to_be_visible()

    before, (x, y) = ranges(page), pixel(page, (170, 75))
    touch = page.context.new_cdp_session(page)
    for kind, up in [("touchStart", 0), *(("touchMove", 20 * n) for n in range(1, 11))]:
        touch.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - up}]}
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page, 700)
    assert scrolled(page) > 100
    assert (ranges(page) == before).all()
    page.touchscreen.tap(*pixel(page, (185, 80)))
    settle(page)
    assert "is male" in verdict(page)

    page.get_by_role("button", name="Show the sliders").evaluate("button => button.click()")
    settle(page)
    last = slider(page, "Prior variance", 3)
    last.evaluate("slider => slider.scrollIntoView({block: 'end'})")
    hold(page, last, 0.2)
    expect(page.locator(".bl-chart").first).to_be_in_viewport(ratio=0.99)


def test_narrow_screens_stack_the_roc_and_keep_the_header_apart(visit):
    page = visit("/evaluate", viewport={"width": 900, "height": 800})
    press(page, "ROC and prior")
    first, second = (page.locator(".nsewdrag").nth(n).bounding_box() for n in range(2))
    assert first["y"] + first["height"] < second["y"]
    menu, corner = (
        page.locator(name).bounding_box() for name in (".rc-overflow", ".st-key-corner")
    )
    assert menu["x"] + menu["width"] <= corner["x"]


def test_a_link_is_copied(visit):
    page = visit("/sandbox", permissions=["clipboard-read", "clipboard-write"])
    press(page, "Link")
    press(page, "Copy the link")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == page.get_by_test_id("stCode").locator("code").inner_text()


def test_cells_are_pasted_from_the_clipboard(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    page.evaluate(
        "cells => navigator.clipboard.writeText(cells)", text([HEADER, *ROWS], "\t").decode()
    )
    press(page, "Paste cells")
    page.get_by_role("textbox", name="Copy cells").press("ControlOrMeta+V")
    press(page, "Use these cells")
    expect(page.get_by_text("60 of 60 rows used")).to_be_visible()


def test_a_test_files_faults_are_in_view_and_a_mistyped_label_is_left_out(visit, file):
    page = visit()
    choose(page, "Or a built-in example", "Iris")
    press(page, "A separate test file")
    upload(page, file("bad.csv", b"p,q,kind\n1,2,a\n3,4,b\n5,6,a\n1,1,b"))
    expect(page.get_by_text("bad.csv")).to_be_in_viewport()
    rows = "5.1,3.5,setosa\n4.9,3,setosa\n7.7,3,virginica\n7.6,3,virginica\n6,3,virgnica\n"
    upload(page, file("test.csv", f"sepal length (cm),sepal width (cm),species\n{rows}".encode()))
    choose(page, "Which class", "leave its rows out")
    expect(page.get_by_text("0 of 4").first).to_be_visible()


def test_a_newcomer_to_a_full_server_is_told_so(visit, monkeypatch):
    monkeypatch.setenv("BAYESLAB_TOTAL_MB", "10")
    with harness.serve() as server:
        first, second = visit(server=server), visit(server=server)
        expect(second.get_by_text("this server is full")).to_be_visible()
        go_to(first, "Classify")
        assert "posterior" in verdict(first)


def test_libreoffice_opens_every_kind_of_download(visit, file, tmp_path):
    page = visit()
    files = dict(
        download(page, name)
        for name in ("Cleaned table (Excel)", "Cleaned table (CSV)", "List of changes")
    )
    go_to(page, "Report")
    files |= dict(download(page, name) for name in ("Word", "Excel"))
    go_to(page, "Teach")
    upload(page, file("roster.csv", b"001\n002"))
    press(page, "The survey lab's")
    press(page, "Set the lab")
    lab = zipfile.ZipFile(io.BytesIO(download(page, "ZIP")[1]))
    files |= {Path(name).name: lab.read(name) for name in lab.namelist() if name.endswith("x")}
    press(page, "Mark it")
    upload(page, file("given.csv", b"id,Q1\n001,5"))
    files |= dict([download(page, "The marks")])
    named = {
        f"{place}{Path(name).suffix}": data for place, (name, data) in enumerate(files.items())
    }
    pages = [path.read_bytes() for path in converted(tmp_path, named, "pdf")]
    assert [content[:4] for content in pages] == [b"%PDF"] * 9


def test_every_tap_classifies_and_the_verdict_is_in_view(visit):
    page = visit("/classify", **PHONE)
    for _tap in range(2):
        page.touchscreen.tap(*pixel(page, (185, 85)))
        settle(page, 700)
        expect(page.locator(".bl-points li")).to_have_count(3)
    for top in (0, 500):
        page.get_by_test_id("stMain").evaluate(f"main => main.scrollTo(0, {top})")
        box = page.locator(".bl-verdict").bounding_box()
        at = f"document.elementFromPoint(100, {box['y'] + 20}).closest('.bl-verdict') !== null"
        assert page.evaluate(at)


def test_a_double_tap_resets_the_zoom_and_adds_no_point(visit):
    page = visit("/classify", **PHONE)
    span = "String(document.querySelector('.bl-plotly')._fullLayout.xaxis.range)"
    home = page.evaluate(span)
    page.get_by_label("Zoom in").tap()
    settle(page, 700)
    assert page.evaluate(span) != home
    x, y = pixel(page, (175, 75))
    page.touchscreen.tap(x, y)
    page.touchscreen.tap(x + 12, y)
    settle(page, 700)
    assert page.evaluate(span) == home
    expect(page.locator(".bl-points li")).to_have_count(2)


def test_the_table_keeps_its_place_when_an_edit_is_refused(visit, file):
    rows = [f"{'FM'[n % 2]},{160 + n % 13 if n % 7 else 'abc'},{50 + n % 9}" for n in range(500)]
    page = visit()
    upload(page, file("long.csv", "\n".join(["sex,height,weight", *rows]).encode()))
    scroller = page.locator(".dvn-scroller").first
    scroller.evaluate("table => table.scrollTo(0, 28 * 7 * 40)")
    settle(page)
    area = scroller.bounding_box()
    page.mouse.click(area["x"] + 80, area["y"] + 50, delay=60)
    expect(page.get_by_text("Row 282 lacks a class or a number")).to_be_visible()
    settle(page)
    assert scroller.evaluate("table => table.scrollTop") == 28 * 7 * 40
    upload(page, file("other.csv", "\n".join(["sex,height,weight", *rows[::-1]]).encode()))
    assert scroller.evaluate("table => table.scrollTop") == 0
