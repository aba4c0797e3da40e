"""The page that plays, as a person uses it, and its routes, as the page does."""

import json
import re


def expect(locator):
    from playwright import sync_api

    return sync_api.expect(locator)


def save(file, text):
    """Write a file in one step, so that the page cannot reload it while it is empty."""
    (draft := file.with_suffix(".draft")).write_text(text)
    draft.replace(file)


def without_engine(page):
    """Answer for the engine with nothing, so that no rules are compiled and it makes no move."""
    page.route(re.compile("/(prepare|move)$"), lambda route: route.fulfill(body=""))
    return page


class Tab:
    def __init__(self, page, server, game=None, level="1"):
        self.page, self.status, self.problem = page, page.locator("#status"), page.locator("#problem")
        self.news = page.locator("#news")
        page.goto(server.url + (f"/?game={game}" if game else ""))
        self.settle()
        page.select_option("#level", level)

    def settle(self):
        """Wait until the server and the engine have answered."""
        expect(self.page.locator("#table")).to_have_attribute("aria-busy", "false")

    def spot(self, name):
        return self.page.locator(f'[data-spot="{name}"]')

    def pick(self, *names):
        for name in names:
            self.spot(name).click(force=True)
        self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()
        self.settle()

    def choose(self, select, value):
        self.page.select_option(f"#{select}", value)
        self.settle()

    def type_move(self, text):
        self.page.fill("#typed", text)
        self.page.press("#typed", "Enter")
        self.settle()

    def open_spots(self):
        return self.page.locator(".spot.open").evaluate_all("all => all.map(each => each.dataset.spot)")

    def moves(self):
        return self.page.locator("#history .entry:not(.undone)").all_inner_texts()

    def play_any(self):
        """Take the first thing that is offered, until that has made a move."""
        before = self.moves()
        while self.moves() == before:
            if spots := self.open_spots():
                self.pick(spots[0])
            else:
                self.page.locator("#actions .move").last.click()
                self.settle()

    def is_over(self):
        return bool(self.status.get_attribute("class"))

    def part(self, name):
        if not self.page.locator("#filing").is_visible():
            self.page.click("#files")
        return self.page.get_by_role("region", name=name)

    def offer(self, text, part="Position"):
        self.part(part).get_by_role("textbox").fill(text)
        self.part(part).get_by_role("button", name="Load").click()

    def load(self, text, part="Position"):
        self.offer(text, part)
        expect(self.page.locator("#filing")).to_be_hidden()
        self.settle()

    def saved(self, part="Position"):
        text = self.part(part).get_by_role("textbox").input_value()
        self.page.click("#filing-close")
        return text


def both_sides(page, server, game):
    """A tab in which the person plays every side."""
    tab = Tab(without_engine(page), server, game)
    tab.choose("seat", "")
    return tab


class Table:
    """`heard` has the text of every response."""

    def __init__(self, client, game, seat=0):
        self.client, self.heard, self.view = client, [], None
        self._read(client.post("/api/tables", json={"game": game, "seat": seat}))

    def path(self, action):
        return f"/api/tables/{self.view['table']}/{action}"

    def ask(self, action, **body):
        """The last line of the answer."""
        return self._read(self.client.post(self.path(action), json=body))

    def play(self, move):
        return self.ask("play", move=move, revision=self.view["revision"])

    def load(self, text, is_record=False, number=1):
        origin = {"text": text, "isRecord": is_record, "number": number}
        body = {"game": self.view["game"], "seat": self.view["seat"], "origin": origin}
        return self._read(self.client.post("/api/tables", json=body))

    def _read(self, response):
        self.heard.append(response.text)
        answer = json.loads(response.text.splitlines()[-1])
        self.view = answer.get("view", self.view)
        return answer
