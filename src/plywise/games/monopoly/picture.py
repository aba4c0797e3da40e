"""A position as a ring of squares, with the players' money and the choice that is due in its centre."""

from plywise.game import CHANCE
from plywise.game.drawing.parts import Buttons, Cell, Choice, Column, Part, Piece, Row, Score, Track
from plywise.games.monopoly import wording
from plywise.games.monopoly.board import BOARD, TITLES, UTILITIES, Kind
from plywise.games.monopoly.estate import BANK, HOTEL, Deed
from plywise.games.monopoly.moves import Action, Move
from plywise.games.monopoly.rules import Phase, Rules

BANDS = ("brown", "cyan", "pink", "orange", "red", "yellow", "green", "blue", "", "")
"""The colour of each group. The railroads and the utilities have none."""
VERBS = {
    Action.BUILD: "Build",
    Action.SELL: "Sell",
    Action.MORTGAGE: "Mortgage",
    Action.REDEEM: "Redeem",
    Action.OFFER: "Trade",
}
"""The buttons that begin a move of several clicks. Each other move has a button of its own."""


def picture(game: Rules) -> Part:
    """The board, and what is too small to read on it: each player's deeds, and the bank's stock."""
    purses = [_purse(game, player) for player in range(game.players)]
    width = 2 if game.players == 4 else 3
    rows = [Row(purses[start : start + width]) for start in range(0, game.players, width)]
    centre = [Column(rows), wording.question(game), _buttons(game)]
    ring = Track([_square(game, number) for number in range(len(BOARD))], "ring", centre=centre)
    stock = f"The bank has {game.estate.houses} houses and {game.estate.hotels} hotels."
    holdings = [wording.holdings(game, player) or None for player in range(game.players)]
    return [ring, f"Round {game.round} of {game.rounds}. {stock}", Column(holdings, "start")]


def clicks(game: Rules, move: Move) -> list[object]:
    """A verb and then a square. An offer is chosen by what it asks for, and then by what it gives."""
    if move.action is Action.OFFER:
        partner = game.estate.sample_of(move.subject).owner
        wanted = f"{wording.goods(move.subject, 0)} from player {partner}"
        return [VERBS[move.action], Choice(wanted), Choice(wording.label(game, move))]
    if move.action in VERBS:
        return [VERBS[move.action], TITLES[move.subject].square]
    return [wording.label(game, move)]


def _buttons(game: Rules) -> Buttons | None:
    if game.turn == CHANCE or game.phase is Phase.OVER:
        return None
    labels = []
    for move in game.moves():
        label = VERBS[move.action] if move.action in VERBS else wording.label(game, move)
        if label not in labels:
            labels.append(label)
    return Buttons(labels, width=2)


def _purse(game: Rules, player: int) -> Score:
    seat = game.seats[player]
    name = f"Player {player}{', in jail' if seat.jail_rolls else ''}"
    return Score("Bankrupt" if seat.is_bankrupt else f"${seat.cash}", name, player)


def _square(game: Rules, number: int) -> Cell:
    square, name = BOARD[number], wording.NAMES[number]
    tokens = [
        Piece(f"P{player}", player, "disc")
        for player, seat in enumerate(game.seats)
        if seat.square == number and not seat.is_bankrupt
    ]
    if square.kind is not Kind.PROPERTY:
        amount = game.pot + game.free_parking if square.kind is Kind.PARKING else square.tax
        return Cell(tokens, name, f"${amount}" if amount else "")
    deed = game.estate.deeds[square.title]
    return Cell(
        _buildings(deed) + tokens,
        name,
        _note(game, deed),
        colour="grey" if deed.is_mortgaged else "",
        band=BANDS[deed.title.group],
        player=None if deed.owner == BANK else deed.owner,
    )


def _buildings(deed: Deed) -> list[Piece]:
    if deed.houses == HOTEL:
        return [Piece("H", shape="house", colour="red")]
    return [Piece(shape="house", colour="green")] * deed.houses


def _note(game: Rules, deed: Deed) -> str:
    if deed.owner == BANK:
        return f"${deed.title.price}"
    if deed.is_mortgaged:
        return "mortgaged"
    rent = game.estate.rent(deed, 1)
    return f"{rent}x dice" if deed.title.group == UTILITIES else f"rent {rent}"
