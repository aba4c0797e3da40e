import os
import signal

import pytest
from support import SHARED


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests neither read nor fill the user's compile cache. Parallel workers share one."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if base.name.startswith("popen-gw") else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLYWISE_CACHE", str(base / "compile-cache"))
        yield


@pytest.fixture(scope="session", autouse=True)
def hears_ctrl_c():
    """A job in the background starts with Ctrl-C ignored, and would pass that on."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionfinish(session):
    """With `PLYWISE_NO_SKIPS`, a skip fails the run, unless the machine has none of the public data."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("PLYWISE_NO_SKIPS") and reporter is not None:
        reasons = [str(report.longrepr) for report in reporter.stats.get("skipped", [])]
        if any(SHARED.exists() or "shared/" not in reason for reason in reasons):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
