"""Runs independent jobs: in this process, in local ones, or on a Dask cluster."""
