"""Stored knowledge outlives an edit that keeps the rules, and gives no false proof after any other."""

import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from support import ROOT, write_module

import plywise
from plywise import Book, Endgames, SettingError, Strategy, games
from plywise.arena.entrant import Entrant
from plywise.arena.verification import players_code
from plywise.books import verification
from plywise.books.rows import rows_of
from plywise.compiler.fingerprint import fingerprint
from plywise.compiler.stored_fingerprint import PLAYER, RULES, stored_fingerprint
from plywise.formats.array_files import load_arrays, save_arrays
from plywise.games import ConnectFour, Kuhn
from plywise.learning.compatibility import owner_for
from plywise.rules import provenance
from plywise.training.inputs.survey import survey

FIXTURES = ROOT / "tests" / "fixtures"
STONES = """
from typing import ClassVar
import plywise
LAST, SIGN = 1, 1
class Stones(plywise.Game):
    traps: ClassVar[tuple[int, ...]] = (998, 999)
    left: int = 400
    def moves(self):
        return [take for take in (1, 2) if take <= self.left]
    def play(self, take):
        self.left -= take
        self.turn = 1 - self.turn
    def is_over(self):
        return self.left == 0 or self.left in self.traps
    def utility(self, player):
        return LAST if (player == self.turn) == (self.left > 0) else -LAST
    def evaluate(self, player):
        return SIGN * (self.left % 3 - 0.5) / 4 * (1 if player == self.turn else -1)
"""
"""Random play lasts far longer than the playouts of an identity, so that never sees how a game ends."""
COMMENTED = STONES.replace("def moves(self):", 'def moves(self):\n        """Take."""\n\n        # Or two.')
FASTER = STONES.replace("[take for take in (1, 2) if take <= self.left]", "[1, 2] if self.left > 1 else [1]")
REVERSED = STONES.replace("LAST, SIGN = 1, 1", "LAST, SIGN = -1, 1")
REVALUED = STONES.replace("LAST, SIGN = 1, 1", "LAST, SIGN = 1, -1")


@pytest.fixture
def stones(tmp_path):
    """The start of the game that a text defines."""

    def start(text=STONES, **values):
        (folder := tmp_path / str(len(list(tmp_path.iterdir())))).mkdir()
        return write_module(folder, text).Stones(**values)

    return start


def without_fingerprints(path, kind):
    """Make a file like those that had only an identity."""
    found, arrays = load_arrays(path, {"format": f"plywise {kind}", "version": 1})
    for table in found.get("tables", ()):
        del table["root"]
    save_arrays(path, {key: found[key] for key in found.keys() - {"rules", "code", "behaviour"}}, arrays)


def test_a_fingerprint_follows_what_the_rules_reach_and_not_their_layout(stones):
    def both(position):
        return stored_fingerprint(position, RULES), stored_fingerprint(position, PLAYER)

    rules, code = both(stones())
    renamed = STONES.replace("take for take in (1, 2) if take", "n for n in (1, 2) if n")
    subclass = STONES + "class Stones(Stones): pass"
    for same in (stones(COMMENTED), stones(renamed), stones(subclass), stones(left=3, traps=(998, 999))):
        assert both(same) == (rules, code)
    assert both(stones(REVALUED))[0] == rules and both(stones(REVALUED))[1] != code
    others = [stones(FASTER), stones(REVERSED), stones(STONES.replace("400", "401"))]
    others += [stones(traps=traps) for traps in ((50,), [50], None)]
    assert len({rules, *(both(each)[0] for each in others)}) == 1 + len(others)
    assert both(stones(STONES.replace("in self.traps", "in eval('self.traps')"))) == (None, None)


