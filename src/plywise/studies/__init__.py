"""Experiments that measure the theory of adversarial search. Each returns a table that can plot itself."""

from plywise.studies.deepening import study_deepening
from plywise.studies.horizon import study_horizon
from plywise.studies.ordering import study_ordering
from plywise.studies.pruning import study_pruning
from plywise.studies.rating import study_rating
from plywise.studies.table import Study

__all__ = [
    "Study",
    "study_deepening",
    "study_horizon",
    "study_ordering",
    "study_pruning",
    "study_rating",
]
