"""An exported player answers as Python does, in Node and through C, and names whatever goes wrong.

Each game takes seconds to export, so few are used. `benchmarks/exported/every_export.py` has all the others.
"""

import base64
import contextlib
import functools
import gzip
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, load_module, write_module

import plywise
from plywise.games import Battleship, ConnectFour

agreement = load_module(ROOT / "benchmarks" / "exported" / "agreement.py")
players = load_module(ROOT / "benchmarks" / "exported" / "players.py")
awkward = load_module(Path(__file__).with_name("awkward.py"))
run = load_module(ROOT / "tests" / "apps" / "cli" / "conftest.py").run

KINDS = {".mjs": players.Module, ".so": players.Library}
may_spring_traps = pytest.mark.filterwarnings("ignore:the rules raise an error in a random game")
pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("node"), reason="it needs Linux and Node"
)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """Gives the player of a game, from a file with a suffix."""
    with contextlib.ExitStack() as stack:

        @functools.cache
        def player_of(game, suffix):
            path, _ = plywise.export(game(), tmp_path_factory.mktemp("export") / f"game{suffix}")
            return stack.enter_context(contextlib.closing(KINDS[suffix](path)))

        yield player_of


def assert_agrees(player, position, moves, *limits):
    assert player.show(moves) == agreement.show(position)
    for each in limits:
        assert agreement.without_nodes(player.best(moves, **each)) == agreement.best(position, **each), each


def refusal(ask, *arguments, **limits):
    with pytest.raises(players.Refused) as refused:
        ask(*arguments, **limits)
    return str(refused.value)


def test_connect_four_carries_its_model_and_the_guides_examples_run(run):
    page = (ROOT / "docs" / "export.md").read_text(encoding="utf-8")
    for language, name in ("js", "play.mjs"), ("c", "play.c"):
        Path(name).write_text(re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1])
    session = "".join(re.findall(r"```console\n(.*?)```", page, re.DOTALL))
    for command, expected in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", session, re.MULTILINE):
        program, *arguments = shlex.split(command)
        if program == "plywise":
            assert run(*arguments).status == 0
        else:
            assert subprocess.check_output([program, *arguments], text=True) == expected
    assert Path("connect4.mjs").stat().st_size < 250_000
    assert "function load(): Promise<Player>" in Path("connect4.d.mts").read_text()
    for path in Path("connect4.mjs"), Path("connect4.so"):
        code = path.read_bytes()
        if packed := re.search(rb'const WASM = "(.*)"', code):
            code += gzip.decompress(base64.b64decode(packed[1]))
        assert str(ROOT).encode() not in code
        with contextlib.closing(KINDS[path.suffix](path)) as player:
            for position, moves in list(agreement.random_game(ConnectFour(), 3, 42))[::-4]:
                assert_agrees(player, position, moves, {"depth": 5}, {"nodes": 5000}, {"level": 2, "seed": 9})
            assert player.best([], depth=7)["nodes"] == plywise.search(ConnectFour(), depth=7).nodes
            assert player.best([], time=0.01)["move"] in player.show([])["moves"]
            assert len({player.best([], level=1)["move"] for _ in range(40)}) > 1


def test_objects_wide_integers_and_any_letters_fit_a_machine_of_32_bits(exported):
    player = exported(awkward.Bazaar, ".mjs")
    for position, moves in agreement.random_game(awkward.Bazaar(), 1, 12):
        assert player.show(moves) == agreement.show(position)
        expected = agreement.best(position, depth=4)
        expected["value"] = pytest.approx(expected["value"], rel=1e-14)
        assert agreement.without_nodes(player.best(moves, depth=4)) == expected
    assert position.product > 1 << 64
    assert refusal(player.show, ["plain x1", "王\0"]).startswith("move 2: '王\ufffd' is not a legal move.")


def test_chance_many_players_and_sampling(exported):
    player = exported(awkward.Race, ".mjs")
    assert plywise.search(awkward.Race(), nodes=3000).algorithm == "mcts"
    for position, moves in list(agreement.random_game(awkward.Race(), 1, 100))[::-3]:
        assert_agrees(player, position, moves, {"depth": 3}, {"nodes": 3000})
    assert player.show([" dash", "HEADS", "walk", "(Walk)"] * 3 + ["Dash", "heads"])["utilities"] == [
        2,
        -1,
        -1,
    ]


