"""The keyword arguments of the arena's functions, which are also its commands' flags."""

import inspect
import os
import secrets
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, ParamSpec, TypedDict, TypeVar

from janken.arena.process import Hosting
from janken.arena.settings import Settings
from janken.arena.stakes import LARGEST_STAKE, largest_stake
from janken.errors import InputError
from janken.rules import CLASSIC, Rules

Path = str | os.PathLike[str]
Progress = Callable[[int, int], None]  # is told how much is done, and how much there is

THROWS = 1000
TIMEOUT = 5.0
REPEAT = 10

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Options(TypedDict, total=False):
    rules: Rules | Path
    throws: int | None
    seed: int | None
    timeout: float
    python: Path | None
    python2: Path | None
    scratch: bool


class MatchOptions(Options, total=False):
    trace: Path | None
    plot: Path | None
    debug: bool
    progress: Progress | None


class SeriesOptions(Options, total=False):
    repeat: int
    workers: int | None
    scheduler: str | None
    log: Path | None
    plot: Path | None
    progress: Progress | None


# Every other option is None unless it is given.
_DEFAULTS = {"rules": CLASSIC, "throws": THROWS, "timeout": TIMEOUT, "repeat": REPEAT}
_DEFAULTS |= {"scratch": False, "debug": False}


def takes(
    options: type, **defaults: object
) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """Spell out a function's `**options`: `help` shows them, each is filled in, no other passes."""
    defaults = {name: _DEFAULTS.get(name) for name in options.__annotations__} | defaults

    def decorate(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        own = inspect.signature(function)
        *parameters, _ = own.parameters.values()
        parameters += [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value)
            for name, value in defaults.items()
        ]
        known = {parameter.name for parameter in parameters}

        @wraps(function)
        def checked(*arguments: _Arguments.args, **given: _Arguments.kwargs) -> _Result:
            for name in given.keys() - known:
                caller = function.__qualname__
                raise TypeError(f"{caller}() got an unexpected keyword argument {name!r}")
            for name, value in defaults.items():
                given.setdefault(name, value)
            return function(*arguments, **given)

        vars(checked)["__signature__"] = own.replace(parameters=parameters)
        return checked

    return decorate


def settings_from(options: Mapping[str, Any]) -> Settings:
    """The checked settings, with the rules loaded and the seed drawn if there is none."""
    rules, seed = options["rules"], options["seed"]
    python, python2 = (options[name] and os.fspath(options[name]) for name in ("python", "python2"))
    hosting = Hosting(python, python2, options["scratch"], options.get("debug", False))
    if options.get("scheduler") is None:
        hosting.check()
    rules = rules if isinstance(rules, Rules) else Rules.load(rules)
    if largest_stake(rules) > LARGEST_STAKE:
        raise InputError(f"a stake above {LARGEST_STAKE:g} is too large to be played for")
    return Settings(
        rules,
        THROWS if options["throws"] is None else options["throws"],
        secrets.randbelow(1_000_000_000) if seed is None else seed,
        options["timeout"],
        hosting,
    )
