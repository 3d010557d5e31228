"""Show a site to this machine alone."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


class _Handler(SimpleHTTPRequestHandler):
    # Windows would take these from its registry, where they are often wrong.
    extensions_map = {  # noqa: RUF012
        **dict.fromkeys((".js", ".mjs"), "text/javascript"),
        ".wasm": "application/wasm",
        ".css": "text/css",
    }

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each file would bury the address."""


def server_for(folder: Path, port: int) -> ThreadingHTTPServer:
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=str(folder)))
    except OSError as error:
        raise ValueError(f"cannot serve on port {port}: {error}. Try another --port") from None
