"""The weights of the evaluation, in hundredths of a man, as `tools/fit_checkers.py` fits them to self-play.

Each feature has a weight for a full board, and one for an empty board.
"""

WEIGHTS = {
    "men": (96, 104),
    "kings": (131, 146),
    "has_king": (17, 2),
    "is_ahead": (0, 59),
    "runaways": (11, 16),
    "bridge_men": (31, 3),
    "has_bridge": (-10, 12),
    "second_guard": (21, 10),
    "single_corner": (-2, -4),
    "support": (13, -6),
    "flank": (4, 3),
    "centre": (4, 9),
    "sides": (3, 0),
    "outposts": (-4, 0),
    "far_men": (-10, 20),
    "dog_hole": (2, 10),
    "backed_men": (1, -3),
    "middle_kings": (-2, 10),
    "rim_kings": (-8, -4),
    "sheltered_kings": (1, 1),
    "pressing_kings": (-7, 7),
    "safe_steps": (1, 0),
    "is_cramped": (-10, -38),
    "trapped_kings": (-8, -7),
    "threats": (20, 24),
    "has_turn": (2, 6),
}
