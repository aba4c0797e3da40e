"""Runs independent jobs: in this process, in local ones, or on a Dask cluster."""

from plywise.jobs.machine import cores
from plywise.jobs.workers import Workers

__all__ = ["Workers", "cores"]
