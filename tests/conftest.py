import os
import random
import signal
import time
import types

import pytest


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests neither read nor fill the user's compile cache or games. Parallel workers share one cache."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if base.name.startswith("popen-gw") else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLYWISE_CACHE", str(base / "compile-cache"))
        patch.setenv("PLYWISE_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session", autouse=True)
def hears_ctrl_c():
    """A job in the background starts with Ctrl-C ignored, and would pass that on."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def searches_go_by_the_processors_time():
    """A search in this process gets as far in its time on a busy machine as on an idle one.

    Real time counts a little too, so that the time still runs out while the rules sleep.
    """
    clock = types.SimpleNamespace(perf_counter=lambda: time.process_time() + time.perf_counter() / 50)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("plywise.runtime.threads.time", clock)
        yield


@pytest.fixture(autouse=True)
def same_random_numbers(request):
    """A test that draws from `random` gets the same numbers in every run, whichever tests came before."""
    random.seed(request.node.nodeid)


def pytest_configure(config):
    if os.environ.get("PLYWISE_NO_SKIPS"):
        config.pluginmanager.register(NoSkips())


class NoSkips:
    """Makes a failure of whatever is skipped or is expected to fail.

    It is a plugin because the hooks of this file are not told of a folder whose own `conftest.py` skips.
    """

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self):
        report = yield
        if report.skipped or hasattr(report, "wasxfail"):
            reason = vars(report).pop("wasxfail", report.longrepr)
            report.outcome, report.longrepr = "failed", f"PLYWISE_NO_SKIPS allows no skip or xfail: {reason}"
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_make_collect_report(self):
        return (yield from self.pytest_runtest_makereport())
