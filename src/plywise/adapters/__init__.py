"""Games written for AIMA, easyAI or OpenSpiel as positions, and Plywise as a player in the last two."""

from plywise.adapters.aima import from_aima
from plywise.adapters.easyai import easyai_player, from_easyai
from plywise.adapters.openspiel import from_openspiel, openspiel_bot

__all__ = ["easyai_player", "from_aima", "from_easyai", "from_openspiel", "openspiel_bot"]
