import pytest
from hypothesis import settings

from core.base.language import language

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=80, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_english(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    token = language.set("en")
    yield
    language.reset(token)
