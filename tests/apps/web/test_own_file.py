"""A user's file with several games or with an endless loop, its levels, and its playtest."""

from apps.web.playing import Tab, expect, save, without_engine

HEAPS = """\
import plywise

class Heap(plywise.Game, interpreted=True):
    left: int = 4

    def moves(self):
        return [step for step in (1, 2) if step <= self.left]

    def play(self, step):
        self.left -= step
        self.turn = 1 - self.turn

    def is_over(self):
        return self.left == 0

    def utility(self, player):
        return -1 if player == self.turn else 1

class Tagged(Heap):
    def format_move(self, step):
        return "<img src=x>" if step == 1 else "two & 'more'"
"""
LOOP = "while True: __import__('time').sleep(0.1)"


def test_each_game_of_a_file_is_in_the_menu_with_the_levels_and_a_playtest(serve, page, tmp_path):
    save(file := tmp_path / "heaps.py", HEAPS)
    page.goto((server := serve(file)).url)
    expect(page.locator("#level :checked")).to_have_text("Level 2")
    assert page.locator("#level option").evaluate_all("all => all.map(each => each.value)")[:10] == [
        str(level) for level in range(1, 11)
    ]
    tab = Tab(page, server, level="10")
    expect(page.locator("#game option").nth(1)).to_have_text("Tagged")
    expect(page.locator("#game :checked")).to_have_text("Heap")
    tab.choose("game", "heaps.py:Tagged")
    tab.type_move("two & 'more'")
    page.reload()
    expect(tab.status).to_contain_text("The engine wins")
    expect(page.locator("#game :checked")).to_have_text("Tagged")

    held = []
    page.route("**/api/playtest", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/playtest"):
        page.click("#playtest")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.evaluate("""const bar = document.querySelector("#trial progress");
        new MutationObserver(() => (window.furthest = bar.value)).observe(bar, { attributes: true })""")
    page.get_by_label("Games between equal players").select_option("10")
    report = page.locator("#report")
    expect(report).to_contain_text("<img src=x>")
    assert page.evaluate("window.furthest") >= 10
    assert report.locator("svg circle").count() > 0 and report.locator("img, style").count() == 0
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save the report").click()
    assert saving.value.suggested_filename == "heaps-Tagged-playtest.html"
    assert "&lt;img src=x&gt;" in saving.value.path().read_text(encoding="utf-8")


def test_an_endless_loop_shows_and_mending_the_file_ends_the_wait(serve, page, tmp_path):
    save(file := tmp_path / "heaps.py", f"{HEAPS}\n{LOOP}")
    without_engine(page).goto(serve(file).url)
    status = page.locator("#status")
    expect(status).to_contain_text("In a loop? Mend the file")
    save(
        file,
        HEAPS.replace("self.left -= step", f"self.left -= step\n        {LOOP.replace('True', 'step > 1')}"),
    )
    expect(status).to_contain_text("Your move")
    page.select_option("#seat", "")
    expect(status).to_contain_text("to move")
    with page.expect_request("**/play") as playing:
        page.fill("#typed", "2")
        page.press("#typed", "Enter")
    expect(status.locator(".spinner")).to_be_visible()
    with page.expect_event("requestfailed", lambda request: request == playing.value):
        save(file, HEAPS)
    expect(page.locator("#table")).to_have_attribute("aria-busy", "false")
    page.press("#typed", "Enter")
    expect(page.locator("#history .entry")).to_have_text(["2"])