def test_hidden_information(exported):
    player = exported(Battleship, ".so")
    for position, moves in list(agreement.random_game(Battleship(), 1, 30))[-2:]:
        assert_agrees(player, position, moves, {"nodes": 3000, "seed": 4})


@may_spring_traps
@pytest.mark.parametrize("suffix", KINDS)
def test_the_past_counts_and_every_error_is_named(exported, suffix):
    player, position, moves = exported(awkward.Shuttle, suffix), awkward.Shuttle(), []
    for step in 1, 1, 1, 1, -1, -1, 1, 1, -1, -1, 1:
        position, moves = position.after(("step", step)), [*moves, f"step,{step}"]
        assert_agrees(player, position, moves, {"depth": 3})
    assert player.show(moves[:10])["over"]

    lines = Path(awkward.__file__).read_text(encoding="utf-8").splitlines()
    line = next(number for number, text in enumerate(lines, 1) if "out of range" in text)
    keys = [f"key,{digit}" for digit in "6789"]
    assert refusal(player.show, keys) == f"awkward.py, line {line}: an index is out of range"
    assert refusal(player.best, keys[:3], depth=2) == refusal(player.show, keys)
    assert "the recursion is too deep" in refusal(player.show, [f"key,{digit}" for digit in "4321"])
    assert refusal(player.best, ["step,1", "step,1", "jump"]) == (
        "move 3: 'jump' is not a legal move. The legal moves are: step,-1 step,1"
    )
    for name, number in ("time", -1), ("depth", 1001), ("depth", -2), ("nodes", -5), ("level", 11):
        assert f"{name} must be" in refusal(player.best, [], **{name: number})
    assert "too long" in refusal(player.show, ["x" * 10**7])
    if suffix == ".mjs":
        assert "no limit dept" in refusal(player.best, [], dept=3)
        assert "whole number" in refusal(player.best, [], depth=2.5)
        assert "must be a number" in refusal(player.best, [], depth="2")
        assert "array of strings" in refusal(player.show, [4])
    assert_agrees(player, awkward.Shuttle(), [], {"depth": 3})


@may_spring_traps
def test_a_library_is_built_for_windows(tmp_path):
    library, header = plywise.export(awkward.Shuttle(), tmp_path / "lib2-men.dll")
    assert re.match(rb"MZ.*PE\0\0\x64\x86.*game_2_men_best", library.read_bytes(), re.DOTALL)
    assert "game_2_men_best(" in header.read_text()


RULES = """
    import statistics
    import plywise

    class Count(plywise.Game):
        total: int = 0

        def moves(self):
            return [1, 2]

        def play(self, move):
            self.total, self.turn = self.total + move, 1 - self.turn

        def is_over(self):
            return self.total >= 5

        def utility(self, player):
            return -1 if player == self.turn else 1

        def evaluate(self, player):
            return 0

        def format_move(self, move):
            return {}
"""


def test_a_game_that_cannot_be_exported_is_refused_with_its_line(tmp_path):
    game = write_module(tmp_path, RULES.format("str(statistics.mean([move]))")).Count
    with pytest.raises(plywise.UnsupportedGameError, match=r"rules.py, line 24: Count cannot be .* mean\(\)"):
        plywise.export(game(), tmp_path / "count.mjs")
    game = write_module(tmp_path, RULES.format("'add'")).Count
    with pytest.raises(plywise.UnsupportedGameError, match=r"line 23: .* two moves .* 'add'"):
        plywise.export(game(), tmp_path / "count.mjs")
    assert not list(tmp_path.glob("count.*"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out a.txt", "must end in one of: .mjs, .so"),
        ("--out a.so --target aarch64-macos", "must end in .dylib"),
        ("--out a.so --target arm-linux", "The choices are x86_64-linux"),
        ("--out a.mjs --target x86_64-linux", "takes no target"),
        ("--out absent/a.mjs", "there is no folder"),
        ("--out mine.so", "mine.h: it exists, and is not an export"),
    ],
)
def test_a_bad_option_is_refused_before_any_work(run, options, message):
    Path("mine.h").write_text("int mine(void);")
    refused = run("export", "tictactoe", *options.split())
    assert refused.status == 2 and message in " ".join(refused.err.split())
    assert [path.name for path in Path().iterdir()] == ["mine.h"]


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ziglang", None)
    with pytest.raises(plywise.PlywiseError, match=r"install .*plywise\[export\]"):
        plywise.export(ConnectFour(), tmp_path / "a.mjs")
