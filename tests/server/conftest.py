"""One server of the toy model, which these tests share, and a browser."""

import shutil

import pytest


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
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)
