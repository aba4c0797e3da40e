"""The main flows in Firefox. Playwright needs a build of its own, so Selenium drives the system's."""

import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest
from support import PATIENCE, until

webdriver = pytest.importorskip("selenium.webdriver")
CSS, Keys = "css selector", webdriver.Keys

QUIET = {
    "network.dns.disabled": True,  # The server is reached by its address, and nothing else can be.
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "extensions.update.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
}
"""Turns off Firefox's telemetry, its updates and the downloads of its own."""


class Firefox:
    """Each step waits until the page has had its answers."""

    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def open(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)
        self.settle()

    def settle(self):
        until(lambda: self.texts("[aria-busy=false]") and not self.texts("[aria-busy=true]"))

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"
        return self.driver.execute_script(script, selector)

    def find(self, selector):
        until(lambda: self.texts(selector))
        return self.driver.find_element(CSS, selector)

    def spot(self, name):
        return self.find(f'[data-spot="{name}"]')

    def act(self, build):
        build(webdriver.ActionChains(self.driver, duration=0)).perform()
        self.settle()

    def click(self, element):
        self.act(lambda chain: chain.click(element))

    def type(self, *keys):
        self.act(lambda chain: chain.send_keys(*keys))

    def moves(self):
        return self.texts("#history .entry:not(.undone)")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Given both programs, Selenium looks for none and downloads none."""
    program, geckodriver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and geckodriver):
        pytest.skip("Firefox and geckodriver are not both on PATH")
    options, downloads = webdriver.FirefoxOptions(), tmp_path_factory.mktemp("downloads")
    options.binary_location = program
    options.add_argument("--headless")
    own = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "ui.prefersReducedMotion": 1,
    }
    for name, value in (QUIET | own).items():
        options.set_preference(name, value)
    options.timeouts = {"pageLoad": 1000 * PATIENCE, "script": 1000 * PATIENCE}
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        driver.set_window_size(1280, 900)
        yield Firefox(driver, downloads)


def test_a_game_is_played_by_click_and_key_and_taken_back(server, firefox):
    firefox.open(f"{server.url}/?game=tictactoe")
    firefox.act(lambda chain: chain.double_click(firefox.spot("5")))
    assert (len(firefox.moves()), firefox.moves()[0]) == (2, "5")
    firefox.click(firefox.find("#hint"))
    assert len(firefox.texts(".badge")) == 7
    firefox.click(firefox.find("#undo"))
    assert firefox.moves() == []
    firefox.driver.execute_script("arguments[0].focus()", firefox.spot("1"))
    firefox.type(Keys.ARROW_RIGHT, Keys.ENTER)
    assert firefox.moves()[0] == "2"
    assert not firefox.find("#problem").is_displayed()


def test_a_piece_is_dragged_and_the_game_saved_and_loaded(server, firefox):
    firefox.open(f"{server.url}/?game=checkers")
    firefox.act(lambda chain: chain.drag_and_drop(firefox.spot("11"), firefox.spot("15")))
    played, file = firefox.moves(), firefox.downloads / "checkers.pdn"
    assert (len(played), played[0]) == (2, "11-15")
    firefox.click(firefox.find("#files"))
    firefox.click(
        firefox.find("#filing[open] [aria-label=Record]").find_element("xpath", ".//button[.='Save']")
    )
    until(lambda: file.exists() and played[1] in file.read_text())
    firefox.click(firefox.find("#filing-close"))
    firefox.click(firefox.find("#restart"))
    assert firefox.moves() == []
    firefox.click(firefox.find("#files"))
    firefox.find("#filing[open] [aria-label=Record] [type=file]").send_keys(str(file))
    until(lambda: firefox.moves() == played)
    firefox.driver.refresh()
    firefox.settle()
    assert firefox.moves() == played


def test_a_picture_of_parts_has_its_colours_and_a_word_is_laid_on_it(serve, firefox):
    firefox.open(serve(Path(__file__).with_name("sampler.py")).url)
    firefox.click(firefox.find("#actions [data-key=words]"))
    assert firefox.find(".shapes path").value_of_css_property("fill") in (
        "rgb(220, 201, 163)",
        "rgb(39, 45, 55)",
    )
    for tile, square in (("rack,H", "1,1"), ("rack,A", "1,0")):
        start, end = firefox.spot(tile), firefox.spot(square)
        firefox.act(lambda chain, start=start, end=end: chain.drag_and_drop(start, end))
    firefox.click(firefox.find("#actions [data-key=AH]"))
    assert firefox.moves() == ["words", "AH"]


def test_a_tree_is_edited_and_stepped_through_in_the_lab(server, firefox):
    firefox.open(f"{server.url}/lab#" + urlencode({"tree": "A: B C\nB: 3 12\nC: 2 4"}))
    firefox.click(firefox.find('[aria-label="Last step"]'))
    assert firefox.texts(".tally b") == ["3"]
    firefox.click(firefox.find('[data-node][aria-label^="C[0],"] .outline'))
    value = firefox.find(".editor").find_element("xpath", ".//label[contains(., 'Value')]/input")
    value.send_keys(Keys.END, Keys.BACKSPACE, "7", Keys.ENTER)
    until(lambda: "Value 4, by move 1" in firefox.texts(".sentence")[0])
    firefox.click(firefox.find('[aria-label="First step"]'))
    assert firefox.texts(".tally b") == ["0"]
