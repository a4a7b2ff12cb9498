"""A real browser and a real server. Nothing here skips: without a browser, the tests fail."""

import pytest

import harness


@pytest.fixture(scope="session")
def browser():
    with harness.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def address():
    with harness.serve() as address:
        yield address


@pytest.fixture
def visit(browser, address):
    """Opens pages, and fails the test if one throws or asks another host for anything."""
    contexts, faults = [], []

    def visit(path="/", server=address, before=None, **options):
        options = {"viewport": {"width": 1366, "height": 768}, "locale": "en-US"} | options
        contexts.append(context := browser.new_context(**options))
        page = context.new_page()
        page.on("pageerror", faults.append)
        local = (server, "data:", "blob:")
        page.on(
            "request", lambda request: request.url.startswith(local) or faults.append(request.url)
        )
        if before:
            before(page)
        page.goto(server + path)
        harness.settle(page)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def file(tmp_path):
    def write(name, data):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write
