"""How large each generation is. Early ones are small and shallow, since a weak player has little to teach."""

import math
from dataclasses import dataclass
from typing import NamedTuple

FIRST_POSITIONS, FIRST_NODES = 5000, 40
POSITION_GROWTH, NODE_GROWTH = 1.6, 1.15
MOST_POSITIONS, MOST_GROWTHS = 4_000_000, 30
BASE_GROWTHS = 6
"""With a base model the sizes start this many generations ahead, since the smallest teach it nothing."""
ROUNDS, LEAST_ROUND, MOST_ROUND = 16, 500, 100_000
"""A generation has about so many rounds of play and fit, each of this many positions."""
SHORT_ROUND, FIRST_BARRIER, BARRIER_FADING, LEAST_BARRIER = 8000, 0.2, 0.88, 0.01
"""With hidden information: the most positions of a round, and the weight of the policy's log barrier."""
JOB_NODES, LEAST_JOBS = 4_000_000, 2
RANDOM_MOVES, MOST_RANDOM = 3, 0.12
TREE_SAMPLES = 1.0
"""About how many positions of each search's tree are recorded."""
FIT_SHARE, LEAST_PASSES, MOST_PASSES = 0.6, 0.5, 4.0
"""A fit takes about this share of the time that its round's games took."""
TOLERATED_GAP, MOST_RESTRAINT = 1.08, 4.0
"""A network is overfitting if its error on fresh samples is more than so many times that on replayed ones."""
INTERPRETED_SHARE = 0.1
"""Interpreted rules get this share of the positions, and of the nodes for each."""


class Size(NamedTuple):
    """The rounds of a generation, the jobs of each round, their games, and the nodes to search for a move."""

    rounds: int
    jobs: int
    games: int
    nodes: int


@dataclass
class Pace:
    """How many times a fit takes each of its samples. The dearer they are to make, the more often."""

    passes: float = 2.0
    follows_clock: bool = False
    """Whether it adapts, which it does only where the clock decides the outcome anyway."""
    restraint: float = 1.0
    """The remedy for overfitting, which divides the most passes and multiplies the weight decay."""

    def note_errors(self, fresh: float, replayed: float) -> None:
        """Take the errors on a round's own samples and on some that have been learnt, before its fit."""
        if replayed > 0:
            self.restraint = min(max(self.restraint * fresh / replayed / TOLERATED_GAP, 1), MOST_RESTRAINT)

    @property
    def allowed_passes(self) -> float:
        """The passes, or fewer while the network is overfitting."""
        return min(self.passes, MOST_PASSES / self.restraint)

    def note(self, playing: float, fitting: float) -> None:
        """Go half way to the passes that would have made a round's fit take its share of the time."""
        if self.follows_clock and fitting > 0:
            self.passes = min(
                max(self.passes * (FIT_SHARE * playing / fitting) ** 0.5, LEAST_PASSES), MOST_PASSES
            )


def random_share(plies: float) -> float:
    """The share of moves that are random: a few in each game, so that mistakes are seen too."""
    return min(RANDOM_MOVES / max(plies, 1), MOST_RANDOM)


def size_of(growths: int, plies: float, compiled: bool, nodes: int | None = None) -> Size:
    """The size after so many generations, for games that are `plies` long. The user may fix the `nodes`."""
    effort, growths = 1 if compiled else INTERPRETED_SHARE, min(growths, MOST_GROWTHS)
    positions = min(FIRST_POSITIONS * effort * POSITION_GROWTH**growths, MOST_POSITIONS)
    nodes = nodes or round(FIRST_NODES * effort * NODE_GROWTH**growths)
    in_round = min(max(positions / ROUNDS, LEAST_ROUND * effort), MOST_ROUND)
    jobs = max(math.ceil(in_round * nodes / (JOB_NODES * effort**2)), LEAST_JOBS)
    games = 2 * math.ceil(in_round / max(plies, 1) / jobs / 2)
    return Size(math.ceil(positions / in_round), jobs, games, nodes)


def in_short_rounds(size: Size, plies: float) -> Size:
    """The same games, for a policy that takes only one small step in each round."""
    parts = min(math.ceil(size.jobs * size.games * plies / SHORT_ROUND), size.games)
    return size._replace(rounds=size.rounds * parts, games=math.ceil(size.games / parts))


def barrier(generation: int) -> float:
    """It starts high, so that no move is given up before the play that follows it has been learnt."""
    return max(FIRST_BARRIER * BARRIER_FADING**generation, LEAST_BARRIER)
