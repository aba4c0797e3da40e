"""The moves, what they do and the choice that is due, in words for a person."""

import re

from plywise.game.wording import counted
from plywise.games.monopoly.board import BOARD, JAIL, TITLES
from plywise.games.monopoly.cards import CARDS
from plywise.games.monopoly.estate import HOTEL, Deed, numbers_in
from plywise.games.monopoly.moves import Action, Move
from plywise.games.monopoly.rules import BAIL, Phase, Rules

NAMES = tuple(re.sub("(?<=[a-z])(?=[A-Z])", " ", square.name).rstrip("123") for square in BOARD)
"""Each square's name with its spaces, which the notation leaves out."""
WORDS = {
    Action.ROLL: "Roll for a double",
    Action.PAY: f"Pay ${BAIL}",
    Action.PARDON: "Use a pardon",
    Action.DECLINE: "Decline",
    Action.PASS: "Pass",
    Action.ACCEPT: "Accept",
    Action.REFUSE: "Refuse",
    Action.DONE: "End turn",
}


def label(game: Rules, move: Move) -> str:
    """A move, with what it costs or raises."""
    if move.action in WORDS:
        return WORDS[move.action]
    if move.action is Action.DICE:
        return f"Dice {move.subject} and {move.other}"
    if move.action is Action.CARD:
        return CARDS[move.subject].text
    if move.action is Action.BUY:
        return f"Buy for ${game.deed_at_hand().title.price}"
    if move.action is Action.BID:
        return f"Bid ${move.cash}"
    if move.action is Action.OFFER:
        return f"Offer {goods(move.other, move.cash)} for {goods(move.subject, -move.cash)}"
    deed = game.estate.deeds[move.subject]
    if move.action is Action.BUILD:
        return f"Build {'a hotel' if deed.houses == HOTEL - 1 else 'a house'} on {_name(deed)}"
    if move.action is Action.SELL:
        return f"Sell {'the hotel' if deed.houses == HOTEL else 'a house'} on {_name(deed)}"
    return f"{'Mortgage' if move.action is Action.MORTGAGE else 'Redeem'} {_name(deed)}"


def goods(parcel: int, cash: int) -> str:
    """One side of a trade, as in `Baltic and $100`."""
    names = [NAMES[TITLES[number].square] for number in numbers_in(parcel)]
    return " and ".join(names + [f"${cash}"] * (cash > 0))


def holdings(game: Rules, player: int) -> str:
    """A player's worth, deeds and pardon. It is empty if there is nothing but cash."""
    held = [_with_state(deed) for deed in game.estate.deeds if deed.owner == player]
    held += ["a pardon"] * game.has_pardon(player)
    return f"Player {player}, worth ${game.net_worth(player)}: {', '.join(held)}." if held else ""


def question(game: Rules) -> str:
    """The choice that is due."""
    who = f"Player {max(game.turn, 0)}"
    if game.phase is Phase.JAIL:
        return f"{who} may roll for a double, or first leave jail by paying ${BAIL} or with a pardon."
    if game.phase is Phase.BUY:
        deed = game.deed_at_hand()
        otherwise = "have it auctioned" if game.auctions else "decline"
        return f"{who} may buy {_name(deed)} for ${deed.title.price}, or {otherwise}."
    if game.phase is Phase.AUCTION:
        deed = game.deed_at_hand()
        standing = f"player {game.bidders[-1]} has bid ${game.bid}" if game.bid else "there is no bid yet"
        return f"{who} may bid for {_name(deed)}, priced at ${deed.title.price}: {standing}."
    if game.phase is Phase.DEBT:
        debt = game.debts[0]
        creditor = f"player {debt.creditor}" if debt.creditor >= 0 else "the bank"
        return f"{who} owes {creditor} ${debt.amount}, and must sell or mortgage to raise it."
    if game.phase is Phase.REPLY:
        offer = game.proposals[-1]
        gives, gets = goods(offer.other, offer.cash), goods(offer.subject, -offer.cash)
        return f"Player {game.mover} offers {gives} for player {game.turn}'s {gets}."
    if game.phase is Phase.MANAGE:
        return f"{who} is on {_place(game.seats[game.mover].square)}."
    if game.phase is Phase.OVER:
        return "The game is over."
    return f"Player {game.mover} {'draws a card' if game.phase is Phase.CARD else 'rolls the dice'}."


def commentary(game: Rules, move: Move) -> str:
    """A move, and in brackets where it takes the tokens, the deeds and the money."""
    after, news = game.after(move), list[str]()
    for player, (was, now) in enumerate(zip(game.seats, after.seats, strict=True)):
        deeds = zip(game.estate.deeds, after.estate.deeds, strict=True)
        gained = [_name(new) for old, new in deeds if old.owner != player == new.owner]
        changes = ["is bankrupt"] if now.is_bankrupt and not was.is_bankrupt else []
        if now.jail_rolls and now.jail_rolls != was.jail_rolls:
            changes.append("stays in jail" if was.jail_rolls else "goes to jail")
        elif now.square != was.square and not changes:
            changes.append(f"moves to {_place(now.square)}")
        if gained:
            changes.append(f"takes {', '.join(gained)}")
        if now.cash != was.cash and not now.is_bankrupt:
            changes.append(f"{'gets' if now.cash > was.cash else 'pays'} ${abs(now.cash - was.cash)}")
        news += [f"player {player} {' and '.join(changes)}"] if changes else []
    return f"{label(game, move)} ({'; '.join(news)})" if news else label(game, move)


def _with_state(deed: Deed) -> str:
    if deed.houses:
        return f"{_name(deed)} ({'hotel' if deed.houses == HOTEL else counted(deed.houses, 'house')})"
    return f"{_name(deed)} (mortgaged)" if deed.is_mortgaged else _name(deed)


def _name(deed: Deed) -> str:
    return NAMES[deed.title.square]


def _place(square: int) -> str:
    return "Jail as a visitor" if square == JAIL else NAMES[square]
