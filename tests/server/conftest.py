"""One server of the toy model, which these tests share, and a browser with its page."""

import shutil

import pytest
from browsing import PHONE, opened


@pytest.fixture(scope="session")
def server(toy_model):
    from serving import serving  # it skips without the server's libraries

    with serving(toy_model) as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    return server.client


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    programs = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    if not (program := next(filter(None, programs), None)):
        pytest.skip("no Chromium on PATH")
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, server):
    yield from opened(browser, server.url)


@pytest.fixture
def phone(browser, server):
    yield from opened(browser, server.url, **PHONE)
