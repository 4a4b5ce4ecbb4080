"""The ASGI application."""

import os
import threading
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from anyio import to_thread
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Route, WebSocketRoute

from beliefgraph.api import backups, http, metrics, monitoring, tickets
from beliefgraph.api.admission import Admission, Settings
from beliefgraph.api.guard import BrowserGuard
from beliefgraph.api.roots import assemble
from beliefgraph.api.websocket import WebSocketEndpoint
from beliefgraph.base import hosts
from beliefgraph.base.errors import BadInput
from beliefgraph.engine import Engine
from beliefgraph.server import pages, runtime
from beliefgraph.server.features import FEATURES
from beliefgraph.store.connection import Connection
from beliefgraph.views.tokens import load_tokenizers


def create_app() -> Starlette:
    """The application that the environment describes, on a database that has been brought up to date."""
    connection = Connection.from_environment(os.environ)
    if connection is None:
        raise BadInput("NEO4J_URI is not set. Set it, or use `beliefgraph serve`, which runs a database.")
    engine = Engine(connection, os.environ.get("BELIEFGRAPH_OWNER_KEY"), features=FEATURES)
    engine.meanings.eager = True
    try:
        engine.open()
    except BaseException:
        engine.close()
        raise
    runtime.tune()
    return application(engine, hosts.allowed_in(os.environ))


def application(engine: Engine, allowed_hosts: Collection[str] = ()) -> Starlette:
    """Serves an open engine, and closes it at shutdown."""

    schema = assemble(engine.features)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        threading.Thread(target=load_tokenizers, name="tokenizers", daemon=True).start()
        yield
        await to_thread.run_sync(engine.close)

    app = Starlette(
        routes=[
            Route("/graphql", http.graphql, methods=["POST"]),
            WebSocketRoute("/graphql", WebSocketEndpoint(schema, engine)),
            *monitoring.routes(engine),
            *tickets.routes(),
            *backups.routes(),
            *pages.routes(),
        ],
        middleware=[Middleware(metrics.Measuring), Middleware(BrowserGuard, allowed_hosts=allowed_hosts)],
        lifespan=lifespan,
    )
    app.state.engine, app.state.schema = engine, schema
    app.state.admission = Admission(engine, Settings.from_environment(os.environ))
    return app
