"""How much the page may ask of the server."""

REQUEST_BYTES = 1 << 20
SEARCH_SECONDS = 30
"""The longest that a search may be asked to think."""
SEARCHES = 4
"""How many may run at once. A browser opens six connections to a server, so two are left for the rest."""
WORKERS = 8
ANSWER_SECONDS = 20
"""How long the rules have for work that involves no search."""
COMPILE_SECONDS = 150
"""What a search is allowed beyond its own time, since the rules may have to be compiled first."""
TABLES = 1000
"""The games that are kept, and as many again in which nobody has moved. The one idle longest makes way."""
PLAYTEST_GAMES, PLAYTEST_SECONDS = 1000, 600
