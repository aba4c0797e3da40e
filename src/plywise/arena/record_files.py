"""Tells the records that a match wrote from the other files that a user keeps."""

import re
from pathlib import Path

from plywise.arena.plan import EVENT
from plywise.game import Game, NotationError, Record, outputs
from plywise.game.record import read_records, write_record

COMMENT = "  # "
MATCH_LINE = re.compile(rf".*{COMMENT}.+ v .+ (1-0|0-1|0\.5-0\.5|v .+)\n")
"""How a game for several players is written, if it has no format of its own."""


def kind_for(start: Game) -> outputs.Kind:
    """Such a file names the event or the players. Where the format cannot, its first game can be read."""
    sample = write_record(Record(start, [], ("player",) * start.players, None, {"Event": EVENT}))

    def includes(file: Path) -> bool:
        text = outputs.ends_of(file).decode(errors="replace").replace("\r\n", "\n")
        if MATCH_LINE.match(text):
            return True
        if EVENT in sample:
            return text[:2] == sample[:2] and EVENT in text[: 2 * len(sample)]
        if COMMENT in sample and COMMENT not in text.partition("\n")[0]:
            return False
        try:
            return isinstance(next(read_records(type(start), text)), Record)
        except NotationError:
            return False

    return outputs.Kind("the records of a match of this game", includes)
