"""The `Game` class."""

import copy
import pickle
from typing import ClassVar

import numpy
import pytest
from support import FourInARow, Nim, Pig

import plywise
from plywise import Bitboard, Game, IllegalMoveError, RulesError, SettingError


class Sized(Nim):
    most: ClassVar[int] = 3
    rows: list[list[int]] = [[0] * 2] * 2
    grid: numpy.ndarray = numpy.zeros(2, dtype=int)


def test_each_position_has_its_own_copy_of_the_defaults_and_of_what_it_is_given():
    heaps = [1, 2]
    first, second = Sized(heaps=heaps), Sized()
    first.heaps[0] = first.rows[0][0] = first.grid[0] = 9
    assert (heaps, first.rows, second.rows, second.grid[0]) == ([1, 2], [[9, 0], [0, 0]], [[0, 0], [0, 0]], 0)


def test_positions_are_equal_when_settings_fields_and_turn_are():
    assert Nim.parse("0,1 1,1") == Nim.parse("1,1 0,1") == Nim(heaps=[2, 3, 5])
    assert hash(Nim.parse("0,1 1,1")) == hash(Nim(heaps=[2, 3, 5]))
    assert Sized(most=3) == Sized()
    assert len({Sized(), Sized(most=4), Sized(turn=1), Sized(grid=numpy.ones(2, dtype=int)), Nim()}) == 5


def test_after_gives_a_new_position_and_lists_the_legal_moves_for_an_illegal_one():
    root = Nim(heaps=[2])
    assert (root.after((0, 1)).heaps, root.heaps) == ([1], [2])
    with pytest.raises(IllegalMoveError, match=r"\(0, 3\) is not a legal move.*\(0, 1\) \(0, 2\)"):
        root.after((0, 3))
    with pytest.raises(IllegalMoveError, match="the game is over"):
        root.after((0, 2)).after((0, 1))


def test_the_default_notation_is_the_moves_so_far():
    position = Nim().after((0, 1))
    position.play((2, 5))
    assert position.notation() == "0,1 2,5"
    assert Nim.parse(position.notation()) == position
    assert Nim().parse_move("(0, 1)") == (0, 1)
    with pytest.raises(IllegalMoveError, match="move 2: '7' is not a legal move"):
        FourInARow.parse("3 7")


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda p: pickle.loads(pickle.dumps(p))])
def test_a_copy_is_equal_and_apart(duplicate):
    position = Nim.parse("0,1")
    twin = duplicate(position)
    assert (twin, twin.notation()) == (position, "0,1")
    twin.play((1, 1))
    assert position.heaps == [2, 4, 5]


def test_chance_defaults_to_whether_the_rules_mention_it():
    assert (Pig.chance, Pig().chance, Nim.chance) == (True, True, False)
    assert Pig().after(0).probability(3) == 1 / 6


def test_mistakes_in_a_class_are_named():
    class Half(Game):
        def moves(self):
            yield 1

    with pytest.raises(RulesError, match="Half needs a method for each of: play, is_over, utility"):
        Half()
    with pytest.raises(SettingError, match="no field or setting named 'heap'"):
        Nim(heap=[1])
    with pytest.raises(RulesError, match="field named moves"):

        class Counted(Nim):
            moves: int = 0


def test_only_a_marked_method_is_a_hook():
    class Own(Nim):
        def key(self):
            return 0

        def bounds(self, player):
            return 0, 0

    assert plywise.solve(Own()).value == 1
    with pytest.raises(RulesError, match="Did you mean priority"):

        class Misspelt(Nim):
            @plywise.hook
            def priorty(self, move):
                return 0


def test_a_bitboard_wraps_and_a_field_declared_as_one_stays_one():
    class Bits(Nim):
        bits: Bitboard = 1

    position = Bits()
    assert (position.bits << 64, ~position.bits, position.bits - 2) == (0, 2**64 - 2, 2**64 - 1)
    position.bits = -1
    assert (type(position.bits), position.bits + 1) == (Bitboard, 0)
    assert (list(Bitboard(0b10110).squares()), Bitboard(0).lowest()) == ([1, 2, 4], 64)
    assert Bitboard(0xFF).byte_swap() == 0xFF << 56


class Climb(plywise.Game):
    """A move is named by where it leads."""

    height: int = 0

    def moves(self):
        return (1, 2)

    def play(self, move):
        self.height += move

    def is_over(self):
        return self.height > 9

    def utility(self, player):
        return 0

    def format_move(self, move):
        return f"to{self.height + move}"


def test_the_notation_names_each_move_as_it_was_named_when_it_was_played():
    position = Climb().after(2).after(1).after(2)
    assert position.notation() == "to2 to3 to5"
    assert Climb.parse(position.notation()) == position


def test_a_name_in_place_of_a_move_is_explained():
    with pytest.raises(plywise.IllegalMoveError, match=r"give position.parse_move\('to2'\)"):
        plywise.search(Climb(), moves=["to2"])
    with pytest.raises(plywise.SettingError, match="a list of moves"):
        plywise.search(Climb(), moves="to2")
