"""Both labs by keyboard alone, on a laptop and at a phone's width."""

import io

import docx
import pytest
from sklearn.datasets import load_iris

from actions import verdict
from core.base.language import speaking, translate
from harness import settle
from samples import TABLE, xls

FOCUSED = """() => {
  const node = document.activeElement, area = node.getBoundingClientRect();
  const name = node.getAttribute('aria-label') || node.labels?.[0]?.innerText || node.innerText;
  return node.matches('a, button, input') && area.right > 0 ? `${node.dataset.testid} ${name}` : '';
}"""


class Keyboard:
    def __init__(self, page):
        self.page = page
        page.on("filechooser", lambda _chooser: None)  # in time for the first

    def reach(self, name):
        for _stop in range(120):
            self.page.keyboard.press("Tab")
            if name in self.page.evaluate(FOCUSED):
                return
        pytest.fail(f"Tab does not reach {name}")

    def press(self, name, key="Enter"):
        self.reach(translate(name))
        self.page.keyboard.press(key)
        settle(self.page)

    def go_to(self, name):
        if self.page.get_by_test_id("stExpandSidebarButton").is_visible():
            self.press("stExpandSidebarButton")
            self.press(f"stSidebarNavLink {translate(name)}")
        else:
            self.press(f"stTopNavLink {translate(name)}")
        main = self.page.get_by_test_id("stMain")
        assert main.evaluate("node => node.scrollWidth <= node.clientWidth")

    def upload(self, *files):
        self.reach("stBaseButton-secondary upload")
        with self.page.expect_file_chooser() as chooser:
            self.page.keyboard.press("Enter")
        chooser.value.set_files(files)
        settle(self.page)

    def report(self, preset):
        self.go_to("Report")
        self.press(preset)
        with self.page.expect_download(timeout=90_000) as started:
            self.press("Word")
        file = docx.Document(io.BytesIO(started.value.path().read_bytes()))
        return {cell.text for table in file.tables for row in table.rows for cell in row.cells}


@pytest.mark.parametrize(("locale", "width"), [("en", 1366), ("zh", 360)])
def test_both_labs(visit, tmp_path, locale, width):
    page = visit(locale=locale, viewport={"width": width, "height": 768})
    keyboard = Keyboard(page)
    with speaking(locale):
        (sheet := tmp_path / "survey.xls").write_bytes(xls(TABLE))
        keyboard.upload(sheet)
        keyboard.go_to("Estimate")
        keyboard.press("Survey lab's values")
        keyboard.go_to("Classify")
        before = verdict(page)
        keyboard.press("Class prior", "ArrowRight")
        assert verdict(page) != before
        keyboard.reach("身高")
        page.keyboard.type("150")
        keyboard.reach("体重")
        page.keyboard.type("40\n")
        settle(page)
        assert {"550000", "(150, 40)"} <= keyboard.report("Survey lab")

        X, y = load_iris(return_X_y=True)
        for c in range(3):
            (tmp_path / f"data{c + 1}.xls").write_bytes(xls(X[y == c].tolist()))
        keyboard.go_to("Data")
        keyboard.upload(*sorted(tmp_path.glob("data*.xls")))
        keyboard.go_to("Evaluate")
        keyboard.press("Set up the Iris lab")
        assert "34.0% (17/50)" in page.get_by_test_id("stMain").inner_text()
        assert "34.0% (17/50)" in keyboard.report("Iris lab")
