"""Listens on an address, and runs the routes there."""

import errno
import ipaddress
import socket
from collections.abc import Callable

import uvicorn

from janken import InputError
from janken.web.routes import create_app

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")


def serve(
    host: str = "127.0.0.1", port: int = 8000, ready: Callable[[str], object] | None = None
) -> None:
    """Serve the page until interrupted. `ready` is told its address. Port 0 picks a free one."""
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        bound = ipaddress.ip_address(address)
        name = "localhost" if bound.is_unspecified else f"[{host}]" if ":" in host else host.lower()
        # A foreign name on loopback is another site's page, reaching in by DNS rebinding.
        app = create_app([name, *_LOOPBACK_NAMES] if bound.is_loopback else ["*"])
        config = uvicorn.Config(app, log_level="warning", lifespan="off")
        if ready:
            ready(f"http://{name}:{port}/")
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"a port is a number from 0 to 65535, not {port}")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # the second is for a name that DNS cannot spell
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use; --port 0 picks a free one") from None
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0].lower()
        raise InputError(f"cannot listen on {host!r}, port {port}: {cause}") from None
    # Or each answer's body would wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
