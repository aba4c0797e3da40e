"""Shows the work of the algorithms without a line of theirs knowing it.

A search runs once over nodes that record what it asks (`record`), which gives the answer and the counts.
For anything more, it runs again over that record, with Python's trace hook reporting each line and the local
variables (`replay`). The game's own code never runs under the hook.
"""
