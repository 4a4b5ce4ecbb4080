"""Serves the explorer's files, under a policy that lets no stored text become code."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

_STATIC = Path(__file__).parents[1] / "explorer" / "static"
# Named here because a system's own table may call JavaScript plain text, which a browser refuses as a module.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cache-Control": "no-cache",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def routes() -> list[Route]:
    # A request picks from this list and never builds a path, so it can't reach any other file.
    files = {
        path.relative_to(_STATIC).as_posix(): path for path in _STATIC.rglob("*") if path.suffix in _TYPES
    }

    def serve(name: str) -> Response:
        if name not in files:
            return PlainTextResponse("There is no such file.", 404, _HEADERS)
        return Response(files[name].read_bytes(), 200, _HEADERS, _TYPES[files[name].suffix])

    def explorer(_: Request) -> Response:
        return serve("index.html")

    def console(_: Request) -> Response:
        return serve("console.html")

    def asset(request: Request) -> Response:
        return serve(request.path_params["name"])

    return [Route("/", explorer), Route("/graphql", console), Route("/static/{name:path}", asset)]
