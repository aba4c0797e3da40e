from types import SimpleNamespace

from support import EXAMPLES

from plywise.apps.cli import options


def played(outcome):
    assert outcome.status == 0, outcome.err
    return outcome.out.rpartition("Moves played: ")[2].split() if "Moves played" in outcome.out else []


def test_the_engine_punishes_a_mistake(run):
    outcome = run("play", "tictactoe", "--moves", "1 2 5", "--depth", 9, stdin="3\n")
    assert played(outcome) == ["3", "9"]
    assert "The engine wins" in outcome.out


def test_the_person_can_win_with_a_hint(run):
    outcome = run("play", "tictactoe", "--position", "1425", stdin="hint\n3\n")
    assert "Try 3. It is +1 for you: proven win" in outcome.out and "You win" in outcome.out


def test_the_engine_can_start(run):
    outcome = run("play", "tictactoe", "--side", "second", "--depth", 1, stdin="quit\n1\n")
    assert played(outcome) == ["5"]
    assert "you are player 1" in outcome.out


def test_undo_takes_back_the_reply_too(run):
    outcome = run("play", "tictactoe", "--depth", 1, stdin="undo\n1\nu\n9\n")
    assert played(outcome) == ["9", "5"]
    assert "no move to take back" in outcome.out and "You take back 1" in outcome.out


def test_undo_takes_back_one_of_two_moves_in_a_row(run):
    outcome = run("play", EXAMPLES / "kalah.py", "--depth", 1, "--interpreted", stdin="2\n5\nundo\n")
    assert played(outcome) == ["2"]


def test_typing_mistakes_do_not_end_the_game(run):
    typed = b"\n10\n\xff\x1b\ndepth\ntime -1\ndepth 5000\nhelp\nmoves\ndepth 2\n1\n"
    outcome = run("play", "tictactoe", stdin=typed)
    assert played(outcome) == ["1", "5"]
    for reply in ("'10' is not a legal move", "give a number", "time must be", "take back your", "depth 2)"):
        assert reply in outcome.out


def test_a_move_may_have_the_name_of_a_command(run, take_away):
    game = take_away("def format_move(self, take): return ['q', 'undo', 'u'][take - 1]")
    typed = "q\nUNDO\nu\n/undo\nh\n/q\nq\n"
    outcome = run("play", game, "--set", "stones=30", "--depth", 1, "--interpreted", stdin=typed)
    assert played(outcome) == ["q", "q", "undo", "q"]
    assert "'h' is not a legal move" in outcome.out


def test_a_games_own_parse_move_is_not_trusted(run, take_away):
    game = take_away("def parse_move(self, text): return int(text)")
    assert played(run("play", game, "--depth", 1, "--interpreted", stdin="7\nx\n2\n")) == ["2", "1"]


def test_a_moves_label_is_listed_told_and_read(run, take_away):
    game = take_away("@hook\ndef move_label(self, count): return f'Take {count}'")
    outcome = run("play", game, "--depth", 1, "--interpreted", stdin="take 2\n")
    assert "Legal moves: 1 (Take 1), 2 (Take 2)" in outcome.out and "engine plays Take 1." in outcome.out
    assert played(outcome) == ["2", "1"]
    faulty = take_away("@hook\ndef move_label(self, count): return count", name="faulty.py")
    assert "move_label(1) returned 1 in" in run("play", faulty, "--interpreted").err


def test_chance_moves_by_its_probabilities(run, monkeypatch, tmp_path):
    result = SimpleNamespace(move=0, value=0, ends_in=None, proven=False, depth=1)
    engine = SimpleNamespace(search=lambda *_, **__: result)
    monkeypatch.setattr(options.EngineSetup, "engine", lambda _: engine)
    loaded_die = "\n    def probability(self, face):\n        return int(face == 6)\n"
    (tmp_path / "pig.py").write_text((EXAMPLES / "pig.py").read_text() + loaded_die)
    outcome = run("play", "pig.py", "--set", "scores=90,0", stdin="0\n0\n")
    assert played(outcome) == ["0", "6", "0", "6"] and "You win" in outcome.out


def test_an_unsuitable_game_is_refused_before_the_first_move(run, take_away):
    outcome = run("play", take_away("players = 3"), "--algorithm", "alpha-beta", stdin="1\n")
    assert (outcome.status, outcome.out) == (2, "")


def test_a_level_is_given_or_typed(run):
    outcome = run("play", "tictactoe", "--position", "15", "--level", 1, stdin="level 11\nlevel 4\n2\n")
    assert played(outcome) == ["2", "3"]
    assert "from 1 to 10, not 11" in outcome.out and "level is now 4" in outcome.out
