"""The Report page: every download, the HTML file offline, and Check my number."""

import io

import docx
import numpy as np
import openpyxl
import pytest
from PIL import Image

from actions import choose, download, press
from harness import go_to, settle, upload
from samples import TABLE, X, Y, xlsx


@pytest.fixture
def page(visit, tmp_path):
    (sheet := tmp_path / "一班问卷.xlsx").write_bytes(xlsx(TABLE))
    page = visit(locale="zh-CN")
    upload(page, sheet)
    go_to(page, "报告")
    return page


def test_each_format_downloads_under_a_chinese_name(page, tmp_path):
    press(page, "班级调查实验")
    assert "550000" in page.locator(".bl-paper").inner_text()
    name, data = download(page, "Excel")
    assert name == "一班问卷-报告.xlsx"
    assert openpyxl.load_workbook(io.BytesIO(data))["表 1"]["B4"].value == Y.count("女")

    page.get_by_label("标题").fill("实验一: <b>身高</b>")  # the click on Word also ends the typing
    name, data = download(page, "Word")
    file = docx.Document(io.BytesIO(data))
    assert (name, file.paragraphs[0].text) == ("实验一 b 身高 b.docx", "实验一: <b>身高</b>")
    assert len(file.inline_shapes) == page.locator(".bl-figure").count() == 5
    for part in file.part.package.image_parts:
        picture = Image.open(io.BytesIO(part.blob))
        assert picture.width == 1920
        assert np.asarray(picture.convert("L")).std() > 10
    settle(page)
    assert download(page, "Python")[0] == "实验一 b 身高 b.py"
    name, data = download(page, "图 4: SVG")
    assert (name, "决策面" in data.decode()) == ("图 4.svg", True)
    name, data = download(page, "图 2: PNG")
    assert (name, data[1:4]) == ("图 2.png", b"PNG")

    name, data = download(page, "HTML")
    (saved := tmp_path / name).write_bytes(data)
    page.context.set_offline(True)
    offline, asked = page.context.new_page(), []
    offline.on("request", lambda request: asked.append(request.url))
    offline.goto(saved.as_uri())
    offline.wait_for_selector("body[data-drawn]")
    assert (name, asked) == ("实验一 b 身高 b.html", [saved.as_uri()])
    assert offline.locator(".bl-plot .main-svg .xtick").count() > 15
    offline.locator(".bl-plot .point").nth(5).hover(force=True)
    offline.wait_for_selector(".hovertext")
    offline.set_viewport_size({"width": 657, "height": 900})  # the text's width on A4
    offline.emulate_media(media="print")
    assert offline.evaluate("document.documentElement.scrollWidth") == 657


def test_sections_and_language_are_chosen(page):
    page.get_by_text("计算约定").first.click()
    settle(page)
    page.get_by_role("radio", name="English").last.click()
    settle(page)
    assert page.locator(".bl-paper h2").all_inner_texts()[:2] == [
        "1\u2003Data",
        "2\u2003Histograms",
    ]
    assert page.get_by_label("姓名与学号").is_visible()


def test_check_my_number(page):
    press(page, "核对我的数值")
    for label, option in (("所求的量", "方差"), ("类别", "男"), ("特征", "体重")):
        choose(page, label, option)
    deviation = X[np.array(Y) == "男", 1].std(ddof=1)
    for typed, answer in (
        (f"{deviation:.6f}", "把标准差当成了方差；除数为 N − 1"),
        ("1234.5", "常见原因都得不出你的数值"),
        ("abc", "请按你的程序输出的样子"),
    ):
        page.get_by_label("你的数值").fill(typed)
        page.keyboard.press("Enter")
        settle(page)
        assert answer in page.get_by_test_id("stMain").inner_text()
    for quantity in ("协方差", "贝叶斯估计的均值", "先验概率", "后验", "错误率"):
        choose(page, "所求的量", quantity)
        page.get_by_label("你的数值").fill("0.5")
        page.keyboard.press("Enter")
        settle(page)
        assert "BayesLab 的" in page.get_by_test_id("stMain").inner_text()
