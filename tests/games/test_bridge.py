"""A whole deal of bridge: its auction and scoring beside endplay's, its bidder, and what each seat knows."""

import itertools
import random
from collections import Counter
from types import SimpleNamespace

import pytest
from endplay import types as oracle

import plywise
from plywise import IllegalMoveError, NotationError, Random, SettingError
from plywise.apps.common.loading import load_game
from plywise.game.drawing.characters import plain_text
from plywise.game.views import picture_for, told
from plywise.games import Bridge
from plywise.games.bridge import DoubleDummy, auction, cards, deals, promises, scoring
from plywise.games.bridge.views import Stage
from plywise.playtesting import tester as playtester
from plywise.rules.contract import sample_of
from plywise.searches.hidden import checks

DEAL = "N:K4.QJT.AJ82.AT92 J76.K93.T6.Q7653 985.A65.Q943.KJ4 AQT32.8742.K75.8"


def names(position):
    return [position.format_move(move) for move in position.moves()]


def bid_out(position):
    while (call := position.convention(position.observation(position.turn))) is not None:
        position = position.after(call)
    return position


def played_on(position, plies, rng):
    for _ in range(plies):
        position = position.after(rng.choice(list(position.moves())))
    return position


def test_every_score_is_endplays():
    for level, strain, doubling, declarer in itertools.product(range(1, 8), range(5), range(3), range(2)):
        contract = auction.Contract(level, strain, doubling, declarer)
        theirs = oracle.Contract(
            level=level,
            denom=oracle.Denom(strain),
            declarer=oracle.Player(declarer),
            penalty=oracle.Penalty(1 << doubling),
        )
        for name, tricks in itertools.product(scoring.NAMES, range(14)):
            theirs.result = tricks - 6 - level
            ours = scoring.score_of(contract, scoring.parse_vulnerable(name), tricks)
            assert ours == theirs.score(oracle.Vul.find(name)), (contract, name, tricks)


def test_a_boards_dealer_and_vulnerability_are_endplays():
    for number in range(1, 34):
        dealer, vulnerable = scoring.on_board(number)
        assert oracle.Player(dealer) == oracle.Player.from_board(number)
        assert oracle.Vul.find(scoring.NAMES[vulnerable]) == oracle.Vul.from_board(number)


@pytest.mark.parametrize("seed", range(40))
def test_random_deals_have_endplays_contract_legal_cards_and_tricks(seed):
    rng = random.Random(seed)
    position = Bridge.dealt(deals.shuffled(seed), seed % 4).after(auction.FIRST_BID)
    while position.stage == Stage.BIDDING:
        position.play(rng.choice([auction.PASS, *list(position.moves())[:6]]))
    calls = [oracle.Bid(auction.call_name(call)) for call in position.calls]
    theirs = oracle.Contract.from_auction(oracle.Player(seed % 4), calls)
    ours = position.contract
    assert (ours.level, ours.strain, 1 << ours.doubling, ours.declarer) == (
        theirs.level,
        theirs.denom,
        theirs.penalty,
        theirs.declarer,
    )
    deal, won = oracle.Deal(deals.deal_text(position.hands), theirs.declarer.lho, theirs.denom), [0, 0]
    while not position.is_over():
        assert position.seat == deal.curplayer
        assert position.turn == (
            ours.declarer if deal.curplayer == theirs.declarer.partner else position.seat
        )
        assert set(map(oracle.Card, names(position))) == set(deal.legal_moves())
        deal.play(name := rng.choice(names(position)))
        position.play(position.parse_move(name))
        won[deal.first % 2] += not deal.curtrick
    theirs.result = won[ours.declarer % 2] - 6 - ours.level
    score = theirs.score(oracle.Vul.none)
    assert [position.utility((ours.declarer + at) % 4) for at in range(4)] == [score, -score] * 2
    assert Bridge.parse(position.notation()) == position


