"""Translations and built-in examples."""

import doctest
import re
import tomllib
from string import Formatter

import numpy as np
import pytest
from sklearn.datasets import load_iris

import core
import make_examples
import messages
from core.base.display import percent
from core.tables.limits import MAX_FILE_BYTES, MEGABYTE
from core.work.examples import EXAMPLES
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


def test_the_survey_is_what_its_script_simulates(tmp_path, monkeypatch):
    shipped = (make_examples.DATA / "simulated-survey.xls").read_bytes()
    monkeypatch.setattr(make_examples, "DATA", tmp_path)
    make_examples.write_survey()
    assert (tmp_path / "simulated-survey.xls").read_bytes() == shipped


def test_examples_hold_what_they_say():
    assert len(EXAMPLES["survey"].open().measurements) == 5
    assert len(EXAMPLES["nhanes"].open().dataset.X) == 708
    np.testing.assert_array_equal(EXAMPLES["iris"].open().all_measurements.X, load_iris().data)


def test_the_upload_limit_is_the_stated_one():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert config["server"]["maxUploadSize"] * MEGABYTE == MAX_FILE_BYTES


@pytest.mark.parametrize("name", core.__all__)
def test_each_public_name_has_an_example_that_runs(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {each: getattr(core, each) for each in core.__all__}
    example = doctest.DocTestParser().get_doctest(names[name].__doc__, names, name, None, None)
    failed, tried = doctest.DocTestRunner().run(example)
    assert (failed, tried > 0) == (0, True)


def test_only_zero_is_shown_as_zero_percent():
    shares = (0, 2e-9, 1e-6, 0.00034, 0.001, 0.0925)
    assert [*map(percent, shares)] == ["0.0%", "< 0.0001%", "0.0001%", "0.034%", "0.1%", "9.3%"]
