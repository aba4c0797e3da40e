"""Which model a search uses: the one that it is given, or the game's own."""

import os
from typing import TYPE_CHECKING, Any, TypeAlias

from plywise.game import Game, NotationError, SettingError
from plywise.game.anatomy import REQUIRED_METHODS
from plywise.game.base import rule_of

if TYPE_CHECKING:
    from plywise.engine.learned.model import Model

ModelChoice: TypeAlias = "Model | str | os.PathLike[str] | bool | None"

DECIDING = (*REQUIRED_METHODS, "evaluate", "features")
"""A subclass that changes one of these does not inherit its parent's model."""
MOST_KEPT = 8

_checked: dict[object, "Model"] = {}
"""By the rules and the model or its file, since a game's moves all ask for the same."""


def model_for(position: Game, rules: str, choice: ModelChoice, exact: bool) -> "Model | None":
    """None stands for the game's `evaluate`, which an exact search uses unless it is told otherwise."""
    if choice is True or (choice is None and not exact):
        own = _own_model(position)
        if own is None and choice:
            raise SettingError(f"{type(position).__name__} has no model of its own: give a model's file")
        choice = own
    if choice is None or choice is False:
        return None
    from plywise.engine.learned.model import Model  # It needs NumPy, which is slow to import.

    if not isinstance(choice, Model | str | os.PathLike):
        raise SettingError(f"model must be a plywise.Model, its file, or False, not {choice!r}")
    question = rules, (choice if isinstance(choice, Model) else _stamp(choice))
    if (model := _checked.get(question)) is None:
        if isinstance(choice, Model):
            choice._check_for(position)
        if len(_checked) >= MOST_KEPT:
            _checked.clear()
        model = _checked[question] = choice if isinstance(choice, Model) else Model.load(choice, position)
    model._inputs.check_sizes(position)
    return model


def _own_model(position: Any) -> ModelChoice:
    return position.model() if _has_own_model(type(position)) else None


def _has_own_model(game: type[Game]) -> bool:
    if "model" not in game.__anatomy__.hooks:
        return False
    owner = next(base for base in game.__mro__ if "model" in vars(base))
    methods: list[Any] = [(getattr(game, name, None), getattr(owner, name, None)) for name in DECIDING]
    return all(rule_of(own) is rule_of(inherited) for own, inherited in methods)


def _stamp(path: str | os.PathLike[str]) -> object:
    """Changes when the file is replaced."""
    try:
        status = os.stat(path)
    except OSError as error:
        raise NotationError(f"cannot read {path}: {error.strerror}") from None
    return status.st_dev, status.st_ino, status.st_mtime_ns, status.st_size