@pytest.mark.parametrize(
    ("calls", "first"),
    [
        ("", "Pass 1C 1D"),
        ("1H", "Pass X 1S"),
        ("1H Pass", "Pass 1S 1NT"),
        ("1H Pass Pass", "Pass X 1S"),
        ("1H X", "Pass XX 1S"),
        ("1H X Pass", "Pass 1S 1NT"),
        ("1H X Pass Pass", "Pass XX 1S"),
        ("1H X XX", "Pass 1S 1NT"),
        ("1H X XX 1NT", "Pass X 2C"),
        ("Pass Pass Pass", "Pass 1C 1D"),
        ("7NT X XX", "Pass"),
    ],
)
def test_who_may_double_and_redouble(calls, first):
    assert names(Bridge.parse(f"{DEAL} N None {calls}"))[:3] == first.split()


def test_four_passes_end_the_deal_with_no_score():
    position = Bridge.parse(f"{DEAL} W All p p p p")
    assert position.is_over() and position.utility(0) == position.utility(1) == 0
    assert "passed out" in str(position)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DEAL, "needs the strain"),
        (f"{DEAL} N Some", "not a vulnerability"),
        (f"{DEAL} 8S N None", "not a contract"),
        (f"{DEAL} 4S N", "not a vulnerability"),
        (f"{DEAL} N None 1H 1C", "move 2: 1C is not a legal move"),
        (f"{DEAL} S N SK HK", "HK is not a legal move"),
        ("N:A... K... Q... J... N None", "13 cards, but North has 1"),
        ("N:A... K... Q... JT... S N", "West has 2"),
    ],
)
def test_a_bad_position_is_explained(text, message):
    with pytest.raises(NotationError, match=message):
        Bridge.parse(text)


def test_cards_may_be_typed_in_either_order():
    position = Bridge.parse(f"{DEAL} S N")
    assert {position.format_move(position.parse_move(text)) for text in ("HT", "h10", "10h", "TH")} == {"HT"}
    with pytest.raises(IllegalMoveError):
        position.parse_move("")


def test_the_settings_choose_the_game():
    assert load_game("bridge", ["double_dummy=true"]) is DoubleDummy
    assert load_game("bridge", ["double_dummy=false"]) is Bridge
    with pytest.raises(SettingError, match="true or false"):
        load_game("bridge", ["double_dummy=2"])
    position = played_on(load_game("bridge", ["dealer=w", "vulnerable=ew"])(), 52, random.Random(0))
    assert position.turn == 3 and position.notation().endswith(" W EW")


@pytest.mark.parametrize(
    ("hand", "calls", "call"),
    [
        ("AQ3.KJ4.KQ52.J32", "", "1NT"),
        ("AKJ32.KQ4.52.432", "", "1S"),
        ("AKJ3.KQ42.52.432", "", "1C"),
        ("KQJ932.432.52.Q2", "", "2S"),
        ("KJ32.Q42.Q52.432", "", "Pass"),
        ("KJ32.Q42.Q52.432", "1S Pass", "2S"),
        ("KJ32.Q42.Q52.432", "1D Pass", "1S"),
        ("KJ32.AQ2.K52.432", "1S Pass", "4S"),
        ("AQ3.KJ4.KQ52.K32", "1NT Pass", "6NT"),
        ("AQ32.KJ42.2.K432", "1D", "X"),
        ("5432.432.432.432", "1D X Pass", "1S"),
    ],
)
def test_the_bidder_makes_the_natural_call(hand, calls, call):
    own = deals.parse_hand(hand)
    others = [card for card in range(64) if (cards.PACK - own) >> card & 1]
    hands = [own, *(sum(1 << card for card in others[seat::3]) for seat in range(3))]
    position = Bridge.dealt(hands, -len(calls.split()) % 4)
    for name in calls.split():
        position.play(position.parse_move(name))
    assert position.format_move(plywise.search(position).move) == call


def test_the_bidder_keeps_its_promises_and_so_do_nearly_all_samples():
    kept = Counter()
    for seed in range(150):
        position = bid_out(Bridge.dealt(deals.shuffled(seed), seed % 4))
        assert not any(map(promises.shortfall, position.hands, position.promises)), position.notation()
        world = sample_of(position, position.turn, seed)
        kept[not any(map(promises.shortfall, world.hands, world.promises))] += 1
    assert kept[True] >= 135


def test_samples_respect_voids_and_are_even_among_the_deals_that_do():
    ending = Bridge.parse("N:AKQJ... .432.2. 5432... 76.5.3. N E H2 S2 H5 SJ S6 SA H3 S3")
    easts = Counter(sample_of(ending, 0, Random(seed).bits()).hands[1] for seed in range(900))
    assert {".".join(deals.holdings_of(hand)) for hand in easts} == {".4.2.", ".4.3.", "..32."}
    assert all(250 < count < 350 for count in easts.values())


