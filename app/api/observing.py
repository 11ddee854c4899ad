"""Request ids, the access log and request metrics. Nothing that a caller wrote reaches a log."""

import json
import logging
import re
import time
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.metrics import REQUESTS
from app.store.ids import new_id

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
log = logging.getLogger(__name__)

ERROR_CODE = "facehull.error_code"  # where a request's scope holds the code of its refusal

_OPAQUE_ID = re.compile(r"[0-9a-fA-F-]{16,64}")
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "color_message"}
_CLIENT_LEFT = 499


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            "request_id": request_id.get(),
        } | {name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS}
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's text may quote the data that caused it, so only its type and place are kept.
            frames = traceback.extract_tb(error.__traceback__)
            entry |= {"error": type(error).__name__, "trace": [f"{Path(f.filename).name}:{f.lineno}" for f in frames]}
            entry["cause"] = type(error.__cause__).__name__ if error.__cause__ else None
        return json.dumps({name: value for name, value in entry.items() if value is not None})


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": JsonFormatter}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "ERROR"},  # libraries' warnings quote their input
    "loggers": {"app": {"level": "INFO"}, "python_multipart": {"level": "CRITICAL"}},
}


class Observer:
    """The outermost middleware. `respond` makes the reply to an error that nothing else has handled."""

    def __init__(self, app: ASGIApp, respond: Callable[[Scope, Exception], Response]) -> None:
        self._app, self._respond = app, respond

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        given = Headers(scope=scope).get("x-request-id", "")
        request_id.set(own_id := given if _OPAQUE_ID.fullmatch(given) else new_id())
        if scope["type"] == "websocket":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 0

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                marks = [(b"x-request-id", own_id.encode()), (b"x-content-type-options", b"nosniff")]
                if all(name != b"cache-control" for name, _ in message["headers"]):
                    marks.append((b"cache-control", b"no-store"))
                message["headers"] = [*message["headers"], *marks]
            await send(message)

        try:
            await self._app(scope, receive, send_marked)
        except ClientDisconnect:
            status = _CLIENT_LEFT
        except Exception as error:
            if status:
                raise
            await self._respond(scope, error)(scope, receive, send_marked)
        finally:
            _record(scope, status, time.perf_counter() - started)
        return None


def _record(scope: Scope, status: int, seconds: float) -> None:
    route = getattr(scope.get("route"), "path", "other")  # the pattern, as a path may hold a name
    method = scope["method"] if scope["method"] in _METHODS else "other"
    REQUESTS.labels(method, route, status).observe(seconds)
    if not route.startswith("/health"):
        fields = {"method": method, "route": route, "status": status, "code": scope.get(ERROR_CODE)}
        log.info("request", extra=fields | {"ms": round(seconds * 1e3, 1)})
