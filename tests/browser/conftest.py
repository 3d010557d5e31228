"""The site is built once, served under a sub-path with no special header, and shown in Chromium."""

import shutil
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from ai.reinforcement.course.site.build import build_site
from ai.reinforcement.course.site.serving import server_for
from tests.tools.our_course import COURSE

expect.set_options(timeout=90_000)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """The folder that is served, and its address."""
    with server_for(folder := tmp_path_factory.mktemp("host"), 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def site(host):
    build_site(COURSE, host[0] / "a class" / "rl")
    return f"{host[1]}a%20class/rl/"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def page(browser, host):
    """A student's first visit. No request may leave the host or fail, and no script may raise."""
    context, faults = browser.new_context(viewport={"width": 1300, "height": 900}), []
    context.set_default_timeout(90_000)
    own = host[1], f"blob:{host[1]}", "data:"
    context.on("request", lambda each: each.url.startswith(own) or faults.append(each.url))
    context.on("response", lambda each: each.status < 400 or faults.append(each.url))
    context.on("weberror", lambda each: faults.append(each.error.message))
    yield context.new_page()
    context.close()
    assert faults == []