@pytest.mark.parametrize("seed", range(6))
def test_the_hooks_for_hidden_hands_hold_all_through_a_deal(seed):
    rng = random.Random(seed)
    position = played_on(Bridge(), 20, rng)
    assert not list(checks.problems(position, rng))
    position = bid_out(played_on(position, 32, rng).after(auction.FIRST_BID))
    for plies in (0, 1, 14, 30, 7):
        position = played_on(position, plies, rng)
        assert not list(checks.problems(position, rng))
        for player in range(4):
            assert not any(map(int.__and__, sample_of(position, player, seed).hands, position.voids))


def test_a_seat_is_shown_its_own_hand_and_the_dummy_once_a_card_is_led():
    def shown(position, player):
        text = plain_text(picture_for(position, player))
        spades = zip("NESW", ("K♠ 4♠", "J♠ 7♠", "9♠ 8♠", "A♠ Q♠"), strict=True)
        return "".join(seat for seat, held in spades if held in text)

    position = Bridge.parse(f"{DEAL} N None 1NT Pass 3NT Pass Pass Pass")
    assert [shown(position, player) for player in range(4)] == ["N", "E", "S", "W"]
    position.play(position.parse_move("C3"))
    assert [shown(position, player) for player in range(4)] == ["NS", "ES", "S", "SW"]
    assert (position.seat, position.turn) == (2, 0)
    assert told(Bridge(), cards.parse_card("SA"), 1) is None


def test_the_search_does_the_same_wherever_the_hidden_cards_lie():
    """North should finesse, but a search that looked would play the ace when East has the king."""
    layouts = ("N:AQ.2.. 43.3.. 52.A.. K6.4..", "N:AQ.2.. K3.3.. 52.A.. 64.4..")
    onside, offside = (Bridge.parse(f"{deal} N E H3 HA H4 H2 S2 S6") for deal in layouts)
    one, other = (plywise.search(each, nodes=10_000, lines=2, seed=5) for each in (onside, offside))
    assert (one.move, one.value, one.nodes) == (other.move, other.value, other.nodes)
    assert onside.format_move(one.move) == "SQ" and one.compiled and not one.proven
    assert one.value == pytest.approx(2 + 1 / 3, abs=0.1)


def test_late_in_a_deal_the_search_is_blind_and_values_the_score():
    rng = random.Random(2)
    position = played_on(bid_out(Bridge.parse(f"{DEAL} N NS")), 32, rng)
    samples = (sample_of(position, position.turn, seed) for seed in range(20))
    twin = next(each for each in samples if each.hands != position.hands)
    one, other = (plywise.search(each, nodes=20_000, seed=1) for each in (position, twin))
    assert (one.move, one.value, one.nodes, one.depth) == (other.move, other.value, other.nodes, 0)
    last = played_on(position, 17, rng)
    assert plywise.search(last).value == played_on(last, 3, rng).utility(last.turn)


def test_the_rules_compile_and_pass_the_check():
    report = plywise.check(Bridge(), games=1, time=1000)
    assert report.ok and report.compiled
    result = plywise.search(Bridge.parse(f"{DEAL} 3NT N None"), nodes=300)
    assert result.compiled and result.move is not None


def test_a_playtester_bids_by_the_system_and_plays_an_ending_that_is_solved_face_up():
    def choice(text):
        position = Bridge.parse(text)
        tester = playtester.Tester(position, 10_000, uses_strategy=False)
        tester.begin(position, random.Random(0))
        return position.format_move(tester.choose(SimpleNamespace(position=position)).move)

    assert choice(f"{DEAL} N None 1NT Pass") == "3NT"
    assert choice("N:AQ.2.. 43.3.. 52.A.. K6.4.. N E H3 HA H4 H2 S2 S6") == "SQ"


def test_a_playtest_asks_for_a_number_of_games():
    with pytest.raises(SettingError, match=r"solves many samples .* --games 10"):
        plywise.playtest(Bridge.parse("N:AQ.2.. 43.3.. 52.A.. K6.4.. N E"))
