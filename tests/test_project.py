"""Translations, built-in examples, and which layer may import which."""

import ast
import re
import tomllib
from string import Formatter

import numpy as np
import pytest
from sklearn.datasets import load_iris

import make_examples
import messages
from core.examples import EXAMPLES
from core.tables.limits import MAX_FILE_BYTES, MEGABYTE
from environment import ROOT


def test_every_message_has_a_chinese_translation_with_the_same_fields():
    def fields(text):
        return {part[1:3] for part in Formatter().parse(text) if part[1]}, set(
            re.findall(r"%\(\w+\)\w", text)
        )

    chinese = {entry.id: entry.string for entry in messages.read_catalogue() if entry.id}
    assert set(chinese) == set(messages.source_messages()), "run scripts/messages.py"
    for english, translation in chinese.items():
        assert translation, english
        assert fields(translation) == fields(english)


@pytest.mark.parametrize(
    ("folder", "barred"),
    [
        ("core", {"streamlit", "ui", "pages", "core"}),
        ("core/stats", {"pandas", "plotly", "tables"}),
    ],
)
def test_layers(folder, barred):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = (
                    [a.name for a in node.names]
                    if isinstance(node, ast.Import)
                    else [node.module or ""]
                )
                assert not {name.split(".")[0] for name in names} & barred, path


def test_the_survey_is_what_its_script_simulates(tmp_path, monkeypatch):
    shipped = (make_examples.DATA / "simulated-survey.xls").read_bytes()
    monkeypatch.setattr(make_examples, "DATA", tmp_path)
    make_examples.write_survey()
    assert (tmp_path / "simulated-survey.xls").read_bytes() == shipped


def test_examples_hold_what_they_say():
    assert len(EXAMPLES["survey"].open().measurements) == 5
    assert len(EXAMPLES["nhanes"].open().dataset.X) == 708
    np.testing.assert_array_equal(EXAMPLES["iris"].open().overview.X, load_iris().data)


def test_the_upload_limit_is_the_stated_one():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert config["server"]["maxUploadSize"] * MEGABYTE == MAX_FILE_BYTES
