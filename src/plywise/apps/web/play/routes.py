"""The routes of the page that plays."""

import contextlib
from collections.abc import AsyncIterator, Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, StrictInt

from plywise.apps.web import caps
from plywise.apps.web.menu import own_games
from plywise.apps.web.play import actions, loading, playtest, thinking
from plywise.apps.web.play.levels import LEVELS, USUAL, Strength
from plywise.apps.web.play.sitting import Marking, Origin, Shown, Sitting
from plywise.apps.web.play.tables import Table, Tables
from plywise.apps.web.refusals import Refusal
from plywise.apps.web.responses import Json, encoded
from plywise.apps.web.services import TheMenu, ThePool, shared
from plywise.apps.web.workers.process import Call

router = APIRouter(prefix="/api")

TheTables = Annotated[Tables, shared("tables")]
Count = Annotated[int, Field(ge=0, strict=True)]


class Seating(BaseModel):
    seat: Count | None = 0


class Choice(BaseModel):
    revision: int
    move: StrictInt | Annotated[str, Field(max_length=1000)]


class Destination(BaseModel):
    ply: Count


class Marks(BaseModel):
    revision: int
    dead: tuple[str, ...]
    lead: Annotated[float, Field(allow_inf_nan=False)]


class Loading(BaseModel):
    text: str
    is_record: bool = Field(alias="isRecord")
    number: Annotated[int, Field(ge=1, le=caps.REQUEST_BYTES, strict=True)] = 1


class Opening(Seating):
    game: str
    origin: Loading | None = None


class Trial(BaseModel):
    game: str
    games: Annotated[int, Field(ge=2, le=caps.PLAYTEST_GAMES, strict=True)]


class Effort(BaseModel):
    level: str

    def chosen(self) -> Strength:
        if self.level not in LEVELS:
            raise Refusal(f"there is no such strength. There are: {', '.join(LEVELS)}")
        return LEVELS[self.level]


class Visit:
    """One request to one table."""

    def __init__(self, request: Request, table: Table, tables: Tables, pool: ThePool) -> None:
        self.request, self.table, self.tables, self.pool = request, table, tables, pool

    async def ask(self, function: Callable[..., Any], *arguments: Any) -> Json:
        """The answer of a function of the table's sitting."""
        table = self.table
        answer = await self.pool.answer(self.request, function, table.sitting, *arguments, client=table.key)
        return Json(self._for_the_page(answer))

    def search(self, function: Callable[..., Any], *levels: Strength) -> StreamingResponse:
        """Like `ask`, a line at a time: the news, and then the answer or a refusal."""
        seconds = sum(level.seconds for level in levels) + caps.COMPILE_SECONDS
        call = Call(function, (self.table.sitting, *levels), seconds)
        return self.stream(call)

    def stream(self, call: Call) -> StreamingResponse:
        """The messages of any long call."""
        return StreamingResponse(self._lines(call), media_type="application/x-ndjson")

    async def _lines(self, call: Call) -> AsyncIterator[bytes]:
        messages = self.pool.follow(self.request, call, is_search=True, client=self.table.key)
        try:
            async with contextlib.aclosing(messages):
                async for message in messages:
                    yield encoded(self._for_the_page(message.content))
        except Refusal as refusal:
            yield encoded(refusal.as_json())

    def _for_the_page(self, answer: Any) -> Any:
        return {"view": self.tables.accept(self.table, answer)} if isinstance(answer, Shown) else answer


async def _visit(key: str, request: Request, tables: TheTables, pool: ThePool) -> Visit:
    return Visit(request, tables.find(key), tables, pool)


TheVisit = Annotated[Visit, Depends(_visit)]


@router.get("/games")
async def offer(menu: TheMenu) -> Json:
    games = [{"key": key, "title": rules.title} for key, rules in menu.games.items()]
    levels = [{"key": key, "title": level.title} for key, level in LEVELS.items()]
    watched = None if menu.file is None else menu.file.name
    return Json({"games": games, "levels": levels, "level": USUAL, "named": menu.named, "watched": watched})


@router.get("/games/own")
async def offer_own(request: Request, menu: TheMenu, pool: ThePool) -> Json:
    return Json({"games": [] if menu.file is None else await pool.answer(request, own_games, menu)})


@router.get("/edition")
async def edition(menu: TheMenu, run: Annotated[str, shared("run")]) -> Json:
    """`edition` changes when the user's files do, and `run` when the server is started again."""
    return Json({"edition": menu.edition(), "run": run})


@router.post("/playtest")
async def try_out(
    body: Trial, request: Request, menu: TheMenu, tables: TheTables, pool: ThePool
) -> StreamingResponse:
    rules = menu.rules(body.game)
    call = Call(playtest.playtest, (rules, body.games), caps.PLAYTEST_SECONDS)
    return Visit(request, Table(Sitting(rules, None)), tables, pool).stream(call)


@router.get("/tables")
async def earlier(tables: TheTables) -> Json:
    return Json({"tables": tables.listed()})


@router.post("/tables")
async def sit_down(body: Opening, request: Request, menu: TheMenu, tables: TheTables, pool: ThePool) -> Json:
    visit = Visit(request, Table(Sitting(menu.rules(body.game), body.seat)), tables, pool)
    if body.origin is None:
        return await visit.ask(actions.look)
    return await visit.ask(loading.load, menu, Origin(**body.origin.model_dump()))


@router.post("/tables/{key}/look")
async def look(visit: TheVisit) -> Json:
    return await visit.ask(actions.look)


@router.post("/tables/{key}/seat")
async def seat(body: Seating, visit: TheVisit) -> Json:
    return await visit.ask(actions.change_seat, body.seat)


@router.post("/tables/{key}/play")
async def play(body: Choice, visit: TheVisit) -> Json:
    visit.table.check(body.revision)
    return await visit.ask(actions.play, body.move)


@router.post("/tables/{key}/go")
async def go(body: Destination, visit: TheVisit) -> Json:
    return await visit.ask(actions.go_to, body.ply)


@router.post("/tables/{key}/mark")
async def mark(body: Marks, visit: TheVisit) -> Json:
    visit.table.check(body.revision)
    return await visit.ask(actions.mark, Marking(body.dead, body.lead))


@router.post("/tables/{key}/prepare")
async def prepare(visit: TheVisit) -> StreamingResponse:
    return visit.search(thinking.prepare)


@router.post("/tables/{key}/move")
async def move(body: Effort, visit: TheVisit) -> StreamingResponse:
    return visit.search(thinking.move, body.chosen())


@router.post("/tables/{key}/hint")
async def hint(body: Effort, visit: TheVisit) -> StreamingResponse:
    return visit.search(thinking.hint, body.chosen())


@router.post("/tables/{key}/stop")
async def stop(visit: TheVisit) -> Json:
    visit.pool.stop(visit.table.key)
    return Json({})
