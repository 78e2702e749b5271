"""Keeps a run from writing over its own inputs, or writing two things to one file."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from janken.arena.entrants import Entrant
from janken.arena.settings import Settings
from janken.errors import InputError
from janken.rules.figures import check_target
from janken.text import printable

_OUTPUTS = ("trace", "log", "plot")


def check_outputs(
    options: Mapping[str, Any], settings: Settings, entrants: Iterable[Entrant]
) -> None:
    """Refuse before the matches what should not be written, or could not be after them."""
    outputs = {name: os.fspath(options[name]) for name in _OUTPUTS if options.get(name) is not None}
    if not outputs:
        return
    inputs = {path: "a player's file" for entrant in entrants for path in entrant.files()}
    inputs |= {
        path: "an interpreter"
        for path in (settings.hosting.python, settings.hosting.python2)
        if path
    }
    if settings.rules.path:
        inputs[settings.rules.path] = "the rule file"
    taken = {_identity(path): what for path, what in inputs.items()}
    for name, path in outputs.items():
        if what := taken.get(_identity(path)):
            raise InputError(f"this is {what}, which the {name} would overwrite", printable(path))
        taken[_identity(path)] = f"also the {name}"
    if "plot" in outputs:
        check_target(outputs["plot"])


def _identity(path: str) -> object:
    """The same for any two names of one file, through links too, and before it exists."""
    try:
        status = os.stat(path)
    except OSError:
        return os.path.normcase(os.path.realpath(path))
    return status.st_dev, status.st_ino
