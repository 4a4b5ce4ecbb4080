"""The server's log: one JSON object a line, on stderr."""

import json
import logging
import os
import threading
import traceback
from datetime import UTC, datetime
from typing import Any


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        debugging, message = os.environ.get("BELIEFGRAPH_DEBUG"), record.getMessage().strip()
        if record.name == "asyncio" and not debugging:
            # Its further lines show the failed task, with its exception's message.
            message = message.partition("\n")[0]
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": message,
        }
        if record.exc_info and (error := record.exc_info[1]):
            entry["exception"] = type(error).__name__
            frames = traceback.extract_tb(error.__traceback__)
            entry["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
            # An exception's own message may quote a claim or a key.
            if debugging:
                entry["detail"] = str(error)
        return json.dumps(entry)


def capture_the_rest() -> None:
    """Left to Python, a warning or a thread's exception would go to stderr as it is."""

    def log_failure(failure: threading.ExceptHookArgs) -> None:
        logging.getLogger(__name__).error("A thread failed.", exc_info=failure.exc_value)

    threading.excepthook = log_failure
    logging.captureWarnings(True)


def configuration() -> dict[str, Any]:
    """For `logging.config.dictConfig`. Other libraries are heard only when they warn."""
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": f"{__name__}.JsonLines"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        # The driver reports each broken connection, where we report each outage once.
        "loggers": {"beliefgraph": {"level": "INFO"}, "neo4j": {"level": "CRITICAL"}},
    }
