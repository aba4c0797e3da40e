"""A real server in a process of its own, and real Chromium."""

import contextlib
import dataclasses
import re
import shutil
import signal
import subprocess
import sys

import pytest
from support import PATIENCE

PATIENCE_MS = 1000 * PATIENCE
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
"""The headless shell comes first, since it opens a page in a fraction of the time."""


@dataclasses.dataclass
class Server:
    url: str
    process: subprocess.Popen

    def stop(self):
        """Press Ctrl-C, and return what it wrote on standard error, if that was kept."""
        self.process.send_signal(signal.SIGINT)
        try:
            return self.process.communicate(timeout=PATIENCE)[1]
        finally:
            self.process.kill()


@contextlib.contextmanager
def serving(*arguments, **options):
    pytest.importorskip("fastapi")
    pytest.importorskip("uvicorn")
    command = [sys.executable, "-m", "plywise", "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        server = Server(re.search(r"http://[\d.:]+", process.stdout.readline())[0], process)
        try:
            yield server
        finally:
            if process.poll() is None:
                server.stop()


@pytest.fixture(scope="session")
def server(private_cache):
    """`plywise serve`, with the built-in games."""
    with serving() as running:
        yield running


@pytest.fixture
def serve():
    """Starts `plywise serve` with arguments of the test's own."""
    with contextlib.ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(serving(*arguments, **options))


@pytest.fixture
def connect():
    """Makes an HTTP client for a server."""
    httpx = pytest.importorskip("httpx")
    options = {"timeout": PATIENCE, "trust_env": False}
    with contextlib.ExitStack() as stack:
        yield lambda server: stack.enter_context(httpx.Client(base_url=server.url, **options))


@pytest.fixture
def client(server, connect):
    return connect(server)


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running on this thread, so it is closed before other modules' tests."""
    api = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("there is no Chromium on PATH")
    api.expect.set_options(timeout=PATIENCE_MS)
    with api.sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, timeout=PATIENCE_MS)
        yield launched
        launched.close()


@pytest.fixture
def new_page(browser):
    """Opens a page, with options for its context. A script error or a breach of policy fails the test."""
    faults = []

    def note(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def opened(**options):
        usual = {"viewport": {"width": 1280, "height": 800}, "reduced_motion": "reduce"}
        context = stack.enter_context(browser.new_context(**usual | options))
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda failure: faults.append(str(failure.error)))
        context.on("console", note)
        return context.new_page()

    with contextlib.ExitStack() as stack:
        yield opened
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
