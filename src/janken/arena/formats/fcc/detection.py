"""Tells freeCodeCamp's format."""

import ast
from collections.abc import Sequence

from janken.arena.formats.outline import Fit, Function, Outline, parameters, required


def fit(outline: Outline) -> Fit:
    player = outline.definition("player")
    if isinstance(player, Function):
        return _fit_of_function(player, outline)
    if "output" in outline.names:  # and a `player` that may be any variable of that script
        return Fit.POSSIBLE if isinstance(player, ast.ImportFrom | ast.Call) else Fit.NOT
    if isinstance(player, ast.ImportFrom | ast.Name):
        return Fit.LIKELY
    if isinstance(player, ast.Call | ast.Attribute | ast.Subscript):
        return Fit.LIKELY if outline.has_letters else Fit.POSSIBLE
    return Fit.LIKELY if players(outline) else Fit.NOT


def _fit_of_function(player: Function, outline: Outline) -> Fit:
    if required(player) > 1 and not getattr(player, "decorator_list", None):
        return Fit.NOT
    is_typical = takes_last_play(parameters(player))
    if not outline.is_helper("player"):
        return Fit.SURE if is_typical else Fit.LIKELY
    is_in_a_script = "output" in outline.names
    return (
        Fit.LIKELY if (is_typical or outline.has_letters) and not is_in_a_script else Fit.POSSIBLE
    )


def players(outline: Outline) -> list[str]:
    """The functions that could play, where none is called `player`."""
    return [
        name
        for name, function in outline.names.items()
        if isinstance(function, Function)
        if takes_last_play(parameters(function)) and required(function) <= 1
    ]


def fit_of_member(name: str, outline: Outline) -> Fit:
    function = outline.definition(name)
    if isinstance(function, Function) and takes_last_play(parameters(function)):
        return Fit.SURE
    if name == "player":
        return Fit.LIKELY
    is_typical = (
        isinstance(function, Function) and fit(outline) >= Fit.LIKELY and outline.has_letters
    )
    return Fit.LIKELY if is_typical else Fit.NOT


def takes_last_play(names: Sequence[str]) -> bool:
    return bool(names) and names[0].lstrip("_").startswith("prev")
