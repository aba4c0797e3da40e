"""Takes screenshots of the games in mid-play, on a desktop and a phone: `python -m tools.screenshots FOLDER`.

It covers every built-in game and every example, or those that are named after the folder, and gathers the
screenshots on contact sheets. It needs the `test` extra and Chromium. In each position it is the
person's turn, so no engine has to move.
"""

import argparse
import html
import os
import random
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, expect, sync_playwright

from plywise.apps.common.loading import load_game
from plywise.apps.web.menu import Menu, Rules
from plywise.apps.web.server import ANY_PORT, Server
from plywise.game import Game
from plywise.games import BUILT_IN
from plywise.games.bridge import DoubleDummy
from plywise.jobs import parcel
from plywise.rules.traits import random_move

EXAMPLES = Path(__file__).parent.parent / "examples"
SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
}
SHEETS = {"desktop": (3, 2), "phone": (5, 2)}
"""The columns and rows of a contact sheet."""
SHEET_WIDTH, PATIENCE_MS, MOST_PLIES = 1950, 120_000, 70

DEAL = "N:K4.QJT.AJ82.AT92 J76.K93.T6.Q7653 985.A65.Q943.KJ4 AQT32.8742.K75.8"
SCENES = {
    "bridge-auction": ("bridge", f"{DEAL} E NS Pass Pass 1S"),
    "bridge": ("bridge", f"{DEAL} N None 1NT Pass 3NT Pass Pass Pass C3 C4 C8 C9 HQ HK"),
    "bridge-defence": (
        "bridge",
        f"{DEAL} E None Pass Pass 1S Pass 2S Pass Pass Pass HQ H3 H5 H2 HJ HK HA H4 D3 D5",
    ),
    "holdem": ("holdem", "As Kd 7c 7h raise call Qs Td 2c check bet"),
    "holdem-no-limit": (
        "holdem",
        "players=6 limit=false AsKd 7c7h 2d9s JhJc 5s5d 8c3h fold raise 6 call fold",
    ),
    "holdem-showdown": ("holdem", "As Kd 7c 7h call check Qs Td 2c check check Jh bet call 7d check check"),
    "river": ("holdem", "river AsAd 7h7c check bet 50"),
    "push-or-fold": ("holdem", "push-or-fold K7s A2o"),
    "monopoly": (
        "monopoly",
        "p0=640@Illinois,StJames:3,Tennessee:3,NewYork:4,Illinois,ReadingRR,Electric:m,Oriental "
        "p1=310@Jail:2,Kentucky,Indiana,Vermont,ParkPlace:5,Boardwalk:5 "
        "p2=85@Illinois,Mediterranean:2,Baltic:2,PennsylvaniaRR,BaltimoreRR,NorthCarolina:m "
        "p3=920@Chance1,Atlantic,Marvin,StCharles,WaterWorks round=24 phase=manage",
    ),
    "scrabble": (
        "scrabble",
        "15/15/15/15/15/4Q10/4U10/3WINDY7/4Z2E7/7AXiOM3/7R7/15/15/15/15 AEINRT?/ 58/64 0",
    ),
}
"""The games whose random play looks like no real game, or that have several stages, each with a position."""


def mid_play(position: Game) -> Game:
    """The middle one of the first player's turns in a seeded random game."""
    dice, turns = random.Random(1), []
    for _ in range(MOST_PLIES):
        if position.is_over():
            break
        turns += [position] if position.turn == 0 else []
        position = position.after(random_move(position, dice))
    return turns[len(turns) // 2]


def positions(names: list[str]) -> dict[str, Game]:
    """The position to show for each name, or for all of them if there is none."""
    games = {name: name for name in BUILT_IN} | {"double-dummy": ""}
    games |= {f"example-{file.stem}": str(file) for file in sorted(EXAMPLES.rglob("*.py"))}
    known = sorted({*games, *SCENES})
    if unknown := set(names).difference(known):
        raise SystemExit(f"there is no {' or '.join(sorted(unknown))}. There are: {' '.join(known)}")

    def position(name: str) -> Game:
        if name in SCENES:
            return load_game(SCENES[name][0]).parse(SCENES[name][1])
        return mid_play(load_game(games[name])() if games[name] else DoubleDummy())

    return {name: position(name) for name in names or known}


def photograph(browser: Browser, url: str, names: list[str], folder: Path, screen: str, scheme: str) -> None:
    """Write a screenshot of each game on one screen, and then the contact sheets."""
    files = [folder / f"{name}-{screen}.png" for name in names]
    with browser.new_context(**SCREENS[screen], color_scheme=scheme, reduced_motion="reduce") as context:
        page = context.new_page()
        page.route("**/prepare", lambda route: route.fulfill(body=""))  # So that nothing is compiled.
        page.on("pageerror", lambda error: print(f"{page.url}: {error}"))
        for name, file in zip(names, files, strict=True):
            page.goto(f"{url}?game={name}")
            expect(page.locator("#table")).to_have_attribute("aria-busy", "false", timeout=PATIENCE_MS)
            page.screenshot(path=file)
    columns, rows = SHEETS[screen]
    for number, start in enumerate(range(0, len(files), columns * rows), 1):
        write_sheet(
            browser, files[start : start + columns * rows], columns, folder / f"sheet-{screen}-{number}.png"
        )


def write_sheet(browser: Browser, files: list[Path], columns: int, sheet: Path) -> None:
    """Lay screenshots out in a grid, each under its name."""
    style = f"display: grid; grid-template-columns: repeat({columns}, 1fr); gap: 8px; font: 14px sans-serif"
    figures = [f'<div>{html.escape(file.stem)}<img src="{file.name}" width="100%"></div>' for file in files]
    source = sheet.with_suffix(".html")
    source.write_text(f'<!doctype html><body style="{style}">{"".join(figures)}', encoding="utf-8")
    with browser.new_page(viewport={"width": SHEET_WIDTH, "height": 100}) as page:
        page.goto(source.resolve().as_uri())
        page.screenshot(path=sheet, full_page=True)
    source.unlink()


def main() -> None:
    """Serve the positions, and photograph them."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--scheme", choices=("light", "dark"), default="light")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    menu = Menu()
    menu.games = {
        name: Rules(name, name, name, start=parcel.pack(position))
        for name, position in positions(arguments.names).items()
    }
    with tempfile.TemporaryDirectory() as data, Server(menu, ANY_PORT) as server:
        os.environ["PLYWISE_DATA"] = data  # These games are not to be kept among the user's own.
        server.start(print, wait=False)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            for screen in SCREENS:
                photograph(browser, server.url, list(menu.games), arguments.folder, screen, arguments.scheme)


if __name__ == "__main__":
    main()
