"""The options of the commands whose work is independent jobs."""

from typing import Annotated

import typer

from plywise.game import SettingError

Jobs = Annotated[
    int | None,
    typer.Option("--jobs", metavar="N", help="Processes to work in. By default, as the cores allow."),
]
Cluster = Annotated[
    str | None, typer.Option("--cluster", metavar="ADDRESS", help="Work on this Dask scheduler's cluster.")
]


def check(jobs: int | None, cluster: str | None) -> None:
    """Refuse nonsense before any work starts."""
    from plywise.jobs.workers import check_jobs

    if jobs is not None:
        check_jobs(jobs)
        if cluster is not None:
            raise SettingError("give --jobs or --cluster, not both: a cluster runs a job on each thread")
