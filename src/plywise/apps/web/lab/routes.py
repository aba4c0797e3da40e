"""The routes under /api/lab."""

from collections.abc import Callable
from typing import Any, Literal

from fastapi import APIRouter, Request

from plywise.apps.web.lab import editing, lessons, typed_trees
from plywise.apps.web.lab.bodies import Edit, Query, Screen, Shape, Typed
from plywise.apps.web.menu import Menu, Rules
from plywise.apps.web.responses import Json
from plywise.apps.web.services import TheMenu, ThePool
from plywise.apps.web.workers.pool import Pool

router = APIRouter(prefix="/api/lab")


@router.post("/contents")
async def contents(typed: Typed, request: Request, pool: ThePool) -> Json:
    """The trees that a text holds."""
    return await _answer(pool, request, typed_trees.contents_of, typed)


@router.post("/random")
async def random(shape: Shape, request: Request, pool: ThePool) -> Json:
    """The text of a random tree."""
    return await _answer(pool, request, typed_trees.random_tree, shape)


@router.post("/edit")
async def edit(edit: Edit, request: Request, pool: ThePool) -> Json:
    """The text of the trees after a change to one."""
    return await _answer(pool, request, editing.edited, edit)


@router.post("/lesson")
async def lesson(query: Query, request: Request, pool: ThePool, menu: TheMenu) -> Json:
    """A search, step by step."""
    return await _answer(pool, request, lessons.lesson_for, query, _rules(query, menu))


@router.post("/picture/{form}")
async def picture(
    form: Literal["html", "svg"], screen: Screen, request: Request, pool: ThePool, menu: TheMenu
) -> Json:
    """What is on the screen, as the text of a file."""
    return await _answer(pool, request, lessons.picture_for, screen, _rules(screen, menu), form)


def _rules(query: Query, menu: Menu) -> Rules | None:
    return None if query.game is None else menu.rules(query.game)


async def _answer(pool: Pool, request: Request, function: Callable[..., Any], *arguments: Any) -> Json:
    is_search = any(isinstance(each, Rules) for each in arguments)
    return Json(await pool.answer(request, function, *arguments, is_search=is_search, client="lab"))
