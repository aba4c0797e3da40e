"""`export`: a player that needs no Python, as a JavaScript module or a shared library."""
