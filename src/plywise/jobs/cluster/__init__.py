"""Jobs on a Dask cluster.

`client.py` runs beside the caller, and `relay.py` inside each Dask worker. The work itself runs in child
processes of the Dask workers, `child.py`, which import the user's files as `jobs/parcel.py` carries them.
"""
