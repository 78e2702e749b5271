"""The entry point: picks the command, and turns every way of ending into an exit status."""

import io
import os
import sys
from collections.abc import Sequence

from janken.cli.output import notice
from janken.cli.parser import parse
from janken.errors import JankenError

BAD_INPUT = 1
INTERRUPTED = 130  # as a shell reports SIGINT
PIPE_CLOSED = 141  # as a shell reports SIGPIPE


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for terminals without emoji
    try:
        try:
            options = parse(sys.argv[1:] if arguments is None else arguments)
            status: int | None = options.run(options)
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except JankenError as error:
        notice(f"error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        notice("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        _abandon_output()
        return PIPE_CLOSED
    except OSError as error:  # a full disk, say
        notice(f"error: {error}")
        _abandon_output()
        return BAD_INPUT
    return status or 0


def _abandon_output() -> None:
    """Keep Python from trying the failed write again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
