"""Playing on the page. `routes.py`, `tables.py` and `storage.py` run in the server, the rest in workers."""
