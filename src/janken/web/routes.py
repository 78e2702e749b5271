"""The routes. docs/page.md describes them.

Throws run on threads, beside the games that are kept alive. All other work runs in `Workers`.
"""

import json
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from janken import Guide, JankenError, Rules, RulesError
from janken.bots import SUMMARIES
from janken.web import designing, scoring
from janken.web.limits import MOST_MEGABYTES, Fields, T, parse_fields
from janken.web.playing import Games
from janken.web.workers import Workers

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # so that an upgrade never mixes old scripts with new
}
# Python would ask the system, and Windows often calls a script plain text, which no browser runs.
_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


class _Page(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        if isinstance(response, FileResponse):
            response.headers["Content-Type"] = _CONTENT_TYPES[Path(response.path).suffix]
        return response


def create_app(hosts: Sequence[str]) -> Starlette:
    """The page and the API, for requests whose `Host` is one of `hosts`."""
    workers = Workers()
    games = Games(workers)
    api = [
        Route("/choices", _choices),
        Route("/game", _of_a_game(games.start), methods=["POST"]),
        Route("/resume", _of_a_game(games.resume), methods=["POST"]),
        Route("/throw", _of_a_game(games.throw), methods=["POST"]),
        Route("/rules", _rules, methods=["POST"]),
        Route("/rules/file", _rule_file, methods=["POST"]),
        Route("/balance", _balance, methods=["POST"]),
        Route("/export/{format}", _export, methods=["POST"]),
        Route("/guide", _guide, methods=["POST"]),
        Route("/guide/text", _guide_text, methods=["POST"]),
    ]
    page = _Page(directory=Path(__file__).with_name("static"), html=True)
    app = Starlette(
        routes=[Mount("/api", routes=api), Mount("/", page)],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=hosts)],
        exception_handlers=dict.fromkeys((JankenError, HTTPException, ClientDisconnect), _refusal),
    )
    app.state.workers = workers
    return app


async def _choices(request: Request) -> Response:
    return _json({"players": dict(SUMMARIES), "rules": dict(Rules.built_in())})


def _of_a_game(
    work: Callable[[Fields], Awaitable[Fields]],
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        return _json(await work(parse_fields(await _body(request))))

    return endpoint


async def _rules(request: Request) -> Response:
    return _json(await _in_a_worker(request, designing.analyse))


async def _rule_file(request: Request) -> Response:
    name = request.query_params.get("name", "the file")
    reading = request.query_params.get("reading", "{}")
    return _json(await _in_a_worker(request, designing.analyse_file, name, reading))


async def _balance(request: Request) -> Response:
    return _json(await _in_a_worker(request, designing.balanced))


async def _export(request: Request) -> Response:
    form = request.path_params["format"]
    if form not in designing.EXPORTS:
        raise HTTPException(404, f"the formats are {', '.join(designing.EXPORTS)}")
    text = await _in_a_worker(request, designing.export, form)
    return Response(text, media_type=designing.EXPORTS[form].media_type, headers=_HEADERS)


async def _guide(request: Request) -> Response:
    name, got = request.query_params.get("name", "the guide"), request.query_params.get("got")
    return _json(await _in_a_worker(request, scoring.score, name, got))


async def _guide_text(request: Request) -> Response:
    return _json({"text": await _in_a_worker(request, Guide.text_of)})


async def _in_a_worker(request: Request, work: Callable[..., T], *arguments: object) -> T:
    """`work` gets the request's body, and then the arguments."""
    workers: Workers = request.app.state.workers
    return await workers.answer(request, work, await _body(request), *arguments)


def _is_from_another_site(request: Request) -> bool:
    """A browser names the page behind every POST. Other clients name none, and are welcome."""
    origin = request.headers.get("origin")
    host = request.headers.get("host", "").lower()
    return origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")


async def _body(request: Request) -> bytes:
    """What was posted. Every POST comes through here before any work is done for it."""
    if _is_from_another_site(request):
        raise HTTPException(403, "this server works only for its own page, not for another site's")
    most = MOST_MEGABYTES * 1024 * 1024
    too_large = HTTPException(413, f"the page takes at most {MOST_MEGABYTES} MB at a time")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise too_large
    return bytes(body)


async def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _json({"error": error.detail, "faults": [], "line": None}, error.status_code)
    faults = error.faults if isinstance(error, RulesError) else ()
    listed = [{"cause": each.cause, "shapes": each.shapes, "line": each.line} for each in faults]
    line = error.line if isinstance(error, JankenError) else None
    said = {"error": designing.without_flags(error), "choices": designing.choices_in(error)}
    return _json(said | {"faults": listed, "line": line}, 400)


def _json(data: Fields, status: int = 200) -> Response:
    # In ASCII, since a request's text may hold half a surrogate pair, which UTF-8 cannot.
    return Response(json.dumps(data), status, _HEADERS, "application/json")
