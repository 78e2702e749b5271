"""Open a page on which to play, to edit and balance rules, and to score a guide."""

import argparse
import os
import sys
import threading
import webbrowser

from janken.machine import require_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "the address to listen on (default: 127.0.0.1); 0.0.0.0 lets in your whole network"
    parser.add_argument("--host", default="127.0.0.1", help=about)
    parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 picks a free one")


def run(options: argparse.Namespace) -> None:
    for module in ("starlette", "uvicorn", "matplotlib"):
        require_extra("web", module, "the page")
    os.environ["PYTHONSAFEPATH"] = "1"  # or a random.py in this folder would break the workers
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # requests are the unit of parallel work
    from janken.web import serve

    serve(options.host, options.port, _announce)


def _announce(address: str) -> None:
    print(address, flush=True)
    if sys.stdout and sys.stdout.isatty():
        print("Ctrl-C stops the server.", file=sys.stderr)
        # On a thread, because opening some browsers waits until they close.
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