@pytest.mark.parametrize("lookup", ["getattr(self, 'wor' + name)", "globals()['wor' + name]"])
def test_a_fingerprint_follows_a_name_that_is_computed(stones, lookup):
    text = STONES.replace("return LAST if", f"name = 'th'\n        return {lookup} if")
    first, again, other = (
        stored_fingerprint(stones(f"{text}    worth = {worth}\nworth = {worth}"), RULES)
        for worth in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize("is_old", [False, True])
def test_a_solved_book_keeps_only_the_proofs_that_still_hold(stones, tmp_path, is_old):
    path = tmp_path / "stones.book"
    plywise.build_book(stones(), path, plies=1, solve=True)
    if is_old:
        without_fingerprints(path, "book")
    for same in (stones(COMMENTED), stones(FASTER)):
        result = plywise.solve(same, book=path)
        assert (result.value, result.proven, result.from_book) == (1, True, True)
    for other in (stones(REVERSED), stones(traps=(3, 4))):
        with pytest.raises(SettingError, match="other rules or settings"):
            plywise.solve(other, book=path)


def test_a_book_in_memory_lends_its_proofs_only_to_rules_under_which_they_hold(stones):
    book = plywise.build_book(stones(), plies=1, solve=True)
    assert plywise.solve(stones(FASTER), book=book).from_book
    with pytest.raises(SettingError, match="its proof no longer holds"):
        plywise.solve(stones(REVERSED), book=book)


def test_a_book_that_is_exported_has_its_doubts_settled_first(stones):
    book = plywise.build_book(stones(), plies=1, solve=True)
    rows = rows_of(book, provenance.GameKey(stones(FASTER)))
    assert rows == rows_of(book, provenance.GameKey(stones()))
    with pytest.raises(SettingError, match="its proof no longer holds"):
        rows_of(book, provenance.GameKey(stones(REVERSED)))


def test_a_proof_that_takes_too_long_to_verify_stays_in_doubt(stones, tmp_path, monkeypatch):
    path = tmp_path / "stones.book"
    plywise.build_book(stones(), path, plies=1, solve=True)
    monkeypatch.setattr(verification, "is_proven_again", lambda *_: False)
    assert plywise.search(stones(COMMENTED), book=path).proven
    Book.load(path, stones(FASTER)).save(path)
    result = plywise.search(stones(FASTER), book=path)
    assert (result.move, result.from_book, result.proven) == (1, True, False)
    assert not plywise.solve(stones(FASTER), book=path).from_book
    plywise.build_book(stones(FASTER), path, plies=1, solve=True)
    assert plywise.solve(stones(FASTER), book=path).from_book


@pytest.mark.parametrize("name", ["ConnectFour", "Othello", "TicTacToe", "Go"])
def test_another_evaluation_leaves_a_sized_games_rules_the_same(name):
    """If it did not, every proof in a book or a table would have to be made again for the subclass."""
    game = getattr(games, name)
    greedy = type(name, (game,), {"evaluate": lambda self, player: 0})
    assert stored_fingerprint(greedy(), RULES) == stored_fingerprint(game(), RULES)


def test_a_games_own_book_needs_no_verifying(monkeypatch):
    class Greedy(ConnectFour):
        def evaluate(self, player):
            return 0

    monkeypatch.setattr(verification, "is_proven_again", None)
    book = Book.load(ConnectFour.book(), Greedy())
    assert all(book.moves(start)[0].proven for start in (Greedy(), ConnectFour()))


def test_what_was_measured_with_one_evaluation_is_not_taken_for_anothers(stones, tmp_path):
    book, fit = tmp_path / "stones.book", tmp_path / "fit.json"
    plywise.build_book(stones(), book, plies=1, depth=1)
    plywise.ProbCut([(3, 1, 1.0, 0.0, 1.0)]).save(fit, stones())
    assert len(plywise.build_book(stones(FASTER), book, plies=2, depth=1)) > 1
    assert plywise.ProbCut.load(fit, stones(FASTER)).fits and Book.load(book, stones(REVALUED))
    with pytest.raises(SettingError, match="another evaluation"):
        plywise.build_book(stones(REVALUED), book, plies=2, depth=1)
    with pytest.raises(SettingError, match="another evaluation"):
        plywise.ProbCut.load(fit, stones(REVALUED))


@pytest.mark.parametrize("is_old", [False, True])
def test_tables_are_built_again_to_verify_them(stones, tmp_path, is_old):
    path, options = tmp_path / "stones.table", {"interpreted": True}
    plywise.build_endgames(stones(left=30), **options).save(path)
    if is_old:
        without_fingerprints(path, "endgame tables")
    faster = stones(FASTER, left=28)
    assert Endgames.load(path, faster, **options).probe(faster, **options).proven
    for other in (stones(REVERSED), stones(traps=(3,))):
        with pytest.raises(SettingError, match="other rules or settings"):
            Endgames.load(path, other, **options)


def test_a_table_whose_root_is_lost_is_verified_from_each_position_asked_about(stones, tmp_path):
    path, options = tmp_path / "stones.table", {"interpreted": True}
    plywise.build_endgames(stones(left=30).after(1), **options).save(path)
    without_fingerprints(path, "endgame tables")
    trapped = stones(traps=(21,))
    tables = Endgames.load(path, trapped, **options)
    assert tables.probe(type(trapped)(left=10, traps=(21,)), **options).value == 1
    with pytest.raises(SettingError, match="contradicts the rules"):
        tables.probe(type(trapped)(left=25, traps=(21,)), **options)


def test_a_strategy_must_have_the_value_and_the_exploitability_that_it_claims():
    class Rewritten(Kuhn):
        def utility(self, player):
            return 1 * super().utility(player)

    class Loaded(Kuhn):
        def probability(self, move):
            moves = list(self.moves())
            return (1 + moves.index(move)) / sum(range(len(moves) + 1))

    assert len(Strategy.load(FIXTURES / "strategy-1.jsonl", Rewritten())) == 12
    with pytest.raises(SettingError, match="other rules or settings"):
        Strategy.load(FIXTURES / "strategy-1.jsonl", Loaded())


def play(start, log, **settings):
    player = plywise.Player(interpreted=True, **settings or {"depth": 1})
    return plywise.match(start, player, "random", games=2, log=log).score


def test_a_log_knows_its_players_code(stones, tmp_path):
    start, commented, faster, revalued = (
        stones(text.replace("400", "40")) for text in (STONES, COMMENTED, FASTER, REVALUED)
    )
    log, other, timed = (tmp_path / name for name in ("log", "other", "timed"))
    assert play(start, log) == play(commented, log) == play(faster, log)
    with pytest.raises(SettingError, match="the first player had another evaluation"):
        play(revalued, log)
    play(start, other, depth=1, game=type(start))
    with pytest.raises(SettingError, match="the first player had another evaluation"):
        play(start, other, depth=1, game=type(revalued))
    assert play(start, timed, depth=1, time=100) == play(commented, timed, depth=1, time=100)
    with pytest.raises(SettingError, match="the first player had other code"):
        play(faster, timed, depth=1, time=100)


def test_a_log_with_no_fingerprint_is_replayed(tmp_path):
    text = (FIXTURES / "match-log-1.jsonl").read_text()
    (log := tmp_path / "log").write_text(text.replace('"score": 1', '"score": 0', 1))
    with pytest.raises(SettingError, match="the moves of game 0 do not lead to its result"):
        plywise.match(plywise.games.TicTacToe(), "depth=2", "random", games=2, log=log)


def test_a_log_knows_an_outside_engines_script(tmp_path):
    script = tmp_path / "engine.py"
    entrant = Entrant("engine", "uci", [sys.executable, str(script)], {}, {}, None)
    plan, found = SimpleNamespace(entrants=[entrant], start=None), []
    for text in ("DEPTH = 1", "DEPTH = 1", "DEPTH = 2"):
        script.write_text(text)
        found.append(players_code(plan))
    assert found[0] == found[1] != found[2]


def test_the_built_in_games_have_the_same_fingerprints_in_every_process():
    script = """if True:
        from plywise import Game, games
        from plywise.compiler.stored_fingerprint import PLAYER, stored_fingerprint
        for each in (getattr(games, name) for name in games.__all__):
            if isinstance(each, type) and issubclass(each, Game):
                print(stored_fingerprint(each(), PLAYER) or f"-{each.__name__}")
    """
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second and len(set(first.split())) > 10
    assert [line for line in first.split() if line[:1] == b"-"] == [b"-Scrabble"]  # It reads its words' file.


def test_a_model_is_refused_for_a_change_late_in_a_long_game(stones, tmp_path):
    start, path = stones(), tmp_path / "stones.model"
    inputs = survey(start, 0, False).inputs
    shapes = {"rows": (len(inputs.levels), 128), "start": 128, "heads": (2, 128)}
    arrays = {name: np.zeros(shape, np.int16) for name, shape in shapes.items()} | {
        "biases": np.array([0, 0])
    }
    plywise.Model("network", owner_for(start, inputs), inputs, arrays, 1e-5, 1.0, 1.0).save(path)
    assert plywise.Model.load(path, stones(FASTER)).kind == "network"
    late = STONES.replace("return SIGN *", "return (self.left > 9) *")
    for text, cause in [(REVERSED, "other rules or settings"), (late, "other fields or evaluation")]:
        with pytest.raises(SettingError, match=cause):
            plywise.Model.load(path, stones(text))


def test_a_call_takes_one_fingerprint_to_admit_its_book_and_its_model(monkeypatch):
    position, engine, taken = ConnectFour.parse("112277661177"), plywise.Engine(), []
    engine.search(position, depth=1, book=True, model=True)
    monkeypatch.setattr(provenance, "fingerprint", lambda root: taken.append(root) or fingerprint(root))
    assert not engine.search(position, depth=1, book=True, model=True).from_book
    assert len(taken) == 1
