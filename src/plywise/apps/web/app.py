"""Assembles the routes."""

import contextlib
import functools
import mimetypes
import secrets
from collections.abc import AsyncIterator
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from plywise.apps.web.guards import Guard
from plywise.apps.web.lab import routes as lab
from plywise.apps.web.menu import Menu
from plywise.apps.web.play import routes as play
from plywise.apps.web.play import thinking
from plywise.apps.web.play.storage import usual_file
from plywise.apps.web.play.tables import Tables
from plywise.apps.web.refusals import Refusal, refusal_for
from plywise.apps.web.responses import Json, refused
from plywise.apps.web.workers.pool import Pool
from plywise.game import PlywiseError
from plywise.textbook.stepper import embedding

STATIC = Path(__file__).parent / "static"
PLAYTEST_STYLES = Path(__file__).parents[2] / "playtesting" / "page.css"
PAGES = {"/": "play", "/lab": "lab"}


def create_app(menu: Menu) -> FastAPI:
    """The whole server, behind its guard."""
    mimetypes.add_type("text/javascript", ".js")  # Some systems call it plain text, which no browser runs.
    app = FastAPI(openapi_url=None, default_response_class=Json, lifespan=_lifespan)
    app.state.menu, app.state.pool = menu, Pool(menu.edition, thinking.__name__)
    app.state.run = secrets.token_hex(8)
    app.include_router(play.router)
    app.add_middleware(Guard)
    for kind in (Refusal, PlywiseError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    for path, folder in PAGES.items():
        app.add_route(path, functools.partial(_file, STATIC / folder / "index.html"))
    app.include_router(lab.router)
    app.mount("/stepper", StaticFiles(directory=embedding.STATIC))
    app.add_route("/playtest.css", functools.partial(_file, PLAYTEST_STYLES))
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


@contextlib.asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.tables = Tables(app.state.menu, usual_file())
    with contextlib.closing(app.state.tables), contextlib.closing(app.state.pool) as pool:
        pool.warm_up()
        yield


async def _file(path: Path, _: Request) -> FileResponse:
    return FileResponse(path)


async def _refuse(_: Request, error: Exception) -> Json:
    if isinstance(error, HTTPException):
        return refused(Refusal(error.detail, error.status_code))
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return refused(Refusal(f"{'.'.join(map(str, first['loc']))}: {first['msg']}"))
    return refused(refusal_for(error))
