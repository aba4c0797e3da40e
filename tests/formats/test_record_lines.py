"""A game with no format of its own is one line, whether a match or the page wrote it."""

import pytest

from plywise import Game, NotationError, Record
from plywise.apps.web.play import texts
from plywise.apps.web.play.sitting import Origin
from plywise.formats.records import read_records, write_record


class Heap(Game):
    left: int = 9

    def moves(self):
        return range(1, min(self.left, 3) + 1)

    def play(self, move):
        self.left, self.turn = self.left - move, 1 - self.turn

    def is_over(self):
        return self.left == 0

    def utility(self, player):
        return -1 if player == self.turn else 1


class Parsed(Heap):
    @classmethod
    def parse(cls, text):
        if not text.isdecimal():
            raise NotationError("give the size of the heap")
        return cls(left=int(text))


class Written(Heap):
    def notation(self):
        return f"heap of {self.left}"


class Both(Parsed):
    def notation(self):
        return str(self.left)


def loaded(game, text):
    return texts.read(game, Origin(text, is_record=True)).record


@pytest.mark.parametrize("moves", [[3], [3, 1, 2]])
@pytest.mark.parametrize("game", [Heap, Parsed, Written, Both])
def test_the_page_and_a_match_read_what_the_other_wrote(game, moves):
    record = Record(game(), moves)
    assert list(read_records(game, texts.written(record))) == [record]
    assert loaded(game, write_record(Record(game(), moves, ("a", "b"), 1))) == record


@pytest.mark.parametrize("game", [Heap, Parsed, Written, Both])
def test_a_game_with_no_moves_yet_is_loaded_as_the_start(game):
    assert loaded(game, texts.written(Record(game(), []))) == Record(game(), [])


def test_a_line_of_moves_is_a_game_from_the_start():
    assert list(read_records(Both, "3 1 2\n")) == [loaded(Both, "3 1 2\n")] == [Record(Both(), [3, 1, 2])]


def test_a_line_that_is_also_a_position_is_moves_only_to_the_page():
    assert loaded(Both, "3\n") == Record(Both(), [3])
    assert list(read_records(Both, "3\n")) == [Record(Both(left=3), [])]


def test_another_start_is_saved_only_if_it_can_be_read_back():
    assert texts.written(Record(Both(left=5), [2])) == "5 moves 2\n"
    with pytest.raises(NotationError, match="only its position"):
        texts.written(Record(Parsed(left=5), [2]))
